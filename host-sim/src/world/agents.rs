//! Agents, and how they behave when woken.

use super::World;
use crate::bindings::agents::{self, Availability};
use crate::bindings::types::RunState;
use crate::scenario::{Adapter, AgentEdit, AgentStatus, NOBODY, OnWake, PERSON};
use crate::time::{SECOND, Span};

pub struct Agent {
    /// The fields that runs do not change.
    pub row: agents::Agent,
    pub on_wake: OnWake,
    pub adapter: Adapter,
    pub run_lasts: Span,
    pub cost_cents: u32,
    pub last_error: Option<String>,
    pub instructions: Option<Vec<u8>>,
    /// Running, queued and scheduled runs, oldest first.
    pub live_runs: Vec<usize>,
    pub last_run: Option<usize>,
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
                wakes_on_demand: true,
                has_instructions: false,
                running: Vec::new(),
                last_run: None,
                last_success_at: None,
            },
            on_wake: OnWake::Silent,
            adapter: Adapter::Model,
            run_lasts: Span(5 * SECOND),
            cost_cents: 0,
            last_error: None,
            instructions: None,
            live_runs: Vec::new(),
            last_run: None,
            last_invoked_run: None,
        }
    }

    pub fn is_available(&self) -> bool {
        self.row.availability == Availability::Available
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
        agent.adapter = edit.adapter.unwrap_or(agent.adapter);
        agent.run_lasts = edit.run_lasts.unwrap_or(agent.run_lasts);
        agent.cost_cents = edit.cost_cents.unwrap_or(agent.cost_cents);
        agent.last_error = edit.error.clone().or(agent.last_error.take());
        agent.instructions = edit.instructions.clone().map(Vec::from).or(agent.instructions.take());

        let stopped = if agent.is_available() { Vec::new() } else { agent.live_runs.clone() };
        self.note(PERSON, None, describe(edit, is_new));
        // Newest first, so that no queued run starts in the gap.
        for run in stopped.into_iter().rev() {
            self.end_run(run, RunState::Cancelled, None);
        }
        self.expect_recovery();
        is_new
    }

    pub fn agent_rows(&self) -> Vec<agents::Agent> {
        let row = |agent: &Agent| {
            let live = agent.live_runs.iter().map(|run| self.run_row(*run));
            agents::Agent {
                running: live.filter(|run| run.state == RunState::Running).collect(),
                last_run: agent.last_run.map(|run| self.run_row(run)),
                ..agent.row.clone()
            }
        };
        self.agents.values().map(row).collect()
    }
}

fn availability(status: AgentStatus) -> Availability {
    match status {
        AgentStatus::Idle | AgentStatus::Error => Availability::Available,
        AgentStatus::Paused => Availability::Paused,
        AgentStatus::Terminated => Availability::Terminated,
        AgentStatus::OverBudget => Availability::OverBudget,
        AgentStatus::PendingApproval => Availability::PendingApproval,
    }
}

fn describe(edit: &AgentEdit, is_new: bool) -> String {
    let changes = [
        edit.status.map(|status| status.to_string()),
        edit.role.as_ref().map(|role| format!("role {role}")),
        edit.reports_to.as_ref().map(|lead| format!("reports to {lead}")),
        edit.on_wake.map(|on_wake| format!("{on_wake} when woken")),
        edit.wake_on_demand.map(|on| format!("wake on demand {}", if on { "on" } else { "off" })),
        edit.instructions.as_ref().map(|_| "new instructions".into()),
    ];
    let changes = changes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let verb = if is_new { "hires" } else { "changes" };
    format!("{verb} {}: {changes}", edit.id).trim_end_matches([':', ' ']).into()
}
