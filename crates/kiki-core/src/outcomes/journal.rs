//! The latest things that Kiki did, and a total for each day.

use std::{collections::BTreeMap, ops::AddAssign};

use kiki_wit::tracker::Issue;
use serde::{Deserialize, Serialize};

use crate::{
    reaper::WakeAnswer,
    stored::Document,
    text::{count, dollars},
    time::{DAY, Instant, SECOND, Span, date},
};

const ENTRIES: usize = 300;
const DAYS: usize = 90;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// By UTC date. Only `act` counts.
    pub days: BTreeMap<String, Totals>,
}

impl Document for Journal {
    const KEY: &'static str = "journal";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub at: Instant,
    pub issue_id: String,
    pub identifier: String,
    pub kind: Kind,
    pub text: String,
    /// Kiki only observed: this is what it would have done.
    pub observed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Reminder,
    Probe,
    Declined,
    HandOver,
    Escalation,
    Warning,
    Incident,
    Recovery,
    /// A person acknowledged, snoozed, exempted or asked for a wake.
    Request,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub stalls: u64,
    pub recoveries: u64,
    /// From noticing each recovered stall to its progress, summed.
    pub recovery_seconds: u64,
    pub escalations: u64,
    /// Wakes that the host did not decline. The rest is counted when each has had its time.
    pub wakes: u64,
    pub runs_started: u64,
    pub responses: u64,
    pub progressed: u64,
    /// Neither a response nor progress followed.
    pub wasted_wakes: u64,
    pub cost_cents: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.stalls += more.stalls;
        self.recoveries += more.recoveries;
        self.recovery_seconds += more.recovery_seconds;
        self.escalations += more.escalations;
        self.wakes += more.wakes;
        self.runs_started += more.runs_started;
        self.responses += more.responses;
        self.progressed += more.progressed;
        self.wasted_wakes += more.wasted_wakes;
        self.cost_cents += more.cost_cents;
    }
}

/// What one hook has to add to the journal, which is loaded only if there is something.
#[derive(Debug)]
pub struct News {
    now: Instant,
    observed: bool,
    pub entries: Vec<Entry>,
    pub totals: Totals,
}

impl News {
    pub fn new(now: Instant, observed: bool) -> Self {
        Self { now, observed, entries: Vec::new(), totals: Totals::default() }
    }

    pub fn note(&mut self, issue: &Issue, kind: Kind, text: String) {
        let (issue_id, identifier) = (issue.id.clone(), issue.identifier.clone());
        let observed = self.observed && kind != Kind::Request;
        self.entries.push(Entry { at: self.now, issue_id, identifier, kind, text, observed });
    }

    /// `what` completes "Sent …".
    pub fn note_wake(&mut self, issue: &Issue, kind: Kind, what: &str, answer: &WakeAnswer) {
        let (kind, text) = match answer {
            WakeAnswer::Queued(_) => (kind, format!("Sent {what}.")),
            WakeAnswer::Unknown => {
                (kind, format!("Sent {what}, but Paperclip did not confirm it."))
            }
            WakeAnswer::Declined { reason, .. } => {
                (Kind::Declined, format!("Paperclip did not admit {what}: {reason}."))
            }
        };
        self.totals.wakes += u64::from(kind != Kind::Declined);
        self.note(issue, kind, text);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && !self.counts()
    }

    fn counts(&self) -> bool {
        !self.observed && self.totals != Totals::default()
    }
}

impl Journal {
    pub fn add(&mut self, news: News) {
        if news.counts() {
            *self.days.entry(date(news.now)).or_default() += news.totals;
        }
        if self.days.len() > DAYS {
            self.days.pop_first();
        }
        self.entries.extend(news.entries);
        self.entries.drain(..self.entries.len().saturating_sub(ENTRIES));
    }

    /// The Slack text about the seven whole days before `end`.
    pub fn digest(&self, end: Instant) -> String {
        let (first, last) = (date(end - 7 * DAY), date(end - DAY));
        let mut week = Totals::default();
        self.days.range(first.clone()..=last.clone()).for_each(|(_, day)| week += *day);
        let typical = match week.recovery_seconds.checked_div(week.recoveries) {
            Some(mean) => format!(", after {} on average", Span(mean as i64 * SECOND)),
            None => String::new(),
        };
        format!(
            "*Kiki's week, {first} to {last}*\n{}; {} recovered{typical}; {}.\n\
             {}, {} of them wasted. Their runs cost {}.",
            count(week.stalls, "stall"),
            week.recoveries,
            count(week.escalations, "escalation"),
            count(week.wakes, "wake"),
            week.wasted_wakes,
            dollars(week.cost_cents),
        )
    }
}
