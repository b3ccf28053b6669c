mod conventions;
mod corrections;
mod filter;
mod merging;
mod patterns;
mod privacy;
mod real_lines;
mod secrets;
mod validation;

use kiki_signals::{Collection, Collector};
use kiki_slack::{Message, Ts, User};

/// Monday 2024-01-01, 00:00 UTC.
const START: i64 = 1_704_067_200;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

fn ts(seconds: i64) -> Ts {
    Ts::from_millis((START + seconds) * 1000)
}

fn said(seconds: i64, user: &str, text: &str) -> Message {
    Message { ts: ts(seconds), user: user.into(), text: text.into(), ..Message::default() }
}

fn user(fields: serde_json::Value) -> User {
    serde_json::from_value(fields).unwrap()
}

fn collect<'a>(messages: impl IntoIterator<Item = (&'a str, &'a Message)>) -> Collection {
    let mut collector = Collector::default();
    for (channel, message) in messages {
        let channel = collector.channel(&channel.to_uppercase(), channel);
        collector.add(channel, message);
    }
    collector.finish()
}

fn in_general(messages: &[Message]) -> Collection {
    collect(messages.iter().map(|message| ("general", message)))
}

fn reply(seconds: i64, user: &str, parent: i64) -> Message {
    Message { thread_ts: Some(ts(parent)), ..said(seconds, user, "here") }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}
