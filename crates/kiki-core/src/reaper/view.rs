//! A stall as the status gives it.

use serde::Serialize;

use super::{
    Cause, Finding, Ledger, Scene,
    explain::{Explanation, explain},
    plan::{Step, next_step, objection_to_wake},
    wording::status_name,
};
use crate::time::iso;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StallView<'a> {
    issue_id: &'a str,
    identifier: &'a str,
    title: &'a str,
    status: &'static str,
    agent_id: &'a str,
    agent_name: &'a str,
    cause: Cause,
    since: String,
    #[serde(flatten)]
    explanation: Explanation<'a>,
    non_responses: u32,
    reminders: u32,
    escalated: bool,
    cost_cents: u64,
    next_step: Option<Step>,
    next_step_at: Option<String>,
    incident_id: Option<&'a str>,
    /// Why a board member's wake would be refused.
    wake_objection: Option<&'static str>,
}

pub fn stall<'a>(
    scene: &Scene,
    ledger: &Ledger,
    finding: &Finding<'a>,
    incident_id: Option<&'a str>,
) -> StallView<'a> {
    let Finding { issue, agent, tally, .. } = finding;
    let next = next_step(scene, ledger, finding);
    StallView {
        issue_id: &issue.id,
        identifier: &issue.identifier,
        title: &issue.title,
        status: status_name(issue.status),
        agent_id: &agent.id,
        agent_name: &agent.name,
        cause: finding.cause(),
        since: iso(finding.since),
        explanation: explain(scene, finding),
        non_responses: tally.as_ref().map_or(0, |tally| tally.unanswered),
        reminders: tally.as_ref().map_or(0, |tally| tally.reminders),
        escalated: tally.as_ref().is_some_and(|tally| tally.is_escalated()),
        cost_cents: finding.cost_cents,
        next_step: next.map(|(step, _)| step),
        next_step_at: next.map(|(_, at)| iso(at.max(scene.now))),
        incident_id,
        wake_objection: objection_to_wake(scene, ledger, issue),
    }
}
