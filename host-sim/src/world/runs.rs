//! Runs from the queue to their start. An agent works on one woken run at a time.

use super::agents::Agent;
use super::ending::split_error;
use super::{Ending, Timer, World};
use crate::bindings::tracker::{BilledRun, Status, Trigger};
use crate::bindings::types::{self, RunState};
use crate::journal::Fact;
use crate::scenario::{Adapter, OnWake, Outcome, RunStep};
use crate::time::{DAY, MINUTE, Span};

/// The codes with which Paperclip cancels a run that only has to wait.
pub const PUT_OFF_CODES: [&str; 4] =
    ["workspace_busy", "ai_connection_busy", "ai_connection_pool_exhausted", "provider_limit_wait"];

pub const UNKNOWN_MODEL: &str = "model_not_found: There's an issue with the selected model";

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Kiki,
    Host(Trigger),
    Scenario,
}

pub struct Run {
    pub row: types::Run,
    pub issue: Option<usize>,
    pub cause: Cause,
    pub asks_for_new_session: bool,
    /// Kiki or its page asked for it.
    pub for_kiki: bool,
    pub on_spare_model: bool,
    pub(super) is_for_a_mention: bool,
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
    /// The pause between two pieces of output.
    output_every: Span,
    pub retry_in: Option<Span>,
    pub error: Option<String>,
    pub resets_in: Option<Span>,
    executes: bool,
    cost_cents: u32,
    tokens: u64,
}

impl Run {
    pub fn is_scheduled(&self) -> bool {
        self.row.state == RunState::Scheduled
    }
}

impl Plan {
    /// `on_model` is what it does on the model that the issue names, if the scenario says.
    fn of(agent: &Agent, on_model: Option<OnWake>, session_error: Option<String>) -> Self {
        let does =
            if session_error.is_some() { OnWake::Fails } else { on_model.unwrap_or(agent.on_wake) };
        let hangs = does == OnWake::Hangs;
        let fails = matches!(does, OnWake::Fails | OnWake::FinishesAndFails);
        Plan {
            does,
            ends_as: if fails { RunState::Failed } else { RunState::Succeeded },
            lasts: (!hangs).then_some(agent.run_lasts),
            output_for: agent.output_for.unwrap_or(if hangs { Span(0) } else { agent.run_lasts }),
            output_every: agent.output_every,
            retry_in: None,
            error: session_error.or(on_model.filter(|_| fails).map(|_| UNKNOWN_MODEL.into())),
            resets_in: None,
            executes: true,
            cost_cents: agent.cost_cents,
            tokens: if does == OnWake::Empty { 0 } else { agent.tokens },
        }
    }
}

impl World {
    pub fn run_row(&self, number: usize) -> types::Run {
        let Run { row, plan, issue, .. } = &self.runs[number];
        let speaking = plan.as_ref().filter(|plan| plan.does != OnWake::Empty);
        let output = row.started_at.zip(speaking).map(|(start, plan)| {
            let spoken = plan.output_for.0.min(row.ended_at.unwrap_or(self.clock.wall()) - start);
            start + spoken - spoken.checked_rem(plan.output_every.0).unwrap_or(0)
        });
        let issue = issue.filter(|_| row.state == RunState::Failed);
        types::Run {
            last_output_at: output,
            // Paperclip keeps no summary of a script's run.
            wordless: row.wordless
                || (row.state == RunState::Succeeded
                    && self.agents[&row.agent].adapter == Adapter::Process),
            due_at: row.due_at.filter(|_| row.state == RunState::Scheduled),
            issue_done_at: issue.and_then(|issue| self.issues[issue].done_at),
            ..row.clone()
        }
    }

    /// Whether it is running, and has shown output just now or is between two pieces of it.
    pub fn shows_output(&self, number: usize) -> bool {
        let pause = self.runs[number].plan.as_ref().map_or(0, |plan| plan.output_every.0);
        self.run_row(number).last_output_at.is_some_and(|at| self.clock.wall() - at <= pause)
    }

    pub fn billed_run(&self, number: usize) -> BilledRun {
        let Run { row, plan, cause, .. } = &self.runs[number];
        let billed = plan.as_ref().filter(|_| row.ended_at.is_some());
        BilledRun {
            run: self.run_row(number),
            trigger: match cause {
                Cause::Kiki => Trigger::Kiki,
                Cause::Host(trigger) => *trigger,
                Cause::Scenario => Trigger::Other,
            },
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
            issue: issue.map(|issue| self.issues[issue].row.id.clone()),
            state: if delay > 0 { RunState::Scheduled } else { RunState::Queued },
            created_at,
            started_at: None,
            last_output_at: None,
            ended_at: None,
            error: None,
            error_code: None,
            error_family: None,
            resets_at: None,
            stopped_by_person: false,
            wordless: false,
            due_at: Some(created_at + delay),
            issue_done_at: None,
            tokens: 0,
        };
        self.runs.push(Run {
            row,
            issue,
            cause,
            asks_for_new_session: false,
            for_kiki: self.by_proxy,
            on_spare_model: false,
            is_for_a_mention: false,
            plan: None,
        });
        self.agents.entry(agent.into()).and_modify(|agent| agent.live_runs.push(number));
        if let Some(issue) = issue {
            let issue = &mut self.issues[issue];
            issue.runs.push(number);
            issue.live_runs.push(number);
            issue.follow_ups = 0;
            issue.unreconciled_run = None;
        }
        self.set_timer(delay, Timer::StartRun(number));
        number
    }

    /// A run that a scenario describes. It does not wait for the agent, and replaces a hung run.
    pub fn script_run(&mut self, step: &RunStep, agent: &str, issue: Option<usize>) {
        for run in issue.map(|issue| self.issues[issue].live_runs.clone()).unwrap_or_default() {
            if self.runs[run].plan.as_ref().is_some_and(|plan| plan.lasts.is_none()) {
                self.end_run(run, &Ending::cancelled_by_host("cancelled"));
            }
        }
        let failed = if step.error.is_some() { Outcome::Failed } else { Outcome::Succeeded };
        let shows_output = step.output_for.or(step.lasts).is_some_and(|it| it.0 > 0);
        let is_model = self.agents[agent].adapter != Adapter::Process;
        let (does, ends_as) = match step.outcome.unwrap_or(failed) {
            Outcome::Succeeded if step.tokens == Some(0) && !shows_output && is_model => {
                (OnWake::Empty, RunState::Succeeded)
            }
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
        let code = step.error.as_deref().and_then(|error| split_error(error).0);
        self.runs[run].plan = Some(Plan {
            does,
            ends_as,
            lasts,
            output_for,
            output_every: step.output_every.unwrap_or_default(),
            retry_in: step.retry_in,
            error: step.error.clone().filter(|_| ends_as != RunState::Succeeded),
            resets_in: step.resets_in,
            executes: step.executes.unwrap_or(code.is_none_or(|it| !PUT_OFF_CODES.contains(&it))),
            cost_cents: step.cost_cents,
            tokens: step.tokens.unwrap_or(0),
        });
        if !step.scheduled {
            self.runs[run].row.state = RunState::Queued;
        }
        self.fire_timers();
    }

    pub(super) fn release_run(&mut self, number: usize) {
        let run = &mut self.runs[number];
        if !matches!(run.row.state, RunState::Scheduled | RunState::Queued) {
            return;
        }
        run.row.state = RunState::Queued;
        run.for_kiki |= self.by_proxy;
        if let Some(Plan { error, resets_in, executes: false, .. }) = run.plan.clone() {
            let resets_at = resets_in.map(|wait| self.clock.wall() + wait.0);
            self.end_run(number, &Ending { state: RunState::Cancelled, error, resets_at });
        } else if run.cause == Cause::Scenario {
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
        let objection = run.issue.and_then(|issue| self.objection_to_start(issue, run));
        match (objection, self.agents[agent].put_off.clone()) {
            (Some(code), _) => self.end_run(number, &Ending::cancelled_by_host(code)),
            (None, Some(code)) => self.put_off(number, &code),
            (None, None) => self.start_run(number),
        }
    }

    fn put_off(&mut self, number: usize, code: &str) {
        let agent = &self.agents[&self.runs[number].row.agent];
        let retry_in = self.host.recovers.then_some(agent.retry_in);
        self.runs[number].plan =
            Some(Plan { retry_in, cost_cents: 0, ..Plan::of(agent, None, None) });
        self.end_run(number, &Ending::cancelled_by_host(code));
    }

    /// What has changed while a run waited, as the code that it is cancelled with.
    fn objection_to_start(&self, number: usize, run: &Run) -> Option<&'static str> {
        let (issue, agent) = (&self.issues[number], run.row.agent.as_str());
        if !issue.is_open() {
            Some("issue_terminal_status")
        } else if run.is_for_a_mention {
            self.is_capped(agent).then_some("cancelled")
        } else if issue.agent().map(String::as_str) != Some(agent) {
            Some("issue_reassigned")
        } else if self.issues.open_blockers(number).next().is_some() {
            Some("issue_dependencies_blocked")
        } else {
            (self.hold_on(number).is_some() || self.is_capped(agent)).then_some("cancelled")
        }
    }

    fn start_run(&mut self, number: usize) {
        let Run { row, issue, plan, asks_for_new_session, .. } = &self.runs[number];
        let is_assignees = |issue: &usize| self.issues[*issue].agent() == Some(&row.agent);
        let resumed = issue.filter(|issue| plan.is_none() && is_assignees(issue));
        let asks_for_new = *asks_for_new_session;
        let session_error = resumed.and_then(|issue| self.open_session(issue, asks_for_new));
        let model = resumed.and_then(|it| self.issues[it].override_of("model").map(String::from));
        let run = &mut self.runs[number];
        run.on_spare_model = run.issue.is_some_and(|it| self.issues[it].has_spare_model);
        let Some(agent) = self.agents.get_mut(&run.row.agent) else { return };
        let on_model = model.and_then(|model| agent.models.get(&model).copied());
        *agent.runs_by_day.entry(self.clock.wall().div_euclid(DAY)).or_default() += 1;
        let plan = run.plan.get_or_insert_with(|| Plan::of(agent, on_model, session_error));
        let text = match plan.lasts {
            _ if plan.does == OnWake::Hangs => "starts a run that hangs".into(),
            Some(lasts) if lasts.0 >= MINUTE => format!("starts a run of {lasts}"),
            _ => String::new(),
        };
        run.row.state = RunState::Running;
        (run.row.started_at, run.row.tokens) = (Some(self.clock.wall()), plan.tokens);
        let (created_at, is_for_a_mention) = (run.row.created_at, run.is_for_a_mention);
        let mentions = plan.does == OnWake::Mentions;
        let (lasts, issue, cause, agent) =
            (plan.lasts, run.issue, run.cause, run.row.agent.clone());
        let for_kiki = run.for_kiki;
        let fact = Fact::RunStarted { agent: agent.clone(), run: number, created_at, for_kiki };
        self.record(&agent, issue, text, fact);
        if let Some(Span(lasts)) = lasts {
            self.set_timer(lasts, Timer::EndRun(number));
            if mentions {
                self.set_timer(lasts / 2, Timer::Mention(number));
            }
        }
        let Some(issue) = issue else { return };
        let times = &mut self.issues[issue].run_times;
        times.insert(times.partition_point(|at| *at <= created_at), created_at);
        match self.issues[issue].row.status {
            _ if is_for_a_mention => {}
            // The checkout writes the status again, which moves `started-at`.
            Status::InProgress => self.write_status(issue, Status::InProgress),
            Status::Todo if self.host.checks_out => self.write_status(issue, Status::InProgress),
            Status::Blocked if cause != Cause::Scenario => {
                self.write_status(issue, Status::InProgress)
            }
            _ => {}
        }
    }
}
