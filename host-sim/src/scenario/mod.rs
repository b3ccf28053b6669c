//! The scenario format that `docs/scenarios.md` defines. A recording is the same in JSON Lines.

mod config;
mod expect;
mod ids;
mod load;
mod mistake;
mod steps;
mod validate;
mod words;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::{
    config::unknown_setting, expect::*, load::*, steps::*, validate::is_read_route, words::*,
};
use crate::bindings::tracker::{Priority, Status};
use crate::time::{MINUTE, Span};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Scenario {
    pub about: Option<String>,
    pub until: Span,
    #[serde(default = "every_minute")]
    pub heartbeat: Span,
    /// How often the other three jobs run.
    #[serde(default = "every_minute")]
    pub job_interval: Span,
    pub start: Option<DateTime<Utc>>,
    #[serde(default = "yes")]
    pub host_recovery: bool,
    pub host_checkout: Option<bool>,
    #[serde(default = "yes")]
    pub issue_wake: bool,
    /// Faults are over from here on, and by the end every stall must be recovered or reported.
    pub settles_after: Option<Span>,
    pub sabotage: Option<Sabotage>,
    #[serde(default)]
    pub agents: Vec<AgentEdit>,
    #[serde(default)]
    pub issues: Vec<IssueEdit>,
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(default)]
    pub links: BTreeMap<String, String>,
    #[serde(default = "yes")]
    pub workspace: bool,
    #[serde(default)]
    pub slack: SlackEdit,
    #[serde(default)]
    pub config: Map<String, Value>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

fn every_minute() -> Span {
    Span(MINUTE)
}

fn yes() -> bool {
    true
}

/// Creates an agent, or changes the fields that it names.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AgentEdit {
    pub id: String,
    pub name: Option<String>,
    pub role: Option<String>,
    pub title: Option<String>,
    pub capabilities: Option<String>,
    pub reports_to: Option<String>,
    pub status: Option<AgentStatus>,
    pub on_wake: Option<OnWake>,
    /// What it does on an issue that overrides its model with one of these.
    #[serde(default)]
    pub models: BTreeMap<String, OnWake>,
    /// Its heartbeat timer starts a run this often.
    pub timer: Option<Span>,
    pub passes_to: Option<String>,
    pub wake_on_demand: Option<bool>,
    pub adapter: Option<Adapter>,
    pub run_lasts: Option<Span>,
    pub output_for: Option<Span>,
    pub output_every: Option<Span>,
    /// The code with which Paperclip cancels its woken runs before they execute, or `none`.
    pub put_off: Option<String>,
    /// How long after such a run Paperclip tries again.
    pub retry_in: Option<Span>,
    /// How long it still shows as paused after a resume.
    pub resume_takes: Option<Span>,
    pub cost_cents: Option<u32>,
    pub tokens: Option<u64>,
    pub max_daily_runs: Option<u32>,
    /// Only an admin may give it work.
    pub protected: Option<bool>,
    /// The text of the comments that its woken runs write.
    pub says: Option<String>,
    pub error: Option<String>,
    pub instructions: Option<String>,
    /// Its instructions move to a copy of the file, and the old one stays.
    #[serde(default)]
    pub moves_instructions: bool,
    /// False: Paperclip does not give it the file on disk.
    pub reads_instructions: Option<bool>,
    /// It came as a hire, of which Paperclip sends no event.
    #[serde(default)]
    pub hired: bool,
}

/// Creates an issue, or changes the fields that it names.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct IssueEdit {
    pub id: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub status: Option<Status>,
    pub assignee: Option<String>,
    pub blocked_by: Option<Vec<String>>,
    pub idle_for: Option<Span>,
    pub priority: Option<Priority>,
    pub parent: Option<String>,
    pub reviewer: Option<String>,
    pub approval_pending: Option<bool>,
    pub question_pending: Option<bool>,
    /// The words of a question that is pending from now on.
    pub question: Option<String>,
    /// Keys of the assignee's configuration. The value `none` removes one.
    #[serde(default)]
    pub overrides: BTreeMap<String, String>,
    pub monitor_in: Option<Span>,
    pub project: Option<String>,
    pub session_error: Option<String>,
    pub held: Option<bool>,
    pub private: Option<bool>,
    pub deleted: Option<bool>,
    pub by: Option<String>,
    /// The agent that created it, if that is not `by`, or `none`.
    pub filed_by: Option<String>,
}

/// Sets up the Slack workspace, or changes what it names.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SlackEdit {
    #[serde(default)]
    pub users: Vec<UserEdit>,
    #[serde(default)]
    pub channels: Vec<ChannelEdit>,
    pub missing_scopes: Option<Vec<String>>,
    pub page_size: Option<std::num::NonZeroUsize>,
    /// The pages of a channel's history run from old to new.
    pub pages_forward: Option<bool>,
    pub reaction_users: Option<usize>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserEdit {
    pub id: String,
    pub kind: UserKind,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChannelEdit {
    pub id: String,
    pub name: Option<String>,
    pub private: Option<bool>,
    pub joined: Option<bool>,
    pub archived: Option<bool>,
    /// With another organisation.
    pub shared: Option<bool>,
    pub deleted: Option<bool>,
}
