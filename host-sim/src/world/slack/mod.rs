//! A simulated Slack workspace, as `docs.slack.dev` describes the Web API.

mod api;
mod people;
mod reads;
mod writes;

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::journal::Post;
use crate::scenario::{SlackEdit, Step, UserKind};

pub const BOT_USER: &str = "U0KIKI";
const BOT_ID: &str = "B0KIKI";
const TEAM: &str = "T0TEAM";
/// Speaks and reacts when a step names no user.
const DEFAULT_USER: &str = "U0PERSON";

#[derive(Default)]
pub struct Slack {
    channels: Vec<Channel>,
    users: BTreeMap<String, UserKind>,
    missing_scopes: Vec<String>,
    page_size: Option<usize>,
    pages_forward: bool,
    reaction_users: Option<usize>,
    /// Messages that the scenario gave an id.
    named: BTreeMap<String, (usize, Ts)>,
    /// Kiki's top-level messages, oldest first.
    posts: Vec<(usize, Ts)>,
    pub listening: bool,
}

struct Channel {
    id: String,
    name: String,
    private: bool,
    joined: bool,
    archived: bool,
    shared: bool,
    deleted: bool,
    messages: BTreeMap<Ts, Message>,
}

#[derive(Default)]
struct Message {
    user: String,
    text: String,
    subtype: Option<String>,
    thread: Option<Ts>,
    replies: Vec<Ts>,
    metadata: Option<Value>,
    reactions: BTreeMap<String, Vec<String>>,
    about: Vec<String>,
}

/// A message's id: microseconds since the epoch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ts(i64);

impl Ts {
    /// Slack understands at most six decimals.
    fn parse(text: &str) -> Option<Ts> {
        let (seconds, fraction) = text.split_once('.').unwrap_or((text, ""));
        let micros: i64 = format!("{fraction:0<6}").parse().ok().filter(|_| fraction.len() <= 6)?;
        Some(Ts(seconds.parse::<i64>().ok()?.checked_mul(1_000_000)?.checked_add(micros)?))
    }
}

impl fmt::Display for Ts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:06}", self.0 / 1_000_000, self.0 % 1_000_000)
    }
}

impl Slack {
    pub fn edit(&mut self, edit: &SlackEdit) {
        self.users.extend(edit.users.iter().map(|user| (user.id.clone(), user.kind)));
        for change in &edit.channels {
            let number = self.add_channel(&change.id);
            let channel = &mut self.channels[number];
            channel.name = change.name.clone().unwrap_or(channel.name.clone());
            channel.private = change.private.unwrap_or(channel.private);
            channel.joined = change.joined.unwrap_or(channel.joined);
            channel.archived = change.archived.unwrap_or(channel.archived);
            channel.shared = change.shared.unwrap_or(channel.shared);
            channel.deleted = change.deleted.unwrap_or(channel.deleted);
        }
        self.missing_scopes = edit.missing_scopes.clone().unwrap_or(self.missing_scopes.clone());
        self.page_size = edit.page_size.map(usize::from).or(self.page_size);
        self.pages_forward = edit.pages_forward.unwrap_or(self.pages_forward);
        self.reaction_users = edit.reaction_users.or(self.reaction_users);
    }

    /// Channels and users exist from the start, wherever the scenario names them.
    pub fn learn_names(&mut self, step: &Step) {
        let speaker = step.message.as_ref().map(|message| &message.user);
        for user in speaker.into_iter().chain(step.react.as_ref().map(|react| &react.user)) {
            self.add_user(user.as_deref().unwrap_or(DEFAULT_USER));
        }
        if let Some(channel) = step.message.as_ref().and_then(|message| message.channel.as_ref()) {
            self.add_channel(channel);
        }
    }

    pub fn add_user(&mut self, id: &str) {
        self.users.entry(id.into()).or_insert(UserKind::Member);
    }

    /// Finds or creates the channel with this id, name or `#name`.
    pub fn add_channel(&mut self, typed: &str) -> usize {
        self.find_channel(typed).unwrap_or_else(|| {
            let id = typed.trim_start_matches('#');
            self.channels.push(Channel {
                id: id.into(),
                name: id.to_lowercase(),
                private: false,
                joined: true,
                archived: false,
                shared: false,
                deleted: false,
                messages: BTreeMap::new(),
            });
            self.channels.len() - 1
        })
    }

    fn find_channel(&self, typed: &str) -> Option<usize> {
        let name = typed.trim_start_matches('#').to_lowercase();
        self.channels.iter().position(|channel| channel.id == typed || channel.name == name)
    }

    fn kind_of(&self, user: &str) -> Option<UserKind> {
        if user == BOT_USER { Some(UserKind::Bot) } else { self.users.get(user).copied() }
    }

    /// Kiki's newest message about the issue.
    fn posts_about(&self, issue: &str) -> impl Iterator<Item = (usize, Ts)> {
        self.posts.iter().rev().copied().filter(move |(channel, ts)| {
            let message = self.channels[*channel].messages.get(ts);
            message.is_some_and(|message| message.about.iter().any(|about| about == issue))
        })
    }
}

impl Channel {
    fn add(&mut self, wall: i64, mut message: Message) -> Ts {
        let mut ts = Ts(wall * 1000 + 100);
        while self.messages.contains_key(&ts) {
            ts.0 += 1;
        }
        // A reply to a message that is gone lands in the channel.
        match message.thread.and_then(|parent| self.messages.get_mut(&parent)) {
            Some(parent) => {
                parent.replies.push(ts);
                parent.replies.sort();
            }
            None => message.thread = None,
        }
        self.messages.insert(ts, message);
        ts
    }

    fn as_post(&self, ts: Ts) -> Post {
        let message = &self.messages[&ts];
        let root = message.thread.and_then(|parent| self.messages.get(&parent)).unwrap_or(message);
        Post {
            ts: ts.to_string(),
            channel: self.id.clone(),
            thread: message.thread.map(|parent| parent.to_string()),
            text: message.text.clone(),
            metadata: message.metadata.clone(),
            about: root.about.clone(),
        }
    }
}
