//! What one channel's people did on one UTC day: the unit that merges.

use std::{cmp::Reverse, collections::BTreeMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const DAY_SECONDS: i64 = 86_400;
pub(crate) const HALF_HOURS: usize = 48;
pub(crate) const HALF_HOUR_MICROS: u64 = 1_800_000_000;
pub(crate) const MAX_WORDS: usize = 6;
pub(crate) const MAX_TOOLS: usize = 4;
pub(crate) const MAX_TERM_BYTES: usize = 24;
/// The upper ends of the reply-time classes. One more class takes the rest.
pub(crate) const REPLY_MINUTES: [u32; 8] = [5, 15, 30, 60, 120, 240, 480, 1440];

/// The UTC midnight at or before a Unix time.
pub fn day_start(seconds: i64) -> i64 {
    seconds - seconds.rem_euclid(DAY_SECONDS)
}

/// What a message can be counted as. The order is stored: add only at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    English,
    French,
    Korean,
    Japanese,
    Short,
    Long,
    List,
    CodeBlock,
    ThreadReply,
    AsksForData,
    SeeksAgreement,
    SignsOff,
}

pub(crate) const MARKS: usize = Mark::SignsOff as usize + 1;

pub(crate) type Terms = BTreeMap<String, u32>;

/// Counts of messages. Lists leave out their trailing zeros.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Day {
    /// By half hour from 00:00 UTC.
    pub half_hours: Vec<u32>,
    /// English, French, Korean, Japanese, short, long, with a list, with a code block, in a thread,
    /// asking for data, seeking agreement, signing off.
    #[serde(default)]
    pub marks: Vec<u32>,
    /// First replies that came within 5, 15, 30, 60, 120, 240, 480 and 1,440 minutes, or later.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<u32>,
    #[serde(default, skip_serializing_if = "Terms::is_empty")]
    pub tools: Terms,
    #[serde(default, skip_serializing_if = "Terms::is_empty")]
    pub words: Terms,
    /// Its first and last message, in microseconds from 00:00 UTC. Version 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<[u64; 2]>,
}

impl Day {
    pub fn messages(&self) -> u32 {
        self.half_hours.iter().sum()
    }

    pub fn marked(&self, mark: Mark) -> u32 {
        self.marks.get(mark as usize).copied().unwrap_or(0)
    }

    /// Its span, or else that of its half hours.
    pub fn times(&self) -> [u64; 2] {
        self.span.unwrap_or_else(|| self.busy_half_hours())
    }

    /// From the start of its first half hour with a message to the end of its last.
    pub fn busy_half_hours(&self) -> [u64; 2] {
        let first = self.half_hours.iter().position(|count| *count > 0).unwrap_or(0);
        let last = self.half_hours.iter().rposition(|count| *count > 0).unwrap_or(0);
        [first as u64 * HALF_HOUR_MICROS, (last as u64 + 1) * HALF_HOUR_MICROS - 1]
    }

    /// A total order on readings of one day, in which a reading of more messages comes later.
    pub fn fullness(&self) -> impl Ord {
        let replies: u32 = self.replies.iter().sum();
        (self.messages(), replies, ranked(&self.words), self)
    }

    /// Adds a reading of other messages of the same day.
    pub fn add(&mut self, other: Self) {
        let ([first, last], [from, to]) = (self.times(), other.times());
        let is_empty = self.messages() == 0;
        self.span = Some(if is_empty { [from, to] } else { [first.min(from), last.max(to)] });
        add_counts(&mut self.half_hours, &other.half_hours);
        add_counts(&mut self.marks, &other.marks);
        add_counts(&mut self.replies, &other.replies);
        for (terms, more, limit) in
            [(&mut self.tools, other.tools, MAX_TOOLS), (&mut self.words, other.words, MAX_WORDS)]
        {
            for (term, count) in more {
                *terms.entry(term).or_default() += count;
            }
            *terms = commonest(terms.iter().map(|(term, count)| (term.as_str(), *count)), limit);
        }
    }
}

fn add_counts(counts: &mut Vec<u32>, more: &[u32]) {
    counts.resize(counts.len().max(more.len()), 0);
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
}

pub(crate) fn trimmed(counts: &[u32]) -> Vec<u32> {
    counts[..counts.iter().rposition(|count| *count > 0).map_or(0, |last| last + 1)].to_vec()
}

fn ranked(terms: &Terms) -> Vec<(u32, Reverse<&str>)> {
    rank(terms.iter().map(|(term, count)| (term.as_str(), *count)), usize::MAX)
}

/// The `limit` commonest, and alphabetically among equals.
fn rank<'a>(
    terms: impl Iterator<Item = (&'a str, u32)>,
    limit: usize,
) -> Vec<(u32, Reverse<&'a str>)> {
    let mut best = Vec::new();
    for (term, count) in terms {
        let entry = (count, Reverse(term));
        if best.len() < limit || best.last().is_some_and(|last| *last < entry) {
            best.insert(best.partition_point(|better| *better > entry), entry);
            best.truncate(limit);
        }
    }
    best
}

pub(crate) fn commonest<'a>(terms: impl Iterator<Item = (&'a str, u32)>, limit: usize) -> Terms {
    let mut kept = Terms::new();
    for (count, Reverse(term)) in rank(terms, limit) {
        kept.insert(term.to_owned(), count);
    }
    kept
}
