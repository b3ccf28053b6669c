//! What the error of a failed run means: its kind, what it is like, and when a limit resets.

mod likeness;
mod phrases;
mod reset;
mod secrets;
mod signs;
mod words;

use serde::{Deserialize, Serialize};

pub use likeness::likeness;
use phrases::Sign;
pub use reset::reset_time;
pub use secrets::without_secrets;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ts_rs::TS,
)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "FailureKind")]
pub enum Kind {
    Limit,
    Login,
    Provider,
    Context,
    Workspace,
    SetUp,
    Timeout,
    Unknown,
}

impl Kind {
    /// What an operator can do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Kind::Limit => {
                "Wait for the limit to reset, or raise the plan or add credit with the model's \
                 provider."
            }
            Kind::Login => {
                "Log the agent's command in again on the machine where it runs, or replace the \
                 API key in the agent's configuration."
            }
            Kind::Provider => {
                "Check the provider's status page, and that the machine where the agent runs can \
                 reach the provider or its gateway."
            }
            Kind::Context => {
                "The conversation is too long for the model. Restart the issue in a fresh \
                 session. If that fails too, move the remaining work to a new, shorter issue."
            }
            Kind::Workspace => {
                "Repair the folder that the agent works in: check that it exists, is writable, \
                 has free disk space and holds a Git checkout that can reach its remote."
            }
            Kind::SetUp => {
                "Correct the agent's configuration: check that its command is installed and that \
                 its model and settings are valid. The environment test there shows what is wrong."
            }
            Kind::Timeout => {
                "Raise the timeout in the agent's configuration, or split the issue into smaller \
                 ones."
            }
            Kind::Unknown => "Open the failed run, read its log, and fix what it reports.",
        }
    }
}

/// Codes that say at which stage a run failed, or that adapters give to many different faults.
/// Each has the kind to assume when the words name none.
const GENERAL_CODES: [(&str, Kind); 4] = [
    ("transient_upstream", Kind::Provider),
    ("session_init_failed", Kind::SetUp),
    ("setup_failed", Kind::SetUp),
    ("backend_unavailable", Kind::SetUp),
];

/// The kind that a run's error code or error family names, or else the one that its words name.
pub fn kind(code: Option<&str>, family: Option<&str>, words: &str) -> Kind {
    let mut assumed = None;
    for label in [code, family].into_iter().flatten() {
        match GENERAL_CODES.iter().find(|(ending, _)| label.ends_with(ending)) {
            Some((_, kind)) => assumed = assumed.or(Some(*kind)),
            None => match signs::strongest(label).map(Sign::kind) {
                None | Some(Kind::Unknown) => {}
                Some(kind) => return kind,
            },
        }
    }
    match (signs::strongest(words).map(Sign::kind), assumed) {
        // It was the provider that took too long, and not the run.
        (Some(Kind::Timeout), Some(Kind::Provider)) => Kind::Provider,
        (named, _) => named.or(assumed).unwrap_or(Kind::Unknown),
    }
}

/// Whether the words name a limit without saying which, so that a full context fits them as well
/// as a spent quota.
pub fn may_be_context(words: &str) -> bool {
    signs::strongest(words) == Some(Sign::SomeLimit)
}
