//! A page of what people wrote in a channel or a thread.

use std::ops::ControlFlow::{Break, Continue};

use chrono::DateTime;
use kiki_signals::{Kind, scrub};
use kiki_slack::{Client, Message, Ts, Window};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::{Call, bad_cursor, page_size};
use super::slack::Workspace;
use crate::{cli, failure::Failure, live::Order, reading::now_millis};

/// In a channel full of bots, a page ends after this many messages even if it is short.
const MAX_EXAMINED: usize = 1000;
const MAX_TEXT_CHARS: usize = 4000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadMessages {
    /// A name or id from list_channels.
    channel: String,
    /// The ts of a thread's first message, to read its replies instead.
    thread: Option<String>,
    /// How far back to go, such as 12h or 7d. By default, to the beginning.
    since: Option<String>,
    /// The last result's nextCursor.
    cursor: Option<String>,
    /// 50 by default.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Messages {
    /// Newest first in a channel, oldest first in a thread.
    messages: Vec<Written>,
    /// The ts of messages left out that have replies, such as an alert that people discussed.
    other_threads: Vec<String>,
    /// Absent on the last page. A short page is not the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Written {
    ts: String,
    /// In UTC.
    time: String,
    /// The author's Slack id.
    user: String,
    text: String,
    reply_count: u32,
}

pub fn read(workspace: &Workspace, asked: &ReadMessages, call: &Call) -> Result<Messages, Failure> {
    let thread = timestamp(asked.thread.as_deref())
        .map_err(|error| Failure::BadInput(format!("thread must be a message's ts: {error}.")))?;
    // The cursor is the last ts examined, which unlike Slack's own cursors never expires.
    let cursor = timestamp(asked.cursor.as_deref()).map_err(|_| bad_cursor())?;
    let since = asked.since.as_deref().map(cli::duration).transpose();
    let oldest = since.map_err(|why| Failure::BadInput(format!("since: {why}.")))?.map(|since| {
        Ts::from_millis(now_millis().saturating_sub_unsigned(since.as_secs().saturating_mul(1000)))
    });

    let slack = workspace.slack(call)?;
    let found = workspace.find(&slack, std::slice::from_ref(&asked.channel))?;
    let channel = &found.channels[0].id;
    let classifier = workspace.classifier(&slack)?;
    let fetch = |client: Client, window: Window, page: Option<&str>| match thread {
        None => client.history(channel, window, page),
        Some(parent) => client.replies(channel, parent, window, page),
    };
    // A day allows for Slack's clock.
    let (oldest, end) = (oldest.unwrap_or_default(), Ts::from_millis(now_millis() + 86_400_000));
    let (order, bounds) = match thread {
        None => (Order::NewestFirst, (oldest, cursor.unwrap_or(end))),
        Some(parent) => (Order::OldestFirst, (oldest.max(cursor.unwrap_or(parent)), end)),
    };

    let mut page = Messages::default();
    let (mut examined, mut last) = (0, Ts::default());
    slack.in_order(order, bounds, fetch, |message| {
        if page.messages.len() == page_size(asked.limit) || examined == MAX_EXAMINED {
            page.next_cursor = Some(last.to_string());
            return Break(());
        }
        (examined, last) = (examined + 1, message.ts);
        match classifier.classify(&message) {
            Kind::Human => page.messages.push(message.into()),
            _ if message.reply_count > 0 => page.other_threads.push(message.ts.to_string()),
            _ => {}
        }
        Continue(())
    })?;
    Ok(page)
}

fn timestamp(text: Option<&str>) -> Result<Option<Ts>, kiki_slack::BadTs> {
    text.filter(|text| !text.is_empty()).map(str::parse).transpose()
}

impl From<Message> for Written {
    fn from(message: Message) -> Self {
        let mut text = scrub(&message.text);
        if let Some((end, _)) = text.char_indices().nth(MAX_TEXT_CHARS) {
            text.replace_range(end.., "…");
        }
        let time = DateTime::from_timestamp(message.ts.seconds(), 0).unwrap_or_default();
        Self {
            ts: message.ts.to_string(),
            time: time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
            user: message.user,
            text,
            reply_count: message.reply_count,
        }
    }
}
