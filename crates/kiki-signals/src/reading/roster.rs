//! Who is of the team. Slack's list of users leaves out the people of other organisations.

use kiki_slack::{Message, User};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Colleague,
    Bot,
    Outsider,
}

#[derive(Default)]
pub(super) struct Roster {
    users: FxHashMap<String, Author>,
    workspaces: FxHashSet<String>,
    pub expects_outsiders: bool,
}

impl Roster {
    pub fn add(&mut self, user: &User) {
        let person = if user.is_stranger { Author::Outsider } else { Author::Colleague };
        self.users.insert(user.id.clone(), if user.is_bot { Author::Bot } else { person });
        if !user.is_stranger && !user.team_id.is_empty() {
            self.workspaces.insert(user.team_id.clone());
        }
    }

    pub fn author_of(&self, Message { user, user_team, .. }: &Message) -> Author {
        self.users.get(user).copied().unwrap_or_else(|| {
            let is_outsider = match user_team.is_empty() || self.workspaces.is_empty() {
                true => self.expects_outsiders,
                false => !self.workspaces.contains(user_team),
            };
            if is_outsider { Author::Outsider } else { Author::Colleague }
        })
    }
}
