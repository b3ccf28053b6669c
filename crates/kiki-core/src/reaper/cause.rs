//! Why an issue is not moving.

use kiki_wit::{agents::Agent, tracker::Issue, types::Run};
use serde::{Deserialize, Serialize};

use super::{Root, Tally, ledger::RecentRuns};
use crate::time::Instant;

/// In order of precedence: an issue has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    ProviderOutage,
    AgentUnavailable,
    HungRun,
    Looping,
    DeadBlocker,
    Waiting,
    Parked,
    NotAdmitted,
    NoProgress,
    NoReviewer,
    NeverStarted,
    Silent,
}

impl Cause {
    /// As it is stored and shown, such as `hung-run`.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// A cause with its evidence.
#[derive(Clone, Copy, Debug)]
pub enum Why<'a> {
    ProviderOutage,
    AgentUnavailable,
    /// The issue's own run, or the one that it is queued behind.
    HungRun(&'a Run),
    Looping(RecentRuns),
    DeadBlocker(Root<'a>),
    Waiting(Wait<'a>),
    Parked {
        by_paperclip: bool,
    },
    NotAdmitted,
    NoProgress,
    NoReviewer,
    NeverStarted,
    Silent,
}

#[derive(Clone, Copy, Debug)]
pub enum Wait<'a> {
    Approval,
    Answer,
    PersonsReview,
    AgentsReview(&'a str),
    /// A retry that is scheduled, or a run in the queue.
    Run(&'a Run),
    Monitor(Instant),
    Blocker(&'a Issue),
    Child(&'a Issue),
}

impl Why<'_> {
    pub fn cause(&self) -> Cause {
        match self {
            Self::ProviderOutage => Cause::ProviderOutage,
            Self::AgentUnavailable => Cause::AgentUnavailable,
            Self::HungRun(_) => Cause::HungRun,
            Self::Looping(_) => Cause::Looping,
            Self::DeadBlocker(_) => Cause::DeadBlocker,
            Self::Waiting(_) => Cause::Waiting,
            Self::Parked { .. } => Cause::Parked,
            Self::NotAdmitted => Cause::NotAdmitted,
            Self::NoProgress => Cause::NoProgress,
            Self::NoReviewer => Cause::NoReviewer,
            Self::NeverStarted => Cause::NeverStarted,
            Self::Silent => Cause::Silent,
        }
    }
}

/// One issue that is not moving.
#[derive(Clone, Debug)]
pub struct Finding<'a> {
    pub issue: &'a Issue,
    pub agent: &'a Agent,
    pub why: Why<'a>,
    pub since: Instant,
    /// When `stallAfter` will have passed since its last sign of life and Kiki's last wake.
    pub due_at: Instant,
    /// A wake is the right cure, once any live run has ended and any outage is over.
    pub wakeable: bool,
    /// Its history has been read, so the cause is more than a first guess.
    pub examined: bool,
    /// What its runs have cost since its last progress.
    pub cost_cents: u64,
    pub tally: Option<Tally>,
}

impl Finding<'_> {
    pub fn cause(&self) -> Cause {
        self.why.cause()
    }

    /// Whether reminders may still cure it without a person.
    pub fn is_curable(&self) -> bool {
        self.wakeable
            && self.cause() != Cause::ProviderOutage
            && !self.tally.as_ref().is_some_and(Tally::needs_a_person)
    }
}
