//! What the journal counts.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    Reminder,
    Probe,
    Restart,
    Declined,
    HandOver,
    Escalation,
    Warning,
    Incident,
    Recovery,
    /// A person acknowledged, snoozed, exempted or asked for a wake.
    Request,
    /// A remedy was pressed, or came to its end.
    Mend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Totals {
    pub stalls: u64,
    pub recoveries: u64,
    /// From noticing each recovered stall to its progress, summed.
    pub recovery_seconds: u64,
    pub escalations: u64,
    /// Wakes that the host did not decline. The rest is counted when each has had its time.
    pub wakes: u64,
    pub runs_started: u64,
    pub responses: u64,
    pub progressed: u64,
    /// Neither a response nor progress followed.
    pub wasted_wakes: u64,
    /// The wakes' runs, and the follow-up runs that those set off.
    pub runs: u64,
    pub run_seconds: u64,
    /// What Paperclip knows of those runs, which is often too little.
    pub cost_cents: u64,
    pub tokens: u64,
    /// Remedies after which the work ran.
    pub mends: u64,
    pub failed_mends: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.stalls += more.stalls;
        self.recoveries += more.recoveries;
        self.recovery_seconds += more.recovery_seconds;
        self.escalations += more.escalations;
        self.wakes += more.wakes;
        self.runs_started += more.runs_started;
        self.responses += more.responses;
        self.progressed += more.progressed;
        self.wasted_wakes += more.wasted_wakes;
        self.runs += more.runs;
        self.run_seconds += more.run_seconds;
        self.cost_cents += more.cost_cents;
        self.tokens += more.tokens;
        self.mends += more.mends;
        self.failed_mends += more.failed_mends;
    }
}
