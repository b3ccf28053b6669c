//! Whether each feature works.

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
}
