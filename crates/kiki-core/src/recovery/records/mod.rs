//! All that recovery remembers about issues. `act` and `observe` keep one document each.

mod failures;
mod fold;
mod history;
mod migrate;
mod observe;
mod record;
mod reminders;

use std::collections::BTreeMap;

pub use failures::{LIMIT_WAIT, OF_A_CONVERSATION, OUTAGE, PAST_THE_FAILURE};
pub use record::{
    Episode, FailureRecord, Headway, HeldBy, HistorySummary, IssueRecord, Parked, RecentRuns, Said,
    Verdict, Warning,
};
pub use reminders::{Phase, Reminders};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{attempts::Attempt, company::ById, results::Outbox};
use crate::{settings::Mode, stored::Document, time::Instant};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssueRecords {
    /// By id.
    pub issues: ById<String, IssueRecord>,
    /// By the id of their incident.
    pub failures: BTreeMap<String, FailureRecord>,
    /// By agent, the failure that stops all its work.
    #[serde(skip)]
    failure_ids: ById<String, String>,
    /// For each agent, when the failure that it shared ended. Its runs before that prove nothing.
    pub cured_agents: BTreeMap<String, Instant>,
    /// Failures before this belong to an outage that is over.
    pub outage_ended_at: Instant,
    /// The number of the last attempt that these records have taken.
    pub last_attempt: i64,
    pub news: Outbox,
    /// The attempts that version 1 kept here, until their own document has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<Attempt>,
}

impl Document for IssueRecords {
    const KEY: &'static str = "reaper";
    const VERSION: u32 = 3;

    fn migrate(from: u32, data: Value) -> serde_json::Result<Value> {
        if from == 1 { migrate::from_version_1(data) } else { Ok(migrate::from_version_2(data)) }
    }
}

impl IssueRecords {
    pub const OBSERVED_KEY: &'static str = "reaper-observed";

    pub fn key(mode: Mode) -> &'static str {
        if mode == Mode::Act { Self::KEY } else { Self::OBSERVED_KEY }
    }

    pub fn history(&self, issue: &str) -> Option<&HistorySummary> {
        self.issues.get(issue)?.history.as_deref()
    }

    pub fn was_parked_in_review(&self, issue: &str) -> bool {
        self.history(issue).is_some_and(|history| history.parked == Some(Parked::FromReview))
    }
}
