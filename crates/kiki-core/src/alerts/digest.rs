//! The weekly message with Kiki's results.

use serde::{Deserialize, Serialize};

use crate::{
    recovery::results::Journal,
    slack::Delivery,
    text::{cost, count},
    time::{DAY, Instant, SECOND, Span, date},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    pub due_at: Instant,
    pub delivery: Delivery,
}

impl Digest {
    pub fn first(now: Instant) -> Self {
        Self { due_at: now + 7 * DAY, delivery: Delivery::Unsent }
    }

    /// Weeks that were missed are skipped.
    pub fn next(&self, now: Instant) -> Self {
        Self::first(now - (now - self.due_at) % (7 * DAY))
    }
}

/// The markup about the seven whole days before `end`.
pub fn text(journal: &Journal, end: Instant) -> String {
    let (first, last) = (date(end - 7 * DAY), date(end - DAY));
    let week = Journal::total(journal.days.range(first.clone()..=last.clone()).map(|(_, day)| day));
    let typical = match week.recovery_seconds.checked_div(week.recoveries) {
        Some(mean) => format!(", after {} on average", Span(mean as i64 * SECOND)),
        None => String::new(),
    };
    let fixes = match week.mends + week.failed_mends {
        0 => String::new(),
        pressed => format!("\nThe work ran after {} of {pressed} remedies.", week.mends),
    };
    format!(
        "*Kiki's week, {first} to {last}*\n{}; {} recovered{typical}; {}.\n\
         {}, {} of them wasted. Their runs cost {}.{fixes}",
        count(week.stalls, "stall"),
        week.recoveries,
        count(week.escalations, "escalation"),
        count(week.wakes, "wake"),
        week.wasted_wakes,
        cost(week.cost_cents, week.tokens),
    )
}
