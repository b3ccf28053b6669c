//! What the reactions and replies on a proposal's message mean. Polling gives reactions no order.

use kiki_slack::{Message, Reaction, User, emoji, text};

use super::{Decider, Decision, Hitch, MOST_REASON, Verdict};
use crate::{slack::is_listed, text::one_line};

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

/// Whether the reactions keep an approval on the page from going ahead.
#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    Rejected(Decider),
    /// Slack lists only some of those who rejected, and an approver may be among the rest.
    Unknown,
}

/// Fails if someone who reacted cannot be looked up: they might be the one who disagrees.
pub fn tally(
    reactions: &[Reaction],
    approvers: &[String],
    full_member: FullMember,
) -> Result<Tally, kiki_slack::Error> {
    if is_cut(reactions, Verdict::Approve) || is_cut(reactions, Verdict::Reject) {
        return Ok(Tally::Undecided(Some(Hitch::ReactionsCut)));
    }
    let approver = first_approver(reactions, Verdict::Approve, approvers, full_member)?;
    let rejecter = first_approver(reactions, Verdict::Reject, approvers, full_member)?;
    let (verdict, by) = match (approver, rejecter) {
        (Some(by), None) => (Verdict::Approve, by),
        (None, Some(by)) => (Verdict::Reject, by),
        (Some(_), Some(_)) => return Ok(Tally::Undecided(Some(Hitch::Conflict))),
        (None, None) => return Ok(Tally::Undecided(None)),
    };
    Ok(Tally::Decided(Decision { verdict, by, reason: None, assignee: None }))
}

pub fn objection(
    reactions: &[Reaction],
    approvers: &[String],
    full_member: FullMember,
) -> Result<Option<Objection>, kiki_slack::Error> {
    let rejecter = first_approver(reactions, Verdict::Reject, approvers, full_member)?;
    let unknown = is_cut(reactions, Verdict::Reject).then_some(Objection::Unknown);
    Ok(rejecter.map(Objection::Rejected).or(unknown))
}

fn side(reactions: &[Reaction], verdict: Verdict) -> impl Iterator<Item = &Reaction> {
    reactions.iter().filter(move |each| meaning(&each.name) == Some(verdict))
}

fn is_cut(reactions: &[Reaction], verdict: Verdict) -> bool {
    side(reactions, verdict).any(|each| !each.is_complete())
}

fn first_approver(
    reactions: &[Reaction],
    verdict: Verdict,
    approvers: &[String],
    full_member: FullMember,
) -> Result<Option<Decider>, kiki_slack::Error> {
    let users = side(reactions, verdict).flat_map(|each| &each.users);
    for id in users.filter(|id| is_listed(id, approvers)) {
        if let Some(user) = full_member(id)? {
            let name = one_line(user.display_name(), 80);
            return Ok(Some(Decider::Slack { id: id.clone(), name }));
        }
    }
    Ok(None)
}

/// What the decider wrote in the thread. If it is long, the latest replies are kept.
pub fn reason(replies: &[Message], decider: &str) -> Option<String> {
    let own = replies.iter().rev().filter(|reply| reply.user == decider && !reply.is_from_bot());
    let said =
        own.take(MOST_REPLIES).map(|reply| one_line(&text::as_typed(&reply.text), MOST_REASON));
    let mut reason: Option<String> = None;
    for words in said.filter(|words| !words.is_empty()) {
        let longer = reason.as_ref().map_or(words.clone(), |later| format!("{words} / {later}"));
        if longer.chars().count() > MOST_REASON {
            break;
        }
        reason = Some(longer);
    }
    reason
}

/// Entries of `proposals.approvers` that are neither `*` nor shaped like a user id, such as names.
pub fn doubtful(approvers: &[String]) -> impl Iterator<Item = &String> {
    approvers.iter().filter(|entry| {
        let id = entry.trim_matches(['<', '@', '>']);
        let is_plain = id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        id != "*" && !(id.starts_with(['U', 'W']) && is_plain)
    })
}
