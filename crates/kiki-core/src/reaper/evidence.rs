//! Signs of life, responses and progress, from the issue list and from an issue's history.

use std::mem;

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{Actor, Change, Event, History, Issue, Status},
    types::{Run, RunState},
};

use super::{
    ById, Ledger, Memo, Scene,
    ledger::{Case, Parked, RecentRuns},
    outage::failed_on_provider,
    scene::assigned_agent,
};
use crate::time::{DAY, Instant};

/// `History` holds at most this many runs.
const RUNS_IN_A_HISTORY: usize = 200;

impl Ledger {
    /// Takes in the open issues, and returns the memos of those that are open no longer.
    pub fn observe(&mut self, scene: &Scene, issues: &[Issue]) -> ById<String, Memo> {
        for ration in [&mut self.wakes, &mut self.warnings, &mut self.escalations] {
            ration.expire(scene.now);
        }
        self.follow_outage(scene);

        let open = ById::with_capacity_and_hasher(issues.len(), Default::default());
        let mut departed = mem::replace(&mut self.issues, open);
        for issue in issues.iter().filter(|issue| issue.status != Status::Cancelled) {
            let agent = || scene.watched(issue);
            let first_sight = || agent().map(|_| (issue.id.clone(), Memo::first_sight(issue)));
            let Some((id, mut memo)) = departed.swap_remove_entry(&issue.id).or_else(first_sight)
            else {
                continue;
            };
            if memo.stage != issue.status_version {
                (memo.stage, memo.since) = (issue.status_version, issue.updated_at);
                memo.warning = None;
            }
            if let Some(case) = &mut memo.case {
                case.forget_the_future(scene.now);
                case.take_listing(issue);
                if let Some(agent) = agent() {
                    case.excuse(issue, agent, self.is_in_outage(agent));
                }
            }
            memo.shed_idle_case(scene, issue);
            self.issues.insert(id, memo);
        }
        departed
    }

    /// Takes in a history that was read after `issue` was listed.
    pub fn read(&mut self, scene: &Scene, issue: &Issue, history: &History) {
        let Some(memo) = self.issues.get_mut(&issue.id) else { return };
        let mut moves = history.events.iter().rev().filter_map(|event| match event.change {
            Change::Status(status) => Some((event, status)),
            _ => None,
        });
        let (last_move, move_before) = (moves.next(), moves.next());
        memo.since = memo.since.max(last_move.map_or(0, |(event, _)| event.at));

        let case = memo.case.get_or_insert_default();
        case.parked = match (last_move, move_before) {
            (Some((Event { by: Actor::Host, .. }, Status::Blocked)), before) => match before {
                Some((_, Status::InReview)) => Some(Parked::FromReview),
                _ => Some(Parked::FromWork),
            },
            _ => None,
        };
        (case.read_at, case.read_through) = (scene.now, fingerprint(issue));
        case.question_pending = history.question_pending;
        history.events.iter().for_each(|event| case.take_event(event, assigned_agent(issue)));
        case.take_listing(issue);
        case.count_runs(scene, issue, history, self.outage_ended_at);
    }
}

impl Memo {
    /// Until the history is read, the earliest that the stage can have begun.
    pub(super) fn first_sight(issue: &Issue) -> Self {
        let started_at = issue.started_at.filter(|_| issue.status == Status::InProgress);
        let since = started_at.unwrap_or(issue.created_at);
        Self { stage: issue.status_version, since, ..Self::default() }
    }

    /// Every sweep pays for every case, so one that a new reading would give again is not kept.
    fn shed_idle_case(&mut self, scene: &Scene, issue: &Issue) {
        let at_peace = self.stall.is_none() && self.episode.is_none();
        self.case.take_if(|case| {
            let untouched = case.tallies.is_empty() && case.handed_to.is_none();
            let unneeded = !scene.is_long_ago(listed_life_at(issue))
                && issue.recent_runs < scene.settings.loop_runs;
            at_peace
                && untouched
                && unneeded
                && scene.now - case.woken_at >= DAY + scene.stall_after()
        });
    }

    /// The last sign of life that Kiki knows of. An unread history may hold a later one.
    pub(super) fn life_at(&self, issue: &Issue) -> Instant {
        listed_life_at(issue).max(self.case.as_ref().map_or(0, |case| case.life_at))
    }

    /// Whether the history was read and the issue has not changed since.
    pub(super) fn is_read(&self, issue: &Issue) -> bool {
        self.case.as_ref().is_some_and(|case| case.read_through == fingerprint(issue))
    }

    /// Histories cost a host call each, so only an issue that is due or under watch gets one.
    pub(super) fn needs_reading(&self, scene: &Scene, issue: &Issue) -> bool {
        if let Some(case) = self.case.as_ref().filter(|_| self.is_read(issue)) {
            // A question can expire without touching its issue.
            return case.question_pending && scene.now - case.read_at >= scene.settings.cooldown.0;
        }
        self.episode.is_some()
            || issue.recent_runs >= scene.settings.loop_runs
            || scene.is_long_ago(self.life_at(issue))
    }
}

impl Case {
    fn take_event(&mut self, event: &Event, assignee: Option<&str>) {
        let by_assignee = matches!(&event.by, Actor::Agent(id) if Some(id.as_str()) == assignee);
        let by_person = matches!(event.by, Actor::Person(_));
        let is_life = match (&event.by, &event.change) {
            (Actor::Kiki, Change::Assignee(Some(_))) => {
                self.handed_to = self.handed_to.take().or(assignee.map(str::to_owned));
                false
            }
            (Actor::Kiki, _) | (Actor::Host, Change::Status(Status::Blocked)) => false,
            (_, Change::Status(_) | Change::Assignee(_)) => true,
            (_, Change::Comment | Change::Work) => by_assignee || by_person,
            (_, Change::Other) => false,
        };
        if is_life {
            self.life_at = self.life_at.max(event.at);
        }
        if by_assignee && matches!(event.change, Change::Comment | Change::Work) {
            self.take_response(assignee, event.at);
        }
        if by_person {
            self.person_at = self.person_at.max(event.at);
        }
        let first_since_a_person = self.review_at <= self.person_at && event.at > self.person_at;
        if event.change == Change::Status(Status::InReview) && first_since_a_person {
            self.review_at = event.at;
        }
    }

    fn take_listing(&mut self, issue: &Issue) {
        if let Some(at) = issue.assignee_commented_at {
            self.take_response(assigned_agent(issue), at);
        }
        self.person_at = self.person_at.max(issue.person_commented_at.unwrap_or(0));
        let unblocked_at = issue.blocker_resolved_at.unwrap_or(0);
        let progress_at = self.person_at.max(self.review_at).max(unblocked_at);
        if progress_at > self.progress_at {
            self.progress_at = progress_at;
            self.tallies.clear();
            (self.cost_cents, self.recent_runs) = (0, None);
        }
    }

    /// Each response counts once, so that a clock set back cannot make it answer a later reminder.
    fn take_response(&mut self, agent: Option<&str>, at: Instant) {
        if at <= self.response_at {
            return;
        }
        self.response_at = at;
        let answered =
            |tally: &&mut super::Tally| Some(&*tally.agent) == agent && at >= tally.last_at;
        self.tallies.iter_mut().filter(answered).for_each(|tally| tally.unanswered = 0);
    }

    /// Takes back what turned out not to be the agent's doing.
    fn excuse(&mut self, issue: &Issue, agent: &Agent, in_outage: bool) {
        let Some(tally) = self.tallies.iter_mut().find(|tally| tally.agent == agent.id) else {
            return;
        };
        let spoiled = |run: &Run| run.created_at >= tally.last_at && failed_on_provider(run);
        if in_outage && issue.last_run.as_ref().is_some_and(spoiled) {
            tally.refund();
        }
        let latest_run = issue.live_run.as_ref().or(issue.last_run.as_ref());
        let started_at = latest_run.and_then(|run| run.started_at).unwrap_or(0);
        let explained = agent.availability != Availability::Available;
        tally.declined.take_if(|declined| explained || started_at > declined.at);
    }

    /// After the clock is set back, a rest starts again instead of lasting until it catches up.
    fn forget_the_future(&mut self, now: Instant) {
        self.woken_at = self.woken_at.min(now);
        for tally in &mut self.tallies {
            tally.last_at = tally.last_at.min(now);
            if let Some(declined) = &mut tally.declined {
                declined.at = declined.at.min(now);
            }
        }
    }

    fn count_runs(&mut self, scene: &Scene, issue: &Issue, history: &History, outage_end: Instant) {
        let window_start = scene.now - scene.settings.loop_window.0;
        let (mut total, mut recent) = (0, None);
        for billed in history.runs.iter().filter(|it| it.run.created_at >= self.progress_at) {
            let (run, cost) = (&billed.run, u64::from(billed.cost_cents));
            total += cost;
            let lost_to_an_outage = run.created_at <= outage_end && failed_on_provider(run);
            if run.created_at >= window_start && !lost_to_an_outage {
                let first = RecentRuns { count: 0, cost_cents: 0, since: run.created_at };
                let recent = recent.get_or_insert(first);
                recent.count += 1;
                recent.cost_cents += cost;
            }
        }
        if let Some(all) = recent.as_mut().filter(|runs| runs.count as usize == RUNS_IN_A_HISTORY) {
            all.count = all.count.max(issue.recent_runs);
        }
        (self.cost_cents, self.recent_runs) = (total, recent);
    }
}

fn listed_life_at(issue: &Issue) -> Instant {
    let running = issue.live_run.as_ref().filter(|run| run.state == RunState::Running);
    let ran_at = running.map(heard_at).max(issue.last_run.as_ref().and_then(|run| run.ended_at));
    let commented_at = issue.assignee_commented_at.max(issue.person_commented_at);
    // Paperclip wakes the assignee when a blocker is done, and a reminder must not race that.
    ran_at.max(commented_at).max(issue.blocker_resolved_at).unwrap_or(0).max(issue.created_at)
}

/// When a live run last showed that it is alive.
pub(super) fn heard_at(run: &Run) -> Instant {
    run.last_output_at.or(run.started_at).unwrap_or(run.created_at)
}

fn fingerprint(issue: &Issue) -> (Instant, Instant) {
    (issue.updated_at, issue.last_run.as_ref().and_then(|run| run.ended_at).unwrap_or(0))
}
