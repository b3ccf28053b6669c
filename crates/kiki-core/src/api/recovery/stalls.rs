//! Stalls, incidents and exemptions, and what a board member asks about one.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::mend::{Mend, RemedyOffer};
use crate::{
    failure,
    recovery::{Cause, wording::Mover},
};

/// `GET /stalls`, `/incidents` and `/exemptions`, which take `limit`, `cursor`, `cause` and `q`.
/// The first two also take `incidentId`, which is `none` for the stalls that are in no incident.
/// `/stalls` takes `waiting` too: `true` for those that only wait or are on hold, or `false`.
#[derive(Serialize, TS)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// How many fit `cause` and `q`.
    pub total: usize,
    /// The `cursor` of the next page, which is the number of items before it.
    pub next: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IssueRef {
    pub issue_id: String,
    pub identifier: String,
    pub title: String,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub cause: Cause,
    pub since: String,
    pub evidence: String,
    pub whose_move: Mover,
    pub advice: String,
    pub agent_id: String,
    pub agent_name: String,
    pub run_id: Option<String>,
    pub error: Option<String>,
    /// `unknown` too if the error can mean several kinds.
    pub failure: Option<failure::Kind>,
    /// Those kinds, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<failure::Kind>>", optional)]
    pub possible_failures: Vec<failure::Kind>,
    pub blocker_id: Option<String>,
    /// What its agent last wrote on the issue, as plain text.
    pub last_words: Option<String>,
    /// The words of a question that Paperclip holds open. It is answered on the issue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub question: Option<String>,
    /// Of `looping`: a timer keeps running an agent that has no work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_idle_timer: bool,
    /// All runs since the last progress, such as `3 runs that took 12m, with at least 52k tokens`.
    pub cost: Option<String>,
    pub runs: u64,
    pub run_seconds: u64,
    /// At least this much. Zero is unknown.
    pub cost_cents: u64,
    pub tokens: u64,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stall {
    #[serde(flatten)]
    pub issue: IssueRef,
    pub status: String,
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    pub non_responses: u32,
    pub reminders: u32,
    pub escalated: bool,
    /// Kiki only observes: those three, and the next step, are what it would have done and would do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub observed: bool,
    pub next_step: Option<Step>,
    /// With the wait for the wake budget included.
    pub next_step_at: Option<String>,
    /// The wake budget makes the next step later than it is due.
    pub held_back: bool,
    pub incident_id: Option<String>,
    /// Why a board member's wake would be refused.
    pub wake_objection: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Remind,
    Escalate,
    /// A wake that tests whether a failure is over.
    Probe,
    /// A wake of work that a failure held up, now that it is over.
    Restart,
    /// Stopping a loop.
    Brake,
    FreshSession,
    /// Carrying it on with another model or a stand-in.
    FallBack,
    /// A comment about a long time in one status. Only the preview lists it.
    Warn,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Incident {
    pub id: String,
    pub headline: String,
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    /// The work that it holds up: the first 20, but all in the status.
    pub issue_ids: Vec<String>,
    pub issue_count: usize,
    /// The first three of them, but eight in the status.
    pub issues: Vec<IssueRef>,
    pub root_issue: Option<IssueRef>,
    /// What of its work carries on with another model or a stand-in now. `evidence` says so too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fallback: Option<String>,
    /// Fallbacks see to it, so it asks nothing of people.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_left_to_kiki: bool,
    pub state: IncidentState,
    pub dismissed_by: Option<String>,
    pub snoozed_until: Option<String>,
    /// The best first. There are none outside `act`, or while one is at work.
    pub remedies: Vec<RemedyOffer>,
    /// Changes when the situation does. Send it with a remedy.
    pub situation: String,
    pub mend: Option<Mend>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum IncidentState {
    Open,
    Acknowledged,
    Snoozed,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct ExemptIssue {
    #[serde(flatten)]
    pub issue: IssueRef,
    pub by: String,
    pub at: String,
}

/// `POST /issues/exempt` and `/issues/wake`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AboutIssue {
    pub issue_id: String,
    /// False lifts an exemption.
    #[ts(optional)]
    pub exempt: Option<bool>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exempted {
    pub issue_id: String,
    pub exempt: bool,
    /// False if it took effect, but the note of who asked could not be written.
    pub recorded: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Woken {
    pub run_id: String,
    pub recorded: bool,
}

/// `POST /incidents/acknowledge`, `/incidents/snooze`, and `/incidents/reopen`, which undoes both.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AboutIncident {
    pub incident_id: String,
}

#[derive(Serialize, TS)]
pub struct Dismissed {
    pub incident: Incident,
    pub recorded: bool,
}

impl Incident {
    /// The ids of the issues whose words it shows.
    pub fn issues_named(&self) -> impl Iterator<Item = &String> {
        self.issues.iter().chain(&self.root_issue).map(|issue| &issue.issue_id)
    }
}
