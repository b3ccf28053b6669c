//! The steps that remedies are made of, and the effects that prove them.

use kiki_wit::tracker::{Issue, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::company::{assigned_agent, overridden, running};

/// All but a comment and a wake are safe to repeat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Step {
    /// The steps before an issue's first are taken at the press, and the rest once the page is done.
    Page(PageStep),
    /// Blocks the issue with an issue of Kiki's.
    Brake,
    /// Takes the brake off, and gives back an issue that it took from its agent.
    Release,
    DropBlocker(String),
    Override(Override),
    /// Gives the issue to the fix's agent, if it names one.
    Assign,
    /// As `Assign`, and moves the issue to where an agent works on it.
    PutToWork,
    /// Moves it to done.
    Finish,
    /// Posts the person's answer, or else says who asked for the fix.
    Comment,
    /// Unless the agent has a live run on the issue and there is no answer to deliver.
    Wake,
    /// A wake with the one reason for which Paperclip drops an adapter's saved session.
    WakeAfresh,
}

/// A change of what an issue overrides in its agent's configuration. None is no override.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub key: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

/// What puts a step back that must not outlast its use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Undo {
    Override(Override),
    /// Gives the issue back to this agent.
    Assign(String),
    /// Takes it from a stand-in, and gives it back to its agent.
    #[serde(rename_all = "camelCase")]
    Return {
        stand_in: String,
        agent: String,
    },
}

/// Something that only Paperclip's REST API does, so the page does it with the person's session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageStep {
    Resume {
        agent: String,
    },
    /// Paperclip replaces all of an agent's policy at once, so the page reads it first.
    ReadPolicy {
        agent: String,
    },
    SkipIdleRuns {
        agent: String,
        policy: Value,
    },
    /// Cancels the issue's run and starts another.
    Interrupt {
        issue: String,
    },
    CancelRun {
        run: String,
    },
    /// Paperclip revives the waiting wakes of an assignee, so a loop of comments must have none.
    Unassign {
        issue: String,
    },
    /// Each live run is then cancelled. That can let a waiting wake through, so this is asked again.
    FindLiveRuns {
        issue: String,
        rounds: u32,
    },
    HoldTree {
        issue: String,
    },
    ReleaseTree {
        root: String,
        hold: String,
    },
    RetryNow {
        issue: String,
    },
    /// To the fix's agent, which cancels the issue's run and starts another.
    Reassign {
        issue: String,
    },
    /// Paperclip may have filed one stopped run several times, so this is asked after each answer.
    FindStoppedRun {
        issue: String,
        rounds: u32,
    },
    /// Paperclip reconciles a run only while that run's agent holds the issue.
    GiveBack {
        issue: String,
        agent: String,
    },
    Reconcile {
        issue: String,
        action: String,
        run: String,
    },
}

/// What shows that a task has done its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// A new run, in which the agent is heard from.
    Run,
    /// The issue is as the steps left it. Something else holds it, or it runs already.
    Change,
    /// The brake is on, and no run starts.
    Stop,
    /// The issue is done.
    Done,
}

impl Step {
    pub fn page(&self) -> Option<&PageStep> {
        match self {
            Self::Page(step) => Some(step),
            _ => None,
        }
    }

    pub fn is_wake(&self) -> bool {
        matches!(self, Self::Wake | Self::WakeAfresh)
    }

    /// `agent` holds the issue before the step.
    pub fn undo(&self, agent: Option<&str>) -> Option<Undo> {
        match self {
            Self::Override(Override { key, from, to }) => Some(Undo::Override(Override {
                key: key.clone(),
                from: to.clone(),
                to: from.clone(),
            })),
            Self::Page(PageStep::Unassign { .. }) => Some(Undo::Assign(agent?.to_owned())),
            _ => None,
        }
    }
}

impl Undo {
    /// False if the step was never taken, or somebody has changed that since.
    pub fn applies_to(&self, issue: &Issue) -> bool {
        match self {
            Self::Override(change) => overridden(issue, &change.key) == change.from.as_deref(),
            Self::Assign(_) => issue.assignee.is_none(),
            Self::Return { stand_in, .. } => assigned_agent(issue) == Some(stand_in),
        }
    }

    pub fn is_a_return(&self) -> bool {
        matches!(self, Self::Return { .. })
    }

    /// Work that a stand-in has just taken up or finished is its to keep.
    pub fn is_still_due(&self, issue: &Issue) -> bool {
        let is_taken_up =
            running(issue).is_some() || matches!(issue.status, Status::Done | Status::InReview);
        self.applies_to(issue) && !(self.is_a_return() && is_taken_up)
    }
}

impl PageStep {
    /// Whether runs that waited for an agent, a run or a tree can then start.
    pub fn frees_other_issues(&self) -> bool {
        use PageStep::*;
        matches!(self, Resume { .. } | Interrupt { .. } | CancelRun { .. } | ReleaseTree { .. })
    }

    /// Whether it cancels the run that its issue had at the press.
    pub fn cancels_the_run(&self) -> bool {
        matches!(self, Self::Interrupt { .. } | Self::Reassign { .. })
    }
}
