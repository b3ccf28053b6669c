//! Why a command or a tool call gave no result.

pub const FAILED: u8 = 1;
pub const BAD_INPUT: u8 = 2;

/// Each message says what happened and what to mend.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An argument, a variable or a file is at fault.
    #[error("{0}")]
    BadInput(String),
    /// An operation was tried and did not succeed.
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Slack(#[from] kiki_slack::Error),
    #[error("The call was cancelled.")]
    Cancelled,
}

impl Failure {
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::BadInput(_)) { BAD_INPUT } else { FAILED }
    }
}
