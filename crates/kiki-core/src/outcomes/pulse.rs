//! How the last sweep went.

use serde::{Deserialize, Serialize};

use crate::{stored::Document, time::Instant};

/// It changes every minute, so it is kept apart from the ledger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pulse {
    /// The last sweep that ran to its end.
    pub swept_at: Option<Instant>,
    pub failure: Option<String>,
}

impl Document for Pulse {
    const KEY: &'static str = "sweep";
}
