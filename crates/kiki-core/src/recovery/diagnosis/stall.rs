//! An issue that is not moving, with its cause and the evidence for it.

use kiki_wit::{
    agents::{Agent, Spending, Timer},
    tracker::{Issue, TreeHold},
    types::Run,
};

use super::blockers::DeadBlocker;
use crate::{
    failure::Kind,
    recovery::{
        cause::Cause,
        company::Company,
        cost::Cost,
        fixed::{FixAtWork, FixPhase},
        records::{LIMIT_WAIT, OF_A_CONVERSATION, OUTAGE, RecentRuns, Reminders, Said},
    },
    time::Instant,
};

#[derive(Clone, Debug)]
pub enum Evidence<'a> {
    /// A remedy is at work on it. It keeps the cause that the person saw.
    BeingFixed(&'a FixAtWork),
    OnHold(Hold<'a>),
    Failing(Failing<'a>),
    AgentUnavailable,
    /// The issue's own run, or the one that it is queued behind.
    HungRun(&'a Run),
    Runaway(&'a Run),
    /// The brake holds the tree of an issue whose run ran away.
    RunawayStopped(&'a TreeHold),
    Looping(RecentRuns),
    /// The brake is on, and no run starts.
    LoopStopped(RecentRuns),
    /// The brake is on, and runs start all the same.
    LoopGoesOn(RecentRuns),
    /// An agent's runs go on and on with no issue attached.
    Spending(&'a Spending),
    /// An agent with no work is woken by its timer, and finds nothing to do.
    IdleTimer(&'a Timer),
    /// At least one.
    DeadBlockers(Vec<DeadBlocker<'a>>),
    Waiting(Wait<'a>),
    Parked(Parking),
    NotAdmitted,
    NoProgress,
    NoReviewer,
    NeverStarted,
    Silent,
    /// The agent filed it or let it go, and nobody holds it.
    Unowned,
}

/// Why an issue is `blocked` although no open issue blocks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parking {
    ByPaperclip,
    /// Or with no record of who did it.
    ByAgent,
    /// What it was blocked on is done, and Paperclip's wake for that was lost.
    BlockerDone,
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
    /// All that its error can mean, the likeliest first. None if the error is unknown.
    pub kinds: Vec<Kind>,
    /// A run that shows it. None once the agent's later runs have pushed them all out of sight.
    pub run: Option<&'a Run>,
    pub resets_at: Option<Instant>,
    pub is_cured: bool,
    /// A limit, a login or a provider stops all of the agent's work.
    pub is_of_the_account: bool,
    /// No other issue of the agent has shown it.
    pub is_alone: bool,
    pub restarts: u32,
}

#[derive(Clone, Debug)]
pub enum Wait<'a> {
    Approval,
    /// To these words of a question or confirmation that Paperclip holds open.
    Answer(String),
    PersonsReview,
    /// An agent gave it to a person in review, and Paperclip asks that person nothing.
    UnaskedReview,
    AgentsReview {
        reviewer: &'a str,
        can_run: bool,
    },
    /// A retry that is scheduled, or a run in the queue.
    Run(&'a Run),
    /// Paperclip put this run off, for a reason that passes by itself.
    PutOff(&'a Run),
    Monitor(Instant),
    Blocker(&'a Issue),
    /// A blocker that Kiki may not see.
    PrivateBlocker,
    Child(&'a Issue),
    PrivateChild,
}

impl Failing<'_> {
    /// Whether it is known to lie in the issue's conversation, which any wake would resume.
    pub fn is_of_the_conversation(&self) -> bool {
        matches!(self.kinds[..], [kind] if OF_A_CONVERSATION.contains(&kind))
    }

    /// Whether that is the likeliest cause, or a possible one of a failure on one issue alone.
    pub fn blames_the_conversation(&self) -> bool {
        let mut likeliest = self.kinds.iter().take(if self.is_alone { usize::MAX } else { 1 });
        likeliest.any(|kind| OF_A_CONVERSATION.contains(kind))
    }
}

/// What a run that was put off waits for, if Kiki knows its code.
pub fn wait_of(run: &Run) -> Option<&'static str> {
    Some(match run.error_code.as_deref()? {
        "workspace_busy" => "its workspace, which another run is using",
        "ai_connection_busy" => "its model connection, which another run is using",
        "ai_connection_pool_exhausted" => "a free model connection in its pool",
        LIMIT_WAIT => "its agent's usage limit to reset",
        _ => return None,
    })
}

impl<'a> Evidence<'a> {
    pub(super) fn of_a_fix(company: &'a Company, issue: &Issue) -> Option<Self> {
        match company.fixes.get(&issue.id)? {
            FixPhase::AtWork(fix) => Some(Self::BeingFixed(fix)),
            _ => None,
        }
    }

    pub fn is_braked(&self) -> bool {
        matches!(self, Self::LoopStopped(_) | Self::LoopGoesOn(_))
    }

    pub fn cause(&self) -> Cause {
        match self {
            Self::BeingFixed(fix) => fix.cause,
            Self::OnHold(_) => Cause::OnHold,
            Self::Failing(failing) if failing.id == OUTAGE => Cause::ProviderOutage,
            Self::Failing(_) => Cause::Failing,
            Self::AgentUnavailable => Cause::AgentUnavailable,
            Self::HungRun(_) => Cause::HungRun,
            Self::Runaway(_) | Self::RunawayStopped(_) => Cause::Runaway,
            Self::Looping(_)
            | Self::LoopStopped(_)
            | Self::LoopGoesOn(_)
            | Self::Spending(_)
            | Self::IdleTimer(_) => Cause::Looping,
            Self::DeadBlockers(_) => Cause::DeadBlocker,
            Self::Waiting(_) => Cause::Waiting,
            Self::Parked(_) => Cause::Parked,
            Self::NotAdmitted => Cause::NotAdmitted,
            Self::NoProgress => Cause::NoProgress,
            Self::NoReviewer => Cause::NoReviewer,
            Self::NeverStarted => Cause::NeverStarted,
            Self::Silent => Cause::Silent,
            Self::Unowned => Cause::Unowned,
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
    /// Paperclip parked it out of a review.
    pub was_in_review: bool,
    /// A remedy failed on it, and nobody has been heard from since.
    pub is_unfixed: bool,
    /// A wake of Kiki's own is the right thing, once any live run has ended.
    pub wakeable: bool,
    /// Its history has been read, so the cause is more than a first guess.
    pub examined: bool,
    /// Of its runs since its last progress.
    pub cost: Cost,
    pub said: Option<Said>,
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
