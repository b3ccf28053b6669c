//! Counts, results, one issue's history, and the preview of `act`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    mend::Mend,
    stalls::{ExemptIssue, Incident, IssueRef, Stall, Step},
};
use crate::{
    recovery::{
        Cause,
        results::{EntryKind, Totals},
    },
    settings::{Mode, Reaper},
};

/// `GET /summary`, from the saved report. `POST /stalls/refresh` first diagnoses and saves a new
/// report, and sends nothing.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub now: String,
    pub settings_saved: bool,
    /// None while the recovery settings are invalid.
    pub mode: Option<Mode>,
    #[ts(
        type = "{ mode: \"off\" | \"observe\" | \"act\"; stallAfter: string; limit: number; wakesPerHour: number } | null"
    )]
    pub reaper: Option<Reaper>,
    pub last_sweep_at: Option<String>,
    /// What is wrong with the settings or the sweeps. The checklist knows more.
    pub problems: Vec<String>,
    /// In `act`: what Kiki got running, what runs on a fallback now, and what needs a person.
    pub last_day: Vec<String>,
    #[serde(flatten)]
    pub counts: Counts,
    pub proposals_to_decide: usize,
    pub conventions_to_review: usize,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub watched: usize,
    /// Every issue that is not moving.
    pub stalls: usize,
    /// Those of them that are not merely waiting or on hold, and that no fallback carries on.
    pub stalled: usize,
    pub incidents: usize,
    /// Those of them that need a person, and that nobody has acknowledged or snoozed.
    pub open_incidents: usize,
    pub exempt: usize,
    pub stalls_by_cause: BTreeMap<Cause, usize>,
    pub incidents_by_cause: BTreeMap<Cause, usize>,
    /// The incidents, and the stalls that are in no incident.
    #[serde(default)]
    pub listed_by_cause: BTreeMap<Cause, usize>,
    pub wakes_last_hour: usize,
    /// Set while the wake budget holds work back.
    pub held_back: Option<HeldBack>,
    /// Names what Kiki leaves alone because Paperclip gives it a value that Kiki does not know.
    pub not_understood: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HeldBack {
    pub issues: usize,
    /// When the first and the last of them will have their turn.
    pub next_at: Option<String>,
    pub last_at: Option<String>,
}

/// `GET /history`.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub now: String,
    #[ts(type = "{ mode: \"off\" | \"observe\" | \"act\"; stallAfter: string; limit: number }")]
    pub reaper: Reaper,
    pub stalls: Vec<Stall>,
    pub incidents: Vec<Incident>,
    pub exempt: Vec<ExemptIssue>,
    /// Newest first.
    pub journal: Vec<JournalEntry>,
    pub watched: usize,
    pub wakes_last_hour: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JournalEntry {
    pub at: String,
    /// Empty for an entry about an agent.
    pub issue_id: String,
    pub identifier: String,
    pub kind: EntryKind,
    pub text: String,
    /// Kiki only observed: this is what it would have done.
    pub observed: bool,
}

/// `GET /results`.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    #[serde(flatten)]
    pub figures: Figures,
    /// Wakes that are still being followed, and so are in no total but `wakes`.
    pub pending_wakes: usize,
    /// By id, for `runsByAgent` and `tokensByAgent`.
    pub agent_names: BTreeMap<String, String>,
    /// The newest 50, newest first.
    pub journal: Vec<JournalEntry>,
    /// The latest remedies, newest first, those of closed incidents included.
    pub mends: Vec<Mend>,
}

#[derive(Serialize, TS)]
pub struct Figures {
    pub total: Totals,
    pub days: Vec<Day>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Day {
    pub date: String,
    #[serde(flatten)]
    pub totals: Totals,
    pub runs_by_agent: BTreeMap<String, u64>,
    pub runs_by_cause: BTreeMap<Cause, u64>,
    pub tokens_by_agent: BTreeMap<String, u64>,
    pub tokens_by_cause: BTreeMap<Cause, u64>,
}

/// `GET /preview`: what `act` would do in the next hour if no agent stirred. It takes `settings`, as
/// JSON, to try in place of the saved ones.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub now: String,
    pub wakes: usize,
    pub warnings: usize,
    pub escalations: usize,
    /// Fixes that start no run, such as a brake.
    pub changes: usize,
    /// Incidents that would be reported.
    pub incidents: usize,
    /// The first 200 steps, soonest first.
    pub steps: Vec<PlannedStep>,
    pub step_count: usize,
    /// Each fix that a setting can start, whether or not it is on.
    pub choices: Vec<Choice>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    /// Its key.
    pub setting: &'static str,
    /// How many of today's stalls it fits, and the first three.
    pub issue_count: usize,
    pub issues: Vec<IssueRef>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedStep {
    /// Empty for a probe that is tied to no issue.
    #[serde(flatten)]
    pub issue: IssueRef,
    pub agent_name: String,
    pub step: Step,
    /// Such as `Remind Ada`.
    pub text: String,
    pub at: String,
}
