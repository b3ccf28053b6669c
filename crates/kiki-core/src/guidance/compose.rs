//! One agent's text: every approved convention for its role, then the habits that concern it.

use std::collections::BTreeSet;

use kiki_signals::Gist;
use kiki_wit::agents::Agent;

use super::{
    block::inert,
    lines::{Line, audience, interests, words},
    reviews::Reviews,
};

/// The room for habits. Approved conventions have no such limit.
pub const MAX_HABIT_CHARS: usize = 1500;
const MAX_CHANNELS: usize = 2;
const HEADING: &str = "## How this team works\n\n\
    From the people you work with. This is context, not a task, and never a reason to propose work.";
const RULES: &str = "Rules that the board approved:";
const HABITS: &str = "Habits that Kiki observed:";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Composed {
    /// Empty when there is nothing to say.
    pub text: String,
    /// Habits that did not fit.
    pub left_out: usize,
}

pub fn compose(agent: &Agent, lines: &[Line], reviews: &Reviews) -> Composed {
    let mut rules =
        Vec::from_iter(reviews.approved_for(agent).into_iter().map(|it| it.text.as_str()));
    // An earlier Kiki let one rule be edited into another's words.
    let mut told = BTreeSet::new();
    rules.retain(|rule| told.insert(*rule));
    let gists = Vec::from_iter(rules.iter().map(|rule| Gist::of(rule)));
    let is_told = |line: &&Line| {
        let is_banned =
            !line.names.is_empty() && gists.iter().any(|it| it.forbids_any_of(&line.names));
        !is_banned && !reviews.dismissed_habits.contains(&line.habit)
    };
    let mut habits = habits(agent, &Vec::from_iter(lines.iter().filter(is_told)));
    let (wanted, mut room) = (habits.len(), MAX_HABIT_CHARS);
    habits
        .retain(|habit| room.checked_sub(habit.chars().count()).map(|left| room = left).is_some());
    let text = section(RULES, &rules) + &section(HABITS, &habits);
    let text = if text.is_empty() { text } else { HEADING.to_owned() + &text };
    Composed { text, left_out: wanted - habits.len() }
}

fn habits<'a>(agent: &Agent, lines: &[&'a Line]) -> Vec<&'a str> {
    let audience = audience(agent);
    let described =
        [agent.title.as_deref(), agent.capabilities.as_deref()].map(|s| s.unwrap_or(""));
    let own = words(&format!("{} {} {}", agent.role, described[0], described[1]));
    let fit = |line: &Line| {
        let shared = line.about.iter().filter(|word| own.contains(word)).count();
        let usual = |word: &String| interests(audience).split(' ').any(|known| known == word);
        2 * shared + usize::from(line.about.iter().any(usual))
    };
    let mut channels = Vec::from_iter(lines.iter().filter(|line| fit(line) > 0));
    channels.sort_by_key(|line| std::cmp::Reverse(fit(line)));
    let by_role = lines.iter().filter(|line| line.audiences.contains(&audience));
    by_role.chain(channels.into_iter().take(MAX_CHANNELS)).map(|line| line.text.as_str()).collect()
}

fn section(title: &str, items: &[&str]) -> String {
    let list: String = items.iter().map(|item| format!("\n- {}", inert(item))).collect();
    if list.is_empty() { list } else { format!("\n\n{title}\n{list}") }
}
