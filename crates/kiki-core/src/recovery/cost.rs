//! What runs have cost.
//!
//! Paperclip's ledger is too low for real agents: a failed run has no tokens, Codex has only its
//! last request's, and a resumed Claude run loses most of its dollars. Runs and their time are known.

use std::iter::Sum;

use kiki_wit::{agents::Spending, tracker::BilledRun};
use serde::{Deserialize, Serialize};

use crate::{
    text::{count, dollars},
    time::{SECOND, Span},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cost {
    /// Those that executed.
    pub runs: u64,
    /// Of those that have ended.
    pub seconds: u64,
    /// At least this much. Zero is unknown.
    pub cents: u64,
    pub tokens: u64,
}

impl Cost {
    /// What this many runs of the same kind would cost.
    pub fn for_runs(self, runs: u64) -> Self {
        let scaled = |amount: u64| amount.saturating_mul(runs).checked_div(self.runs).unwrap_or(0);
        Self {
            runs,
            seconds: scaled(self.seconds),
            cents: scaled(self.cents),
            tokens: scaled(self.tokens),
        }
    }

    /// `3 runs that took 12m, with at least $0.40 and 52k tokens`. None if no run executed.
    pub fn phrase(self) -> Option<String> {
        let time = (self.seconds > 0)
            .then(|| format!(" that took {}", Span(self.seconds as i64 * SECOND)));
        let tokens = (self.tokens > 0).then(|| match self.tokens {
            ..10_000 => count(self.tokens, "token"),
            10_000..1_000_000 => format!("{}k tokens", self.tokens / 1000),
            _ => format!("{}.{}M tokens", self.tokens / 1_000_000, self.tokens / 100_000 % 10),
        });
        let known =
            Vec::from_iter((self.cents > 0).then(|| dollars(self.cents)).into_iter().chain(tokens));
        let least = (!known.is_empty()).then(|| format!(", with at least {}", known.join(" and ")));
        let parts = [Some(count(self.runs, "run")), time, least];
        (self.runs > 0).then(|| parts.into_iter().flatten().collect())
    }
}

impl From<&BilledRun> for Cost {
    fn from(BilledRun { run, cost_cents, .. }: &BilledRun) -> Self {
        let lasted = run.started_at.zip(run.ended_at).map_or(0, |(start, end)| end - start);
        Self {
            runs: run.started_at.is_some().into(),
            seconds: (lasted / SECOND).max(0) as u64,
            cents: (*cost_cents).into(),
            tokens: run.tokens,
        }
    }
}

impl From<&Spending> for Cost {
    fn from(it: &Spending) -> Self {
        Self { runs: it.runs.into(), seconds: it.seconds, cents: it.cost_cents, tokens: it.tokens }
    }
}

impl<T: Into<Self>> Sum<T> for Cost {
    fn sum<I: Iterator<Item = T>>(costs: I) -> Self {
        costs.map(Into::into).fold(Self::default(), |sum, more: Self| Self {
            runs: sum.runs + more.runs,
            seconds: sum.seconds + more.seconds,
            cents: sum.cents + more.cents,
            tokens: sum.tokens + more.tokens,
        })
    }
}
