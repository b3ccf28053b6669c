//! The latest things that Kiki did, and a total for each day.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    news::{Entry, News, Outbox, Spent},
    totals::{EntryKind, Totals},
};
use crate::{recovery::cause::Cause, stored::Document, time::date};

const ENTRIES: usize = 300;
const DAYS: usize = 90;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// By UTC date. Only `act` counts.
    pub days: BTreeMap<String, Day>,
    /// For each document's key, the number of the last news that was taken from it.
    #[serde(default)]
    taken: BTreeMap<String, i64>,
}

impl Document for Journal {
    const KEY: &'static str = "journal";
    const VERSION: u32 = 2;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Day {
    #[serde(flatten)]
    pub totals: Totals,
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
            if let Some(Spent { agent, cause, tokens }) = &news.spent {
                *day.tokens_by_agent.entry(agent.clone()).or_default() += tokens;
                cause.iter().for_each(|it| *day.tokens_by_cause.entry(*it).or_default() += tokens);
            }
        }
        if self.days.len() > DAYS {
            self.days.pop_first();
        }
        self.entries.extend(news.entries.iter().map(|entry| Entry {
            observed: observed && entry.kind != EntryKind::Request,
            ..entry.clone()
        }));
        self.entries.drain(..self.entries.len().saturating_sub(ENTRIES));
    }

    pub fn total<'a>(days: impl IntoIterator<Item = &'a Day>) -> Totals {
        let mut total = Totals::default();
        days.into_iter().for_each(|day| total += day.totals);
        total
    }
}
