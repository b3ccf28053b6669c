//! Why an issue is not moving.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An issue has the first that fits. The order only sorts lists: rules ask the methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OnHold,
    ProviderOutage,
    AgentUnavailable,
    HungRun,
    Runaway,
    Failing,
    Looping,
    DeadBlocker,
    Waiting,
    Parked,
    NotAdmitted,
    NoProgress,
    NoReviewer,
    NeverStarted,
    Silent,
    Unowned,
}

impl Cause {
    /// As it is stored and shown, such as `hung-run`.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether work is really stuck, and neither waits its turn nor was stopped on purpose.
    pub fn is_stuck(self) -> bool {
        self.kind() != Kind::Intended
    }

    pub fn is_failure(self) -> bool {
        self.kind() == Kind::Failure
    }

    /// Whether nothing stands in the assignee's way, so that a reminder may be all it takes.
    pub fn is_neglect(self) -> bool {
        self.kind() == Kind::Neglect
    }

    /// Whether something is wrong with the agent or its runs, or was decided about them.
    pub fn stops_runs(self) -> bool {
        self.precedence() <= Self::Failing.precedence()
    }

    /// Whether an issue with this cause may still have `other` underneath.
    pub fn hides(self, other: Self) -> bool {
        self.precedence() <= other.precedence()
    }

    fn kind(self) -> Kind {
        use Cause::*;
        match self {
            OnHold | Waiting => Kind::Intended,
            ProviderOutage | Failing => Kind::Failure,
            AgentUnavailable | HungRun | Runaway | Looping | DeadBlocker | Parked | Unowned => {
                Kind::Obstacle
            }
            NotAdmitted | NoProgress | NoReviewer | NeverStarted | Silent => Kind::Neglect,
        }
    }

    fn precedence(self) -> u8 {
        use Cause::*;
        match self {
            OnHold => 0,
            ProviderOutage | AgentUnavailable | HungRun | Runaway | Failing => 1,
            Looping => 2,
            DeadBlocker => 3,
            Waiting => 4,
            Parked => 5,
            NotAdmitted => 6,
            NoProgress | NoReviewer | NeverStarted | Silent | Unowned => 7,
        }
    }
}

#[derive(PartialEq)]
enum Kind {
    Intended,
    Failure,
    Obstacle,
    Neglect,
}
