//! How the last sweep went.

use serde::{Deserialize, Serialize};

use super::{morning, views::Report};
use crate::{api::recovery::Counts, settings::Mode, stored::Document, time::Instant};

/// Recovery needs nothing from it, so a damaged one is simply replaced.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LastSweep {
    /// The last sweep that ran to its end.
    pub swept_at: Option<Instant>,
    pub failure: Option<String>,
    /// Recovery has been switched off since, so that sweep's age is no fault.
    #[serde(default)]
    pub was_off: bool,
    /// The mode in which the saved report was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// Of that report.
    #[serde(default)]
    pub counts: Counts,
    /// What runs on a fallback and what needs a person, by that report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub present: Vec<String>,
}

impl LastSweep {
    pub fn take(&mut self, report: &Report) {
        self.mode = Some(report.mode);
        (self.counts, self.present) = (report.counts.clone(), morning::present(&report.incidents));
    }
}

impl Document for LastSweep {
    const KEY: &'static str = "sweep";
    const VERSION: u32 = 3;
}
