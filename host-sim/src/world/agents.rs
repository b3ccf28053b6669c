//! Agents, and how they behave when woken.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Ending, Timer, World};
use crate::bindings::agents::{self, Availability, Spending};
use crate::bindings::types::RunState;
use crate::scenario::{Adapter, AgentEdit, AgentStatus, NOBODY, OnWake, PERSON, Role};
use crate::time::{MINUTE, SECOND, Span};

const LATEST_RUNS_SHOWN: usize = 5;

pub struct Agent {
    /// The fields that runs do not change.
    pub row: agents::Agent,
    pub on_wake: OnWake,
    pub models: BTreeMap<String, OnWake>,
    /// Paperclip's `runtimeConfig`.
    pub policy: Value,
    /// When its timer next fires, counted from the start.
    pub timer_due: i64,
    pub adapter: Adapter,
    pub run_lasts: Span,
    pub output_for: Option<Span>,
    pub output_every: Span,
    /// The code with which its woken runs are cancelled before they execute.
    pub put_off: Option<String>,
    pub retry_in: Span,
    resume_takes: Span,
    /// When a resume shows, counted from the start.
    resumed_at: Option<i64>,
    pub cost_cents: u32,
    pub tokens: u64,
    pub says: String,
    pub passes_to: Option<String>,
    pub max_daily_runs: Option<u32>,
    /// How many runs it started, by UTC day.
    pub runs_by_day: BTreeMap<i64, u32>,
    protected: bool,
    pub last_error: Option<String>,
    /// The reset time that came with that error.
    pub resets_at: Option<i64>,
    pub instructions: Option<Vec<u8>>,
    pub former_instructions: Vec<Vec<u8>>,
    pub reads_instructions: bool,
    /// Running, queued and scheduled runs, oldest first.
    pub live_runs: Vec<usize>,
    /// Those that succeeded or failed, oldest first.
    pub ended_runs: Vec<usize>,
    pub last_invoked_run: Option<usize>,
}

impl Agent {
    fn new(id: &str) -> Self {
        Agent {
            row: agents::Agent {
                id: id.into(),
                name: id.into(),
                role: "general".into(),
                title: None,
                capabilities: None,
                reports_to: None,
                availability: Availability::Available,
                adapter: String::new(),
                engine: None,
                daily_cap_reached: false,
                wakes_on_demand: true,
                timer: None,
                has_instructions: false,
                running: Vec::new(),
                latest_runs: Vec::new(),
                last_success_at: None,
            },
            on_wake: OnWake::Silent,
            models: BTreeMap::new(),
            policy: json!({ "heartbeat": { "maxConcurrentRuns": 1 } }),
            timer_due: -1,
            adapter: Adapter::Model,
            run_lasts: Span(5 * SECOND),
            output_for: None,
            output_every: Span(0),
            put_off: None,
            retry_in: Span(MINUTE),
            resume_takes: Span(0),
            resumed_at: None,
            cost_cents: 0,
            tokens: 0,
            says: "I am working on it.".into(),
            passes_to: None,
            max_daily_runs: None,
            runs_by_day: BTreeMap::new(),
            protected: false,
            last_error: None,
            resets_at: None,
            instructions: None,
            former_instructions: Vec::new(),
            reads_instructions: true,
            live_runs: Vec::new(),
            ended_runs: Vec::new(),
            last_invoked_run: None,
        }
    }

    pub fn is_available(&self) -> bool {
        self.row.availability == Availability::Available
    }

    pub fn takes_work_from(&self, role: Role) -> bool {
        role == Role::Admin || (role == Role::Operator && !self.protected)
    }

    pub fn admits_wakes(&self) -> bool {
        self.row.wakes_on_demand && self.on_wake != OnWake::Refuses
    }
}

impl World {
    /// True if the agent is new.
    pub fn edit_agent(&mut self, edit: &AgentEdit) -> bool {
        let is_new = !self.agents.contains_key(&edit.id);
        let agent = self.agents.entry(edit.id.clone()).or_insert_with(|| Agent::new(&edit.id));
        let row = &mut agent.row;
        row.name = edit.name.clone().unwrap_or(row.name.clone());
        row.role = edit.role.clone().unwrap_or(row.role.clone());
        row.title = edit.title.clone().or(row.title.take());
        row.capabilities = edit.capabilities.clone().or(row.capabilities.take());
        row.reports_to =
            edit.reports_to.clone().or(row.reports_to.take()).filter(|id| id != NOBODY);
        row.wakes_on_demand = edit.wake_on_demand.unwrap_or(row.wakes_on_demand);
        row.has_instructions |= edit.instructions.is_some();
        row.availability = edit.status.map_or(row.availability, availability);
        agent.on_wake = edit.on_wake.unwrap_or(agent.on_wake);
        agent.models.extend(edit.models.clone());
        agent.adapter = edit.adapter.unwrap_or(agent.adapter);
        agent.run_lasts = edit.run_lasts.unwrap_or(agent.run_lasts);
        agent.output_for = edit.output_for.or(agent.output_for);
        agent.output_every = edit.output_every.unwrap_or(agent.output_every);
        agent.put_off = edit.put_off.clone().or(agent.put_off.take()).filter(|it| it != NOBODY);
        agent.retry_in = edit.retry_in.unwrap_or(agent.retry_in);
        agent.resume_takes = edit.resume_takes.unwrap_or(agent.resume_takes);
        agent.resumed_at.take_if(|_| edit.status.is_some());
        agent.cost_cents = edit.cost_cents.unwrap_or(agent.cost_cents);
        agent.tokens = edit.tokens.unwrap_or(agent.tokens);
        agent.says = edit.says.clone().unwrap_or(agent.says.clone());
        agent.max_daily_runs = edit.max_daily_runs.or(agent.max_daily_runs);
        agent.passes_to = edit.passes_to.clone().or(agent.passes_to.take());
        agent.protected = edit.protected.unwrap_or(agent.protected);
        agent.last_error = edit.error.clone().or(agent.last_error.take());
        agent.reads_instructions = edit.reads_instructions.unwrap_or(agent.reads_instructions);
        agent
            .former_instructions
            .extend(agent.instructions.clone().filter(|_| edit.moves_instructions));
        agent.instructions = edit.instructions.clone().map(Vec::from).or(agent.instructions.take());

        let stopped = if agent.is_available() { Vec::new() } else { agent.live_runs.clone() };
        self.note(PERSON, None, describe(edit, is_new));
        edit.timer.into_iter().for_each(|every| self.set_heartbeat_timer(&edit.id, every));
        // Newest first, so that no queued run starts in the gap.
        for run in stopped.into_iter().rev() {
            self.end_run(run, &Ending::cancelled_by_host("agent_paused"));
        }
        self.expect_recovery();
        is_new
    }

    pub(super) fn begin_resuming(&mut self, id: &str) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        let Span(takes) = agent.resume_takes;
        agent.resumed_at.get_or_insert(self.clock.elapsed + takes);
        if takes == 0 { self.finish_resuming() } else { self.set_timer(takes, Timer::Resume) }
    }

    pub(super) fn finish_resuming(&mut self) {
        for agent in self.agents.values_mut() {
            if agent.resumed_at.take_if(|at| *at <= self.clock.elapsed).is_some() {
                agent.row.availability = Availability::Available;
            }
        }
        self.expect_recovery();
    }

    pub fn agent_rows(&self) -> Vec<agents::Agent> {
        let row = |agent: &Agent| {
            let visible = |run: &usize| self.is_visible_run(*run);
            let live = agent.live_runs.iter().copied().filter(visible).map(|run| self.run_row(run));
            let ended = agent.ended_runs.iter().rev().copied().filter(visible);
            let mut rows = ended.clone().map(|run| &self.runs[run].row);
            let success = rows.find(|run| run.state == RunState::Succeeded);
            agents::Agent {
                adapter: agent.adapter.name_in_paperclip().into(),
                engine: agent.adapter.engine().map(String::from),
                daily_cap_reached: self.is_capped(&agent.row.id),
                timer: self.timer_row(agent),
                running: live.filter(|run| run.state == RunState::Running).collect(),
                latest_runs: ended.take(LATEST_RUNS_SHOWN).map(|run| self.run_row(run)).collect(),
                last_success_at: success.and_then(|run| run.ended_at),
                ..agent.row.clone()
            }
        };
        self.agents.values().map(row).collect()
    }

    pub fn spending_rows(&self, since: i64) -> Vec<Spending> {
        let mut agents = BTreeMap::new();
        for (number, run) in self.runs.iter().enumerate() {
            let row = &run.row;
            if run.issue.is_some() || row.started_at.is_none() || row.created_at < since {
                continue;
            }
            let (agent, first_at) = (row.agent.clone(), row.created_at);
            let none = Spending {
                agent,
                runs: 0,
                timer_runs: 0,
                seconds: 0,
                tokens: 0,
                cost_cents: 0,
                first_at,
            };
            let spending = agents.entry(&row.agent).or_insert(none);
            spending.runs += 1;
            spending.timer_runs += u32::from(self.is_timer_run(number));
            let end = row.ended_at.unwrap_or(self.clock.wall());
            let lasted = end - row.started_at.unwrap_or(end);
            spending.seconds += (lasted.max(0) / SECOND).unsigned_abs();
            spending.tokens = spending.tokens.saturating_add(row.tokens);
            spending.cost_cents += u64::from(self.billed_run(number).cost_cents);
            spending.first_at = spending.first_at.min(first_at);
        }
        agents.into_values().collect()
    }
}

fn availability(status: AgentStatus) -> Availability {
    match status {
        AgentStatus::Idle | AgentStatus::Error => Availability::Available,
        AgentStatus::Paused => Availability::Paused,
        AgentStatus::Terminated => Availability::Terminated,
        AgentStatus::OverBudget => Availability::OverBudget,
        AgentStatus::PendingApproval => Availability::PendingApproval,
        AgentStatus::Starting => Availability::Starting,
        AgentStatus::Unknown => Availability::Unknown,
    }
}

fn describe(edit: &AgentEdit, is_new: bool) -> String {
    let changes = [
        edit.status.map(|status| status.to_string()),
        edit.role.as_ref().map(|role| format!("role {role}")),
        edit.reports_to.as_ref().map(|lead| format!("reports to {lead}")),
        edit.on_wake.map(|on_wake| format!("{on_wake} when woken")),
        edit.timer.map(|every| format!("a timer of {every}")),
        edit.wake_on_demand.map(|on| format!("wake on demand {}", if on { "on" } else { "off" })),
        edit.put_off.as_ref().map(|code| format!("runs put off with {code}")),
        edit.max_daily_runs.map(|most| format!("at most {most} runs a day")),
        edit.instructions.as_ref().map(|_| "new instructions".into()),
        edit.moves_instructions.then(|| "another instructions file".into()),
    ];
    let models = edit.models.iter().map(|(model, does)| format!("{does} on {model}"));
    let changes = changes.into_iter().flatten().chain(models).collect::<Vec<_>>().join(", ");
    let verb = if is_new { "hires" } else { "changes" };
    format!("{verb} {}: {changes}", edit.id).trim_end_matches([':', ' ']).into()
}
