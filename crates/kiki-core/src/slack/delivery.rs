//! One message, posted once.
//!
//! | From | When | To |
//! |---|---|---|
//! | unsent | saved just before the post | intended |
//! | intended | Slack confirms the post, or a search finds it | posted |
//! | intended | Slack clearly refuses the post | unsent |
//! | posted | an edit finds that it was deleted | gone |
//! | intended | its thread was deleted | gone |

use kiki_slack::Ts;
use serde::{Deserialize, Serialize};

use crate::{text::fingerprint, time::Instant};

/// Keep one in a stored document for each message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    #[default]
    Unsent,
    /// Slack may or may not have it.
    Intended {
        channel: String,
        at: Instant,
        text: u32,
    },
    Posted(Sent),
    /// It is never posted again.
    Gone,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    /// The channel's id.
    pub channel: String,
    pub ts: Ts,
    /// The [`fingerprint`] of the text that Slack shows.
    pub text: u32,
}

impl Delivery {
    pub fn sent(&self) -> Option<&Sent> {
        match self {
            Self::Posted(sent) => Some(sent),
            _ => None,
        }
    }

    /// The id of the channel that has the message, or may have it.
    pub fn channel(&self) -> Option<&str> {
        match self {
            Self::Intended { channel, .. } | Self::Posted(Sent { channel, .. }) => Some(channel),
            Self::Unsent | Self::Gone => None,
        }
    }

    /// Whether this is the message that a reaction event names.
    pub fn is(&self, channel: &str, ts: &str) -> bool {
        self.sent().is_some_and(|sent| sent.channel == channel && ts.parse() == Ok(sent.ts))
    }

    /// Whether there is nothing left to do to show this text.
    pub fn shows(&self, text: &str) -> bool {
        *self == Self::Gone || self.sent().is_some_and(|sent| sent.text == fingerprint(text))
    }
}
