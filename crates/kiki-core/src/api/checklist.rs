//! Whether each feature works.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::health::Check;

/// `GET /checklist` and `POST /checklist`
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checklist {
    pub checks: Vec<Check>,
    /// The details of the warnings and the broken checks, each once.
    pub problems: Vec<String>,
    /// False when a Slack setting or secret has changed since Kiki last tried them.
    pub is_current: bool,
    /// False while a line waits for Slack's first answer.
    pub is_complete: bool,
    /// What Slack calls the channels and people that the settings give by id.
    pub slack_names: BTreeMap<String, String>,
}
