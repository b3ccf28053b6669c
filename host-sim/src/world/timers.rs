//! An agent's heartbeat timer, whose runs are tied to no issue.

use serde_json::{Value, json};

use super::agents::Agent;
use super::{Cause, Timer, World};
use crate::bindings::agents;
use crate::bindings::tracker::{Status, Trigger};
use crate::bindings::types::RunState;
use crate::journal::Fact;
use crate::time::{SECOND, Span};

const SKIPS: &str = "skipTimerWhenNoActionableWork";
const RUNS_SHOWN: usize = 10;

impl Agent {
    fn timer(&self) -> Option<Span> {
        let heartbeat = &self.policy["heartbeat"];
        let seconds = heartbeat["intervalSec"].as_i64().filter(|_| heartbeat["enabled"] == true);
        Some(Span(seconds.filter(|seconds| *seconds > 0)? * SECOND))
    }

    fn skips_idle_runs(&self) -> bool {
        self.policy["heartbeat"][SKIPS] == true
    }
}

impl World {
    pub(super) fn set_heartbeat_timer(&mut self, id: &str, Span(every): Span) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        agent.policy["heartbeat"]["enabled"] = true.into();
        agent.policy["heartbeat"]["intervalSec"] = json!(every / SECOND);
        agent.timer_due = self.clock.elapsed + every;
        self.set_timer(every, Timer::Heartbeats);
    }

    pub(super) fn fire_heartbeat_timers(&mut self) {
        let due = self.agents.iter().filter(|(_, agent)| agent.timer_due == self.clock.elapsed);
        for (id, every) in
            Vec::from_iter(due.filter_map(|(id, it)| Some((id.clone(), it.timer()?))))
        {
            self.set_heartbeat_timer(&id, every);
            let has_work = self.issues.all.iter().any(|issue| {
                issue.agent() == Some(&id)
                    && matches!(issue.row.status, Status::Todo | Status::InProgress)
            });
            let agent = &self.agents[&id];
            if agent.is_available()
                && agent.live_runs.is_empty()
                && (has_work || !agent.skips_idle_runs())
            {
                self.add_run(&id, None, Cause::Host(Trigger::Timer), 0);
            }
        }
    }

    pub(super) fn is_timer_run(&self, run: usize) -> bool {
        self.runs[run].issue.is_none() && self.runs[run].cause == Cause::Host(Trigger::Timer)
    }

    pub(super) fn timer_row(&self, agent: &Agent) -> Option<agents::Timer> {
        let seconds = (agent.timer()?.0 / SECOND) as u32;
        let runs = agent.ended_runs.iter().rev().copied().filter(|run| self.is_timer_run(*run));
        let idle =
            runs.take(RUNS_SHOWN).take_while(|it| self.runs[*it].row.state == RunState::Succeeded);
        let idle_runs = idle.map(|run| self.billed_run(run)).collect();
        Some(agents::Timer { seconds, skips_idle_runs: agent.skips_idle_runs(), idle_runs })
    }

    /// Paperclip replaces the whole policy, so a partial one switches the timer off.
    pub(super) fn replace_policy(&mut self, id: &str, policy: &Value) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        let mut expected = std::mem::replace(&mut agent.policy, policy.clone());
        expected["heartbeat"][SKIPS] = true.into();
        if expected == *policy {
            self.record(id, None, String::new(), Fact::SkipsIdleRuns);
        }
    }
}
