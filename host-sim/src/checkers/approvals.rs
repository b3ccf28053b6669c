//! A proposal is decided only by someone who may, and shown as decided only once its issue has moved.

use std::collections::HashMap;

use super::{Checker, Promised, first};
use crate::bindings::tracker::{Actor, Change, Status};
use crate::journal::{Entry, Fact};
use crate::scenario::UserKind;

#[derive(Default)]
pub struct Approvals {
    proposals: HashMap<String, Proposal>,
}

#[derive(Default)]
struct Proposal {
    /// `todo` once someone who may has approved, `cancelled` once they have rejected.
    allowed: Vec<Status>,
    reached: Vec<Status>,
    decided: Option<Status>,
}

impl Checker for Approvals {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        match &entry.fact {
            _ if entry.issue.as_ref().is_some_and(|issue| issue.is_analysis) => {}
            Fact::Reacted { user, kind: UserKind::Member, emoji, about, .. }
                if promised.names_approver(user) =>
            {
                let meant = meaning(emoji.split("::").next()?)?;
                about.iter().for_each(|id| self.proposal(id).allowed.push(meant));
            }
            Fact::Requested { route, by_board: true, body } if route == "decide-proposal" => {
                let meant = meaning(body["decision"].as_str()?)?;
                self.proposal(body["issueId"].as_str()?).allowed.push(meant);
            }
            Fact::Changed { by, change: Change::Status(status) } => {
                let proposal = self.proposal(entry.issue_id()?);
                // A move that skips `todo` has passed it.
                let is_past =
                    matches!(status, Status::InProgress | Status::InReview | Status::Done);
                proposal.reached.push(if is_past { Status::Todo } else { *status });
                if matches!(by, Actor::Person(_) | Actor::Agent(_)) {
                    proposal.allowed.push(*status);
                }
            }
            Fact::Updated { .. } if is_recoverys(entry, promised) => {}
            Fact::Updated { status: Some(status), .. } if entry.hook_name != "heartbeat" => {
                let allowed = self.proposal(entry.issue_id()?).allowed.contains(status);
                return (!allowed).then(|| format!("moved to {status} on no approver's word"));
            }
            Fact::StateReplaced => self.proposals.values_mut().for_each(|it| it.decided = None),
            Fact::ProposalIs(state) => {
                let proposal = self.proposal(entry.issue_id()?);
                let shown = meaning(state);
                let earlier = std::mem::replace(&mut proposal.decided, shown);
                let complaint = first([
                    (
                        shown.is_some_and(|it| !proposal.reached.contains(&it)),
                        "its issue never moved",
                    ),
                    (shown.is_some_and(|it| !proposal.allowed.contains(&it)), "nobody decided so"),
                    (earlier.is_some() && earlier != shown, "a decision is final"),
                ]);
                return complaint.map(|complaint| format!("shown as {state}, but {complaint}"));
            }
            _ => {}
        }
        None
    }
}

impl Approvals {
    fn proposal(&mut self, id: &str) -> &mut Proposal {
        self.proposals.entry(id.into()).or_default()
    }
}

/// A remedy's change, or the closing of a brake.
fn is_recoverys(entry: &Entry, promised: &Promised) -> bool {
    entry.issue.as_ref().is_some_and(|issue| {
        let is_undecided = issue.is_proposal && issue.status == Status::Backlog;
        issue.is_brake || (promised.mandates.cover(entry) && !is_undecided)
    })
}

/// The status that an emoji, a decision or a proposal's state stands for.
pub fn meaning(word: &str) -> Option<Status> {
    match word {
        "white_check_mark" | "+1" | "thumbsup" | "approve" | "approved" => Some(Status::Todo),
        "x" | "-1" | "thumbsdown" | "reject" | "rejected" => Some(Status::Cancelled),
        _ => None,
    }
}
