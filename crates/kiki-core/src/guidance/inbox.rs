//! What people lately wrote to agents, as the board goes through it. It is read from Paperclip each
//! time, so a comment that is edited, deleted or made private is never shown as it was.

use std::{cmp::Reverse, collections::BTreeSet};

use kiki_signals::{likeness_to_a_rule, redact_comment, scrub_comment};
use kiki_wit::comments::Comment;

use super::statement::Origin;
use crate::{api::guidance::WrittenComment, settings::Settings, text::one_line, time::iso};

/// The newest this many, reviewed or not, are "lately".
pub const MOST_LISTED: u32 = 1000;
const MOST_SHOWN_CHARS: usize = 2000;
/// How much of a comment is shown before a candidate's words, and how much in all.
const CHARS_BEFORE: usize = 200;
const CHARS_AROUND: usize = 600;

pub struct Selection {
    pub reviewed: bool,
    pub likeliest_first: bool,
}

/// The ids of those that the selection holds, in its order. `latest` is newest first.
pub fn select(
    mut latest: Vec<Comment>,
    selection: &Selection,
    reviewed: &BTreeSet<&String>,
) -> Vec<String> {
    latest.retain(|comment| reviewed.contains(&comment.id) == selection.reviewed);
    if selection.likeliest_first {
        latest.sort_by_cached_key(|comment| Reverse(likeness_to_a_rule(&comment.body)));
    }
    latest.into_iter().map(|comment| comment.id).collect()
}

pub fn show(comment: &Comment, settings: &Settings) -> WrittenComment {
    WrittenComment {
        id: comment.id.clone(),
        text: one_line(&words(comment), MOST_SHOWN_CHARS),
        link: Origin::from(comment).link(settings),
        identifier: comment.identifier.clone(),
        at: iso(comment.at),
        agent_id: comment.agent.clone(),
    }
}

/// What the person wrote or, if they only quoted or pasted, that.
pub fn words(comment: &Comment) -> String {
    let own = scrub_comment(&comment.body);
    if own.is_empty() { redact_comment(&comment.body) } else { own }
}

/// The part of the comment that holds `said`. None if the comment says nothing more.
pub fn around(comment: &Comment, said: &str) -> Option<String> {
    let words = Some(words(comment)).filter(|words| words != said)?;
    let before = words[..words.find(said).unwrap_or(0)].chars().count();
    let skipped = before.saturating_sub(CHARS_BEFORE);
    let shown = (skipped > 0).then_some('…').into_iter().chain(words.chars().skip(skipped));
    Some(one_line(&String::from_iter(shown), CHARS_AROUND))
}
