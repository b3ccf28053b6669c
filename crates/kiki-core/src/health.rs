//! The checklist: whether each feature works and, if not, what to fix.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Settings,
    Recovery,
    Slack,
    Proposals,
    Signals,
    Guidance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Off,
    Working,
    /// It works, but an operator should know.
    Warning,
    Broken,
}

/// One line of the checklist. A warning or a broken check is also one of the status's `problems`,
/// so its `detail` is a whole sentence that names the setting and says what to fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Check {
    pub feature: Feature,
    /// What was checked, such as `PO agent`.
    pub name: String,
    pub state: Health,
    pub detail: String,
}

impl Feature {
    pub fn check(self, name: &str, state: Health, detail: impl Into<String>) -> Check {
        Check { feature: self, name: name.to_owned(), state, detail: detail.into() }
    }
}
