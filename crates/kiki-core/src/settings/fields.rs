//! Every setting, once, in the order of the settings page. The doc comments are the page's
//! sentences and the manual's. `control` names a picker, and `advanced` folds a field away.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::values::{count, list, secret};
use crate::time::{DAY, HOUR, MINUTE, Span};

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Form {
    /// Notice issues that go quiet, remind their agents, and tell a person when reminders cannot help.
    #[schemars(title = "Recovery")]
    reaper: Reaper,
    /// Get incidents and proposals in Slack, and answer them there. Kiki's page works without it.
    #[schemars(title = "Slack")]
    slack: Slack,
    /// Get incidents in Discord, Telegram or ntfy, or at any address that takes JSON. It needs no Slack.
    #[schemars(title = "Webhook")]
    alerts: Alerts,
    /// The address at which people open Paperclip, for links in Slack and the webhook. Without it, messages give only the issue's identifier.
    #[schemars(title = "Paperclip's address")]
    paperclip_url: Option<String>,
    /// Give each agent a few lines on how the team works. A person approves each rule.
    #[schemars(title = "Guidance")]
    guidance: Guidance,
    /// Learn the team's working hours, habits and rules from its Slack history.
    #[schemars(title = "Signals")]
    signals: Signals,
    /// A product owner (PO) agent proposes maintenance, and a person approves or rejects each proposal.
    #[schemars(title = "Proposals")]
    proposals: Proposals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Off,
    Observe,
    Act,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Reaper {
    /// "observe" shows what Kiki would do and changes nothing, "act" does it, and "off" does not look.
    #[schemars(title = "Mode")]
    pub mode: Mode,
    /// How long an issue may be quiet before a reminder, and how long the agent has to answer one.
    #[schemars(title = "Stalled after")]
    pub stall_after: Span,
    /// Reminders in a row that an agent may leave unanswered before Kiki escalates.
    #[schemars(title = "Non-response limit")]
    #[serde(deserialize_with = "count::<_, 1>")]
    pub limit: u32,
    /// Reminders without progress, answered or not, before Kiki escalates.
    #[schemars(title = "No-progress limit", extend("advanced" = true))]
    #[serde(deserialize_with = "count::<_, 1>")]
    pub no_progress_limit: u32,
    /// The pause after an escalation. It doubles with each further round, up to 7 days.
    #[schemars(title = "Cooldown", extend("advanced" = true))]
    pub cooldown: Span,
    /// How long an issue may keep one status before it gets a warning comment.
    #[schemars(title = "Warn about a stage after", extend("advanced" = true))]
    pub stage_warn_after: Span,
    /// At the limit, hand the issue to a lead who can run. Otherwise Kiki only tells a person.
    #[schemars(title = "Hand over to a lead")]
    pub reassign_to_lead: bool,
    /// The agent who takes issues over. Left empty, it is the assignee's manager.
    #[schemars(title = "Lead agent", extend("control" = "agent"))]
    pub lead_agent_id: Option<String>,
    /// At the limit, move an issue that is in progress back to todo.
    #[schemars(title = "Reset to todo", extend("advanced" = true))]
    pub reset_to_todo: bool,
    /// The most wakes in one sweep, for the whole company.
    #[schemars(title = "Wakes per sweep", extend("advanced" = true))]
    #[serde(deserialize_with = "count::<_, 1>")]
    pub wakes_per_sweep: u32,
    /// The most wakes in any 60 minutes, for the whole company. A tenth of them is kept for what people ask for.
    #[schemars(title = "Wakes per hour")]
    #[serde(deserialize_with = "count::<_, 1>")]
    pub wakes_per_hour: u32,
    /// Go on with issues that Paperclip's own recovery blocked. One that a person or an agent blocked is left alone.
    #[schemars(title = "Recover parked issues")]
    pub recover_parked: bool,
    /// This many runs on one issue within the loop window, without progress, are reported as a loop.
    #[schemars(title = "Runs that make a loop", extend("advanced" = true))]
    #[serde(deserialize_with = "count::<_, 2>")]
    pub loop_runs: u32,
    /// How far back runs count toward a loop.
    #[schemars(title = "Loop window", extend("advanced" = true))]
    pub loop_window: Span,
    /// A run that has been live for this long, and still shows output, is reported as a runaway.
    #[schemars(title = "Longest run", extend("advanced" = true))]
    pub max_run: Span,
    /// Brake a looping issue without asking. Its agents go on with their other work, and one press releases it. Agents that wake each other by comments still take a press.
    #[schemars(title = "Brake loops")]
    pub brake: bool,
    /// Give an issue a fresh session without asking, when its conversation is too long or gone.
    #[schemars(title = "Start fresh sessions")]
    pub fresh_session: bool,
    /// While a limit, a login or a provider holds an agent up, carry its work on with another model or a stand-in. Entries are tried in order, and all is put back afterwards.
    #[schemars(title = "Fallbacks", extend("control" = "fallbacks", "maxItems" = 100))]
    pub fallbacks: Vec<FallbackEntry>,
    /// Post each week's results to the alert channel.
    #[schemars(title = "Weekly digest")]
    pub weekly_digest: bool,
}

impl Default for Reaper {
    fn default() -> Self {
        Self {
            mode: Mode::Observe,
            stall_after: Span(30 * MINUTE),
            limit: 3,
            no_progress_limit: 6,
            cooldown: Span(6 * HOUR),
            stage_warn_after: Span(24 * HOUR),
            reassign_to_lead: true,
            lead_agent_id: None,
            reset_to_todo: false,
            wakes_per_sweep: 5,
            wakes_per_hour: 20,
            recover_parked: false,
            loop_runs: 20,
            loop_window: Span(6 * HOUR),
            max_run: Span(4 * HOUR),
            brake: false,
            fresh_session: false,
            fallbacks: Vec::new(),
            weekly_digest: true,
        }
    }
}

// Every field is optional, so that a mistake stops only its own entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct FallbackEntry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stand_in_id: Option<String>,
}

/// The component is told only whether each secret is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Slack {
    /// The Slack app's Bot User OAuth Token (xoxb-…). It is kept in a Paperclip secret.
    #[schemars(title = "Bot token", schema_with = "secret_reference")]
    #[serde(deserialize_with = "secret")]
    pub bot_token: bool,
    /// The channel for incidents and the weekly digest. Type /invite @kiki there first.
    #[schemars(title = "Alert channel", extend("control" = "channel"))]
    pub alert_channel: Option<String>,
    /// The people who may fix incidents and answer agents from Slack. They need no Paperclip account.
    #[schemars(title = "Responders", extend("control" = "people"))]
    #[serde(deserialize_with = "list")]
    pub responders: Vec<String>,
    /// An app-level token (xapp-…) with the scope connections:write. With it, a reaction counts at once instead of within a minute.
    #[schemars(title = "App token", schema_with = "secret_reference")]
    #[serde(deserialize_with = "secret")]
    pub app_token: bool,
    /// Where Slack's Web API is: https, or http on loopback.
    #[schemars(title = "API address", extend("advanced" = true))]
    pub api_url: String,
    /// The HTTP proxy through which Paperclip's machine reaches Slack, such as http://proxy.example.com:3128.
    #[schemars(title = "Proxy address", extend("advanced" = true))]
    pub proxy_url: Option<String>,
    /// The proxy's user and password, written as user:password. It is kept in a Paperclip secret.
    #[schemars(title = "Proxy login", schema_with = "secret_reference", extend("advanced" = true))]
    #[serde(deserialize_with = "secret")]
    pub proxy_login: bool,
    /// The certificates of a private certificate authority, as PEM text, to trust on the way to Slack besides the public ones.
    #[schemars(title = "CA certificates", extend("control" = "lines", "advanced" = true))]
    pub ca_certificates: Option<String>,
}

impl Default for Slack {
    fn default() -> Self {
        Self {
            bot_token: false,
            alert_channel: None,
            responders: Vec::new(),
            app_token: false,
            api_url: "https://slack.com/api/".into(),
            proxy_url: None,
            proxy_login: false,
            ca_certificates: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Alerts {
    /// Where incidents are sent: https, or http on loopback. It is kept in a Paperclip secret.
    #[schemars(title = "Webhook address", schema_with = "secret_reference")]
    #[serde(deserialize_with = "secret")]
    pub webhook_url: bool,
    /// The form that the receiver takes. The settings page picks it from a pasted address.
    #[schemars(title = "Webhook format")]
    pub webhook_format: WebhookFormat,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ts_rs::TS,
)]
#[serde(rename_all = "lowercase")]
pub enum WebhookFormat {
    #[default]
    Json,
    Discord,
    Telegram,
    Ntfy,
}

/// Paperclip would store a string in clear. The length has it refuse any but a blank one.
fn secret_reference(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "format": "secret-ref", "maxLength": 0, "control": "secret" })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Proposals {
    /// Ask the PO agent for maintenance proposals. Nothing is ever approved automatically.
    #[schemars(title = "Ask for proposals")]
    pub enabled: bool,
    /// The agent who proposes.
    #[schemars(title = "PO agent", extend("control" = "agent"))]
    pub po_agent_id: Option<String>,
    /// The project to analyse.
    #[schemars(title = "Project", extend("control" = "project"))]
    pub project_id: Option<String>,
    /// The Slack channel for proposals. Without one, decide them on Kiki's page.
    #[schemars(title = "Proposal channel", extend("control" = "channel"))]
    pub channel: Option<String>,
    /// The people in Slack whose reactions decide. Required with a channel.
    #[schemars(title = "Approvers", extend("control" = "people"))]
    #[serde(deserialize_with = "list")]
    pub approvers: Vec<String>,
    /// The time between analyses.
    #[schemars(title = "Analyse every")]
    pub every: Span,
    /// With this many proposals waiting, Kiki takes no more and spends no run on an analysis.
    #[schemars(title = "Most waiting proposals", extend("advanced" = true))]
    #[serde(deserialize_with = "count::<_, 1>")]
    pub max_open: u32,
    /// The agent who is assigned and woken on approval. Left empty, an approved issue waits in todo for an assignee.
    #[schemars(title = "Assignee", extend("control" = "agent"))]
    pub assignee_agent_id: Option<String>,
    /// "invoke" calls the PO agent directly, "issue" asks through an issue in the project, and "auto" invokes where that works.
    #[schemars(title = "Ask by", extend("advanced" = true))]
    pub ask_by: AskBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AskBy {
    Auto,
    Invoke,
    Issue,
}

impl Default for Proposals {
    fn default() -> Self {
        Self {
            enabled: false,
            po_agent_id: None,
            project_id: None,
            channel: None,
            approvers: Vec::new(),
            every: Span(7 * DAY),
            max_open: 3,
            assignee_agent_id: None,
            ask_by: AskBy::Auto,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Signals {
    /// Read Slack history into the company profile. It keeps habits and candidates, and no figure about a person.
    #[schemars(title = "Read Slack history")]
    pub enabled: bool,
    /// Left empty, Kiki reads the public channels that the bot has joined.
    #[schemars(title = "Channels to read", extend("control" = "channels"))]
    #[serde(deserialize_with = "list")]
    pub channels: Vec<String>,
    /// The team's IANA time zone, such as Europe/Paris, for its working hours.
    #[schemars(title = "Time zone", extend("control" = "time-zone"))]
    pub time_zone: String,
    /// The time between collections.
    #[schemars(title = "Collect every", extend("advanced" = true))]
    pub every: Span,
}

impl Default for Signals {
    fn default() -> Self {
        Self {
            enabled: false,
            channels: Vec::new(),
            time_zone: "UTC".into(),
            every: Span(6 * HOUR),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Guidance {
    /// Keep one marked block of guidance in each agent's instructions file. Switching this off removes the block.
    #[schemars(title = "Write guidance")]
    pub enabled: bool,
    /// Find candidate rules in what people write on agents' issues, and in their reasons for rejecting proposals. It needs no Slack.
    #[schemars(title = "Learn from comments")]
    pub learn_from_comments: bool,
    /// An agent who reads new comments for rules, once a day and in at most 30 runs. A person still approves each rule.
    #[schemars(title = "Editor agent", extend("control" = "agent"))]
    pub editor_agent_id: Option<String>,
    /// The editor also gets people's new messages in the channels that Kiki reads. They go to its model, and Kiki keeps them until then.
    #[schemars(title = "Editor reads Slack")]
    pub editor_reads_slack: bool,
}
