//! Sentences that state a rule, and where they were said.

use std::collections::{BTreeMap, BTreeSet};

use kiki_slack::{Ts, permalink};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::fold;

/// Rules in different words that may await review from one source.
pub const MAX_CANDIDATES: usize = 5000;
pub const MAX_WEAK_CANDIDATES: usize = 500;
/// Further statements in the same words. A rule that is repeated daily must not crowd out others.
const MAX_REPEATS_OF_ONE: usize = 19;
const MAX_REPEATS: usize = 5000;
pub(crate) const MAX_SIGHTINGS: usize = MAX_CANDIDATES + MAX_WEAK_CANDIDATES + MAX_REPEATS;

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
    /// Most sentences of its kind are no rule.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub weak: bool,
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

/// Sorts them newest first, and keeps as many as a profile may hold.
pub(crate) fn keep_newest(sightings: &mut Vec<Sighting>) {
    sightings.sort_unstable_by(|a, b| a.weak.cmp(&b.weak).then_with(|| b.cmp(a)));
    let mut seen = BTreeSet::new();
    sightings.retain(|it| seen.insert((it.ts, it.channel.clone(), it.text.clone())));
    sightings.sort_unstable_by(|a, b| b.cmp(a));
    keep_candidates(sightings, |it| (&it.text, it.weak));
}

/// Bounds a list of statements, which must be newest first. Weak ones and repeats have room of
/// their own, so that neither pushes out a strong rule that was said once. Weak ones also get the
/// room that strong ones leave.
pub fn keep_candidates<T>(statements: &mut Vec<T>, said: impl Fn(&T) -> (&String, bool)) {
    let mut times_said = BTreeMap::<(String, bool), usize>::new();
    let unused = MAX_CANDIDATES.saturating_sub(statements.iter().filter(|it| !said(it).1).count());
    let (mut strong, mut weak, mut repeats) =
        (MAX_CANDIDATES, MAX_WEAK_CANDIDATES + unused, MAX_REPEATS);
    statements.retain(|statement| {
        let (text, is_weak) = said(statement);
        let times = times_said.entry((convention_id(text), is_weak)).or_default();
        let room = match *times {
            0 if is_weak => &mut weak,
            0 => &mut strong,
            1..=MAX_REPEATS_OF_ONE => &mut repeats,
            _ => return false,
        };
        let fits = *room > 0;
        *room -= usize::from(fits);
        *times += usize::from(fits);
        fits
    });
}
