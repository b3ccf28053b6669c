//! The REST calls that the page makes for a fix, and what their answers mean. A false report gains
//! nobody anything, since Kiki checks each effect.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    fix::{Ending, Fix, FixState, Task, TaskState},
    list::Fixes,
    press::Rejection,
};
use crate::{
    quote,
    recovery::{
        requests::CARRY_ON,
        steps::{Effect, PageStep},
    },
    time::Instant,
};

/// How often the page asks whether another run is left to cancel or to reconcile.
const ROUNDS: u32 = 8;

#[derive(Serialize, TS)]
pub struct RestCall {
    pub method: &'static str,
    /// From Paperclip's root, such as `/api/agents/ID/resume`.
    pub path: String,
    /// Null for a call without one.
    #[ts(type = "unknown")]
    pub body: Value,
}

#[derive(Deserialize, TS)]
pub struct RestResult {
    /// Zero if no answer came.
    pub status: u16,
    #[ts(type = "unknown")]
    pub body: Value,
}

impl Fix {
    /// The next calls, up to the first whose answer decides what follows.
    pub fn calls(&self) -> Vec<RestCall> {
        if self.tasks.iter().any(|task| !task.opening.is_empty()) {
            return Vec::new();
        }
        let reads = |step: &PageStep| {
            matches!(
                step,
                PageStep::FindStoppedRun { .. }
                    | PageStep::FindLiveRuns { .. }
                    | PageStep::ReadPolicy { .. }
            )
        };
        let last = self.page.iter().position(reads).unwrap_or(self.page.len());
        self.page.iter().take(last + 1).map(|step| self.call(step)).collect()
    }

    fn call(&self, step: &PageStep) -> RestCall {
        let on_issue = |method, issue: &str, rest: &str, body| RestCall {
            method,
            path: format!("/api/issues/{issue}{rest}"),
            body,
        };
        let post = |path, body| RestCall { method: "POST", path, body };
        match step {
            PageStep::Resume { agent } => post(format!("/api/agents/{agent}/resume"), json!({})),
            PageStep::ReadPolicy { agent } => {
                RestCall { method: "GET", path: format!("/api/agents/{agent}"), body: Value::Null }
            }
            PageStep::SkipIdleRuns { agent, policy } => {
                let body = json!({ "runtimeConfig": policy });
                RestCall { method: "PATCH", path: format!("/api/agents/{agent}"), body }
            }
            PageStep::CancelRun { run } => {
                post(format!("/api/heartbeat-runs/{run}/cancel"), json!({}))
            }
            PageStep::FindLiveRuns { issue, .. } => {
                on_issue("GET", issue, "/live-runs", Value::Null)
            }
            PageStep::Interrupt { issue } => {
                let body = format!("I stopped your last run, which would not end. {CARRY_ON}");
                on_issue("POST", issue, "/comments", json!({ "body": body, "interrupt": true }))
            }
            PageStep::HoldTree { issue } => {
                let reason = "Kiki's brake on a run that would not end. Release it on Kiki's page.";
                on_issue("POST", issue, "/tree-holds", json!({ "mode": "pause", "reason": reason }))
            }
            // Kiki wakes the issues itself, within its budget.
            PageStep::ReleaseTree { root, hold } => {
                on_issue("POST", root, &format!("/tree-holds/{hold}/release"), json!({}))
            }
            PageStep::RetryNow { issue } => {
                on_issue("POST", issue, "/scheduled-retry/retry-now", json!({}))
            }
            PageStep::Reassign { issue } => {
                on_issue("PATCH", issue, "", json!({ "assigneeAgentId": self.agent }))
            }
            PageStep::Unassign { issue } => {
                on_issue("PATCH", issue, "", json!({ "assigneeAgentId": null }))
            }
            PageStep::GiveBack { issue, agent } => {
                on_issue("PATCH", issue, "", json!({ "assigneeAgentId": agent }))
            }
            PageStep::FindStoppedRun { issue, .. } => on_issue("GET", issue, "", Value::Null),
            PageStep::Reconcile { issue, action, run } => {
                let evidence = format!(
                    "{} confirmed this on Kiki's page, to restart the issue.",
                    self.by.name()
                );
                let body = json!({
                    "actionId": action,
                    "outcome": "restored",
                    "sourceIssueStatus": "todo",
                    "executionReconciliation": {
                        "runId": run,
                        "providerStopped": true,
                        "actionOutcome": self.run_outcome,
                        "outcomeEvidence": evidence,
                    },
                });
                on_issue("POST", issue, "/recovery-actions/resolve", body)
            }
        }
    }

    /// How the fix ends, if this is no answer to go on with.
    fn refusal(&self, result: &RestResult) -> Option<(Ending, String)> {
        let words = result.body["error"].as_str().unwrap_or_default();
        match (result.status, &self.page[..]) {
            // Paperclip shows an empty policy to a person who may not change it.
            (200..300, [PageStep::ReadPolicy { .. }, ..])
                if result.body["runtimeConfig"] == json!({}) =>
            {
                Some(refusal(403, ""))
            }
            (200..300, _) => None,
            // Paperclip has filed the stopped run anew since the page looked, so it looks again.
            (409, [_, PageStep::FindStoppedRun { rounds: ..ROUNDS, .. }, ..])
                if words.contains("another active recovery action") =>
            {
                None
            }
            (409, [PageStep::GiveBack { .. }, ..]) if words.contains("terminated") => {
                let why = "Paperclip frees an issue only for the agent whose run was stopped, and \
                           that agent is terminated. Cancel this issue, then copy its work to a new one.";
                Some((Ending::Failed, why.into()))
            }
            (status, _) => Some(refusal(status, words)),
        }
    }

    /// Where a call starts the run, Kiki sends no wake unless that run fails to come.
    fn take_answer(&mut self, answer: &Value) {
        let step = self.page.remove(0);
        let stays = |task: &Task| self.agent.is_none() || self.agent == task.saw.assignee;
        let is_closed =
            ["done", "cancelled", "backlog"].map(Value::from).contains(&answer["status"]);
        for task in &mut self.tasks {
            let is_its = |issue: &String| task.subject.issue_id == *issue;
            let starts_a_run = task.expects == Effect::Run && self.answer.is_none();
            match &step {
                PageStep::GiveBack { issue, agent } if is_its(issue) => {
                    task.saw.assignee = Some(agent.clone());
                }
                // Reconciling would reopen an issue that somebody has closed since the press.
                PageStep::FindStoppedRun { issue, .. }
                    if is_its(issue) && is_closed && task.saw.closed_in.is_none() =>
                {
                    return;
                }
                PageStep::Reconcile { .. } if !stays(task) => {}
                PageStep::Reconcile { issue, .. }
                | PageStep::Interrupt { issue }
                | PageStep::Reassign { issue }
                | PageStep::RetryNow { issue }
                    if is_its(issue) && starts_a_run =>
                {
                    task.state = TaskState::Started(self.at);
                }
                _ => {}
            }
        }
        self.page.splice(..0, sequel(step, answer));
    }

    pub(super) fn leave_the_page(&mut self, now: Instant) {
        (self.state, self.page, self.moved_at) = (FixState::Working, Vec::new(), now);
    }
}

/// The steps that this one's answer calls for.
fn sequel(step: PageStep, answer: &Value) -> Vec<PageStep> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let (mut steps, again) = match step {
        PageStep::ReadPolicy { agent } if answer["runtimeConfig"]["heartbeat"].is_object() => {
            let mut policy = answer["runtimeConfig"].clone();
            policy["heartbeat"]["skipTimerWhenNoActionableWork"] = true.into();
            return vec![PageStep::SkipIdleRuns { agent, policy }];
        }
        PageStep::FindLiveRuns { issue, rounds } if rounds < ROUNDS => {
            let runs = answer.as_array().into_iter().flatten().filter_map(|run| text(&run["id"]));
            let cancels = Vec::from_iter(runs.map(|run| PageStep::CancelRun { run }));
            (cancels, PageStep::FindLiveRuns { issue, rounds: rounds + 1 })
        }
        PageStep::FindStoppedRun { issue, rounds } if rounds < ROUNDS => {
            let field = |name| text(&answer["executionBlocker"][name]);
            let Some((action, run)) = field("recoveryActionId").zip(field("runId")) else {
                return Vec::new();
            };
            // A reviewer's run is reconciled as it is.
            let former = field("agentId").filter(|agent| {
                answer["assigneeAgentId"] != **agent && answer["status"] != "in_review"
            });
            let give_back = former.map(|agent| PageStep::GiveBack { issue: issue.clone(), agent });
            let reconcile = PageStep::Reconcile { issue: issue.clone(), action, run };
            let steps = give_back.into_iter().chain([reconcile]).collect();
            (steps, PageStep::FindStoppedRun { issue, rounds: rounds + 1 })
        }
        _ => return Vec::new(),
    };
    if !steps.is_empty() {
        steps.push(again);
    }
    steps
}

fn refusal(status: u16, words: &str) -> (Ending, String) {
    let words = quote::error(words);
    let words = words.map_or(String::new(), |it| format!(": {}", quote::marked(&it)));
    match status {
        0 => {
            let why = "Paperclip did not answer the page. See whether anything changed, then press again.";
            (Ending::Failed, why.into())
        }
        401 | 403 => (
            Ending::Forbidden,
            format!("Paperclip does not let you do that{words}. Ask an admin to press it."),
        ),
        status => (
            Ending::Failed,
            format!(
                "Paperclip refused a step with {status}{words}. Look at the issue, then try another remedy."
            ),
        ),
    }
}

impl Fixes {
    /// Takes the answers to the calls that [`Fix::calls`] gave this user. A report that was
    /// sent again after a lost answer names an earlier `step`, and changes nothing.
    pub fn take_page_report(
        &mut self,
        now: Instant,
        incident: &str,
        user: &str,
        step: Option<u32>,
        results: &[RestResult],
    ) -> Result<(), Rejection> {
        let is_theirs =
            |fix: &&mut Fix| fix.incident == incident && fix.by.board_user() == Some(user);
        let fix = match self.list.iter_mut().rfind(is_theirs) {
            Some(fix) if step.is_some_and(|step| step < fix.reports) => return Ok(()),
            Some(fix) if matches!(fix.state, FixState::AwaitingPage(_)) => fix,
            _ => {
                return Err((
                    409,
                    "No remedy of yours waits for the page on this incident.".into(),
                ));
            }
        };
        if results.is_empty() || results.len() > fix.calls().len() {
            return Err((
                400,
                "The field results must have one entry for each call that was made.".into(),
            ));
        }
        fix.reports += 1;
        for result in results {
            if let Some((how, detail)) = fix.refusal(result) {
                self.news.push(fix.end(now, how, detail));
                return Ok(());
            }
            fix.take_answer(&result.body);
        }
        fix.state = FixState::AwaitingPage(now);
        if fix.page.is_empty() {
            fix.leave_the_page(now);
        }
        Ok(())
    }
}
