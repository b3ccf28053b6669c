//! The methods that change nothing.

use serde_json::{Value, json};

use super::api::{Arguments, Outcome};
use super::{BOT_ID, BOT_USER, Channel, Slack, TEAM, Ts};
use crate::scenario::UserKind;

const DEFAULT_PAGE: usize = 100;

impl Slack {
    pub(super) fn read(&self, method: &str, arguments: Arguments) -> Outcome {
        match method {
            "auth.test" => Ok(json!({
                "url": "https://team.slack.example/",
                "team": "Team",
                "team_id": TEAM,
                "user": "kiki",
                "user_id": BOT_USER,
                "bot_id": BOT_ID,
            })),
            "conversations.list" => self.list_channels(arguments, false),
            "users.conversations" => self.list_channels(arguments, true),
            "conversations.info" => {
                let channel = self.visible_channel(arguments)?;
                self.need(if channel.private { "groups:read" } else { "channels:read" })?;
                Ok(json!({ "channel": channel_json(channel) }))
            }
            "conversations.history" => self.history(arguments),
            "conversations.replies" => self.replies(arguments),
            "reactions.get" => {
                self.need("reactions:read")?;
                let channel = self.joined_channel(arguments)?;
                let ts = arguments.get("timestamp").ok_or("no_item_specified")?;
                let ts = Ts::parse(ts).ok_or("bad_timestamp")?;
                channel.messages.get(&ts).ok_or("message_not_found")?;
                Ok(json!({ "type": "message", "message": self.message_json(channel, ts, false) }))
            }
            "users.info" => {
                self.need("users:read")?;
                let id = arguments.get("user").unwrap_or_default();
                Ok(json!({ "user": user_json(id, self.kind_of(id).ok_or("user_not_found")?) }))
            }
            "users.list" => {
                self.need("users:read")?;
                let users = self.users.iter().filter(|(_, kind)| **kind != UserKind::External);
                self.page("members", users, arguments, |(id, kind)| user_json(id, *kind))
            }
            _ => Err("unknown_method".into()),
        }
    }

    /// Only `chat.postMessage` takes a name: the other methods need the id.
    pub(super) fn visible_channel(&self, arguments: Arguments) -> Outcome<&Channel> {
        let id = arguments.get("channel").unwrap_or_default();
        let found = self.channels.iter().find(|channel| channel.id == id && channel.is_visible());
        Ok(found.ok_or("channel_not_found")?)
    }

    fn joined_channel(&self, arguments: Arguments) -> Outcome<&Channel> {
        Ok(Some(self.visible_channel(arguments)?).filter(|it| it.joined).ok_or("not_in_channel")?)
    }

    fn readable_channel(&self, arguments: Arguments) -> Outcome<&Channel> {
        let channel = self.joined_channel(arguments)?;
        self.need(if channel.private { "groups:history" } else { "channels:history" })?;
        Ok(channel)
    }

    fn list_channels(&self, arguments: Arguments, joined_only: bool) -> Outcome {
        let private = arguments.get("types").is_some_and(|types| types.contains("private_channel"));
        self.need("channels:read")?;
        if private {
            self.need("groups:read")?;
        }
        let listed = self.channels.iter().filter(|channel| {
            channel.is_visible()
                && (private || !channel.private)
                && (channel.joined || !joined_only)
                && !(channel.archived && arguments.is_on("exclude_archived"))
        });
        self.page("channels", listed, arguments, channel_json)
    }

    fn history(&self, arguments: Arguments) -> Outcome {
        let channel = self.readable_channel(arguments)?;
        let shown = channel.messages.iter().rev().filter(|(_, message)| {
            message.thread.is_none() || message.subtype.as_deref() == Some("thread_broadcast")
        });
        let shown = shown.map(|(ts, _)| *ts).filter(window(arguments));
        if !self.pages_forward {
            return self.messages(channel, shown, arguments);
        }
        // Within a page the newest still comes first, so one page does not show the direction.
        let mut page = self.messages(channel, shown.rev(), arguments)?;
        page["messages"].as_array_mut().into_iter().for_each(|messages| messages.reverse());
        Ok(page)
    }

    fn replies(&self, arguments: Arguments) -> Outcome {
        let channel = self.readable_channel(arguments)?;
        let ts = arguments.get("ts").and_then(Ts::parse).ok_or("thread_not_found")?;
        let parent = channel.messages.get(&ts).ok_or("thread_not_found")?;
        let replies = parent.replies.iter().copied().filter(window(arguments));
        self.messages(channel, [ts].into_iter().chain(replies), arguments)
    }

    fn messages(
        &self,
        channel: &Channel,
        all: impl Iterator<Item = Ts>,
        arguments: Arguments,
    ) -> Outcome {
        let with_payload = arguments.is_on("include_all_metadata");
        self.page("messages", all, arguments, |ts| self.message_json(channel, ts, with_payload))
    }

    fn page<T>(
        &self,
        key: &str,
        items: impl Iterator<Item = T>,
        arguments: Arguments,
        show: impl Fn(T) -> Value,
    ) -> Outcome {
        let start = match arguments.get("cursor").filter(|cursor| !cursor.is_empty()) {
            Some(cursor) => cursor.strip_prefix("from:").and_then(|start| start.parse().ok()),
            None => Some(0),
        };
        let start: usize = start.ok_or("invalid_cursor")?;
        let asked = arguments.get("limit").and_then(|limit| limit.parse().ok());
        let size = asked.unwrap_or(DEFAULT_PAGE).min(self.page_size.unwrap_or(usize::MAX));
        let mut rest = items.skip(start);
        let page: Vec<Value> = rest.by_ref().take(size).map(show).collect();
        let has_more = rest.next().is_some();
        let cursor = if has_more { format!("from:{}", start + size) } else { String::new() };
        Ok(
            json!({ key: page, "has_more": has_more, "response_metadata": { "next_cursor": cursor } }),
        )
    }

    fn message_json(&self, channel: &Channel, ts: Ts, with_payload: bool) -> Value {
        let message = &channel.messages[&ts];
        let mut shown = json!({
            "type": "message", "ts": ts.to_string(), "user": message.user, "text": message.text,
        });
        if self.kind_of(&message.user) == Some(UserKind::Bot) {
            shown["bot_id"] = if message.user == BOT_USER { BOT_ID } else { "B0OTHER" }.into();
        }
        if let Some(subtype) = &message.subtype {
            shown["subtype"] = subtype.as_str().into();
        }
        if let Some(parent) = message.thread {
            shown["thread_ts"] = parent.to_string().into();
        }
        if let Some(latest) = message.replies.last() {
            shown["thread_ts"] = ts.to_string().into();
            shown["reply_count"] = message.replies.len().into();
            shown["latest_reply"] = latest.to_string().into();
        }
        if let Some(metadata) = &message.metadata {
            let kind_only = json!({ "event_type": metadata["event_type"] });
            shown["metadata"] = if with_payload { metadata.clone() } else { kind_only };
        }
        if !message.reactions.is_empty() {
            let reactions = message.reactions.iter().map(|(name, users)| {
                let listed = &users[..users.len().min(self.reaction_users.unwrap_or(usize::MAX))];
                json!({ "name": name, "count": users.len(), "users": listed })
            });
            shown["reactions"] = reactions.collect();
        }
        shown
    }
}

impl Channel {
    pub(super) fn is_visible(&self) -> bool {
        !self.deleted && (self.joined || !self.private)
    }
}

/// A bound that Slack cannot read matches nothing, and is no error.
fn window(arguments: Arguments) -> impl Fn(&Ts) -> bool + use<> {
    let slack = i64::from(arguments.is_on("inclusive"));
    let bound = |name, open| arguments.get(name).map_or(Some(Ts(open)), Ts::parse);
    let bounds = bound("oldest", 0).zip(bound("latest", i64::MAX - 1));
    move |ts| {
        bounds.is_some_and(|(oldest, latest)| oldest.0 - slack < ts.0 && ts.0 < latest.0 + slack)
    }
}

fn channel_json(channel: &Channel) -> Value {
    json!({
        "id": channel.id,
        "name": channel.name,
        "is_channel": true,
        "is_private": channel.private,
        "is_member": channel.joined,
        "is_archived": channel.archived,
        "is_shared": channel.shared,
        "is_ext_shared": channel.shared,
    })
}

fn user_json(id: &str, kind: UserKind) -> Value {
    json!({
        "id": id,
        "team_id": if kind == UserKind::External { "T0OTHER" } else { TEAM },
        "name": id.to_lowercase(),
        "profile": { "real_name": id, "display_name": "" },
        "deleted": kind == UserKind::Deleted,
        "is_bot": kind == UserKind::Bot,
        "is_restricted": kind == UserKind::Guest,
        "is_ultra_restricted": false,
        "is_stranger": kind == UserKind::External,
    })
}
