//! The settings page: its form, its validation, and what its Slack pickers offer.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::settings::{Invalid, WebhookFormat};

#[derive(Debug, Serialize, TS)]
pub struct FormSection {
    pub key: String,
    pub title: String,
    /// None for a setting that stands alone.
    pub description: Option<String>,
    pub fields: Vec<FormField>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FormField {
    /// Dotted, such as `reaper.stallAfter`.
    pub key: String,
    pub label: String,
    pub description: String,
    pub control: Control,
    /// The values of a `choice`.
    pub choices: Vec<String>,
    /// As it would be typed.
    pub default: Option<String>,
    /// Few need to change it, so it is folded away.
    pub is_advanced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    Toggle,
    Choice,
    Count,
    Text,
    Lines,
    TimeZone,
    Secret,
    Agent,
    Project,
    Channel,
    Channels,
    People,
    Fallbacks,
}

/// `POST /settings/check`
#[derive(Debug, Serialize, TS)]
pub struct DraftCheck {
    pub mistakes: Vec<Invalid>,
    pub warnings: Vec<Invalid>,
    /// The fields whose mistakes must be fixed before these settings replace the saved ones.
    pub blocking: Vec<String>,
}

/// `POST /slack/channels` and `POST /slack/people`
#[derive(Debug, Serialize, TS)]
pub struct SlackChoices {
    /// By name.
    pub items: Vec<SlackChoice>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SlackChoice {
    pub id: String,
    pub name: String,
    /// A channel that the bot has not joined.
    pub needs_invite: bool,
}

/// `POST /slack/test`
#[derive(Debug, Serialize, TS)]
pub struct TestMessage {
    /// The names of the channels that got it.
    pub channels: Vec<String>,
}

/// `POST /webhook/test`
#[derive(Debug, Serialize, TS)]
pub struct WebhookTest {
    /// The form in which the receiver took it.
    pub format: WebhookFormat,
}
