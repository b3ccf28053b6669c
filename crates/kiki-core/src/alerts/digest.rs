//! The weekly message with Kiki's results.

use kiki_slack::text::line;
use serde::{Deserialize, Serialize};

use crate::{
    api::recovery::Incident,
    quote::{self, Readers},
    recovery::{Cost, results::Journal},
    report::morning,
    slack::Delivery,
    text::count,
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

/// The markup about the seven whole days before `end`, and about the incidents that are open now.
pub fn text(journal: &Journal, end: Instant, incidents: &[Incident], readers: Readers) -> String {
    let (first, last) = (date(end - 7 * DAY), date(end - DAY));
    let week = Journal::total(journal.days.range(first.clone()..=last.clone()).map(|(_, day)| day));
    let typical = match week.recovery_seconds.checked_div(week.recoveries) {
        Some(mean) => format!(", after {} on average", Span(mean as i64 * SECOND)),
        None => String::new(),
    };
    let mut lines = vec![format!(
        "*Kiki's week, {first} to {last}*\n{}; {} recovered{typical}; {}.",
        count(week.stalls, "stall"),
        week.recoveries,
        count(week.escalations, "escalation"),
    )];
    if week.wakes > 0 {
        lines.push(format!("{}, {} of them wasted.", count(week.wakes, "wake"), week.wasted_wakes));
    }
    let cost = Cost {
        runs: week.runs,
        seconds: week.run_seconds,
        cents: week.cost_cents,
        tokens: week.tokens,
    };
    lines.extend(cost.phrase().map(|it| format!("Kiki's wakes led to {it}.")));
    let pressed = week.mends + week.failed_mends;
    if pressed > 0 {
        lines.push(format!("The work ran after {} of {pressed} remedies.", week.mends));
    }
    let present = morning::present(incidents).into_iter();
    lines.extend(present.map(|sentence| line(&quote::outside(&sentence, readers))));
    lines.join("\n")
}
