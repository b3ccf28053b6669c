//! One proposal's life.
//!
//! | From | When | To |
//! |---|---|---|
//! | pending | a decision is about to be sent to the tracker | pending, with an attempt in doubt |
//! | in doubt | the tracker's answer, or a later read, shows the move | approved or rejected |
//! | in doubt | the tracker refuses | pending, with an attempt to retry |
//! | pending | the issue left the backlog some other way | moved |
//! | pending | the issue no longer exists | deleted |
//!
//! Nothing leaves a settled state.

use kiki_wit::tracker::{Issue, Patch, Status};
use serde::{Deserialize, Serialize};

use super::{Start, Submission, Topic, thread::Note, wording};
use crate::{names::status_name, slack::Delivery, time::Instant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub issue: String,
    pub identifier: String,
    pub submission: Submission,
    pub proposed_at: Instant,
    pub state: State,
    /// Why it was decided so, in a person's words.
    pub reason: Option<String>,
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
    /// The issue's, just before the update.
    status_version: u32,
    /// Whether the update may have been applied.
    in_doubt: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub verdict: Verdict,
    pub by: Decider,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Approve,
    Reject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decider {
    Slack {
        id: String,
        name: String,
    },
    /// A board member's user id.
    Board(String),
}

/// Why a proposal that people have reacted to is still pending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hitch {
    Conflict,
    ReactionsCut,
    Tracker(String),
}

impl Verdict {
    pub fn status(self) -> Status {
        match self {
            Self::Approve => Status::Todo,
            Self::Reject => Status::Cancelled,
        }
    }

    /// An approved issue may already have been started, or finished.
    fn explains(self, status: Status) -> bool {
        status != Status::Backlog && (status == Status::Cancelled) == (self == Self::Reject)
    }
}

impl Proposal {
    pub fn is_pending(&self) -> bool {
        matches!(self.state, State::Pending { .. })
    }

    /// Whether Kiki still has to watch the issue.
    pub fn is_open(&self) -> bool {
        self.settled().is_none_or(|(_, outcome)| {
            matches!(outcome, Outcome::Approved { start, .. } if start.is_under_way())
        })
    }

    pub fn settled(&self) -> Option<(Instant, &Outcome)> {
        match &self.state {
            State::Pending { .. } => None,
            State::Settled { at, outcome } => Some((*at, outcome)),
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
        matches!(attempt.decision.by, Decider::Board(_)).then_some(&attempt.decision)
    }

    /// Catches up with the issue as it is now; none if it no longer exists.
    pub fn follow(&mut self, issue: Option<&Issue>, now: Instant) {
        self.follow_pending(issue, now);
        if let Some(start) = self.start() {
            start.follow(issue);
        }
    }

    fn follow_pending(&mut self, issue: Option<&Issue>, now: Instant) {
        let State::Pending { attempt, .. } = &self.state else { return };
        let Some(issue) = issue else { return self.settle(Outcome::Deleted, now) };
        let in_doubt = attempt.as_ref().filter(|attempt| attempt.in_doubt);
        if in_doubt.is_some_and(|attempt| attempt.decision.verdict.explains(issue.status)) {
            return self.confirm(now);
        }
        // A retry must not undo the move of someone who put the issue back.
        let put_back = attempt.as_ref().is_some_and(|a| a.status_version != issue.status_version);
        if issue.status != Status::Backlog || put_back {
            self.settle(Outcome::Moved(status_name(issue.status).to_owned()), now);
        }
    }

    /// Notes the attempt, which must be saved before the patch is sent.
    pub fn attempt(&mut self, decision: Decision, start: Start, issue: &Issue) -> Patch {
        let (status, assignee) = (Some(decision.verdict.status()), start.assignee_to_set());
        if let State::Pending { attempt, .. } = &mut self.state {
            let status_version = issue.status_version;
            *attempt = Some(Attempt { decision, start, status_version, in_doubt: true });
        }
        Patch { status, assignee, project: None, mark: None }
    }

    /// The tracker shows that the attempt moved the issue.
    pub fn confirm(&mut self, now: Instant) {
        let State::Pending { attempt, .. } = &mut self.state else { return };
        let Some(Attempt { decision, start, .. }) = attempt.take() else { return };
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

    pub fn hold(&mut self, why: Option<Hitch>) {
        let State::Pending { hitch, .. } = &mut self.state else { return };
        *hitch = why.clone();
        match why {
            Some(why @ Hitch::Conflict) => self.say(Topic::Conflict, wording::hitch_note(&why)),
            Some(why @ Hitch::Tracker(_)) => self.say(Topic::Tracker, wording::hitch_note(&why)),
            Some(Hitch::ReactionsCut) | None => {}
        }
    }

    fn settle(&mut self, outcome: Outcome, at: Instant) {
        // It is too late to say why it was waiting.
        self.notes.retain(|note| note.delivery.sent().is_some());
        self.state = State::Settled { at, outcome };
    }
}
