//! The latest things that Kiki did, and a total for each day.

use std::{collections::BTreeMap, mem};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    news::{Entry, News, Outbox, Spent},
    totals::{EntryKind, Totals},
};
use crate::{
    recovery::cause::Cause,
    references,
    stored::Document,
    time::{DAY, Instant, date},
};

const ENTRIES: usize = 300;
/// A full journal gives up this many lines at once, so that few sweeps write to the archive.
const ARCHIVED_AT_ONCE: usize = 50;
const DAYS: usize = 90;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// By UTC date. Only `act` counts.
    pub days: BTreeMap<String, Day>,
    /// The last day's recoveries, as they were counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recent_recoveries: Vec<(Instant, u64)>,
    /// For each document's key, the number of the last news that was taken from it.
    #[serde(default)]
    taken: BTreeMap<String, i64>,
}

impl Document for Journal {
    const KEY: &'static str = "journal";
    const VERSION: u32 = 3;

    fn migrate(from: u32, mut data: Value) -> serde_json::Result<Value> {
        if from == 2 {
            references::add_to_sentences(&mut data);
        }
        Ok(data)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Day {
    #[serde(flatten)]
    pub totals: Totals,
    pub runs_by_agent: BTreeMap<String, u64>,
    pub runs_by_cause: BTreeMap<Cause, u64>,
    pub tokens_by_agent: BTreeMap<String, u64>,
    pub tokens_by_cause: BTreeMap<Cause, u64>,
}

impl Journal {
    /// Takes what is new in a saved document's outbox, and returns those lines.
    pub fn take(&mut self, key: &str, outbox: &Outbox, observed: bool) -> Vec<Entry> {
        let mut lines = Vec::new();
        for (number, news) in outbox.waiting() {
            if self.taken.get(key).is_none_or(|taken| taken < number) {
                self.taken.insert(key.to_owned(), *number);
                self.add(news, observed);
                lines.extend_from_slice(&news.entries);
            }
        }
        lines
    }

    pub fn add(&mut self, news: &News, observed: bool) {
        if !observed && news.totals != Totals::default() {
            let day = self.days.entry(date(news.at)).or_default();
            day.totals += news.totals;
            if let Some(Spent { agent, cause, runs, tokens }) = &news.spent {
                let shares = [
                    (runs, &mut day.runs_by_agent, &mut day.runs_by_cause),
                    (tokens, &mut day.tokens_by_agent, &mut day.tokens_by_cause),
                ];
                for (amount, by_agent, by_cause) in shares.into_iter().filter(|it| *it.0 > 0) {
                    *by_agent.entry(agent.clone()).or_default() += amount;
                    cause.iter().for_each(|it| *by_cause.entry(*it).or_default() += amount);
                }
            }
        }
        if !observed && news.totals.recoveries > 0 {
            self.recent_recoveries.retain(|(at, _)| news.at - at < DAY);
            self.recent_recoveries.push((news.at, news.totals.recoveries));
        }
        if self.days.len() > DAYS {
            self.days.pop_first();
        }
        self.entries.extend(news.entries.iter().map(|entry| Entry {
            observed: observed && entry.kind != EntryKind::Request,
            ..entry.clone()
        }));
    }

    /// Takes out what belongs in the archive: the oldest lines of a full journal, and any line's
    /// share for its other issues.
    pub fn overflow(&mut self) -> Vec<Entry> {
        let excess =
            self.entries.len().checked_sub(ENTRIES + 1).map_or(0, |it| it + ARCHIVED_AT_ONCE);
        let mut lines = Vec::from_iter(self.entries.drain(..excess));
        for line in lines.iter_mut().filter(|line| !line.subject.issue_id.is_empty()) {
            line.also.push(line.subject.issue_id.clone());
        }
        let shared = self.entries.iter_mut().filter(|line| !line.also.is_empty());
        lines.extend(shared.map(|line| Entry { also: mem::take(&mut line.also), ..line.clone() }));
        lines
    }

    pub fn total<'a>(days: impl IntoIterator<Item = &'a Day>) -> Totals {
        let mut total = Totals::default();
        days.into_iter().for_each(|day| total += day.totals);
        total
    }
}
