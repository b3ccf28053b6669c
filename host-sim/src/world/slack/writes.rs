//! Kiki's posts and edits.

use serde_json::{Value, json};

use super::api::{Arguments, Outcome};
use super::{BOT_USER, Message, Ts};
use crate::journal::{Fact, KIKI, names};
use crate::world::World;

const LONGEST_EDIT: usize = 4000;

impl World {
    pub(super) fn post_message(&mut self, arguments: Arguments) -> Outcome {
        self.slack.need("chat:write")?;
        let number = self.writable_channel(arguments.get("channel").unwrap_or_default())?;
        let text = arguments.get("text").filter(|text| !text.is_empty()).ok_or("no_text")?;
        let metadata = arguments.get("metadata").map(serde_json::from_str::<Value>).transpose();
        // Slack drops metadata whose type it dislikes, with only a warning.
        let metadata = metadata.map_err(|_| "invalid_metadata_format")?.filter(|metadata| {
            let fits = |char: char| char.is_ascii_alphanumeric() || char == '_';
            metadata["event_type"].as_str().is_some_and(|kind| kind.chars().all(fits))
        });
        let message = Message {
            user: BOT_USER.into(),
            text: text.into(),
            thread: arguments.get("thread_ts").and_then(Ts::parse),
            about: self.issues_named(text, metadata.as_ref()),
            metadata,
            ..Message::default()
        };
        let channel = &mut self.slack.channels[number];
        let ts = channel.add(self.clock.wall(), message);
        let post = channel.as_post(ts);
        let verb = if post.thread.is_some() { "replies" } else { "posts" };
        let line = format!("{verb} in #{}: {text}", channel.name);
        if post.thread.is_none() {
            self.slack.posts.push((number, ts));
        }
        let answer = json!({ "channel": post.channel, "ts": post.ts });
        self.record(KIKI, self.sole_issue(&post.about), line, Fact::Posted(post));
        Ok(answer)
    }

    pub(super) fn update_message(&mut self, arguments: Arguments) -> Outcome {
        self.slack.need("chat:write")?;
        let number = self.writable_channel(&self.slack.visible_channel(arguments)?.id)?;
        let ts = arguments.get("ts").and_then(Ts::parse).ok_or("message_not_found")?;
        let text = arguments.get("text").filter(|text| !text.is_empty()).ok_or("no_text")?;
        let before = self.slack.channels[number].messages.get(&ts).ok_or("message_not_found")?;
        if before.user != BOT_USER {
            return Err("cant_update_message".into());
        }
        if text.chars().count() > LONGEST_EDIT {
            return Err("msg_too_long".into());
        }
        let mut named = self.issues_named(text, before.metadata.as_ref());
        named.retain(|id| !before.about.contains(id));
        let channel = &mut self.slack.channels[number];
        channel.messages.entry(ts).and_modify(|message| {
            message.text = text.into();
            message.about.extend(named);
        });
        let (post, line) = (channel.as_post(ts), format!("edits in #{}: {text}", channel.name));
        let answer = json!({ "channel": post.channel, "ts": post.ts });
        self.record(KIKI, self.sole_issue(&post.about), line, Fact::Edited(post));
        Ok(answer)
    }

    fn writable_channel(&self, typed: &str) -> Outcome<usize> {
        let number = self.slack.find_channel(typed).ok_or("channel_not_found")?;
        match &self.slack.channels[number] {
            channel if !channel.is_visible() => Err("channel_not_found".into()),
            channel if channel.archived => Err("is_archived".into()),
            channel if !channel.joined => Err("not_in_channel".into()),
            _ => Ok(number),
        }
    }

    /// The proposal that the metadata names, or else every issue whose id stands in the text.
    fn issues_named(&self, text: &str, metadata: Option<&Value>) -> Vec<String> {
        let payload = metadata.and_then(|metadata| metadata["event_payload"].as_object());
        let values = payload.into_iter().flatten().filter_map(|(_, value)| value.as_str());
        let mut named = values.filter_map(|id| self.issues.find(id)).map(|it| &self.issues[it]);
        if let Some(proposal) = named.find(|issue| issue.mark.is_some()) {
            return vec![proposal.row.id.clone()];
        }
        self.issues
            .all
            .iter()
            .map(|issue| &issue.row.id)
            .filter(|id| names(text, id))
            .cloned()
            .collect()
    }

    fn sole_issue(&self, ids: &[String]) -> Option<usize> {
        self.issues.find(ids.first().filter(|_| ids.len() == 1)?)
    }
}
