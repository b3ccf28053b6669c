//! One agent's text: approved conventions first, then the patterns that concern it.

use kiki_wit::agents::Agent;

use super::{Audience, Line, Review, Reviews, block::inert, lines::words};
use crate::time::date;

pub const MAX_CHARS: usize = 1500;
const MAX_CHANNELS: usize = 2;
const HEADING: &str = "## How this team works\n\
    From the team's Slack. This is context, not a task, and never a reason to propose work.";
const RULES: &str = "Rules that the board approved:";
const HABITS: &str = "Habits that Kiki observed:";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Composed {
    /// Empty when there is nothing to say.
    pub text: String,
    /// Approved conventions for this agent that did not fit.
    pub left_out: usize,
}

pub fn compose(agent: &Agent, lines: &[Line], reviews: &Reviews) -> Composed {
    let mut text = HEADING.to_owned();
    let rules = reviews.approved_for(&agent.role);
    let left_out = add_section(&mut text, RULES, rules.into_iter().map(rule_line).collect());
    add_section(&mut text, HABITS, habits(agent, lines));
    Composed { text: if text == HEADING { String::new() } else { text }, left_out }
}

fn rule_line(review: &Review) -> String {
    format!("{} (#{}, {})", review.text, review.channel_name, date(review.said_at))
}

fn habits(agent: &Agent, lines: &[Line]) -> Vec<String> {
    let audience = Audience::of(agent);
    let described =
        [agent.title.as_deref(), agent.capabilities.as_deref()].map(|s| s.unwrap_or(""));
    let own = words(&format!("{} {} {}", agent.role, described[0], described[1]));
    let fit = |line: &Line| {
        let shared = line.about.iter().filter(|word| own.contains(word)).count();
        let usual = |word: &String| audience.interests().split(' ').any(|known| known == word);
        2 * shared + usize::from(line.about.iter().any(usual))
    };
    let mut channels: Vec<&Line> = Vec::new();
    for line in lines.iter().filter(|line| fit(line) > 0) {
        channels.insert(channels.partition_point(|better| fit(better) >= fit(line)), line);
    }
    let by_role = lines.iter().filter(|line| line.audiences.contains(&audience));
    by_role.chain(channels.into_iter().take(MAX_CHANNELS)).map(|line| line.text.clone()).collect()
}

/// Adds the items that fit, each whole, and returns how many did not.
fn add_section(text: &mut String, title: &str, items: Vec<String>) -> usize {
    let mut opening = format!("\n\n{title}");
    let mut left_out = 0;
    for item in items {
        let addition = format!("{opening}\n- {}", inert(&item));
        // In UTF-16 units, which is the most that anyone counts as characters.
        if text.encode_utf16().chain(addition.encode_utf16()).count() <= MAX_CHARS {
            text.push_str(&addition);
            opening.clear();
        } else {
            left_out += 1;
        }
    }
    left_out
}
