//! What Paperclip does by itself about stranded issues, in a sweep every 30 seconds.

use super::{Cause, Timer, World};
use crate::bindings::agents::Availability;
use crate::bindings::tracker::{Actor, Change, Hold, Status, Trigger};
use crate::bindings::types::{Run, RunState};
use crate::journal::Fact;
use crate::scenario::HOST;
use crate::time::{MINUTE, SECOND};

const PERIOD: i64 = 30 * SECOND;
/// Sweeps fall between Kiki's heartbeats, never on them.
const PHASE: i64 = 15 * SECOND;
const FOLLOW_UPS: u32 = 1;
const RETRIES: u32 = 2;
/// A run that fails with one of these is not retried.
const SET_UP_CODES: [&str; 2] = ["adapter_engine_unavailable", "configuration_incomplete"];

enum Remedy {
    Dispatch,
    FollowUp(&'static str),
    Park(&'static str),
    ParkSilently,
}

impl World {
    /// A sweep that follows no change would find nothing, so only changes schedule one.
    pub fn expect_recovery(&mut self) {
        if self.host.recovers {
            let wait = PERIOD - (self.clock.elapsed - PHASE).rem_euclid(PERIOD);
            self.set_timer(wait, Timer::RecoverySweep);
        }
    }

    pub(super) fn recovery_sweep(&mut self) {
        for number in 0..self.issues.all.len() {
            match self.remedy(number) {
                None => {}
                Some(Remedy::Dispatch) => {
                    self.host_wake(number, Trigger::Assignment, "dispatches it");
                }
                Some(Remedy::FollowUp(what)) => {
                    let earlier = self.issues[number].follow_ups;
                    self.host_wake(number, Trigger::FollowUp, what);
                    self.issues[number].follow_ups = earlier + 1;
                }
                Some(Remedy::Park(why)) => self.park_with_notice(number, why),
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
        match self.hold_on(number) {
            Some(Hold::Company) if status == Status::Todo => {
                return Some(Remedy::Park("the company is paused"));
            }
            Some(_) => return None,
            None => {}
        }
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
            _ if issue.unreconciled_run.is_some() => {
                let was_parked =
                    since_run.any(|event| event.change == Change::Status(Status::Blocked));
                (!was_parked).then_some(Remedy::ParkSilently)
            }
            (RunState::Failed, _) => {
                let retries = issue.follow_ups < RETRIES && !is_set_up_failure(last);
                retries.then_some(Remedy::FollowUp("retries"))
            }
            (RunState::Succeeded, Status::InReview) => (may_follow_up
                && issue.row.reviewer.is_none())
            .then_some(Remedy::FollowUp("follows up")),
            // Paperclip never stops re-running a plugin's issue whose agent keeps commenting.
            (RunState::Succeeded, Status::InProgress) => Some(
                if may_follow_up || ((issue.mark.is_some() || issue.row.is_analysis) && commented) {
                    Remedy::FollowUp("follows up")
                } else {
                    Remedy::Park("its runs left it in progress")
                },
            ),
            _ => None,
        }
    }

    fn park(&mut self, number: usize, why: &str) {
        self.note(HOST, Some(number), format!("moves it to blocked: {why}"));
        self.move_issue(number, &Actor::Host, Status::Blocked);
    }

    fn park_with_notice(&mut self, number: usize, why: &str) {
        self.park(number, why);
        self.log_change(number, &Actor::Host, Change::Comment);
    }

    fn host_wake(&mut self, number: usize, trigger: Trigger, what: &str) {
        let is_idle = self.issues[number].live_runs.is_empty();
        if self.host.recovers
            && is_idle
            && matches!(self.request_wake(number, Cause::Host(trigger)), Ok(Some(_)))
        {
            self.note(HOST, Some(number), what);
        }
    }

    /// Retries a model's failed run twice, or once at its reset time. After that the issue stays
    /// as it is.
    pub(super) fn follow_failure(&mut self, number: usize, run: usize) {
        let (issue, run) = (&self.issues[number], &self.runs[run].row);
        let active = issue.is_open() && issue.row.status != Status::Blocked;
        if !self.host.recovers || !active || !issue.live_runs.is_empty() {
            return;
        }
        if is_set_up_failure(run) {
            return self.park_with_notice(number, "its agent is not set up");
        }
        let agent = issue.agent().filter(|id| {
            self.agents.get(*id).is_some_and(|agent| agent.is_available() && agent.admits_wakes())
        });
        let Some(agent) = agent.filter(|_| issue.follow_ups < RETRIES).cloned() else { return };
        let (delay, retries) = match run.resets_at {
            Some(at) => ((at - self.clock.wall()).max(MINUTE), RETRIES),
            None => (MINUTE, issue.follow_ups + 1),
        };
        self.note(HOST, Some(number), "schedules a retry");
        self.add_run(&agent, Some(number), Cause::Host(Trigger::FollowUp), delay);
        self.issues[number].follow_ups = retries;
    }

    pub(super) fn fire_monitor(&mut self, number: usize) {
        let issue = &mut self.issues[number];
        if issue.monitor_due.take_if(|due| *due == self.clock.elapsed).is_some() {
            issue.row.next_check_at = None;
            self.host_wake(number, Trigger::Timer, "wakes the assignee for its monitor");
            self.expect_recovery();
        }
    }

    pub(super) fn release_dependents(&mut self, blocker: usize) {
        let id = self.issues[blocker].row.id.clone();
        for number in 0..self.issues.all.len() {
            if self.issues[number].blockers.contains(&id) {
                self.record(HOST, Some(number), String::new(), Fact::BlockerResolved);
                self.host_wake(number, Trigger::Other, "wakes the assignee: its blockers are done");
            }
        }
    }
}

fn is_set_up_failure(run: &Run) -> bool {
    run.error_code.as_deref().is_some_and(|code| SET_UP_CODES.contains(&code))
}
