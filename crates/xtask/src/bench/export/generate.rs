//! A made-up workspace's export: the same on every run, with busy and quiet channels, working
//! hours, threads, bots and notices.

use std::fmt;
use std::fs;
use std::path::Path;

use anyhow::Result;
use chrono::{Days, NaiveDate};
use serde::Serialize;
use serde_json::{Value, json, ser::PrettyFormatter};

use super::prose::{self, Random};

const CHANNELS: u64 = 40;
const USERS: u64 = 400;
const WEEKS: u64 = 78;
/// A Monday.
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2024, 1, 1).unwrap();
const MICROS: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// As Slack writes it today: indented, with blocks and the author's profile in each message.
    Full,
    /// As old exports and other tools have it. With little to parse, Python is at its best.
    Bare,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Full { "with blocks and profiles" } else { "text only" })
    }
}

#[derive(Default)]
pub struct Written {
    pub files: u64,
    pub bytes: u64,
    pub human: u64,
}

struct Writer {
    shape: Shape,
    random: Random,
    written: Written,
}

pub fn write(root: &Path, messages: u64, shape: Shape) -> Result<Written> {
    let mut writer = Writer { shape, random: Random::default(), written: Written::default() };
    let name = |channel: u64| format!("team-{}", prose::term(channel));
    let channels = (0..CHANNELS).map(|n| json!({ "id": format!("C{n:010}"), "name": name(n) }));
    let users = (0..USERS).map(|n| {
        let (id, profile) = (user_id(n), profile(n));
        json!({ "id": id, "name": profile["name"], "real_name": profile["real_name"], "is_bot": false, "profile": profile })
    });
    fs::create_dir_all(root)?;
    writer.save(&root.join("channels.json"), &channels.collect::<Vec<_>>())?;
    writer.save(&root.join("users.json"), &users.collect::<Vec<_>>())?;

    let mut volumes = vec![[0_u32; WEEKS as usize * 7]; CHANNELS as usize];
    for _ in 0..messages {
        let random = &mut writer.random;
        let weekday = if random.percent(4) { 5 + random.below(2) } else { random.below(5) };
        let day = random.below(WEEKS) * 7 + weekday;
        volumes[random.skewed(CHANNELS) as usize][day as usize] += 1;
    }
    for (channel, days) in (0..).zip(volumes) {
        let folder = root.join(name(channel));
        fs::create_dir(&folder)?;
        for (day, volume) in (0..).zip(days).filter(|(_, volume)| *volume > 0) {
            let date = FIRST_DAY + Days::new(day);
            let messages = writer.day(channel, date, volume);
            writer.save(&folder.join(format!("{date}.json")), &messages)?;
        }
    }
    Ok(writer.written)
}

impl Writer {
    fn day(&mut self, channel: u64, date: NaiveDate, volume: u32) -> Vec<Value> {
        let midnight = date.and_time(Default::default()).and_utc().timestamp() as u64;
        let mut times: Vec<_> = (0..u64::from(volume))
            .map(|serial| {
                let second = 6 * 3600 + self.random.below(6 * 3600) + self.random.below(6 * 3600);
                (midnight + second) * MICROS + serial
            })
            .collect();
        times.sort_unstable();
        let (mut messages, mut parent) = (Vec::<Value>::new(), None);
        for time in times {
            let mut message =
                self.message(channel, format!("{}.{:06}", time / MICROS, time % MICROS));
            match parent.filter(|_| message["subtype"].is_null() && self.random.percent(40)) {
                Some(parent) => reply_to(&mut messages[parent], &mut message),
                None => parent = Some(messages.len()),
            }
            messages.push(message);
        }
        messages
    }

    fn message(&mut self, channel: u64, ts: String) -> Value {
        let random = &mut self.random;
        let author = (channel * 7 + random.skewed(USERS / 4)) % USERS;
        let user = user_id(author);
        if random.percent(2) {
            let text = format!("<@{user}> has joined the channel");
            return json!({ "type": "message", "subtype": "channel_join", "user": user, "ts": ts, "text": text });
        }
        if random.percent(8) {
            let text = format!("Build {} passed on main", random.below(90_000));
            return json!({ "type": "message", "subtype": "bot_message", "bot_id": "B0000000001", "ts": ts, "text": text });
        }
        self.written.human += 1;
        let text = prose::message(random, channel, &user_id((author + 7) % USERS));
        let mut message = json!({ "type": "message", "user": user, "ts": ts, "text": text });
        if self.shape == Shape::Full {
            let section = json!({ "type": "rich_text_section", "elements": [{ "type": "text", "text": text }] });
            message["blocks"] =
                json!([{ "type": "rich_text", "block_id": "x7Kq2", "elements": [section] }]);
            message["client_msg_id"] = format!("{channel:08x}-5b1e-4c0a-9d3f-{author:012x}").into();
            message["user_profile"] = profile(author);
            for key in ["team", "user_team", "source_team"] {
                message[key] = "T0000000001".into();
            }
            if ts.ends_with('7') {
                message["reactions"] = json!([{ "name": "+1", "users": [user_id(0)], "count": 1 }]);
            }
        }
        message
    }

    fn save(&mut self, path: &Path, items: &[Value]) -> Result<()> {
        let mut json = Vec::new();
        match self.shape {
            Shape::Bare => serde_json::to_writer(&mut json, items)?,
            Shape::Full => {
                let indented = PrettyFormatter::with_indent(b"    ");
                items
                    .serialize(&mut serde_json::Serializer::with_formatter(&mut json, indented))?;
            }
        }
        self.written.files += 1;
        self.written.bytes += json.len() as u64;
        Ok(fs::write(path, json)?)
    }
}

fn reply_to(parent: &mut Value, reply: &mut Value) {
    parent["thread_ts"] = parent["ts"].clone();
    parent["reply_count"] = (parent["reply_count"].as_u64().unwrap_or(0) + 1).into();
    parent["latest_reply"] = reply["ts"].clone();
    reply["thread_ts"] = parent["ts"].clone();
    reply["parent_user_id"] = parent.get("user").cloned().into();
}

fn user_id(user: u64) -> String {
    format!("U{user:010}")
}

fn profile(user: u64) -> Value {
    let name = format!("member{user}");
    json!({
        "avatar_hash": format!("g{user:011x}"),
        "image_72": format!("https://avatars.example.com/2024-01-01/{user:013}_72.png"),
        "first_name": name, "real_name": name, "display_name": name, "name": name,
        "team": "T0000000001", "is_restricted": false, "is_ultra_restricted": false,
    })
}
