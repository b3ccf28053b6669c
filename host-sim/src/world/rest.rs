//! The calls of Paperclip's REST API that Kiki's page makes with a person's session.

use serde_json::{Value, json};

use super::{Cause, Ending, FRESH_SESSION_REASON, World};
use crate::bindings::agents::Availability;
use crate::bindings::tracker::{Actor, Change, Party, Status, Trigger};
use crate::bindings::types::RunState;
use crate::scenario::Role;

const SHORTEST_EVIDENCE: usize = 20;

/// The body, or a status and its error.
type Reply = Result<Value, (u16, &'static str)>;

impl World {
    /// The answer's status and body.
    pub fn call_rest(
        &mut self,
        role: Role,
        method: &str,
        path: &str,
        body: &Value,
    ) -> (u16, Value) {
        let parts: Vec<&str> = path.split('/').skip(1).collect();
        let by = Actor::Person(role.user().into());
        let issue = parts.get(2).and_then(|id| self.visible_issue(id).ok());
        self.note(role.user(), issue, format!("the page calls {method} {path}"));
        let reply = match (method, parts.as_slice(), issue) {
            _ if role == Role::Viewer && method != "GET" => {
                Err((403, "Viewer access is read-only"))
            }
            ("GET" | "PATCH", ["api", "agents", id], _) => self.agent_json(role, id, body),
            ("POST", ["api", "agents", id, "resume"], _) => self.resume(role, id),
            ("POST", ["api", "agents", id, "wakeup"], _) => self.wake_agent(id, body),
            ("POST", ["api", "heartbeat-runs", id, "cancel"], _) => self.cancel_run(id),
            (_, ["api", "issues", ..], None) => Err((404, "Issue not found")),
            (_, ["api", "issues", _, rest @ ..], Some(issue)) => match (method, rest) {
                ("GET", []) => Ok(self.issue_json(issue)),
                ("GET", ["live-runs"]) => Ok(self.live_runs_json(issue)),
                ("PATCH", []) => self.patch_issue(issue, role, body),
                ("POST", ["comments"]) => self.post_comment(issue, &by, body),
                ("POST", ["tree-holds"]) => self.place_hold(issue, &by, body),
                ("POST", ["tree-holds", id, "release"]) => self.release_hold(issue, &by, id, body),
                ("POST", ["recovery-actions", "resolve"]) => self.reconcile(issue, &by, body),
                ("POST", ["scheduled-retry", "retry-now"]) => Ok(self.retry_now(issue, &by)),
                _ => Err((404, "API route not found")),
            },
            _ => Err((404, "API route not found")),
        };
        self.expect_recovery();
        reply.map_or_else(|(status, error)| (status, json!({ "error": error })), |body| (200, body))
    }

    /// After any change that the body asks for. Only an admin sees or changes the policy.
    fn agent_json(&mut self, role: Role, id: &str, body: &Value) -> Reply {
        self.agents.get(id).ok_or((404, "Agent not found"))?;
        match (body.get("runtimeConfig"), role) {
            (Some(policy), Role::Admin) => self.replace_policy(id, policy),
            (Some(_), _) => return Err((403, "Missing permission: agents:create")),
            (None, _) => {}
        }
        let policy = if role == Role::Admin { self.agents[id].policy.clone() } else { json!({}) };
        Ok(json!({ "id": id, "runtimeConfig": policy }))
    }

    fn resume(&mut self, role: Role, id: &str) -> Reply {
        let agent = self.agents.get(id).ok_or((404, "Agent not found"))?;
        match agent.row.availability {
            _ if role != Role::Admin => Err((403, "Missing permission: agents:create")),
            Availability::Terminated => Err((409, "Cannot resume terminated agent")),
            Availability::PendingApproval => {
                Err((409, "Pending approval agents cannot be resumed"))
            }
            Availability::Starting => Err((409, "The agent is not ready to be resumed")),
            _ => {
                self.begin_resuming(id);
                Ok(json!({ "id": id, "status": "idle" }))
            }
        }
    }

    fn wake_agent(&mut self, id: &str, body: &Value) -> Reply {
        self.agents.get(id).ok_or((404, "Agent not found"))?;
        let run = match body["payload"]["issueId"].as_str() {
            Some(issue) => {
                let issue = self.visible_issue(issue).map_err(|_| (404, "Issue not found"))?;
                self.request_wake(issue, Cause::Host(Trigger::Other))
            }
            None => self.request_invoke(id).map(Some),
        };
        Ok(match run.map_err(|_| (409, "Agent is not invokable in its current state"))? {
            Some(run) => {
                self.runs[run].asks_for_new_session =
                    body["forceFreshSession"] == true || body["reason"] == FRESH_SESSION_REASON;
                json!({ "id": self.runs[run].row.id, "status": "queued" })
            }
            None => json!({ "status": "skipped" }),
        })
    }

    fn cancel_run(&mut self, id: &str) -> Reply {
        let run = self.find_run(id).ok_or((404, "Heartbeat run not found"))?;
        self.end_run(run, &Ending::STOPPED_BY_PERSON);
        Ok(json!({ "id": id, "status": "cancelled" }))
    }

    fn issue_json(&self, number: usize) -> Value {
        let issue = &self.issues[number];
        let blocker = issue.unreconciled_run.map(|run| {
            let run = &self.runs[run].row;
            json!({ "recoveryActionId": action_id(&run.id), "runId": run.id, "agentId": run.agent })
        });
        json!({
            "id": issue.row.id,
            "identifier": issue.row.identifier,
            "status": issue.row.status.to_string(),
            "assigneeAgentId": issue.agent(),
            "assigneeAdapterOverrides": issue.adapter_overrides,
            "executionBlocker": blocker,
        })
    }

    /// Newest first, and without scheduled retries.
    fn live_runs_json(&self, number: usize) -> Value {
        let row = |run: &usize| {
            let run = &self.runs[*run].row;
            let status = match run.state {
                RunState::Running => "running",
                RunState::Queued => "queued",
                _ => return None,
            };
            Some(json!({ "id": run.id, "status": status, "agentId": run.agent }))
        };
        self.issues[number].live_runs.iter().rev().filter_map(row).collect()
    }

    fn patch_issue(&mut self, number: usize, role: Role, body: &Value) -> Reply {
        let by = Actor::Person(role.user().into());
        let status: Option<Status> = serde_json::from_value(body["status"].clone())
            .map_err(|_| (400, "Validation error"))?;
        let before = (self.issues[number].row.status, self.issues[number].agent().cloned());
        if let Some(id) = body["assigneeAgentId"].as_str() {
            self.check_assignable(id).map_err(|_| (409, "Cannot assign work to this agent"))?;
            if !self.agents[id].takes_work_from(role) {
                return Err((403, "Missing permission: tasks:assign"));
            }
            self.assign(number, &by, Some(Party::Agent(id.into())));
        }
        if body.get("assigneeAgentId") == Some(&Value::Null) && before.1.is_some() {
            self.assign(number, &by, None);
        }
        if let Some(overrides) = body.get("assigneeAdapterOverrides") {
            let fits = |table: &Value| table.is_null() || table.is_object();
            if !fits(overrides) || !fits(&overrides["adapterConfig"]) {
                return Err((400, "Validation error"));
            }
            self.replace_overrides(number, role.user(), overrides);
            self.log_change(number, &by, Change::Other);
        }
        status.inspect(|status| self.move_issue(number, &by, *status));
        let reopens = status == Some(Status::Todo) && before.0 != Status::InProgress;
        if reopens || self.issues[number].agent() != before.1.as_ref() {
            self.wake_if_possible(number, Trigger::Assignment);
        }
        Ok(self.issue_json(number))
    }

    fn post_comment(&mut self, number: usize, by: &Actor, body: &Value) -> Reply {
        let text = body["body"].as_str().filter(|text| !text.is_empty());
        let text = text.ok_or((400, "Validation error"))?;
        let running = self.live_run(number).filter(|it| self.runs[*it].row.started_at.is_some());
        if let Some(run) = running.filter(|_| body["interrupt"] == true) {
            self.end_run(run, &Ending::STOPPED_BY_PERSON);
        }
        self.add_comment(number, by, text);
        self.wake_if_possible(number, Trigger::Comment);
        Ok(json!({ "body": text }))
    }

    fn place_hold(&mut self, number: usize, by: &Actor, body: &Value) -> Reply {
        if body["mode"] != "pause" {
            return Err((400, "Validation error"));
        }
        self.log_change(number, by, Change::Other);
        self.hold_tree(number, true);
        Ok(json!({ "hold": { "id": self.issues[number].hold, "status": "active" } }))
    }

    fn release_hold(&mut self, number: usize, by: &Actor, id: &str, body: &Value) -> Reply {
        if self.issues[number].hold.as_deref() != Some(id) {
            return Err((404, "Issue tree hold not found"));
        }
        self.log_change(number, by, Change::Other);
        self.hold_tree(number, false);
        if body["metadata"]["wakeAgents"] == true {
            for issue in self.issues.tree(number) {
                self.wake_if_possible(issue, Trigger::Other);
            }
        }
        Ok(json!({ "id": id, "status": "released" }))
    }

    fn reconcile(&mut self, number: usize, by: &Actor, body: &Value) -> Reply {
        let issue = &self.issues[number];
        let run = issue.unreconciled_run.ok_or((404, "Active recovery action not found"))?;
        let (run, stated) = (&self.runs[run].row, &body["executionReconciliation"]);
        let evidence = stated["outcomeEvidence"].as_str().unwrap_or_default();
        let outcome = stated["actionOutcome"].as_str().unwrap_or_default();
        if evidence.chars().count() < SHORTEST_EVIDENCE
            || !["not_performed", "mixed", "completed"].contains(&outcome)
            || stated["providerStopped"] != true
            || (&body["outcome"], &body["sourceIssueStatus"])
                != (&json!("restored"), &json!("todo"))
        {
            return Err((400, "Validation error"));
        }
        if body["actionId"] != action_id(&run.id)
            || stated["runId"] != run.id
            || issue.agent() != Some(&run.agent)
        {
            return Err((409, "The recovery source or task owner changed"));
        }
        self.issues[number].unreconciled_run = None;
        self.move_issue(number, by, Status::Todo);
        self.wake_if_possible(number, Trigger::Other);
        Ok(json!({ "issue": self.issue_json(number) }))
    }

    fn retry_now(&mut self, number: usize, by: &Actor) -> Value {
        let mut live = self.issues[number].live_runs.iter().copied();
        let Some(run) = live.find(|run| self.runs[*run].row.state == RunState::Scheduled) else {
            return json!({ "outcome": "no_scheduled_retry" });
        };
        self.log_change(number, by, Change::Other);
        self.release_run(run);
        json!({ "outcome": "promoted" })
    }
}

fn action_id(run: &str) -> String {
    format!("action-{run}")
}
