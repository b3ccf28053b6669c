//! One proposal's life.
//!
//! | From | When | To |
//! |---|---|---|
//! | pending | a decision is about to be sent to the tracker | pending, with an attempt in doubt |
//! | in doubt | the tracker's answer, or a later read, shows the move | approved or rejected |
//! | in doubt | the tracker refuses | pending, with an attempt to retry |
//! | pending | the issue's title or description changed | pending, with the new text and no approval |
//! | pending | the issue left the backlog some other way | moved |
//! | pending | the issue no longer exists, or is private | deleted |
//!
//! Nothing leaves a settled state.

use kiki_wit::{
    proposing::FollowedIssue,
    tracker::{Patch, Status},
};
use serde::{Deserialize, Serialize};

use super::{
    Decider, Decision, Hitch, Start, Submission, Verdict,
    note::Note,
    seen::{self, Seen},
    work::Work,
};
use crate::{errand::Remark, names::status_name, slack::Delivery, time::Instant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub issue: String,
    pub identifier: String,
    pub submission: Submission,
    /// The workspace was not on the server.
    #[serde(default)]
    pub paths_unchecked: bool,
    #[serde(default)]
    pub seen: Seen,
    pub proposed_at: Instant,
    pub state: State,
    /// Why it was decided so, in the decider's words.
    pub reason: Option<String>,
    /// The comment that puts a reason from the page on the issue.
    #[serde(default)]
    pub reason_on_issue: Remark,
    #[serde(default)]
    pub work: Option<Work>,
    /// The issue was deleted or private when it was last read, so none of its text may be shown.
    #[serde(default)]
    pub is_withheld: bool,
    pub message: Delivery,
    /// What the message's thread says, or is about to.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Pending { attempt: Option<Attempt>, hitch: Option<Hitch> },
    Settled { at: Instant, outcome: Outcome },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Approved {
        by: Decider,
        start: Start,
    },
    Rejected {
        by: Decider,
    },
    /// In Paperclip, to this status. Kiki cannot vouch for who did it, so it is no approval.
    Moved(String),
    Deleted,
}

/// A decision that the tracker has not confirmed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    decision: Decision,
    start: Start,
    /// The issue's, just before the update. None if the issue could not be read.
    status_version: Option<u32>,
    /// Whether the update may have been applied.
    in_doubt: bool,
    /// A rejection from the page that came later, and is retried in this one's place.
    #[serde(default)]
    overruled_by: Option<Decision>,
}

impl Proposal {
    pub fn is_pending(&self) -> bool {
        matches!(self.state, State::Pending { .. })
    }

    pub fn settled(&self) -> Option<(Instant, &Outcome)> {
        match &self.state {
            State::Pending { .. } => None,
            State::Settled { at, outcome } => Some((*at, outcome)),
        }
    }

    pub fn decider(&self) -> Option<&Decider> {
        match self.settled()?.1 {
            Outcome::Approved { by, .. } | Outcome::Rejected { by } => Some(by),
            Outcome::Moved(_) | Outcome::Deleted => None,
        }
    }

    pub fn was_turned_down(&self) -> bool {
        match self.settled() {
            Some((_, Outcome::Rejected { .. })) => true,
            Some((_, Outcome::Moved(status))) => status == "cancelled",
            _ => false,
        }
    }

    /// Whether it was sent on to be worked on, by an approval or by a move in Paperclip.
    pub(super) fn went_ahead(&self) -> bool {
        match self.settled() {
            Some((_, Outcome::Approved { .. })) => true,
            Some((_, Outcome::Moved(status))) => !matches!(&**status, "cancelled" | "backlog"),
            _ => false,
        }
    }

    pub fn start(&mut self) -> Option<&mut Start> {
        match &mut self.state {
            State::Settled { outcome: Outcome::Approved { start, .. }, .. } => Some(start),
            _ => None,
        }
    }

    /// A board member's decision to retry. One from Slack is read from the reactions again.
    pub fn decision_to_retry(&self) -> Option<&Decision> {
        let State::Pending { attempt: Some(attempt), .. } = &self.state else { return None };
        Some(attempt.overruled_by.as_ref().unwrap_or(&attempt.decision))
            .filter(|it| it.by.is_on_page())
    }

    /// False while a rejection is known that Kiki could not yet carry out, or that is contested.
    pub fn may_be_approved(&self) -> bool {
        let State::Pending { attempt, hitch } = &self.state else { return false };
        let mut decisions =
            attempt.iter().flat_map(|it| it.overruled_by.iter().chain([&it.decision]));
        let is_held = |it: &Decision| {
            it.verdict == Verdict::Reject && (it.by.is_on_page() || hitch.is_some())
        };
        *hitch != Some(Hitch::Conflict) && !decisions.any(is_held)
    }

    /// Catches up with the issue as it is now; none if it no longer exists.
    pub fn follow(&mut self, issue: Option<&FollowedIssue>, now: Instant) {
        self.is_withheld = issue.is_none();
        self.follow_pending(issue, now);
        let version = self.seen.version.clone();
        let is_as_seen = |issue: &&FollowedIssue| {
            version.as_ref().is_none_or(|it| *it == seen::version(&issue.title, &issue.description))
        };
        if let Some(start) = self.start().filter(|start| start.is_under_way()) {
            start.follow(issue);
            if issue.filter(is_as_seen).is_none() {
                start.give_up("the issue's text was changed".into());
            }
        }
        if self.went_ahead() {
            self.work = Some(Work::of(issue, self.work.as_ref(), now));
        }
    }

    fn follow_pending(&mut self, issue: Option<&FollowedIssue>, now: Instant) {
        let State::Pending { attempt, .. } = &self.state else { return };
        let Some(issue) = issue else { return self.settle(Outcome::Deleted, now) };
        let in_doubt = attempt.as_ref().filter(|attempt| attempt.in_doubt);
        if in_doubt.is_some_and(|attempt| attempt.decision.verdict.explains(issue.status)) {
            return self.confirm(now);
        }
        // A retry must not undo the move of someone who put the issue back.
        let version_before = attempt.as_ref().and_then(|attempt| attempt.status_version);
        let put_back = version_before.is_some_and(|version| version != issue.status_version);
        if issue.status != Status::Backlog || put_back {
            self.settle(Outcome::Moved(status_name(issue.status).to_owned()), now);
        } else {
            self.follow_text(&issue.title, &issue.description, now);
        }
    }

    pub(super) fn follow_text(&mut self, title: &str, description: &str, now: Instant) {
        let version = seen::version(title, description);
        let is_as_seen = match &self.seen.version {
            Some(seen) => *seen == version,
            None => self.submission.is_text_of(title, description, self.paths_unchecked),
        };
        if !is_as_seen {
            self.submission = self.submission.revised(title, description, self.paths_unchecked);
            self.ask_again(now);
        }
        self.seen.is_cut = self.submission.cuts(description, self.paths_unchecked);
        self.seen.version = Some(version);
    }

    /// Reactions have no time, so only a new message tells those on the new text from the rest.
    fn ask_again(&mut self, now: Instant) {
        self.seen.changed_at = Some(now);
        if !self.decision_to_retry().is_some_and(|it| it.verdict == Verdict::Reject) {
            self.state = State::Pending { attempt: None, hitch: None };
        }
        if !matches!(self.message, Delivery::Unsent | Delivery::Gone) {
            self.seen.outdated.push((self.seen.reposts, std::mem::take(&mut self.message)));
            self.seen.reposts += 1;
            self.notes.clear();
        }
    }

    /// Notes the attempt, which must be saved before the patch is sent.
    pub fn attempt(&mut self, decision: Decision, start: Start, issue: &FollowedIssue) -> Patch {
        let (status, assignee) = (Some(decision.verdict.status()), start.assignee_to_set());
        if let State::Pending { attempt, .. } = &mut self.state {
            let status_version = Some(issue.status_version);
            *attempt = Some(Attempt {
                decision,
                start,
                status_version,
                in_doubt: true,
                overruled_by: None,
            });
        }
        Patch { status, assignee, project: None, mark: None }
    }

    /// Keeps a rejection that could not be sent, so that no approval overtakes it.
    pub fn keep_for_retry(&mut self, decision: Decision) {
        match &mut self.state {
            State::Pending { attempt: Some(earlier), .. } if earlier.decision == decision => {}
            State::Pending { attempt: Some(earlier), .. } => earlier.overruled_by = Some(decision),
            State::Pending { attempt, .. } => {
                *attempt = Some(Attempt {
                    decision,
                    start: Start::NeedsAssignee(None),
                    status_version: None,
                    in_doubt: false,
                    overruled_by: None,
                });
            }
            State::Settled { .. } => {}
        }
    }

    /// Gives up retrying a decision that is known to have changed nothing.
    pub fn drop_attempt(&mut self) {
        if let State::Pending { attempt, .. } = &mut self.state {
            *attempt = None;
        }
    }

    /// The tracker shows that the attempt moved the issue.
    pub fn confirm(&mut self, now: Instant) {
        let State::Pending { attempt, .. } = &mut self.state else { return };
        let Some(Attempt { decision, start, .. }) = attempt.take() else { return };
        if decision.reason.is_some() {
            self.reason_on_issue = Remark::Owed;
        }
        self.reason = decision.reason;
        let outcome = match decision.verdict {
            Verdict::Approve => Outcome::Approved { by: decision.by, start },
            Verdict::Reject => Outcome::Rejected { by: decision.by },
        };
        self.settle(outcome, now);
    }

    /// The tracker said that the attempt changed nothing.
    pub fn refused(&mut self) {
        if let State::Pending { attempt: Some(attempt), .. } = &mut self.state {
            attempt.in_doubt = false;
        }
    }

    fn settle(&mut self, outcome: Outcome, at: Instant) {
        // It is too late to say why it was waiting.
        self.notes.retain(|note| note.delivery.sent().is_some());
        self.state = State::Settled { at, outcome };
    }
}
