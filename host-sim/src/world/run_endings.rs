//! How a run ends, and what it leaves behind.

use super::ending::{Ending, split_error};
use super::runs::{Run, UNKNOWN_MODEL};
use super::{Cause, World};
use crate::bindings::tracker::{Actor, Change, Party, Status, Trigger};
use crate::bindings::types::RunState;
use crate::journal::Fact;
use crate::scenario::{Adapter, HOST, OnWake};
use crate::time::Span;

const DEFAULT_ERROR: &str = "adapter_failed: the run exited with code 1";
const LONGEST_ERROR: usize = 1000;

impl World {
    pub(super) fn finish_run(&mut self, number: usize) {
        let Run { row, issue, plan: Some(plan), .. } = &self.runs[number] else { return };
        if row.state != RunState::Running {
            return;
        }
        let (plan, issue, id) = (plan.clone(), *issue, row.agent.clone());
        let mut ending = Ending { state: plan.ends_as, error: plan.error, resets_at: None };
        if ending.state == RunState::Failed {
            let (agent, now) = (&self.agents[&id], self.clock.wall());
            let repeated = agent.resets_at.filter(|at| ending.error.is_none() && *at > now);
            ending.resets_at = plan.resets_in.map(|wait| now + wait.0).or(repeated);
            ending.error = ending.error.or(agent.last_error.clone()).or(Some(DEFAULT_ERROR.into()));
        }
        match issue.filter(|issue| self.issues[*issue].is_open()) {
            Some(issue) if plan.does == OnWake::Passes => self.pass_on(number, issue, &id),
            Some(issue) => self.do_work(issue, &id, plan.does),
            None => {}
        }
        self.end_run(number, &ending);
    }

    /// Handing an issue to another agent cancels the run that does it, and wakes that agent.
    fn pass_on(&mut self, run: usize, issue: usize, agent: &str) {
        let next = self.agents[agent].passes_to.clone();
        let Some(next) = next.filter(|id| self.check_assignable(id).is_ok()) else { return };
        self.note(agent, Some(issue), format!("runs and assigns it to {next}"));
        self.assign(issue, &Actor::Agent(agent.into()), Some(Party::Agent(next)));
        self.end_run(run, &Ending::cancelled_by_host("issue_reassigned"));
        self.wake_if_possible(issue, Trigger::Assignment);
    }

    fn do_work(&mut self, issue: usize, agent: &str, does: OnWake) {
        let by = Actor::Agent(agent.into());
        let (text, change) = match does {
            OnWake::Comments => ("comments", Change::Comment),
            OnWake::Works => ("writes a document", Change::Work),
            OnWake::Finishes | OnWake::FinishesAndFails => {
                ("moves it to done", Change::Status(Status::Done))
            }
            OnWake::Reviews => ("moves it to in_review", Change::Status(Status::InReview)),
            OnWake::Blocks => ("moves it to blocked", Change::Status(Status::Blocked)),
            OnWake::Requeues => ("moves it to todo", Change::Status(Status::Todo)),
            _ => return,
        };
        self.note(agent, Some(issue), format!("runs and {text}"));
        match change {
            Change::Status(status) => self.move_issue(issue, &by, status),
            Change::Comment => self.add_comment(issue, &by, &self.agents[agent].says.clone()),
            change => self.log_change(issue, &by, change),
        }
    }

    pub(super) fn end_run(&mut self, number: usize, ending: &Ending) {
        if self.runs[number].row.ended_at.is_some() {
            return;
        }
        self.runs[number].end(ending, self.clock.wall());
        let Run { row, issue, plan, cause, .. } = &self.runs[number];
        let (issue, id) = (*issue, row.agent.clone());
        let error = row.error.clone().filter(|_| ending.state == RunState::Failed);
        let idled = plan.as_ref().is_none_or(|plan| plan.does == OnWake::Silent) || issue.is_none();
        let retry_in = plan.as_ref().and_then(|plan| plan.retry_in);
        let text = match &error {
            Some(error) => format!("run fails: {error}"),
            None if ending.state == RunState::Cancelled => "run is cancelled".into(),
            None if row.wordless => "run ends with no output".into(),
            None if *cause == Cause::Scenario => "run succeeds".into(),
            None if idled => "runs and changes nothing".into(),
            None => String::new(),
        };
        let resets_in = ending.resets_at.map(|at| at - self.clock.wall());
        let (executed, by_person) = (row.started_at.is_some(), row.stopped_by_person);
        let is_of_the_session =
            error.is_some() && issue.is_some_and(|it| self.issues[it].last_session_error == error);
        // The agent's other runs do not repeat an error of one model or of one conversation.
        let is_the_agents = !is_of_the_session && error.as_deref() != Some(UNKNOWN_MODEL);
        let fact = Fact::RunEnded {
            is_of_the_session,
            run: number,
            executed,
            by_person,
            on_spare_model: self.runs[number].on_spare_model,
            is_empty: row.wordless && self.agents[&id].adapter != Adapter::Process,
            state: ending.state,
            error,
            resets_in,
        };
        self.record(&id, issue, text, fact);

        let Some(agent) = self.agents.get_mut(&id) else { return };
        agent.live_runs.retain(|run| *run != number);
        if ending.state == RunState::Failed && is_the_agents {
            (agent.last_error, agent.resets_at) = (ending.error.clone(), ending.resets_at);
        }
        if ending.state != RunState::Cancelled {
            agent.ended_runs.push(number);
        }
        if let Some(issue) = issue {
            if let Some(Span(delay)) = retry_in.filter(|_| self.issues[issue].is_open()) {
                self.note(HOST, Some(issue), "schedules a retry");
                self.add_run(&id, Some(issue), Cause::Host(Trigger::FollowUp), delay);
            }
            self.leave_on_issue(number, issue);
            self.wake_mentioned(issue);
        }
        self.expect_recovery();
        self.start_next_run(&id);
    }

    fn leave_on_issue(&mut self, run: usize, number: usize) {
        let Run { row, cause, .. } = &self.runs[run];
        let is_process = self.agents[&row.agent].adapter == Adapter::Process;
        let issue = &mut self.issues[number];
        issue.live_runs.retain(|live| *live != run);
        if row.started_at.is_some() || row.stopped_by_person {
            (issue.last_run, issue.put_off) = (Some(run), None);
        } else {
            issue.put_off = Some(run);
        }
        match row.state {
            RunState::Succeeded => issue.row.failed_in_a_row = 0,
            RunState::Failed => {
                issue.row.failed_in_a_row += 1;
                if is_process {
                    issue.unreconciled_run = Some(run);
                } else {
                    let error = row.error.clone().unwrap_or_default();
                    let agent = row.agent.clone();
                    self.store_comment(number, &agent, split_error(&error).1, true);
                    self.follow_failure(number, run);
                }
            }
            _ if is_process
                && row.started_at.is_some()
                && (*cause == Cause::Scenario || row.stopped_by_person) =>
            {
                issue.unreconciled_run = Some(run);
            }
            _ => {}
        }
    }
}

impl Run {
    fn end(&mut self, Ending { state, error, resets_at }: &Ending, now: i64) {
        let code = error.as_deref().and_then(|error| split_error(error).0);
        let row = &mut self.row;
        (row.state, row.ended_at, row.resets_at) = (*state, Some(now), *resets_at);
        row.error = error.as_ref().map(|error| match error.char_indices().nth(LONGEST_ERROR) {
            Some((end, _)) => format!("{}…", &error[..end]),
            None => error.clone(),
        });
        row.error_code = code.map(String::from);
        row.error_family = match code {
            Some("provider_quota") => Some("provider_quota".into()),
            Some("claude_transient_upstream") => Some("transient_upstream".into()),
            _ => None,
        };
        row.stopped_by_person = *state == RunState::Cancelled && error.is_none();
        let is_empty = self.plan.as_ref().is_some_and(|plan| plan.does == OnWake::Empty);
        row.wordless = is_empty && *state == RunState::Succeeded;
    }
}
