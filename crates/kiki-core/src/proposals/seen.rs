//! The text that people were shown. An approval is of that text, and of no other.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    slack::Delivery,
    time::{Instant, MINUTE},
};

/// After this many messages, a text must hold still before it is posted again.
const PROMPT_REPOSTS: u32 = 3;
const HOLDS_STILL: i64 = 10 * MINUTE;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    /// The [`version`] of the text. None until Kiki has compared it with the proposal.
    pub version: Option<String>,
    pub changed_at: Option<Instant>,
    /// The description is longer than the rationale that Kiki keeps.
    pub is_cut: bool,
    /// How many Slack messages came before the current one.
    pub reposts: u32,
    /// Those of them, by their number, that still ask for a reaction.
    pub outdated: Vec<(u32, Delivery)>,
}

/// A cryptographic digest, because the agent that wrote the text can also edit it.
pub fn version(title: &str, description: &str) -> String {
    let digest = Sha256::new().chain_update(title).chain_update([0]).chain_update(description);
    digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Seen {
    pub fn has_changed_since(&self, earlier: &Self) -> bool {
        let is_other = earlier.version.is_some() && earlier.version != self.version;
        is_other || earlier.changed_at != self.changed_at
    }

    /// An agent that edits its issue every minute must not flood the channel.
    pub fn may_post(&self, now: Instant) -> bool {
        self.reposts <= PROMPT_REPOSTS
            || self.changed_at.is_none_or(|at| (now - at).abs() >= HOLDS_STILL)
    }
}
