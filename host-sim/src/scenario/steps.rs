//! What can happen in a scenario.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Activity, AgentEdit, Call, Expect, How, IssueEdit, JobKey, Outcome, Role, SlackEdit, yes,
};
use crate::time::{Jump, Span};

/// The large parts are boxed, since a recording may have a million steps.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Step {
    pub at: Span,
    pub every: Option<Span>,
    pub times: Option<u64>,
    /// The `issue` edit lands inside a hook: after the sweep's listing, before Kiki acts on it.
    #[serde(default)]
    pub mid_hook: bool,

    pub company: Option<CompanyEdit>,
    pub project: Option<ProjectEdit>,
    pub agent: Option<Box<AgentEdit>>,
    pub issue: Option<Box<IssueEdit>>,
    pub comment: Option<Box<Comment>>,
    pub work: Option<Box<Work>>,
    pub run: Option<Box<RunStep>>,
    /// A person cancels the issue's live runs.
    pub stop: Option<AboutIssue>,
    pub slack: Option<Box<SlackEdit>>,
    pub message: Option<Box<Message>>,
    pub react: Option<Box<React>>,
    pub delete_post: Option<AboutIssue>,
    pub config: Option<Map<String, Value>>,
    pub unset: Option<Vec<String>>,
    pub store: Option<BTreeMap<String, String>>,
    pub clock: Option<Jump>,
    pub fail: Option<Box<Fail>>,

    pub propose: Option<Box<Propose>>,
    pub request: Option<Box<Request>>,
    pub press: Option<Box<Press>>,
    pub job: Option<JobKey>,
    /// In a recording: Kiki woke this issue's assignee in the live company.
    pub live_wake: Option<AboutIssue>,

    pub expect: Option<Box<Expect>>,
}

impl Step {
    /// How often it happens by `until`.
    pub fn occurrences(&self, until: Span) -> u64 {
        match self.every {
            _ if self.at > until => 0,
            None => 1,
            Some(every) => {
                let fitting = (until.0 - self.at.0) / every.0.max(1) + 1;
                self.times.unwrap_or(u64::MAX).min(fitting.unsigned_abs())
            }
        }
    }

    pub(super) fn does_something(&self) -> bool {
        self.company.is_some()
            || self.project.is_some()
            || self.agent.is_some()
            || self.issue.is_some()
            || self.comment.is_some()
            || self.work.is_some()
            || self.run.is_some()
            || self.stop.is_some()
            || self.slack.is_some()
            || self.message.is_some()
            || self.react.is_some()
            || self.delete_post.is_some()
            || self.config.is_some()
            || self.unset.is_some()
            || self.store.is_some()
            || self.clock.is_some()
            || self.fail.is_some()
            || self.propose.is_some()
            || self.request.is_some()
            || self.press.is_some()
            || self.job.is_some()
            || self.live_wake.is_some()
            || self.expect.is_some()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompanyEdit {
    pub status: Activity,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProjectEdit {
    pub id: String,
    pub status: Activity,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AboutIssue {
    pub issue: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    pub issue: String,
    pub by: Option<String>,
    #[serde(default)]
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Work {
    pub issue: String,
    pub by: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct RunStep {
    pub issue: Option<String>,
    pub agent: Option<String>,
    pub outcome: Option<Outcome>,
    pub lasts: Option<Span>,
    pub output_for: Option<Span>,
    pub output_every: Option<Span>,
    pub queued_for: Option<Span>,
    /// It waits as a retry that is set for the end of `queued_for`.
    #[serde(default)]
    pub scheduled: bool,
    pub error: Option<String>,
    /// False: it is cancelled while it waits.
    pub executes: Option<bool>,
    pub resets_in: Option<Span>,
    /// Paperclip schedules a retry for this long after the run's end.
    pub retry_in: Option<Span>,
    #[serde(default)]
    pub cost_cents: u32,
    pub tokens: Option<u64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Message {
    pub id: Option<String>,
    pub channel: Option<String>,
    pub user: Option<String>,
    #[serde(default)]
    pub text: String,
    /// Replies in the thread of Kiki's message about this issue.
    pub issue: Option<String>,
    pub reply_to: Option<String>,
    pub subtype: Option<String>,
    pub ago: Option<Span>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct React {
    pub issue: String,
    pub user: Option<String>,
    pub emoji: String,
    #[serde(default)]
    pub removed: bool,
    /// On the message about the issue before the newest.
    #[serde(default)]
    pub older: bool,
    /// How many times Socket Mode delivers it, and how late.
    pub events: Option<u8>,
    pub delay: Option<Span>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Fail {
    pub call: Call,
    pub how: Option<How>,
    #[serde(rename = "for")]
    pub lasting: Option<Span>,
    pub count: Option<u32>,
    #[serde(default)]
    pub skip: u32,
    /// A state key, an issue, an agent or a Slack method.
    pub only: Option<String>,
    pub error: Option<String>,
    pub retry_after: Option<Span>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Propose {
    pub id: Option<String>,
    pub title: Option<String>,
    pub rationale: Option<String>,
    #[serde(default)]
    pub paths: Vec<String>,
    pub by: Option<String>,
    pub status: Option<u16>,
    pub answer: Option<Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    pub route: String,
    pub by: Option<String>,
    #[serde(default)]
    pub role: Role,
    /// The page makes the `calls` in the answer.
    #[serde(default)]
    pub page: bool,
    #[serde(default)]
    pub query: BTreeMap<String, String>,
    pub body: Option<Value>,
    pub status: Option<u16>,
    pub answer: Option<Value>,
}

/// A remedy of the incident that holds `issue`, pressed on the page.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Press {
    pub issue: String,
    pub remedy: Option<String>,
    /// Without `remedy`: its place among those on offer, from 0.
    #[serde(default)]
    pub choice: usize,
    pub text: Option<String>,
    pub agent: Option<String>,
    pub by: Option<String>,
    #[serde(default)]
    pub role: Role,
    #[serde(default = "yes")]
    pub page: bool,
    #[serde(default)]
    pub twice: bool,
    pub status: Option<u16>,
    pub answer: Option<Value>,
}
