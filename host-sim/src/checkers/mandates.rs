//! What people have asked Kiki to fix. Each remedy's effects must come from one of these.

use crate::bindings::tracker::{Actor, Change, Status};
use crate::journal::{Entry, Fact, PAGE};
use crate::scenario::UserKind;

/// One press on the page, `:wrench:`, or reply to the bot.
pub struct Mandate {
    /// None from Slack, where Kiki decides later which incident and remedy are meant.
    pub pressed: Option<Pressed>,
    pub is_open: bool,
    /// A run on its work has started since.
    pub ran: bool,
    /// Issues that a person has moved or assigned since.
    overruled: Vec<String>,
}

#[derive(Clone)]
pub struct Pressed {
    pub incident: String,
    pub remedy: String,
    /// The incident's issues, its root and their blockers, as the person saw them.
    pub issues: Vec<String>,
}

#[derive(Default)]
pub struct Mandates(pub Vec<Mandate>);

impl Mandate {
    pub fn covers(&self, issue: &str) -> bool {
        self.pressed.as_ref().is_none_or(|it| it.issues.iter().any(|id| id == issue))
    }

    pub fn may_be(&self, remedy: &str) -> bool {
        self.pressed.as_ref().is_none_or(|it| it.remedy == remedy)
    }

    pub fn is_overruled_on(&self, issue: &str) -> bool {
        self.overruled.iter().any(|id| id == issue)
    }

    pub fn may_be_for(&self, incident: &str, remedy: &str) -> bool {
        self.may_be(remedy) && self.pressed.as_ref().is_none_or(|it| it.incident == incident)
    }
}

impl Mandates {
    /// The open ones that cover the issue, each with its number.
    pub fn on(&self, issue: &str) -> impl Iterator<Item = (usize, &Mandate)> {
        self.0.iter().enumerate().filter(move |(_, it)| it.is_open && it.covers(issue))
    }

    pub fn cover(&self, entry: &Entry) -> bool {
        entry.issue_id().is_some_and(|id| self.on(id).next().is_some())
    }

    fn add(&mut self, pressed: Option<Pressed>) {
        self.0.push(Mandate { pressed, is_open: true, ran: false, overruled: Vec::new() });
    }

    fn close(&mut self, incident: &str, remedy: &str) {
        let ended = |it: &&mut Mandate| it.pressed.is_some() && it.may_be_for(incident, remedy);
        self.0.iter_mut().filter(ended).for_each(|it| it.is_open = false);
    }

    pub fn follow(&mut self, entry: &Entry, is_responder: impl Fn(&str) -> bool) {
        match (&entry.fact, entry.issue_id()) {
            (Fact::Pressed { incident, remedy, issues }, _) => {
                let (incident, remedy, issues) = (incident.clone(), remedy.clone(), issues.clone());
                self.add(Some(Pressed { incident, remedy, issues }));
            }
            (Fact::Reacted { user, kind: UserKind::Member, emoji, .. }, _)
                if emoji == "wrench" && is_responder(user) =>
            {
                self.add(None);
            }
            (Fact::ToldTheBot { user, kind: UserKind::Member }, _) if is_responder(user) => {
                self.add(None);
            }
            (Fact::MendIs { incident, remedy, state }, _) if state != "working" => {
                self.close(incident, remedy);
            }
            (Fact::RunStarted { .. }, Some(id)) => {
                self.0.iter_mut().for_each(|it| it.ran |= it.covers(id));
            }
            // A move back to work agrees with the remedy.
            (
                Fact::Changed { change: Change::Status(Status::Todo | Status::InProgress), .. },
                _,
            ) => {}
            (
                Fact::Changed {
                    by: Actor::Person(_),
                    change: Change::Status(_) | Change::Assignee(_),
                },
                Some(id),
            ) if entry.hook_name != PAGE => {
                let pressed = self.0.iter_mut().filter(|it| it.pressed.is_some());
                pressed.for_each(|it| it.overruled.push(id.into()));
            }
            _ => {}
        }
    }
}
