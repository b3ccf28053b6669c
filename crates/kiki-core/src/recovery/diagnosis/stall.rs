//! An issue that is not moving, with its cause and the evidence for it.

use kiki_wit::{
    agents::{Agent, Spending},
    tracker::{Issue, TreeHold},
    types::Run,
};

use super::blockers::DeadBlocker;
use crate::{
    failure::Kind,
    recovery::{
        cause::Cause,
        fix::Pressed,
        records::{OUTAGE, RecentRuns, Reminders},
    },
    time::Instant,
};

#[derive(Clone, Debug)]
pub enum Evidence<'a> {
    /// A remedy is at work on it. It keeps the cause that the person saw.
    BeingFixed(&'a Pressed),
    OnHold(Hold<'a>),
    Failing(Failing<'a>),
    AgentUnavailable,
    /// The issue's own run, or the one that it is queued behind.
    HungRun(&'a Run),
    Runaway(&'a Run),
    /// The brake holds the tree of an issue whose run ran away.
    RunawayStopped(&'a TreeHold),
    Looping(RecentRuns),
    LoopStopped(RecentRuns),
    /// An agent's runs go on and on with no issue attached.
    Spending(&'a Spending),
    /// At least one.
    DeadBlockers(Vec<DeadBlocker<'a>>),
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

/// A decision, which Kiki respects.
#[derive(Clone, Copy, Debug)]
pub enum Hold<'a> {
    Company,
    Project(&'a str),
    Tree(&'a TreeHold),
    DailyCap,
    RunStopped(&'a Run),
    BlockedByPerson(Instant),
}

#[derive(Clone, Debug)]
pub struct Failing<'a> {
    /// The failure's id.
    pub id: String,
    pub kind: Kind,
    /// A run that shows it. None once the agent's later runs have pushed them all out of sight.
    pub run: Option<&'a Run>,
    pub resets_at: Option<Instant>,
    pub is_cured: bool,
    pub restarts: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Wait<'a> {
    Approval,
    Answer,
    PersonsReview,
    AgentsReview {
        reviewer: &'a str,
        can_run: bool,
    },
    /// A retry that is scheduled, or a run in the queue.
    Run(&'a Run),
    Monitor(Instant),
    Blocker(&'a Issue),
    /// A blocker that Kiki may not see.
    PrivateBlocker,
    Child(&'a Issue),
}

impl Evidence<'_> {
    pub fn cause(&self) -> Cause {
        match self {
            Self::BeingFixed(press) => press.cause,
            Self::OnHold(_) => Cause::OnHold,
            Self::Failing(failing) if failing.id == OUTAGE => Cause::ProviderOutage,
            Self::Failing(_) => Cause::Failing,
            Self::AgentUnavailable => Cause::AgentUnavailable,
            Self::HungRun(_) => Cause::HungRun,
            Self::Runaway(_) | Self::RunawayStopped(_) => Cause::Runaway,
            Self::Looping(_) | Self::LoopStopped(_) | Self::Spending(_) => Cause::Looping,
            Self::DeadBlockers(_) => Cause::DeadBlocker,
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

/// What is wrong with an agent's work, on an issue or on none.
#[derive(Clone, Debug)]
pub struct Trouble<'a> {
    pub agent: &'a Agent,
    pub evidence: Evidence<'a>,
    pub since: Instant,
}

#[derive(Clone, Debug)]
pub struct Stall<'a> {
    pub issue: &'a Issue,
    pub trouble: Trouble<'a>,
    /// When `stallAfter` will have passed since its last sign of life and Kiki's last wake.
    pub due_at: Instant,
    /// It waits on nobody, and nobody but Paperclip blocked it: it can run once its cause is gone.
    pub is_free: bool,
    /// A remedy failed on it, and nobody has been heard from since.
    pub is_unfixed: bool,
    /// A wake of Kiki's own is the right thing, once any live run has ended.
    pub wakeable: bool,
    /// Its history has been read, so the cause is more than a first guess.
    pub examined: bool,
    /// Of its runs since its last progress.
    pub cost_cents: u64,
    pub tokens: u64,
    pub reminders: Option<Reminders>,
    /// The incident that it shares with the issues that were parked together with it.
    pub batch: Option<String>,
}

impl<'a> Stall<'a> {
    pub fn evidence(&self) -> &Evidence<'a> {
        &self.trouble.evidence
    }

    pub fn cause(&self) -> Cause {
        self.evidence().cause()
    }

    /// Whether reminders may still cure it without a person.
    pub fn is_curable(&self) -> bool {
        self.wakeable
            && !self.is_unfixed
            && !self.cause().is_failure()
            && !self.reminders.as_ref().is_some_and(Reminders::needs_a_person)
    }
}
