//! The journal and its totals as the routes give them.

use crate::{
    api::recovery as api,
    recovery::results::{Entry, Journal},
    time::iso,
};

pub fn figures(journal: &Journal) -> api::Figures {
    let days = journal.days.iter().map(|(date, day)| api::Day {
        date: date.clone(),
        totals: day.totals,
        runs_by_agent: day.runs_by_agent.clone(),
        runs_by_cause: day.runs_by_cause.clone(),
        tokens_by_agent: day.tokens_by_agent.clone(),
        tokens_by_cause: day.tokens_by_cause.clone(),
    });
    api::Figures { total: Journal::total(journal.days.values()), days: days.collect() }
}

pub fn journal_entry(entry: &Entry) -> api::JournalEntry {
    api::JournalEntry {
        at: iso(entry.at),
        issue_id: entry.subject.issue_id.clone(),
        identifier: entry.subject.identifier.clone(),
        kind: entry.kind,
        text: entry.text.clone(),
        observed: entry.observed,
    }
}
