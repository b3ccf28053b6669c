//! What Paperclip does with a request for a run. The refusals are in its own words.

use super::{Cause, Ending, World};
use crate::bindings::agents::Availability;
use crate::bindings::tracker::{Hold, Trigger};
use crate::bindings::types::{HostError, RunState};

fn refused<T>(reason: impl Into<String>) -> Result<T, HostError> {
    Err(HostError::Refused(reason.into()))
}

impl World {
    /// The run that serves the wake, or none if the host declines it.
    pub fn request_wake(
        &mut self,
        number: usize,
        cause: Cause,
    ) -> Result<Option<usize>, HostError> {
        let issue = &self.issues[number];
        let Some(agent) = issue.agent().cloned() else {
            return refused("Issue has no assigned agent to wake");
        };
        if !issue.is_open() {
            return refused(format!("Issue is not wakeable in status: {}", issue.row.status));
        }
        if self.issues.open_blockers(number).next().is_some() {
            return refused("Issue is blocked by unresolved blockers");
        }
        let hold = self.hold_on(number);
        if matches!(hold, Some(Hold::Project(_))) {
            return refused("Project is paused because its budget hard-stop was reached.");
        }
        if !self.admits(&agent)? || hold.is_some() || issue.unreconciled_run.is_some() {
            return Ok(None);
        }
        for run in self.issues[number].live_runs.clone() {
            let row = &self.runs[run].row;
            if row.agent != agent && row.state != RunState::Running {
                self.end_run(run, &Ending::cancelled_by_host("lock_released_on_reassignment"));
            }
        }
        let live = self.live_run(number);
        Ok(Some(live.unwrap_or_else(|| self.add_run(&agent, Some(number), cause, 0))))
    }

    /// The wake that comes with a comment or an edit, which stands whatever becomes of its wake.
    pub fn wake_if_possible(&mut self, number: usize, trigger: Trigger) {
        drop(self.request_wake(number, Cause::Host(trigger)));
    }

    /// Back-to-back invokes share one run.
    pub fn request_invoke(&mut self, id: &str) -> Result<usize, HostError> {
        if !self.admits(id)? {
            return refused("Agent wakeup was skipped by heartbeat policy");
        }
        let waiting = self.agents[id].last_invoked_run.filter(|run| {
            matches!(self.runs[*run].row.state, RunState::Queued | RunState::Running)
        });
        let run = waiting.unwrap_or_else(|| self.add_run(id, None, Cause::Kiki, 0));
        self.agents.entry(id.into()).and_modify(|agent| agent.last_invoked_run = Some(run));
        Ok(run)
    }

    pub fn check_assignable(&self, id: &str) -> Result<(), HostError> {
        match self.agents.get(id).ok_or(HostError::NotFound)?.row.availability {
            Availability::Terminated => refused("Cannot assign work to terminated agents"),
            Availability::PendingApproval => {
                refused("Cannot assign work to pending approval agents")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn admits(&self, id: &str) -> Result<bool, HostError> {
        let agent = self.agents.get(id).ok_or(HostError::NotFound)?;
        if self.is_paused() {
            return refused("Company is paused and cannot start new work.");
        }
        match agent.row.availability {
            Availability::Available => Ok(agent.admits_wakes() && !self.is_capped(id)),
            Availability::OverBudget => {
                refused("Agent is paused because its budget hard-stop was reached.")
            }
            _ => refused("Agent is not invokable in its current state"),
        }
    }
}
