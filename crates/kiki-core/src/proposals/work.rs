//! What became of a proposal once it had left the backlog.

use kiki_wit::{proposing::FollowedIssue, tracker::Status};
use serde::{Deserialize, Serialize};

use crate::{
    api::proposals::WorkStage,
    time::{HOUR, Instant},
};

/// A run's tokens are known only after it has closed the issue.
const TOKENS_ARRIVE: i64 = HOUR;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub stage: WorkStage,
    pub since: Instant,
    pub tokens: u64,
}

impl Work {
    /// `issue` is none if it no longer exists.
    pub fn of(issue: Option<&FollowedIssue>, before: Option<&Self>, now: Instant) -> Self {
        let stage = match issue.map(|issue| (issue.status, issue.has_run)) {
            None if before.is_some_and(|it| it.stage == WorkStage::Finished) => WorkStage::Finished,
            None | Some((Status::Cancelled | Status::Backlog, _)) => WorkStage::Abandoned,
            Some((Status::Done, _)) => WorkStage::Finished,
            Some((Status::Blocked, _)) => WorkStage::Stuck,
            Some((Status::InProgress | Status::InReview, _) | (_, true)) => WorkStage::Started,
            Some((Status::Todo | Status::Unknown, false)) => WorkStage::NotStarted,
        };
        Self {
            stage,
            since: before.filter(|it| it.stage == stage).map_or(now, |it| it.since),
            tokens: issue.map(|it| it.tokens).or(before.map(|it| it.tokens)).unwrap_or(0),
        }
    }

    pub fn is_worth_following(&self, now: Instant) -> bool {
        !self.stage.has_ended() || now - self.since < TOKENS_ARRIVE
    }
}

impl WorkStage {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Finished | Self::Abandoned)
    }
}
