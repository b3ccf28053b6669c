//! Runs, with nothing of an error but its kind.

use serde_json::{Value, json};

use super::api::{Run, Time};
use super::{Reel, between};
use crate::time::{SECOND, Span};

/// The only words of an error that are kept: they tell a provider's outage from other failures.
const TELLING: [&str; 12] = [
    "quota",
    "rate limit",
    "rate_limit",
    "usage limit",
    "too many requests",
    "overloaded",
    "credit balance",
    "authentication",
    "unauthorized",
    "invalid api key",
    "not logged in",
    "timed out",
];

impl Reel<'_> {
    pub(super) fn run(&self, run: &Run) -> Option<(Time, Value)> {
        if run.finished_at.is_some_and(|at| at < self.start) {
            return None;
        }
        let never = self.end + chrono::TimeDelta::milliseconds(SECOND);
        let created = run.created_at.max(self.start);
        let ended = run.finished_at.unwrap_or(never);
        let started = run.started_at.unwrap_or(ended).max(created);
        let outcome = match run.status.as_str() {
            "succeeded" | "running" | "queued" | "scheduled_retry" => "succeeded",
            "cancelled" => "cancelled",
            _ => "failed",
        };
        let some = |span: Span| (span.0 > 0).then(|| span.to_string());
        let dollars = run.usage_json["costUsd"].as_f64();
        let step = json!({ "run": {
            "agent": self.aliases.agent(&run.agent_id)?,
            "issue": run.issue().and_then(|id| self.aliases.issue(id)),
            "outcome": outcome,
            "queuedFor": some(between(created, started)),
            "lasts": some(between(started, ended)),
            "outputFor": between(started, run.last_output_at.unwrap_or(started)).to_string(),
            "error": (outcome == "failed").then(|| kind_of_error(run)),
            "costCents": dollars.map(|dollars| (dollars * 100.0).round() as u32),
        }});
        Some((created, step))
    }
}

fn kind_of_error(run: &Run) -> String {
    let is_code = |code: &&str| code.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let code = run.error_code.as_deref().filter(is_code).unwrap_or("failed");
    let message = run.error.as_deref().unwrap_or_default().to_lowercase();
    let words = TELLING.into_iter().filter(|words| message.contains(words));
    [code].into_iter().chain(words).collect::<Vec<_>>().join(", ")
}
