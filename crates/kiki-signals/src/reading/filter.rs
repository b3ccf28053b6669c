//! Tells people's messages from the rest.

use kiki_slack::Message;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::roster::Author;

/// What follows the mention in a join or leave notice. Slack words it in the workspace's language.
const NOTICES: [&str; 12] = [
    "has joined the channel",
    "has left the channel",
    "has joined the group",
    "has left the group",
    "a rejoint le canal",
    "a quitté le canal",
    "님이 채널에 참여함",
    "님이 채널에 참여했습니다",
    "님이 채널에서 나감",
    "님이 채널을 나갔습니다",
    "さんがチャンネルに参加しました",
    "さんがチャンネルから退出しました",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Human,
    Bot,
    System,
    Empty,
}

/// Distinct messages, by kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub messages: u64,
    pub human: u64,
    pub bot: u64,
    pub system: u64,
    pub empty: u64,
}

impl Counts {
    pub(super) fn count(&mut self, kind: Kind, messages: u64) {
        self.messages += messages;
        *match kind {
            Kind::Human => &mut self.human,
            Kind::Bot => &mut self.bot,
            Kind::System => &mut self.system,
            Kind::Empty => &mut self.empty,
        } += messages;
    }

    pub fn add(&mut self, other: Self) {
        self.count(Kind::Human, other.human);
        self.count(Kind::Bot, other.bot);
        self.count(Kind::System, other.system);
        self.count(Kind::Empty, other.empty);
    }
}

pub(super) fn classify(message: &Message, author: Author) -> Kind {
    // An allow-list: Slack adds subtypes without notice.
    let by_person =
        matches!(&*message.subtype, "" | "thread_broadcast" | "me_message" | "file_share");
    let by_team = author == Author::Colleague && !message.user.is_empty();
    if author == Author::Bot || message.is_from_bot() {
        Kind::Bot
    } else if message.hidden || !by_team || !by_person || is_notice(&message.text) {
        Kind::System
    } else if message.text.trim().is_empty() {
        Kind::Empty
    } else {
        Kind::Human
    }
}

fn is_notice(text: &str) -> bool {
    let after_mention = text.trim_start().strip_prefix("<@").and_then(|rest| rest.split_once('>'));
    after_mention
        .is_some_and(|(_, rest)| NOTICES.contains(&rest.trim().trim_end_matches(['.', '。'])))
}
