//! One agent's text: every approved convention for its role, then the habits that concern it.

use std::{cell::LazyCell, collections::BTreeSet};

use kiki_signals::Gist;
use kiki_wit::agents::Agent;

use super::{
    block::inert,
    lines::{Line, audience, interests, words},
    reviews::{Review, Reviews},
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

/// What all agents' texts share, so that each rule is read once however many agents there are.
pub struct Composer<'a> {
    /// Each approved rule, with the places of the habits that name something which it forbids.
    rules: Vec<(&'a Review, Vec<usize>)>,
    lines: Vec<&'a Line>,
}

impl<'a> Composer<'a> {
    pub fn new(lines: &'a [Line], reviews: &'a Reviews) -> Self {
        let lines = lines.iter().filter(|line| !reviews.dismissed_habits.contains(&line.habit));
        let lines = Vec::from_iter(lines);
        let naming = lines.iter().enumerate().filter(|(_, line)| !line.names.is_empty());
        let named = Vec::from_iter(naming.map(|(place, line)| (place, Gist::of(&line.names))));
        let with_bans = |review: &'a Review| {
            let gist = LazyCell::new(|| Gist::of(&review.text));
            let banned = named.iter().filter(|(_, names)| gist.forbids_any_of(names));
            (review, banned.map(|(place, _)| *place).collect())
        };
        let mut rules = Vec::from_iter(reviews.approved().map(|(_, review)| with_bans(review)));
        // Those meant for a role in particular come first, then the earliest approved.
        rules.sort_by_key(|(review, _)| (review.roles.is_empty(), review.approved_at));
        Self { rules, lines }
    }

    pub fn compose(&self, agent: &Agent) -> Composed {
        let own = self.rules.iter().filter(|(review, _)| review.is_for(agent));
        let banned = BTreeSet::from_iter(own.clone().flat_map(|(_, banned)| banned));
        // An earlier Kiki let one rule be edited into another's words.
        let mut told = BTreeSet::new();
        let rules = own.map(|(review, _)| review.text.as_str()).filter(|rule| told.insert(*rule));
        let rules = Vec::from_iter(rules);
        let lines = self.lines.iter().enumerate().filter(|(place, _)| !banned.contains(place));
        let mut habits = habits(agent, &Vec::from_iter(lines.map(|(_, line)| *line)));
        let (wanted, mut room) = (habits.len(), MAX_HABIT_CHARS);
        habits.retain(|habit| {
            room.checked_sub(habit.chars().count()).map(|left| room = left).is_some()
        });
        let text = section(RULES, &rules) + &section(HABITS, &habits);
        let text = if text.is_empty() { text } else { HEADING.to_owned() + &text };
        Composed { text, left_out: wanted - habits.len() }
    }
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
