//! Sentences that state a rule, and where they were said.

use std::collections::BTreeMap;

use kiki_slack::{Ts, permalink};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::fold;

/// A rule that is repeated daily must not crowd out the others.
const MAX_REPEATS: usize = 3;

/// One message's statement of a rule.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Sighting {
    #[schemars(with = "String")]
    pub ts: Ts,
    /// The channel's id.
    pub channel: String,
    pub text: String,
    pub channel_name: String,
    /// The message that it replies to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub thread_ts: Option<Ts>,
}

impl Sighting {
    pub fn link(&self) -> String {
        permalink(None, &self.channel, self.ts, self.thread_ts)
    }
}

/// Names a rule by its words, whatever their case and punctuation. Reviews are stored under this
/// id, so it must never change: it is the 64-bit FNV-1a hash of the folded text.
pub fn convention_id(text: &str) -> String {
    let mut words = String::with_capacity(text.len() + 1);
    fold(text, &mut words, |_| {});
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", words.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Keeps the newest, newest first. Whether one stays depends only on those newer than it, so the
/// outcome is the same however a set is split and put together again.
pub(crate) fn keep_newest(sightings: &mut Vec<Sighting>, limit: usize) {
    sightings.sort_unstable_by(|a, b| b.cmp(a));
    sightings.dedup_by(|a, b| (a.ts, &a.channel, &a.text) == (b.ts, &b.channel, &b.text));
    let mut repeats = BTreeMap::<String, u32>::new();
    sightings.retain(|sighting| {
        let seen = repeats.entry(convention_id(&sighting.text)).or_default();
        *seen += 1;
        *seen as usize <= MAX_REPEATS
    });
    sightings.truncate(limit);
}
