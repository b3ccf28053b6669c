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
}

impl Cause {
    /// As it is stored and shown, such as `hung-run`.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}
