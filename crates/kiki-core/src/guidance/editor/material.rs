//! What the editor reads: a comment, a reason, a Slack message or a candidate.

use kiki_signals::{likeness_to_a_rule, scrub, scrub_comment};
use kiki_slack::{Message, permalink};
use serde::{Deserialize, Serialize};

use crate::{guidance::statement::Origin, text::one_line, time::Instant};

const MOST_CHARS: usize = 2000;
pub(super) const MOST_CONTEXT_CHARS: usize = 240;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub id: String,
    /// Scrubbed.
    pub text: String,
    pub at: Instant,
    pub origin: Origin,
    /// It sounds like a rule, so it is the last to be dropped for lack of room.
    pub is_likely: bool,
    /// Set for a whole Slack message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<InSlack>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InSlack {
    /// When the thread that it is in began.
    pub thread: Option<Instant>,
    /// The start of its thread, or else the message before it.
    pub after: Option<String>,
}

impl Material {
    /// None for a lone word such as "thanks" or "LGTM", which is worth no run.
    pub(super) fn new(id: String, scrubbed: &str, at: Instant, origin: Origin) -> Option<Self> {
        let (text, is_likely) = (one_line(scrubbed, MOST_CHARS), likeness_to_a_rule(scrubbed) > 0);
        let says_something = text.contains(' ') || text.len() >= 8;
        says_something.then_some(Self { id, text, at, origin, is_likely, message: None })
    }

    /// A comment, or a reason for a rejection.
    pub fn written(markdown: &str, at: Instant, origin: &Origin) -> Option<Self> {
        Self::new(origin.key().to_owned(), &scrub_comment(markdown), at, origin.clone())
    }

    /// Those of a page of people's messages that are new. The others are only what those answer.
    pub fn in_slack(
        (channel, channel_name): (&str, &str),
        mut page: Vec<&Message>,
        is_new: impl Fn(Instant) -> bool,
    ) -> Vec<Self> {
        page.sort_by_key(|message| message.ts);
        let material = |(place, message): (usize, &&Message)| {
            let (ts, parent) = (message.ts, message.parent());
            let link = permalink(None, channel, ts, parent);
            let origin =
                Origin::Slack { channel: channel.into(), channel_name: channel_name.into(), link };
            let answered = page.iter().find(|it| Some(it.ts) == parent).or(page[..place].last());
            let after = answered.map(|it| one_line(&scrub(&it.text), MOST_CONTEXT_CHARS));
            let new =
                Self::new(format!("{channel}-{ts}"), &scrub(&message.text), ts.millis(), origin)?;
            Some(Self {
                message: Some(InSlack { thread: parent.map(|it| it.millis()), after }),
                ..new
            })
        };
        page.iter()
            .enumerate()
            .filter(|(_, it)| is_new(it.ts.millis()))
            .filter_map(material)
            .collect()
    }

    /// The issue, or the channel and thread. What was said in one place is read together.
    pub(super) fn place(&self) -> (Option<&String>, Option<Instant>) {
        (
            self.origin.issue().or(self.origin.channel()),
            self.message.as_ref().and_then(|it| it.thread),
        )
    }
}
