//! A message, as the Web API returns it and as exports store it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    Ts,
    lenient::{nullable, payload, typed},
    ts,
};

/// Only `ts` is required. A missing or `null` field is empty, and blocks, files and attachments
/// are skipped without being built.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Message {
    pub ts: Ts,
    #[serde(default, deserialize_with = "nullable")]
    pub user: String,
    /// The author's workspace. Slack gives it in shared channels and in exports.
    #[serde(default, deserialize_with = "nullable")]
    pub user_team: String,
    /// Still escaped, with mentions and links in angle brackets.
    #[serde(default, deserialize_with = "typed")]
    pub text: String,
    #[serde(default, deserialize_with = "nullable")]
    pub subtype: String,
    #[serde(default, deserialize_with = "nullable")]
    pub bot_id: String,
    #[serde(default, rename = "bot_profile", deserialize_with = "has_fields")]
    pub has_bot_profile: bool,
    #[serde(default, deserialize_with = "nullable")]
    pub hidden: bool,
    /// Set on replies and, as their own `ts`, on most parents.
    #[serde(default, deserialize_with = "ts::optional")]
    pub thread_ts: Option<Ts>,
    #[serde(default, deserialize_with = "nullable")]
    pub parent_user_id: String,
    #[serde(default, deserialize_with = "nullable")]
    pub reply_count: u32,
    #[serde(default, deserialize_with = "ts::optional")]
    pub latest_reply: Option<Ts>,
    #[serde(default, deserialize_with = "nullable")]
    pub reactions: Vec<Reaction>,
    #[serde(default)]
    pub metadata: Option<Box<Metadata>>,
}

impl Message {
    /// The message that this one replies to, if it is a reply.
    pub fn parent(&self) -> Option<Ts> {
        self.thread_ts.filter(|thread| *thread != self.ts)
    }

    /// Whether the message itself shows a bot wrote it. Its author's `is_bot` may say so too.
    pub fn is_from_bot(&self) -> bool {
        matches!(self.subtype.as_str(), "bot_message" | "slackbot_response")
            || !self.bot_id.is_empty()
            || self.has_bot_profile
            || is_slackbot(&self.user)
    }
}

/// Slack's own users, which have `is_bot: false`.
pub(crate) fn is_slackbot(user: &str) -> bool {
    matches!(user, "USLACKBOT" | "USLACK")
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Reaction {
    /// As Slack names it: see [`crate::emoji::normalise`].
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub users: Vec<String>,
    #[serde(deserialize_with = "nullable")]
    pub count: u32,
}

impl Reaction {
    /// Slack may name fewer users than it counts.
    pub fn is_complete(&self) -> bool {
        self.users.len() >= self.count as usize
    }
}

/// Data that an app attaches to its message. Every member of the workspace can read it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// Letters, digits and `_` only: Slack silently drops metadata with any other type.
    #[serde(deserialize_with = "nullable")]
    pub event_type: String,
    #[serde(deserialize_with = "payload")]
    pub event_payload: serde_json::Value,
}

fn has_fields<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    nullable(deserializer).map(|fields: BTreeMap<String, IgnoredAny>| !fields.is_empty())
}
