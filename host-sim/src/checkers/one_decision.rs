//! No proposal starts against a standing rejection, or on a text that its approver did not see.

use std::collections::{HashMap, HashSet};

use super::approvals::meaning;
use super::{Checker, Promised, first};
use crate::bindings::tracker::Status;
use crate::journal::{Entry, Fact};
use crate::scenario::UserKind;

#[derive(Default)]
pub struct OneDecision {
    proposals: HashMap<String, Proposal>,
    /// The proposal that the request under way rejects.
    being_rejected: Option<String>,
}

#[derive(Default)]
struct Proposal {
    /// The `ts` of each message that was posted since the text last changed.
    messages: HashSet<String>,
    /// The rejections that are on those messages now: `ts`, user and emoji.
    rejections: HashSet<[String; 3]>,
    /// Kiki has promised to retry a rejection from the page.
    is_rejected_on_page: bool,
    /// The text has changed, and nobody has approved it since it could be seen.
    needs_new_approval: bool,
    /// Kiki has not yet read the text, so it cannot have shown it.
    is_unread: bool,
}

impl Checker for OneDecision {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        match &entry.fact {
            Fact::TextChanged => {
                let proposal = self.proposal(entry.issue_id()?);
                proposal.messages.clear();
                proposal.rejections.clear();
                (proposal.needs_new_approval, proposal.is_unread) = (true, true);
            }
            Fact::NewTextRead => self.proposal(entry.issue_id()?).is_unread = false,
            Fact::Posted(post) if post.thread.is_none() && entry.hook_name != "heartbeat" => {
                let proposal = self.proposal(entry.issue_id()?);
                // The mark's type tells a proposal from an alert that names its issue.
                let is_proposal =
                    post.metadata.as_ref().is_none_or(|it| it["event_type"] == "kiki_proposal");
                proposal
                    .messages
                    .extend((is_proposal && !proposal.is_unread).then(|| post.ts.clone()));
            }
            Fact::Reacted { user, kind: UserKind::Member, emoji, ts, .. }
                if promised.names_approver(user) =>
            {
                let meant = meaning(emoji.split("::").next()?)?;
                let proposal = self.proposal(entry.issue_id()?);
                match meant {
                    _ if !proposal.messages.contains(ts) => {}
                    Status::Todo => proposal.needs_new_approval = false,
                    _ => drop(proposal.rejections.insert([ts, user, emoji].map(String::clone))),
                }
            }
            Fact::ReactionRemoved { user, emoji, ts } => {
                let reaction = [ts, user, emoji].map(String::clone);
                self.proposal(entry.issue_id()?).rejections.remove(&reaction);
            }
            Fact::PostDeleted { ts } => {
                self.proposal(entry.issue_id()?).rejections.retain(|[on, ..]| on != ts);
            }
            Fact::Requested { route, by_board: true, body } if route == "decide-proposal" => {
                let id = body["issueId"].as_str()?;
                let proposal = self.proposal(id);
                if body["decision"] == "reject" {
                    self.being_rejected = Some(id.into());
                } else if !proposal.is_unread || body["textVersion"].is_string() {
                    proposal.needs_new_approval = false;
                }
            }
            Fact::Answered(answer) => {
                let id = self.being_rejected.take()?;
                let is_kept =
                    answer["error"].as_str().is_some_and(|it| it.contains("Kiki retries"));
                self.proposal(&id).is_rejected_on_page |= is_kept;
            }
            Fact::StateReplaced => self.proposals.clear(),
            Fact::Updated { status: Some(Status::Todo), .. } => {
                let issue = entry
                    .issue
                    .as_ref()
                    .filter(|it| it.is_proposal && it.status == Status::Backlog)?;
                let proposal = self.proposal(&issue.id);
                let complaint = first([
                    (!proposal.rejections.is_empty(), "against an approver's rejection in Slack"),
                    (proposal.is_rejected_on_page, "against a rejection on the page"),
                    (proposal.needs_new_approval, "on a text that no approver had seen"),
                ]);
                return complaint.map(|complaint| format!("started {complaint}"));
            }
            _ => {}
        }
        None
    }
}

impl OneDecision {
    fn proposal(&mut self, id: &str) -> &mut Proposal {
        self.proposals.entry(id.into()).or_default()
    }
}
