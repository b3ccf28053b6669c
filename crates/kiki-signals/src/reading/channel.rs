//! What has been read of one channel.

use std::collections::BTreeMap;

use kiki_slack::Ts;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    threads::Threads,
    vocabulary::{TermId, Vocabulary},
};
use crate::profile::{
    ChannelDays,
    day::{
        DAY_SECONDS, Day, HALF_HOURS, MARKS, MAX_TOOLS, MAX_WORDS, REPLY_MINUTES, commonest,
        trimmed,
    },
};

/// A rarer word would be a piece of someone's message, and no topic.
const MIN_USES_IN_A_DAY: u32 = 3;
const MIN_USES_IN_ALL: u32 = 5;

#[derive(Default)]
pub(super) struct ChannelLog {
    pub id: String,
    pub name: String,
    pub seen: FxHashSet<Ts>,
    pub days: FxHashMap<u32, Box<DayLog>>,
    pub threads: Threads,
}

pub(super) struct DayLog {
    pub half_hours: [u32; HALF_HOURS],
    pub marks: [u32; MARKS],
    replies: [u32; REPLY_MINUTES.len() + 1],
    /// How many messages name each term.
    pub terms: FxHashMap<TermId, u32>,
    span: [u64; 2],
}

impl Default for DayLog {
    fn default() -> Self {
        let (marks, replies, terms) = Default::default();
        Self { half_hours: [0; HALF_HOURS], marks, replies, terms, span: [u64::MAX, 0] }
    }
}

impl DayLog {
    pub fn count(&mut self, ts: Ts) {
        let micros = (ts.micros() % (DAY_SECONDS * 1_000_000)) as u64;
        self.span = [self.span[0].min(micros), self.span[1].max(micros)];
        self.half_hours[slot(ts).1] += 1;
    }
}

/// The day since 1970 and the half hour of that day, in UTC.
pub(super) fn slot(ts: Ts) -> (u32, usize) {
    ((ts.seconds() / DAY_SECONDS) as u32, (ts.seconds() % DAY_SECONDS / 1800) as usize)
}

impl ChannelLog {
    pub fn close(mut self, vocabulary: &Vocabulary) -> (String, ChannelDays) {
        for (reply, seconds) in self.threads.waits(&self.seen) {
            if let Some(day) = self.days.get_mut(&slot(reply).0) {
                let class = REPLY_MINUTES.partition_point(|limit| i64::from(*limit) * 60 < seconds);
                day.replies[class] += 1;
            }
        }
        let mut in_all = vec![0; vocabulary.len()];
        for (id, count) in self.days.values().flat_map(|day| &day.terms) {
            in_all[*id as usize] += count;
        }
        let mut days = BTreeMap::new();
        for (number, log) in self.days {
            let (mut tools, mut words) = (Vec::new(), Vec::new());
            for (&id, &count) in &log.terms {
                if vocabulary.is_tool(id) {
                    tools.push((vocabulary.term(id), count));
                } else if count >= MIN_USES_IN_A_DAY || in_all[id as usize] >= MIN_USES_IN_ALL {
                    words.push((vocabulary.term(id), count));
                }
            }
            let day = Day {
                half_hours: trimmed(&log.half_hours),
                marks: trimmed(&log.marks),
                replies: trimmed(&log.replies),
                tools: commonest(tools.into_iter(), MAX_TOOLS),
                words: commonest(words.into_iter(), MAX_WORDS),
                span: Some(log.span),
            };
            days.insert(number, day);
        }
        (self.id, ChannelDays { name: self.name, days, readings: BTreeMap::new() })
    }
}
