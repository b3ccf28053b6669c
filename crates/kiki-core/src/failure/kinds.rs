//! The kinds of failure, each with its advice.

use serde::{Deserialize, Serialize};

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
    Session,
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
            Kind::Session => {
                "The agent's saved conversation is gone or damaged. Restart the issue in a fresh \
                 session."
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
