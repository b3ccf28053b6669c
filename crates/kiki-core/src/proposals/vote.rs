//! What the reactions and replies on a proposal's message mean. Polling gives reactions no order.

use kiki_slack::{Message, Reaction, User, emoji, text};

use super::{Decider, Decision, Hitch, Verdict};
use crate::text::one_line;

const MOST_REASON: usize = 500;
const MOST_REPLIES: usize = 10;

/// Asks Slack for a user, who is none unless they are a full member.
pub type FullMember<'a> = &'a mut dyn FnMut(&str) -> Result<Option<User>, kiki_slack::Error>;

#[derive(Clone, Debug, PartialEq)]
pub enum Tally {
    Decided(Decision),
    Undecided(Option<Hitch>),
}

pub fn meaning(name: &str) -> Option<Verdict> {
    match emoji::normalise(name) {
        "white_check_mark" | "+1" => Some(Verdict::Approve),
        "x" | "-1" => Some(Verdict::Reject),
        _ => None,
    }
}

/// Fails if someone who reacted cannot be looked up: they might be the one who disagrees.
pub fn tally(
    reactions: &[Reaction],
    approvers: &[String],
    full_member: FullMember,
) -> Result<Tally, kiki_slack::Error> {
    if reactions.iter().any(|each| meaning(&each.name).is_some() && !each.is_complete()) {
        return Ok(Tally::Undecided(Some(Hitch::ReactionsCut)));
    }
    let mut decisions = Vec::new();
    for verdict in [Verdict::Approve, Verdict::Reject] {
        let side = reactions.iter().filter(|each| meaning(&each.name) == Some(verdict));
        for id in side.flat_map(|each| &each.users).filter(|id| is_listed(id, approvers)) {
            if let Some(user) = full_member(id)? {
                let by = Decider::Slack { id: id.clone(), name: one_line(user.display_name(), 80) };
                decisions.push(Decision { verdict, by, reason: None });
                break;
            }
        }
    }
    Ok(match (decisions.pop(), decisions.pop()) {
        (Some(only), None) => Tally::Decided(only),
        (_, other) => Tally::Undecided(other.map(|_| Hitch::Conflict)),
    })
}

/// What approvers wrote in the thread. If it is long, the latest replies are kept.
pub fn reason(
    replies: &[Message],
    approvers: &[String],
    full_member: FullMember,
) -> Result<Option<String>, kiki_slack::Error> {
    let may_count = |reply: &&Message| {
        !reply.is_from_bot() && !reply.user.is_empty() && is_listed(&reply.user, approvers)
    };
    let mut reason: Option<String> = None;
    for reply in replies.iter().rev().filter(may_count).take(MOST_REPLIES) {
        let Some(words) = tidy_reason(&text::plain(&reply.text)) else { continue };
        if full_member(&reply.user)?.is_none() {
            continue;
        }
        let longer = reason.as_ref().map_or(words.clone(), |later| format!("{words} / {later}"));
        if longer.chars().count() > MOST_REASON {
            break;
        }
        reason = Some(longer);
    }
    Ok(reason)
}

pub fn tidy_reason(words: &str) -> Option<String> {
    Some(one_line(words, MOST_REASON)).filter(|reason| !reason.is_empty())
}

/// Entries of `proposals.approvers` that are neither `*` nor shaped like a user id, such as names.
pub fn doubtful(approvers: &[String]) -> impl Iterator<Item = &String> {
    approvers.iter().filter(|entry| {
        let id = bare(entry);
        let is_plain = id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        id != "*" && !(id.starts_with(['U', 'W']) && is_plain)
    })
}

fn is_listed(user: &str, approvers: &[String]) -> bool {
    approvers.iter().any(|entry| entry == "*" || bare(entry).eq_ignore_ascii_case(user))
}

/// An id may be pasted as a mention.
fn bare(entry: &str) -> &str {
    entry.trim_matches(['<', '@', '>'])
}
