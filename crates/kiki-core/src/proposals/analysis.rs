//! The latest time that the PO agent was asked for proposals.
//!
//! | From | When | To |
//! |---|---|---|
//! | any but running | it is due, and saved just before the call | unconfirmed |
//! | unconfirmed | the host names a run | running |
//! | unconfirmed | the host says that nothing started | not started, which is retried sooner |
//! | running | the run ends, vanishes or outlasts Kiki's patience | finished or failed |

use kiki_wit::types::{Run, RunState};
use serde::{Deserialize, Serialize};

use crate::time::{DAY, Instant, MINUTE, Span};

const RETRY_AFTER: i64 = 15 * MINUTE;
const PATIENCE: i64 = DAY;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    pub at: Instant,
    pub phase: Phase,
    /// Why each issue that the agent created itself was left as it is.
    pub not_adopted: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// A run may have been spent, so the agent is not asked again before its time.
    Unconfirmed,
    NotStarted(String),
    Running(String),
    Finished,
    Failed(String),
}

impl Analysis {
    pub fn begin(at: Instant) -> Self {
        Self { at, phase: Phase::Unconfirmed, not_adopted: Vec::new() }
    }

    pub fn next_at(&self, every: Span) -> Instant {
        match self.phase {
            Phase::NotStarted(_) => self.at + every.0.min(RETRY_AFTER),
            _ => self.at + every.0,
        }
    }

    pub fn is_overdue(&self, now: Instant) -> bool {
        now - self.at > PATIENCE
    }

    pub fn run(&self) -> Option<&str> {
        match &self.phase {
            Phase::Running(run) => Some(run),
            _ => None,
        }
    }

    /// Catches up with the run; none if it no longer exists.
    pub fn follow(&mut self, run: Option<&Run>, now: Instant) {
        let failed = |why: &str| Phase::Failed(why.to_owned());
        self.phase = match run.map(|run| (run.state, run.error.as_deref())) {
            None => failed("its run no longer exists"),
            Some((RunState::Succeeded, _)) => Phase::Finished,
            Some((RunState::Failed, error)) => failed(error.unwrap_or("its run failed")),
            Some((RunState::Cancelled, _)) => failed("its run was cancelled"),
            Some(_) if self.is_overdue(now) => failed("its run did not end within a day"),
            Some(_) => return,
        };
    }
}
