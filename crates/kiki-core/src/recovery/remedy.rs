//! What a person can press.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    Restart,
    Answer,
    Resume,
    Reassign,
    DropBlocker,
    ReopenBlocker,
    CancelRun,
    FreshSession,
    Brake,
    Release,
}

/// What a stopped run had done, in Paperclip's words. Only a person can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    NotPerformed,
    Mixed,
    Completed,
}
