//! The causes that an issue really has at the end, worked out from the world alone.

use super::Promised;
use crate::bindings::tracker::{Actor, Change, Status};
use crate::bindings::types::{Run, RunState};
use crate::journal::{Entry, Fact};
use crate::scenario::{Cause, OnWake};
use crate::time::HOUR;
use crate::world::{Agent, Issue, World};

const AGENTS_IN_AN_OUTAGE: usize = 3;
const LONGEST_WAIT_FOR_A_PROBE: i64 = 4 * HOUR;

pub struct Truth<'a> {
    pub world: &'a World,
    pub promised: &'a Promised,
    pub heartbeat: i64,
    /// How long it is since the faults ended.
    pub healed_for: i64,
    pub number: usize,
    pub issue: &'a Issue,
    pub agent: &'a Agent,
}

impl Truth<'_> {
    /// The first cause that holds beyond doubt. The issue has that one, or an earlier one.
    pub fn certain_cause(&self) -> Option<Cause> {
        let Truth { world, promised, issue, .. } = self;
        let silence = 2 * (promised.stall_after + self.heartbeat);
        let own_run = issue.live_runs.iter().map(|run| world.run_row(*run));
        let own_run: Vec<_> = own_run.filter(|run| run.state == RunState::Running).collect();
        // A plain wake of the agent resumes no issue's session, and so never meets its error.
        let latest = self.agent.ended_runs.last().map(|run| world.runs[*run].row.state);
        // Nor does it run while it is queued behind another.
        let can_be_seen = world.host.has_issue_wake
            || (latest == Some(RunState::Failed) && self.agent.live_runs.is_empty());
        let still_fails = (self.agent.on_wake == OnWake::Fails && can_be_seen)
            || (world.host.has_issue_wake && world.session_error(self.number).is_some());
        // A run that is put off shows nothing.
        let still_fails = still_fails && self.agent.put_off.is_none();
        let failed_thrice = issue.row.failed_in_a_row >= 3 && self.own_last_run_failed();
        // Whatever else is wrong, the brake is shown, so that it can be released.
        if world.standing(self.number).is_braked {
            return Some(Cause::Looping);
        }
        if self.is_held_by_a_brake() {
            return Some(Cause::Runaway);
        }
        let is_held = world.standing(self.number).is_held;
        [
            (Cause::OnHold, is_held && own_run.is_empty()),
            (Cause::AgentUnavailable, !self.agent.is_available()),
            // Of two runs at once, either may be the one that Kiki is shown.
            (
                Cause::HungRun,
                !own_run.is_empty() && own_run.iter().all(|run| self.silent_for(run) > silence),
            ),
            (
                Cause::Runaway,
                !own_run.is_empty()
                    && own_run.iter().all(|it| {
                        self.age(it) > promised.max_run + silence || self.silent_for(it) > silence
                    }),
            ),
            (
                Cause::Failing,
                failed_thrice && still_fails && !issue.has_spare_model && self.could_run(),
            ),
        ]
        .into_iter()
        .find_map(|(cause, holds)| holds.then_some(cause))
    }

    /// Whether the world has what this cause needs.
    pub fn fits(&self, cause: Cause) -> bool {
        let Truth { world, promised, issue, agent, .. } = self;
        let standing = world.standing(self.number);
        let last_run = issue.last_run.map(|run| &world.runs[run].row);
        // A mention queues the issue behind another agent's work.
        let others =
            issue.live_runs.iter().filter_map(|it| world.agents.get(&world.runs[*it].row.agent));
        let live = others
            .chain([*agent])
            .flat_map(|agent| &agent.live_runs)
            .map(|run| world.run_row(*run));
        let mut running = live.filter(|run| run.state == RunState::Running);
        let by_assignee = |run: &Run| run.agent == agent.row.id && run.started_at.is_some();
        match cause {
            Cause::OnHold => {
                standing.is_held
                    || last_run.is_some_and(|run| run.stopped_by_person)
                    || self.was_blocked_by_a_person()
            }
            Cause::ProviderOutage => {
                let failed = |run: &usize| world.runs[*run].row.state == RunState::Failed;
                let agents = world.agents.values().filter(|it| it.ended_runs.iter().any(failed));
                self.is_failing() && agents.count() >= AGENTS_IN_AN_OUTAGE
            }
            Cause::AgentUnavailable => !agent.is_available() || self.reviewer_cannot_run(),
            Cause::HungRun => running.any(|run| self.silent_for(&run) >= 2 * promised.stall_after),
            Cause::Runaway => {
                self.is_held_by_a_brake() || running.any(|it| self.age(&it) >= promised.max_run)
            }
            Cause::Failing => self.is_failing(),
            Cause::Looping => standing.is_braked || issue.run_times.len() >= promised.loop_runs,
            Cause::DeadBlocker => standing.has_open_blocker || self.has_open_child(),
            Cause::Waiting => {
                standing.awaits_person
                    || standing.has_open_blocker
                    || standing.has_live_run
                    || issue.put_off.is_some()
                    || issue.row.reviewer.is_some()
                    || issue.row.next_check_at.is_some()
                    || self.has_open_child()
            }
            Cause::Parked => issue.row.status == Status::Blocked && !standing.has_open_blocker,
            Cause::NotAdmitted => {
                !agent.admits_wakes()
                    || issue.unreconciled_run.is_some()
                    || issue.put_off.is_some()
                    || self.a_wake_failed()
            }
            Cause::NoProgress => issue.events.iter().any(|event| {
                matches!(
                    (&event.by, &event.change),
                    (Actor::Agent(_), Change::Comment | Change::Work)
                )
            }),
            Cause::NoReviewer => {
                issue.row.status == Status::InReview
                    && (issue.row.reviewer.is_none() || self.reviewer_cannot_run())
            }
            Cause::NeverStarted => !last_run.is_some_and(by_assignee),
            Cause::Silent => issue.runs.iter().any(|run| by_assignee(&world.runs[*run].row)),
            Cause::Unowned => false,
            Cause::None => true,
        }
    }

    /// It has spent half of the time since the faults in its agent's queue, or that agent is busy and
    /// one of its last two runs waited longer than a reminder is given. The world does not last long
    /// enough for such an issue to use up its reminders.
    pub fn waits_its_turn(&self, number: usize) -> bool {
        let Truth { world, promised, healed_for, .. } = self;
        let (issue, now) = (&world.issues[number], world.clock.wall());
        let runs = issue.runs.iter().rev().map(|run| &world.runs[*run].row);
        let wait = |run: &Run| run.started_at.unwrap_or(now) - run.created_at;
        let served = runs.clone().filter(|it| it.started_at > Some(now - healed_for));
        let is_at_work = |run: &usize| {
            let run = world.run_row(*run);
            run.state == RunState::Running && self.silent_for(&run) < 2 * promised.stall_after
        };
        let agent = issue.agent().and_then(|id| world.agents.get(id));
        served.map(wait).sum::<i64>() > healed_for / 2
            || (runs.take(2).any(|run| wait(run) > promised.stall_after)
                && agent.is_some_and(|agent| agent.live_runs.iter().any(is_at_work)))
    }

    /// Paperclip keeps running it: more often than `stallAfter`, and too seldom for a loop.
    pub fn runs_by_itself(&self) -> bool {
        let Truth { world, promised, issue, .. } = self;
        let since =
            |span: i64| issue.run_times.iter().filter(move |at| world.clock.wall() - **at < span);
        let is_recent = |at: i64| world.clock.wall() - at < promised.stall_after;
        let last = issue.last_run.map(|run| &world.runs[run]).filter(|run| !run.for_kiki);
        last.is_some_and(|run| {
            issue.run_times.iter().chain(&run.row.ended_at).any(|at| is_recent(*at))
        }) && since(promised.loop_window).count() <= promised.loop_runs
    }

    pub fn has_open_child(&self) -> bool {
        let mut others = self.world.issues.all.iter();
        others.any(|it| it.is_open() && it.row.parent.as_ref() == Some(&self.issue.row.id))
    }

    /// Its last run or its agent's failed, and no probe can have shown that the failure is over.
    fn is_failing(&self) -> bool {
        let world = self.world;
        let own = self.agent.ended_runs.iter().rev().filter(|it| !world.runs[**it].on_spare_model);
        // Kiki may have seen the latest before its issue became private.
        let latest = own.clone().take(1).chain(own.filter(|it| world.is_visible_run(**it)).take(1));
        let mut runs = latest.chain(&self.issue.last_run).map(|it| &world.runs[*it].row);
        let failed = self.issue.row.failed_in_a_row > 0
            || runs.any(|it| it.state == RunState::Failed || it.wordless);
        failed && !self.failure_is_long_over()
    }

    fn failure_is_long_over(&self) -> bool {
        let is_sound = |agent: &Agent| {
            !matches!(
                agent.on_wake,
                OnWake::Fails | OnWake::Empty | OnWake::Hangs | OnWake::Refuses
            ) && agent.live_runs.is_empty()
                && agent.put_off.is_none()
                && (agent.on_wake != OnWake::FinishesAndFails || self.world.host.has_issue_wake)
        };
        let between_probes =
            LONGEST_WAIT_FOR_A_PROBE.max(self.promised.stall_after) + self.heartbeat;
        // No probe goes into a conversation that is full or gone.
        let last_error =
            self.issue.last_run.and_then(|run| self.world.runs[run].row.error.as_ref());
        let blames_its_session =
            last_error.is_some() && last_error == self.issue.last_session_error.as_ref();
        self.healed_for > 10 * between_probes
            && !blames_its_session
            && self.could_run()
            && self.world.agents.values().all(is_sound)
            && (0..self.world.issues.all.len()).all(|it| self.world.session_error(it).is_none())
    }

    /// Nothing but a failure stands between the issue and a run.
    fn could_run(&self) -> bool {
        let standing = self.world.standing(self.number);
        matches!(standing.status, Status::Todo | Status::InProgress)
            && !(standing.has_open_blocker || standing.awaits_person || standing.has_live_run)
            && !self.has_open_child()
            && self.agent.admits_wakes()
            && self.issue.unreconciled_run.is_none()
    }

    /// The brake on a runaway is a hold on its tree.
    fn is_held_by_a_brake(&self) -> bool {
        let mut lineage = self.world.issues.lineage(self.number).map(|it| &self.world.issues[it]);
        lineage.any(|issue| issue.is_held_by_the_page)
    }

    fn own_last_run_failed(&self) -> bool {
        let run = self.issue.last_run.map(|run| &self.world.runs[run].row);
        run.is_some_and(|run| run.state == RunState::Failed && run.agent == self.agent.row.id)
    }

    fn was_blocked_by_a_person(&self) -> bool {
        let mut events = self.issue.events.iter().rev();
        let moved = events.find(|event| matches!(event.change, Change::Status(_)));
        self.issue.row.status == Status::Blocked
            && moved.is_some_and(|event| matches!(event.by, Actor::Person(_)))
    }

    fn reviewer_cannot_run(&self) -> bool {
        let reviewer = self.issue.reviewing_agent().and_then(|id| self.world.agents.get(id));
        reviewer.is_some_and(|agent| !agent.is_available())
    }

    /// Kiki's last wake of it was refused or declined, or a later one never arrived.
    fn a_wake_failed(&self) -> bool {
        let outcome = |entry: &Entry| match &entry.fact {
            Fact::Woke { admitted, .. } if entry.concerns(&self.issue.row.id) => Some(!admitted),
            Fact::Invoked { admitted: false, .. } => Some(true),
            Fact::FaultStruck { call } if call.starts_runs() => Some(true),
            _ => None,
        };
        self.world.journal.iter().rev().find_map(outcome).unwrap_or(false)
    }

    fn age(&self, run: &Run) -> i64 {
        self.world.clock.wall() - run.started_at.unwrap_or(run.created_at)
    }

    fn silent_for(&self, run: &Run) -> i64 {
        run.last_output_at.map_or(self.age(run), |at| self.world.clock.wall() - at)
    }
}
