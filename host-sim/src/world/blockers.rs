//! Kiki's changes to what blocks an issue.

use super::{Issue, World};
use crate::bindings::tracker::{Actor, Brake, Change, Status};
use crate::bindings::types::{HostError, RunState};
use crate::journal::{Fact, KIKI};
use crate::time::MINUTE;

impl World {
    pub fn add_blocker_for_kiki(&mut self, id: &str, blocker: &str) -> Result<(), HostError> {
        let (number, by) = (self.visible_issue(id)?, self.visible_issue(blocker)?);
        if !self.issues[number].blockers.iter().any(|it| it == blocker) {
            let fact = Fact::BlockerAdded { is_brake: self.issues[by].brake_on == Some(number) };
            self.record(KIKI, Some(number), format!("blocks it with {blocker}"), fact);
            self.issues[number].blockers.push(blocker.into());
            self.issues[number].runs_when_braked = Some(self.runs.len());
            self.log_change(number, &Actor::Kiki, Change::Other);
        }
        Ok(())
    }

    pub fn remove_blocker_for_kiki(&mut self, id: &str, blocker: &str) -> Result<(), HostError> {
        let number = self.visible_issue(id)?;
        if self.issues[number].blockers.iter().any(|it| it == blocker) {
            let is_brake = self.issues.find(blocker).is_some_and(|it| self.issues[it].is_brake());
            let fact = Fact::BlockerRemoved { is_brake };
            self.record(KIKI, Some(number), format!("removes its blocker {blocker}"), fact);
            self.issues[number].blockers.retain(|it| it != blocker);
            self.log_change(number, &Actor::Kiki, Change::Other);
        }
        Ok(())
    }

    pub fn create_brake_on(&mut self, number: usize, title: String, description: String) -> String {
        let id = self.issues.unused_id("BRAKE", 1);
        let mut brake = Issue::new(&id, Status::Backlog, self.clock.wall());
        let text = format!("creates it in the backlog: {title}");
        (brake.row.title, brake.description) = (title, description.clone());
        brake.brake_on = Some(number);
        let brake = self.issues.add(brake);
        self.record(KIKI, Some(brake), text, Fact::Created { description });
        id
    }

    /// Whether the newest run that was created under the issue's brake is running, or has only just
    /// begun and was not cancelled.
    pub fn outruns_its_brake(&self, number: usize) -> bool {
        let issue = &self.issues[number];
        let Some(first) = issue.runs_when_braked else { return false };
        let since = issue.runs.iter().rev().take_while(|run| **run >= first);
        // One that was over when the page stepped in says nothing about what the page achieved.
        let since =
            since.filter(|run| **run >= issue.runs_when_taken || issue.live_runs.contains(run));
        let just_now = self.clock.wall() - MINUTE..=self.clock.wall();
        let newest = since.map(|run| &self.runs[*run].row).find_map(|run| {
            Some((run.state, run.started_at.or(run.ended_at.filter(|_| run.stopped_by_person))?))
        });
        // Once the clock is set back, Paperclip's own records put such a run before the brake.
        let brakes = self.issues.all.iter().filter(|it| it.brake_on == Some(number));
        let braked_at = brakes.map(|it| it.row.created_at).max();
        let newest = newest.filter(|(_, started_at)| Some(*started_at) >= braked_at);
        let goes_on = newest.is_some_and(|(state, started_at)| {
            state == RunState::Running
                || (state != RunState::Cancelled && just_now.contains(&started_at))
        });
        goes_on && self.standing(number).is_braked
    }

    pub fn brake_rows(&self) -> Vec<Brake> {
        let unused = |it: &&Issue| {
            !it.deleted && it.row.status == Status::Backlog && it.row.assignee.is_none()
        };
        let row = |brake: &Issue| {
            let stopped = brake.brake_on.filter(|it| !self.issues.is_private(*it))?;
            let stops = self.issues[stopped].row.id.clone();
            Some(Brake { id: brake.row.id.clone(), stops, created_at: brake.row.created_at })
        };
        self.issues.all.iter().filter(unused).filter_map(row).collect()
    }
}
