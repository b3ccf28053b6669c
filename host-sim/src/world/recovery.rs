//! What Paperclip does by itself about stranded issues, in a sweep every 30 seconds.

use super::{Cause, Timer, World};
use crate::bindings::agents::Availability;
use crate::bindings::tracker::{Actor, Change, Status};
use crate::bindings::types::RunState;
use crate::journal::Fact;
use crate::scenario::HOST;
use crate::time::{MINUTE, SECOND};

const PERIOD: i64 = 30 * SECOND;
/// Sweeps fall between Kiki's heartbeats, never on them.
const PHASE: i64 = 15 * SECOND;
const FOLLOW_UPS: u32 = 1;
const RETRIES: u32 = 2;

enum Remedy {
    Dispatch,
    FollowUp(&'static str),
    Park(&'static str),
    ParkSilently,
}

impl World {
    /// A sweep that follows no change would find nothing, so only changes schedule one.
    pub(super) fn expect_recovery(&mut self) {
        if self.host.recovers {
            let wait = PERIOD - (self.clock.elapsed - PHASE).rem_euclid(PERIOD);
            self.set_timer(wait, Timer::RecoverySweep);
        }
    }

    pub(super) fn recovery_sweep(&mut self) {
        for number in 0..self.issues.all.len() {
            match self.remedy(number) {
                None => {}
                Some(Remedy::Dispatch) => self.host_wake(number, "dispatches it"),
                Some(Remedy::FollowUp(what)) => {
                    let earlier = self.issues[number].follow_ups;
                    self.host_wake(number, what);
                    self.issues[number].follow_ups = earlier + 1;
                }
                Some(Remedy::Park(why)) => {
                    self.park(number, why);
                    self.log_change(number, &Actor::Host, Change::Comment);
                }
                Some(Remedy::ParkSilently) => self.park(number, "its run stopped"),
            }
        }
    }

    fn remedy(&self, number: usize) -> Option<Remedy> {
        let issue = &self.issues[number];
        let status = issue.row.status;
        if !issue.is_open() || status == Status::Blocked {
            return None;
        }
        let agent = self.agents.get(issue.agent()?)?;
        let in_review = status == Status::InReview;
        let over_budget = agent.row.availability == Availability::OverBudget;
        if !agent.is_available() {
            return (!in_review || over_budget).then_some(Remedy::Park("its assignee cannot run"));
        }
        let has_next_step = !issue.live_runs.is_empty()
            || issue.question_pending
            || issue.row.approval_pending
            || issue.row.next_check_at.is_some()
            || self.issues.open_blockers(number).next().is_some();
        if has_next_step || !agent.admits_wakes() {
            return None;
        }
        let Some(last) = issue.last_run.map(|run| &self.runs[run].row) else {
            return (status == Status::Todo).then_some(Remedy::Dispatch);
        };
        let may_follow_up = issue.follow_ups < FOLLOW_UPS;
        let commented = issue.agents_commented_at.get(&last.agent).copied() >= last.started_at;
        let mut since_run =
            issue.events.iter().rev().take_while(|event| Some(event.at) >= last.ended_at);
        match (last.state, status) {
            (RunState::Failed | RunState::Cancelled, Status::InReview) => None,
            _ if issue.execution_blocked => {
                let was_parked =
                    since_run.any(|event| event.change == Change::Status(Status::Blocked));
                (!was_parked).then_some(Remedy::ParkSilently)
            }
            (RunState::Failed, _) if issue.follow_ups < RETRIES => {
                Some(Remedy::FollowUp("retries"))
            }
            (RunState::Failed, _) => Some(Remedy::Park("its retries failed")),
            (RunState::Succeeded, Status::InReview) => (may_follow_up
                && issue.row.reviewer.is_none())
            .then_some(Remedy::FollowUp("follows up")),
            // Paperclip never stops re-running a plugin's issue whose agent keeps commenting.
            (RunState::Succeeded, Status::InProgress) => {
                Some(if may_follow_up || (issue.mark.is_some() && commented) {
                    Remedy::FollowUp("follows up")
                } else {
                    Remedy::Park("its runs left it in progress")
                })
            }
            _ => None,
        }
    }

    fn park(&mut self, number: usize, why: &str) {
        self.note(HOST, Some(number), format!("moves it to blocked: {why}"));
        self.move_issue(number, &Actor::Host, Status::Blocked);
    }

    fn host_wake(&mut self, number: usize, what: &str) {
        let is_idle = self.issues[number].live_runs.is_empty();
        if self.host.recovers
            && is_idle
            && matches!(self.request_wake(number, Cause::Host), Ok(Some(_)))
        {
            self.note(HOST, Some(number), what);
        }
    }

    pub(super) fn schedule_retry(&mut self, number: usize) {
        let issue = &self.issues[number];
        let active = issue.is_open() && issue.row.status != Status::Blocked;
        let due = self.host.recovers
            && active
            && issue.follow_ups < RETRIES
            && issue.live_runs.is_empty();
        let agent = issue.agent().filter(|id| {
            self.agents.get(*id).is_some_and(|agent| agent.is_available() && agent.admits_wakes())
        });
        if let Some(agent) = agent.filter(|_| due).cloned() {
            self.note(HOST, Some(number), "schedules a retry");
            let earlier = self.issues[number].follow_ups;
            self.add_run(&agent, Some(number), Cause::Host, MINUTE);
            self.issues[number].follow_ups = earlier + 1;
        }
    }

    pub(super) fn fire_monitor(&mut self, number: usize) {
        let issue = &mut self.issues[number];
        if issue.monitor_due.take_if(|due| *due == self.clock.elapsed).is_some() {
            issue.row.next_check_at = None;
            self.host_wake(number, "wakes the assignee for its monitor");
            self.expect_recovery();
        }
    }

    pub(super) fn release_dependents(&mut self, blocker: usize) {
        let id = self.issues[blocker].row.id.clone();
        for number in 0..self.issues.all.len() {
            if self.issues[number].blockers.contains(&id) {
                self.record(HOST, Some(number), String::new(), Fact::BlockerResolved);
                self.host_wake(number, "wakes the assignee: its blockers are done");
            }
        }
    }
}
