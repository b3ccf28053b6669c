//! Runs, with how they ended and what they cost.

use anyhow::Result;
use serde_json::{Value, json};

use super::api::{Agent, Paperclip, Run, Time};
use super::errors::blank_error;
use super::{PAGE, Reel, between};
use crate::time::{SECOND, Span};
use crate::world::PUT_OFF_CODES;

/// What Paperclip keeps as the summary of a run whose agent said nothing.
const NO_WORDS: [&str; 6] =
    ["", "end_turn", "completed", "cancelled", "max_tokens", "max_turn_requests"];

/// Runs cannot be paged: it is the newest thousand, or all of them.
pub fn runs_since(
    paperclip: &Paperclip,
    base: &str,
    agent: &Agent,
    start: Time,
) -> Result<Vec<Run>> {
    let all = format!("{base}/heartbeat-runs?agentId={}", agent.id);
    let newest: Vec<Run> = paperclip.get(&format!("{all}&limit={PAGE}"))?;
    let is_enough = newest.len() < PAGE || newest.iter().any(|run| run.created_at < start);
    let mut runs = if is_enough { newest } else { paperclip.get(&all)? };
    for run in runs.iter_mut().filter(|run| run.created_at >= start && hides_its_ending(run)) {
        let whole: Option<Run> = paperclip.find(&format!("/heartbeat-runs/{}", run.id))?;
        run.result_json = whole.map(|run| run.result_json).unwrap_or_default();
    }
    Ok(runs)
}

/// The list says neither who cancelled a run nor when a limit lifts.
fn hides_its_ending(run: &Run) -> bool {
    let code = run.error_code.as_deref().unwrap_or("cancelled");
    code == "provider_quota"
        || (run.status == "cancelled" && ["cancelled", "operator_interrupted"].contains(&code))
}

impl Reel<'_> {
    /// None for a run on an issue that is left out, such as a private one.
    pub(super) fn run(&self, run: &Run) -> Option<(Time, Value)> {
        if run.finished_at.is_some_and(|at| at < self.start) {
            return None;
        }
        let issue = match run.issue() {
            Some(id) => Some(self.aliases.issue(id)?),
            None => None,
        };
        let never = self.end + chrono::TimeDelta::milliseconds(SECOND);
        let created = run.created_at.max(self.start);
        let ended = run.finished_at.unwrap_or(never);
        let was_put_off = run.error_code.as_deref().is_some_and(|it| PUT_OFF_CODES.contains(&it));
        let executed_at = run.started_at.filter(|_| !was_put_off);
        let due_at = run.scheduled_retry_at.filter(|_| run.status == "scheduled_retry");
        let started = executed_at.or(due_at).unwrap_or(ended).max(created);
        let outcome = match run.status.as_str() {
            "succeeded" | "running" | "queued" | "scheduled_retry" => "succeeded",
            "cancelled" => "cancelled",
            _ => "failed",
        };
        let result = &run.result_json;
        let by_person = ["cancelledByActorType", "interruptedByActorType"]
            .iter()
            .any(|it| result[it] == "user");
        let error = match outcome {
            "failed" => Some(run.error.as_deref().unwrap_or_default()),
            "cancelled" if !by_person => Some(""),
            _ => None,
        };
        let resets_at = serde_json::from_value::<Time>(result["retryNotBefore"].clone()).ok();
        let kinds = ["inputTokens", "cachedInputTokens", "outputTokens"];
        let tokens: u64 = kinds.iter().filter_map(|kind| run.usage_json[kind].as_u64()).sum();
        let summary = result["summary"].as_str().unwrap_or_default();
        let is_empty =
            run.status == "succeeded" && tokens == 0 && NO_WORDS.contains(&summary.trim());
        let output_at = run.last_output_at.filter(|_| !is_empty);
        let some = |span: Span| (span.0 > 0).then(|| span.to_string());
        let dollars = run.usage_json["costUsd"].as_f64();
        let step = json!({ "run": {
            "agent": self.aliases.agent(&run.agent_id)?,
            "issue": issue,
            "outcome": outcome,
            "executes": (outcome == "cancelled" && executed_at.is_none()).then_some(false),
            "scheduled": run.scheduled_retry_at.map(|_| true),
            "queuedFor": some(between(created, started)),
            "lasts": some(between(started, ended)),
            "outputFor": between(started, output_at.unwrap_or(started)).to_string(),
            "error": error.map(|message| blank_error(run.error_code.as_deref(), message)),
            "resetsIn": resets_at.and_then(|at| some(between(ended, at))),
            "costCents": dollars.map(|dollars| (dollars * 100.0).round() as u32),
            "tokens": (tokens > 0 || is_empty).then_some(tokens),
        }});
        Some((created, step))
    }
}
