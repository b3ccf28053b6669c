//! Agents that wake each other by naming one another in a comment.

use super::{Cause, World};
use crate::bindings::tracker::{Actor, Hold, Trigger};
use crate::bindings::types::RunState;

impl World {
    /// The run's agent names the next, whose wake waits until the issue has no run.
    pub(super) fn mention(&mut self, run: usize) {
        let (row, issue) = (&self.runs[run].row, self.runs[run].issue);
        let Some(number) = issue.filter(|_| row.state == RunState::Running) else { return };
        let (by, agent) = (row.agent.clone(), &self.agents[&row.agent]);
        let Some(next) = agent.passes_to.clone().filter(|next| *next != by) else { return };
        let body = format!("[@{next}](agent://{next}) {}", agent.says);
        self.note(&by, Some(number), format!("runs and mentions {next}"));
        self.add_comment(number, &Actor::Agent(by), &body);
        self.issues[number].mentioned = Some(next);
    }

    /// Neither a blocker, a hold on the tree nor another assignee stops this wake.
    pub(super) fn wake_mentioned(&mut self, number: usize) {
        let issue = &mut self.issues[number];
        let is_free = issue.live_runs.is_empty();
        let Some(agent) = issue.mentioned.take_if(|_| is_free) else { return };
        if issue.is_open()
            && issue.unreconciled_run.is_none()
            && matches!(self.hold_on(number), None | Some(Hold::Tree(_)))
            && self.admits(&agent) == Ok(true)
        {
            let run = self.add_run(&agent, Some(number), Cause::Host(Trigger::Comment), 0);
            self.runs[run].is_for_a_mention = true;
        }
    }
}
