//! How a run ends, and what it leaves behind.

use super::runs::Run;
use super::{Cause, World};
use crate::bindings::tracker::{Actor, Change, Status};
use crate::bindings::types::RunState;
use crate::journal::Fact;
use crate::scenario::{Adapter, OnWake};

const DEFAULT_ERROR: &str = "adapter_failed: the run exited with code 1";
const LONGEST_ERROR: usize = 300;

impl World {
    pub(super) fn finish_run(&mut self, number: usize) {
        let Run { row, issue, plan: Some(plan), .. } = &self.runs[number] else { return };
        if row.state != RunState::Running {
            return;
        }
        let (plan, issue, agent) = (plan.clone(), *issue, row.agent.clone());
        let error = (plan.ends_as == RunState::Failed).then(|| {
            let error = plan.error.as_ref().or(self.agents[&agent].last_error.as_ref());
            error.map_or(DEFAULT_ERROR, String::as_str).chars().take(LONGEST_ERROR).collect()
        });
        if let Some(issue) = issue.filter(|issue| self.issues[*issue].is_open()) {
            self.do_work(issue, &agent, plan.does);
        }
        self.end_run(number, plan.ends_as, error);
    }

    fn do_work(&mut self, issue: usize, agent: &str, does: OnWake) {
        let by = Actor::Agent(agent.into());
        let (text, change) = match does {
            OnWake::Comments => ("comments", Change::Comment),
            OnWake::Works => ("writes a document", Change::Work),
            OnWake::Finishes => ("moves it to done", Change::Status(Status::Done)),
            OnWake::Reviews => ("moves it to in_review", Change::Status(Status::InReview)),
            OnWake::Blocks => ("moves it to blocked", Change::Status(Status::Blocked)),
            OnWake::Requeues => ("moves it to todo", Change::Status(Status::Todo)),
            OnWake::Silent | OnWake::Fails | OnWake::Hangs | OnWake::Refuses => return,
        };
        self.note(agent, Some(issue), format!("runs and {text}"));
        match change {
            Change::Status(status) => self.move_issue(issue, &by, status),
            change => self.log_change(issue, &by, change),
        }
    }

    pub(super) fn end_run(&mut self, number: usize, state: RunState, error: Option<String>) {
        let now = self.clock.wall();
        let Run { row, issue, plan, cause } = &mut self.runs[number];
        if row.ended_at.is_some() {
            return;
        }
        (row.state, row.ended_at, row.error) = (state, Some(now), error.clone());
        let (issue, id) = (*issue, row.agent.clone());
        let idled = plan.as_ref().is_none_or(|plan| plan.does == OnWake::Silent) || issue.is_none();
        let text = match &error {
            Some(error) => format!("run fails: {error}"),
            None if state == RunState::Cancelled => "run is cancelled".into(),
            None if *cause == Cause::Scenario => "run succeeds".into(),
            None if idled => "runs and changes nothing".into(),
            None => String::new(),
        };
        self.record(&id, issue, text, Fact::RunEnded { agent: id.clone(), error: error.clone() });

        let Some(agent) = self.agents.get_mut(&id) else { return };
        agent.live_runs.retain(|run| *run != number);
        agent.last_error = error.or(agent.last_error.take());
        if state != RunState::Cancelled {
            agent.last_run = Some(number);
        }
        if state == RunState::Succeeded {
            agent.row.last_success_at = Some(now);
        }
        let is_process = agent.adapter == Adapter::Process;
        if let Some(issue) = issue {
            self.issues[issue].live_runs.retain(|run| *run != number);
            self.issues[issue].last_run = Some(number);
            match state {
                RunState::Failed if is_process => self.issues[issue].execution_blocked = true,
                RunState::Cancelled if is_process && self.runs[number].cause == Cause::Scenario => {
                    self.issues[issue].execution_blocked = true;
                }
                RunState::Failed => self.schedule_retry(issue),
                _ => {}
            }
        }
        self.expect_recovery();
        self.start_next_run(&id);
    }
}
