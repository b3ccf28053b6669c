//! Runs from the queue to their start. An agent works on one woken run at a time.

use super::{Timer, World};
use crate::bindings::tracker::{BilledRun, Status};
use crate::bindings::types::{self, RunState};
use crate::journal::Fact;
use crate::scenario::{OnWake, Outcome, RunStep};
use crate::time::{MINUTE, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Kiki,
    Host,
    Scenario,
}

pub struct Run {
    pub row: types::Run,
    pub issue: Option<usize>,
    pub cause: Cause,
    /// A woken run takes its agent's behaviour when it starts.
    pub(super) plan: Option<Plan>,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub does: OnWake,
    pub ends_as: RunState,
    /// None: it never ends.
    lasts: Option<Span>,
    output_for: Span,
    pub error: Option<String>,
    cost_cents: u32,
}

impl World {
    pub fn run_row(&self, number: usize) -> types::Run {
        let Run { row, plan, .. } = &self.runs[number];
        let output = row.started_at.zip(plan.as_ref()).map(|(start, plan)| {
            (start + plan.output_for.0).min(row.ended_at.unwrap_or(self.clock.wall()))
        });
        types::Run { last_output_at: output, ..row.clone() }
    }

    pub fn billed_run(&self, number: usize) -> BilledRun {
        let Run { row, plan, .. } = &self.runs[number];
        let billed = plan.as_ref().filter(|_| row.ended_at.is_some());
        BilledRun {
            run: self.run_row(number),
            cost_cents: billed.map_or(0, |plan| plan.cost_cents),
        }
    }

    pub fn find_run(&self, id: &str) -> Option<usize> {
        id.strip_prefix("run-")?.parse().ok().filter(|number| *number < self.runs.len())
    }

    /// Creates a run that waits `delay` before it joins the queue.
    pub(super) fn add_run(
        &mut self,
        agent: &str,
        issue: Option<usize>,
        cause: Cause,
        delay: i64,
    ) -> usize {
        let (number, created_at) = (self.runs.len(), self.clock.wall());
        let row = types::Run {
            id: format!("run-{number}"),
            agent: agent.into(),
            state: if delay > 0 { RunState::Scheduled } else { RunState::Queued },
            created_at,
            started_at: None,
            last_output_at: None,
            ended_at: None,
            error: None,
        };
        self.runs.push(Run { row, issue, cause, plan: None });
        self.agents.entry(agent.into()).and_modify(|agent| agent.live_runs.push(number));
        if let Some(issue) = issue {
            let issue = &mut self.issues[issue];
            issue.runs.push(number);
            issue.run_times.push(created_at);
            issue.run_times.sort();
            issue.live_runs.push(number);
            issue.follow_ups = 0;
            issue.execution_blocked = false;
        }
        self.set_timer(delay, Timer::StartRun(number));
        number
    }

    /// A run that a scenario describes. It does not wait for the agent, and replaces a hung run.
    pub fn script_run(&mut self, step: &RunStep, agent: &str, issue: Option<usize>) {
        for run in issue.map(|issue| self.issues[issue].live_runs.clone()).unwrap_or_default() {
            if self.runs[run].plan.as_ref().is_some_and(|plan| plan.lasts.is_none()) {
                self.end_run(run, RunState::Cancelled, None);
            }
        }
        let failed = if step.error.is_some() { Outcome::Failed } else { Outcome::Succeeded };
        let (does, ends_as) = match step.outcome.unwrap_or(failed) {
            Outcome::Succeeded => (OnWake::Silent, RunState::Succeeded),
            Outcome::Cancelled => (OnWake::Silent, RunState::Cancelled),
            Outcome::Failed => (OnWake::Fails, RunState::Failed),
            Outcome::Hangs => (OnWake::Hangs, RunState::Failed),
        };
        let hangs = does == OnWake::Hangs;
        let lasts = step.lasts.or((!hangs).then_some(Span(0)));
        let output_for = step.output_for.or(lasts.filter(|_| !hangs)).unwrap_or_default();
        let run =
            self.add_run(agent, issue, Cause::Scenario, step.queued_for.unwrap_or_default().0);
        let (error, cost_cents) = (step.error.clone(), step.cost_cents);
        self.runs[run].plan = Some(Plan { does, ends_as, lasts, output_for, error, cost_cents });
        self.runs[run].row.state = RunState::Queued;
        self.fire_timers();
    }

    pub(super) fn release_run(&mut self, number: usize) {
        let run = &mut self.runs[number];
        if !matches!(run.row.state, RunState::Scheduled | RunState::Queued) {
            return;
        }
        run.row.state = RunState::Queued;
        if run.cause == Cause::Scenario {
            self.start_run(number);
        } else {
            let agent = run.row.agent.clone();
            self.start_next_run(&agent);
        }
    }

    pub(super) fn start_next_run(&mut self, agent: &str) {
        let mut live = self.agents[agent].live_runs.iter().map(|run| (*run, &self.runs[*run]));
        if live.clone().any(|(_, run)| run.row.state == RunState::Running) {
            return;
        }
        let woken = |run: &Run| run.row.state == RunState::Queued && run.cause != Cause::Scenario;
        let Some((number, run)) = live.find(|(_, run)| woken(run)) else { return };
        let stale = run.issue.map(|issue| &self.issues[issue]).is_some_and(|issue| {
            !issue.is_open() || issue.agent().map(String::as_str) != Some(agent)
        });
        if stale { self.end_run(number, RunState::Cancelled, None) } else { self.start_run(number) }
    }

    fn start_run(&mut self, number: usize) {
        let run = &mut self.runs[number];
        let agent = &self.agents[&run.row.agent];
        let hangs = agent.on_wake == OnWake::Hangs;
        let plan = run.plan.get_or_insert_with(|| Plan {
            does: agent.on_wake,
            ends_as: if agent.on_wake == OnWake::Fails {
                RunState::Failed
            } else {
                RunState::Succeeded
            },
            lasts: (!hangs).then_some(agent.run_lasts),
            output_for: if hangs { Span(0) } else { agent.run_lasts },
            error: None,
            cost_cents: agent.cost_cents,
        });
        let text = match plan.lasts {
            _ if plan.does == OnWake::Hangs => "starts a run that hangs".into(),
            Some(lasts) if lasts.0 >= MINUTE => format!("starts a run of {lasts}"),
            _ => String::new(),
        };
        run.row.state = RunState::Running;
        run.row.started_at = Some(self.clock.wall());
        let (lasts, issue, cause, agent) =
            (plan.lasts, run.issue, run.cause, run.row.agent.clone());
        self.record(&agent, issue, text, Fact::RunStarted { agent: agent.clone() });
        if let Some(Span(lasts)) = lasts {
            self.set_timer(lasts, Timer::EndRun(number));
        }
        let Some(issue) = issue else { return };
        match self.issues[issue].row.status {
            Status::Todo if self.host.checks_out => self.write_status(issue, Status::InProgress),
            Status::Blocked if cause != Cause::Scenario => {
                self.write_status(issue, Status::InProgress)
            }
            _ => {}
        }
    }
}
