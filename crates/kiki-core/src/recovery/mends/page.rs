//! The REST calls that the page makes for a remedy, and what their answers mean. The page is only
//! a pair of hands: a false report gains nobody anything, since Kiki checks each effect.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    Mends,
    mend::{Mend, Stage},
    press::Refusal,
};
use crate::{
    failure::without_secrets,
    recovery::{incidents::PageStep, wording::comments::CARRY_ON},
    text::one_line,
    time::Instant,
};

/// The most recovery actions that Paperclip has been seen to file for one stopped run, and one more.
const RECONCILING_ROUNDS: u32 = 3;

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

impl Mend {
    /// The next calls, up to the first whose answer decides what follows.
    pub fn calls(&self) -> Vec<RestCall> {
        let reads = |step: &PageStep| {
            matches!(
                step,
                PageStep::FindStoppedRun { .. }
                    | PageStep::FindOverrides { .. }
                    | PageStep::Reconcile { .. }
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
            PageStep::CancelRun { run } => {
                post(format!("/api/heartbeat-runs/{run}/cancel"), json!({}))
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
            PageStep::FindStoppedRun { issue, .. } | PageStep::FindOverrides { issue, .. } => {
                on_issue("GET", issue, "", Value::Null)
            }
            PageStep::Reconcile { issue, action, run, .. } => {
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
            PageStep::DropSession { issue, overrides } => {
                on_issue("PATCH", issue, "", json!({ "assigneeAdapterOverrides": overrides }))
            }
            PageStep::WakeAfresh { issue, agent } => {
                let reason = format!(
                    "kiki: remedy: the conversation grew too long, so this is a new one. Read the issue's comments. {CARRY_ON}"
                );
                let body = json!({ "reason": reason, "payload": { "issueId": issue }, "forceFreshSession": true });
                post(format!("/api/agents/{agent}/wakeup"), body)
            }
        }
    }
}

/// The steps that this one's answer calls for.
fn sequel(step: PageStep, answer: &Value) -> Vec<PageStep> {
    match step {
        PageStep::FindStoppedRun { issue, rounds } if rounds < RECONCILING_ROUNDS => {
            let field = |name: &str| answer["executionBlocker"][name].as_str().map(str::to_owned);
            let found = field("recoveryActionId").zip(field("runId"));
            Vec::from_iter(found.map(|(action, run)| PageStep::Reconcile {
                issue,
                action,
                run,
                rounds,
            }))
        }
        PageStep::Reconcile { issue, rounds, .. } => {
            vec![PageStep::FindStoppedRun { issue, rounds: rounds + 1 }]
        }
        // The default engine resumes its old session even when told not to, except in this mode.
        PageStep::FindOverrides { issue, agent } => {
            let object =
                |value: &Value| Value::from(value.as_object().cloned().unwrap_or_default());
            let mut overrides = object(&answer["assigneeAdapterOverrides"]);
            overrides["adapterConfig"] = object(&overrides["adapterConfig"]);
            overrides["adapterConfig"]["mode"] = "oneshot".into();
            vec![
                PageStep::DropSession { issue: issue.clone(), overrides },
                PageStep::WakeAfresh { issue, agent },
            ]
        }
        _ => Vec::new(),
    }
}

fn refusal(result: &RestResult) -> String {
    let words = result.body["error"].as_str().map(|it| one_line(&without_secrets(it), 200));
    let words = words.map_or(String::new(), |it| format!(": {}", it.trim_end_matches('.')));
    match result.status {
        0 => "Paperclip did not answer the page. See whether anything changed, then press again."
            .into(),
        401 | 403 => {
            format!("Paperclip does not let you do that{words}. Ask an admin to press it.")
        }
        status => format!(
            "Paperclip refused a step with {status}{words}. Look at the issue, then try another remedy."
        ),
    }
}

impl Mends {
    /// Takes the answers to the calls that [`Mend::calls`] gave this user.
    pub fn take_page_report(
        &mut self,
        now: Instant,
        incident: &str,
        user: &str,
        results: &[RestResult],
    ) -> Result<(), Refusal> {
        let awaits = |mend: &&mut Mend| {
            mend.incident == incident
                && mend.by.board_user() == Some(user)
                && matches!(mend.stage, Stage::AwaitingPage(_))
        };
        let mend = self.list.iter_mut().find(awaits);
        let mend =
            mend.ok_or((409, "No remedy of yours waits for the page on this incident.".into()))?;
        if results.is_empty() || results.len() > mend.calls().len() {
            return Err((
                400,
                "The field results must have one entry for each call that was made.".into(),
            ));
        }
        for result in results {
            if !(200..300).contains(&result.status) {
                let news = mend.end(now, Stage::Failed { at: now, detail: refusal(result) });
                self.news.push(news);
                return Ok(());
            }
            let step = mend.page.remove(0);
            mend.page.splice(..0, sequel(step, &result.body));
        }
        mend.stage = if mend.page.is_empty() { Stage::Working } else { Stage::AwaitingPage(now) };
        Ok(())
    }
}
