//! The causes that one issue can have, in their order.

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{self, Issue, Party, Status},
    types::{Run, RunState},
};

use super::stall::{Evidence, Failing, Hold, Parking, Stall, Trouble, Wait, wait_of};
use crate::{
    failure::Kind,
    last_words::Gist,
    recovery::{
        cause::Cause,
        company::{
            Company, began_at, can_be_woken, ended_at, failed_run, has_blockers, heard_at, running,
            stopped_run,
        },
        cost::Cost,
        fixed::FixPhase,
        records::{
            HeldBy, HistorySummary, IssueRecord, IssueRecords, OUTAGE, PAST_THE_FAILURE, Parked,
            RecentRuns, Reminders,
        },
    },
    time::{Instant, SECOND},
};

/// What a person writes within this time of stopping work is part of the same act.
const SAME_ACT: i64 = 10 * SECOND;
const RESTARTS: u32 = 2;

/// A watched issue with what is known about it.
pub(super) struct WatchedIssue<'a, 'b> {
    company: &'a Company<'a>,
    records: &'b IssueRecords,
    record: &'b IssueRecord,
    issue: &'a Issue,
    agent: &'a Agent,
}

impl<'a, 'b> WatchedIssue<'a, 'b> {
    pub fn new(
        company: &'a Company<'a>,
        records: &'b IssueRecords,
        issue: &'a Issue,
    ) -> Option<Self> {
        let agent = company.watched(issue)?;
        Some(Self { company, records, record: records.issues.get(&issue.id)?, issue, agent })
    }

    fn history(&self) -> Option<&'b HistorySummary> {
        self.record.history.as_deref()
    }

    fn reminders(&self) -> Option<&'b Reminders> {
        self.record.reminders(&self.agent.id)
    }

    /// `elsewhere` is what the issue's blockers or children contribute.
    pub fn examine(&self, elsewhere: Option<Evidence<'a>>) -> Option<Stall<'a>> {
        let Self { company, record, issue, agent, .. } = *self;
        let woken_at = self.history().map_or(0, |history| history.woken_at);
        let due_at = self.life_at().max(woken_at) + company.stall_after();

        // A reminder's run proves nothing at first, and an incident must not close for each one.
        let on_trial = self.is_pursued()
            && (self.reminders().is_some_and(Reminders::is_escalated)
                || !company.is_long_ago(woken_at));
        let is_moving =
            (running(issue).is_some() && !on_trial) || (elsewhere.is_none() && has_blockers(issue));
        let hindrance = (!is_moving).then(|| {
            elsewhere
                .or_else(|| self.wait(company.now >= due_at).map(Evidence::Waiting))
                .unwrap_or_else(|| self.neglect())
        });
        let is_free = !has_blockers(issue)
            && match &hindrance {
                None | Some(Evidence::Waiting(Wait::Run(_) | Wait::PutOff(_))) => true,
                Some(Evidence::Parked(how)) => *how != Parking::ByAgent,
                Some(other) => other.cause().is_neglect(),
            };
        let restartable = is_free && self.is_held_by_the_failure_alone();

        let evidence = match self.obstacle(restartable) {
            Some(obstacle) => obstacle,
            None => hindrance?,
        };
        if !self.is_certain(&evidence) {
            return None;
        }
        // A reminder does not answer a question.
        let asks =
            self.history().and_then(|it| it.said).is_some_and(|said| said.gist == Gist::Asks);
        let (would_help, due_at) = match &evidence {
            Evidence::Failing(failing) => {
                let may_pass = !failing.is_of_the_conversation();
                (restartable && may_pass && !issue.awaits_reconciling, due_at)
            }
            _ if self.is_unfixed() && self.fix_failed_at() >= Some(woken_at) => (false, due_at),
            Evidence::Parked(Parking::BlockerDone) => (true, due_at),
            // Paperclip has only just given up on an issue that it parks.
            Evidence::Parked(how) => (
                *how == Parking::ByPaperclip && company.settings.recover_parked && !asks,
                due_at.max(record.since + company.stall_after()),
            ),
            Evidence::BeingFixed(_) => (false, due_at),
            other => (other.cause().is_neglect(), due_at),
        };
        let history = self.history();
        // A mention runs another agent on the issue.
        let at_fault = match evidence {
            Evidence::HungRun(run) | Evidence::Runaway(run) => company.agent(&run.agent),
            _ => None,
        };
        Some(Stall {
            issue,
            trouble: Trouble {
                agent: at_fault.unwrap_or(agent),
                since: self.since(&evidence),
                evidence,
            },
            due_at,
            is_free,
            was_in_review: issue.status == Status::Blocked
                && self.records.was_parked_in_review(&issue.id),
            is_unfixed: self.is_unfixed(),
            wakeable: would_help && can_be_woken(agent),
            examined: history.is_some_and(|history| history.read_at > 0),
            cost: history.map(|history| history.cost).unwrap_or_default(),
            said: history.and_then(|history| history.said),
            reminders: self.reminders().cloned(),
            batch: None,
        })
    }

    /// The quiet time starts afresh when a hold is lifted.
    fn life_at(&self) -> Instant {
        let was_held = self.record.cause() == Some(Cause::OnHold);
        if was_held { self.company.now } else { self.record.life_at(self.issue) }
    }

    fn is_pursued(&self) -> bool {
        self.reminders().is_some_and(|it| it.is_open(self.company.settings))
    }

    /// A remedy failed on it, and neither its agent nor a person has been heard from since.
    fn is_unfixed(&self) -> bool {
        let heard_at = self.history().map_or(0, |it| it.response_at.max(it.progress_at));
        self.fix_failed_at().or(self.history().and_then(|it| it.fix_failed_at)) >= Some(heard_at)
    }

    /// Only for a day, in which the next move is left to the person who pressed.
    fn fix_failed_at(&self) -> Option<Instant> {
        match self.company.fixes.get(&self.issue.id)? {
            FixPhase::Failed(at) => Some(*at),
            _ => None,
        }
    }

    /// None unless it is `blocked` with no open blocker.
    fn parking(&self) -> Option<Parking> {
        let Self { issue, record, .. } = *self;
        let parking = match self.history().and_then(|history| history.parked) {
            _ if issue.blocker_resolved_at >= Some(record.since) => Parking::BlockerDone,
            Some(Parked::FromWork | Parked::FromReview) => Parking::ByPaperclip,
            _ => Parking::ByAgent,
        };
        (issue.status == Status::Blocked && !has_blockers(issue)).then_some(parking)
    }

    /// An issue that was parked after a run that succeeded was not held up by any failure.
    fn is_held_by_the_failure_alone(&self) -> bool {
        let last_run = self.issue.last_run.as_ref();
        self.issue.status != Status::Blocked
            || self.company.settings.recover_parked
            || self.parking() == Some(Parking::BlockerDone)
            || last_run.is_none_or(|run| !self.company.is_good(run))
    }

    /// Whether the evidence is enough yet. Most causes wait for `stallAfter` of quiet.
    fn is_certain(&self, evidence: &Evidence) -> bool {
        let Self { company, record, issue, agent, .. } = *self;
        // An update that has not been looked into may be a sign of life.
        let understood = record.is_read(issue)
            || record.verdict.is_some()
            || company.is_long_ago(issue.updated_at);
        let is_stalled = self.is_pursued()
            || self.is_unfixed()
            || (understood && company.is_long_ago(self.life_at()));
        // A comment does not remove a blocker, so it must not resolve such an incident.
        let goes_on = record.cause() == Some(evidence.cause());
        match evidence {
            Evidence::Parked(Parking::ByPaperclip) => {
                let was_unavailable = record.cause() == Some(Cause::AgentUnavailable);
                is_stalled || goes_on || was_unavailable || self.reminders().is_some()
            }
            // Pausing an agent ends its run, which does not mean that the work has moved.
            Evidence::AgentUnavailable => {
                let runs_away = running(issue).is_some_and(|run| company.is_runaway(run));
                is_stalled || runs_away || record.cause().is_some_and(Cause::is_stuck)
            }
            Evidence::DeadBlockers(_) | Evidence::Parked(Parking::ByAgent) => is_stalled || goes_on,
            Evidence::NotAdmitted => is_stalled || (goes_on && !agent.wakes_on_demand),
            Evidence::Waiting(_)
            | Evidence::NoProgress
            | Evidence::NoReviewer
            | Evidence::NeverStarted
            | Evidence::Parked(Parking::BlockerDone)
            | Evidence::Unowned
            | Evidence::Silent => is_stalled,
            Evidence::BeingFixed(_)
            | Evidence::OnHold(_)
            | Evidence::Failing(_)
            | Evidence::HungRun(_)
            | Evidence::Runaway(_)
            | Evidence::RunawayStopped(_)
            | Evidence::Looping(_)
            | Evidence::LoopStopped(_)
            | Evidence::LoopGoesOn(_)
            | Evidence::Spending(_)
            | Evidence::IdleTimer(_) => true,
        }
    }

    /// A stall's age runs until progress, however often a reminder stirs the issue.
    fn since(&self, evidence: &Evidence) -> Instant {
        let Self { company, record, issue, records, .. } = *self;
        let life_at = record.life_at(issue);
        let quiet_since =
            if self.history().is_some() { life_at } else { life_at.max(issue.updated_at) };
        let so_far = record.verdict.as_ref().filter(|it| it.cause == evidence.cause());
        let so_far = so_far.map(|verdict| verdict.since);
        match evidence {
            Evidence::OnHold(Hold::RunStopped(run)) => ended_at(run),
            Evidence::OnHold(Hold::BlockedByPerson(at)) => *at,
            Evidence::OnHold(_) => so_far.unwrap_or(company.now).min(company.now),
            Evidence::Failing(failing) => {
                let outage = records.failures.get(OUTAGE).filter(|_| failing.id == OUTAGE);
                let own = record.failure.as_ref().map_or(quiet_since, |held| held.since);
                outage.map_or(own, |outage| outage.since)
            }
            Evidence::HungRun(run) => heard_at(run),
            Evidence::Runaway(run) => began_at(run),
            Evidence::Looping(runs) | Evidence::LoopStopped(runs) | Evidence::LoopGoesOn(runs)
                if runs.cost.runs > 0 =>
            {
                runs.since
            }
            Evidence::Waiting(_) => quiet_since,
            _ => {
                let verdict = record.verdict.as_ref().filter(|it| it.cause != Cause::OnHold);
                let earlier = [verdict.map(|it| it.since), record.episode.map(|it| it.since)];
                earlier.into_iter().flatten().fold(quiet_since, Instant::min)
            }
        }
    }

    /// What is wrong with the agent or its runs, or was decided about them.
    fn obstacle(&self, restartable: bool) -> Option<Evidence<'a>> {
        let Self { company, issue, agent, .. } = *self;
        // A brake comes before any other cause, so that it can always be released.
        if let Some(evidence) = Evidence::of_a_fix(company, issue).or_else(|| self.braked()) {
            return Some(evidence);
        }
        match self.hold() {
            Some(Hold::Tree(hold)) if company.is_held_by_brake(issue) => {
                return Some(Evidence::RunawayStopped(hold));
            }
            Some(hold) => return Some(Evidence::OnHold(hold)),
            None => {}
        }
        let failing = self.failing(restartable);
        let is_in_an_outage = failing.as_ref().is_some_and(|it| it.id == OUTAGE && !it.is_cured);
        // No probe reaches such an agent, so an outage is its cause only while that is news.
        if agent.availability != Availability::Available
            && (!is_in_an_outage || self.records.may_have_recovered(company, agent))
        {
            return Some(Evidence::AgentUnavailable);
        }
        if is_in_an_outage {
            return failing.map(Evidence::Failing);
        }
        company
            .run_in_the_way(issue, Company::is_hung)
            .map(Evidence::HungRun)
            .or_else(|| company.run_in_the_way(issue, Company::is_runaway).map(Evidence::Runaway))
            .or(failing.map(Evidence::Failing))
            .or_else(|| self.looping())
    }

    /// A run that was already under way when the hold began still moves the issue.
    fn hold(&self) -> Option<Hold<'a>> {
        let Self { issue, agent, .. } = *self;
        let person_at = self.history().map_or(0, |history| history.person_at);
        let person_at = person_at.max(issue.person_commented_at.unwrap_or(0));
        // Filing the issue came first, whatever a clock that was set back says.
        let stands = |at: Instant| person_at <= at.max(issue.created_at) + SAME_ACT;
        let stopped = stopped_run(issue).filter(|run| stands(ended_at(run)));
        let is_bare_block = self.parking().is_some_and(|it| it != Parking::BlockerDone);
        let parked = self.history().and_then(|history| history.parked).filter(|_| is_bare_block);
        match (&issue.hold, stopped, parked) {
            _ if running(issue).is_some() => None,
            (Some(tracker::Hold::Company), ..) => Some(Hold::Company),
            (Some(tracker::Hold::Project(id)), ..) => Some(Hold::Project(id)),
            (Some(tracker::Hold::Tree(hold)), ..) => Some(Hold::Tree(hold)),
            (_, Some(run), _) => Some(Hold::RunStopped(run)),
            (.., Some(Parked::ByPerson(at))) if stands(at) => Some(Hold::BlockedByPerson(at)),
            _ => agent.daily_cap_reached.then_some(Hold::DailyCap),
        }
    }

    fn failing(&self, restartable: bool) -> Option<Failing<'a>> {
        let Self { company, issue, agent, .. } = *self;
        let held = self.record.failure.as_ref()?;
        let is_past_it = running(issue).is_some_and(|run| {
            let is_new_to_it = !self.record.cause().is_some_and(Cause::is_failure);
            is_new_to_it || (held.is_cured && company.now - began_at(run) >= PAST_THE_FAILURE)
        });
        let takes_wakes = agent.wakes_on_demand && !issue.awaits_reconciling;
        // Long after the failure, Paperclip can go on putting a run off, or keep it in the queue
        // behind work that Kiki may not see.
        let is_put_off = issue.put_off.as_ref().is_some_and(|it| ended_at(it) > held.failed_at);
        let is_stuck = |run: &Run| {
            run.state == RunState::Queued
                && agent.running.is_empty()
                && company.is_long_ago(run.created_at)
        };
        let is_queued = running(issue).is_none()
            && issue.live_run.as_ref().is_some_and(|run| is_put_off || is_stuck(run));
        let needs_restart =
            restartable && takes_wakes && !is_queued && !self.restarts_brought_no_run(held);
        // No reminder comes before that time, so the wait must not go untold.
        let limited_until = company.limited_until(issue, agent).filter(|at| *at > company.now);
        if is_past_it || (held.is_cured && !needs_restart && limited_until.is_none()) {
            return None;
        }
        let agents_run = company
            .own_runs(agent)
            .find(|it| !company.is_good(it) && ended_at(it) <= held.failed_at);
        let failed = failed_run(issue).filter(|run| !company.fallbacks.is_on_a_spare_model(run));
        let own_run = failed.filter(|run| run.agent == agent.id && ended_at(run) >= held.failed_at);
        let run = own_run.or(agents_run).or(failed);
        let kinds = match (held.kind, run) {
            (Kind::Unknown, Some(run)) => company.fault(run).meaning.kinds.clone(),
            (Kind::Unknown, None) => Vec::new(),
            (kind, _) => vec![kind],
        };
        Some(Failing {
            id: held.failure.clone(),
            kinds,
            run,
            resets_at: held.resets_at.or(limited_until),
            is_cured: held.is_cured,
            is_of_the_account: self.records.failure_of(agent).is_some_and(|(id, failure)| {
                *id == held.failure && failure.is_of_the_account(&agent.id)
            }),
            is_alone: held.is_own
                || company
                    .own_runs(agent)
                    .take_while(|run| !company.is_good(run))
                    .all(|run| run.issue.as_ref() == Some(&issue.id)),
            restarts: held.restarts,
        })
    }

    /// They were declined, or were plain wakes, whose runs are tied to no issue. Reminders, which
    /// have a limit, take over.
    fn restarts_brought_no_run(&self, held: &HeldBy) -> bool {
        held.restarts >= RESTARTS
            && self.history().is_some_and(|history| history.woken_at > held.failed_at)
            && self.issue.live_run.is_none()
    }

    fn recent_runs(&self) -> Option<&'b RecentRuns> {
        self.history()?.recent_runs.as_ref()
    }

    fn braked(&self) -> Option<Evidence<'a>> {
        let brake = self.company.brake_on(self.issue)?;
        let runs = self.recent_runs().cloned().unwrap_or_default();
        Some(match self.records.outruns(self.company, brake, self.issue) {
            true => Evidence::LoopGoesOn(runs),
            false => Evidence::LoopStopped(runs),
        })
    }

    fn looping(&self) -> Option<Evidence<'a>> {
        let progress_at = self.history()?.progress_at;
        let recent = self.recent_runs().filter(|runs| runs.since >= progress_at)?;
        // The window has moved on since the history was read.
        let runs = recent.cost.runs.min(self.issue.recent_runs.into());
        (runs >= self.company.settings.loop_runs.into()).then(|| {
            Evidence::Looping(RecentRuns { cost: Cost { runs, ..recent.cost }, ..recent.clone() })
        })
    }

    /// Whose move it is, if not the assignee's. A reminder's own run is no wait until it is overdue.
    fn wait(&self, overdue: bool) -> Option<Wait<'a>> {
        let Self { company, issue, agent, .. } = *self;
        let question = self.history().and_then(|history| history.question.clone());
        let is_live = issue.live_run.is_some();
        let put_off = issue.put_off.as_ref().filter(|run| {
            wait_of(run).is_some() && (is_live || !company.is_long_ago(ended_at(run)))
        });
        let reviewer = issue.reviewer.as_ref().filter(|_| issue.status == Status::InReview);
        match (reviewer, &issue.live_run, issue.next_check_at) {
            _ if issue.approval_pending => Some(Wait::Approval),
            _ if question.is_some() => question.map(Wait::Answer),
            (Some(Party::Person(_)), ..) => Some(Wait::PersonsReview),
            (Some(Party::Agent(id)), ..) if *id != agent.id => {
                let works = |it: &Agent| can_be_woken(it) && self.records.failure_of(it).is_none();
                Some(Wait::AgentsReview {
                    reviewer: id,
                    can_run: company.agent(id).is_some_and(works),
                })
            }
            _ if put_off.is_some() && running(issue).is_none() => put_off.map(Wait::PutOff),
            (_, Some(run), _) if overdue && run.state != RunState::Running => Some(Wait::Run(run)),
            (.., Some(check_at)) if !company.is_long_ago(check_at) => Some(Wait::Monitor(check_at)),
            _ => issue.has_private_child.then_some(Wait::PrivateChild),
        }
    }

    /// Nothing stands in the assignee's way.
    fn neglect(&self) -> Evidence<'a> {
        let Self { company, issue, agent, .. } = *self;
        // No restart frees what Paperclip parked while its agent takes no wakes.
        let is_the_cause = |it: &Parking| *it != Parking::ByPaperclip || agent.wakes_on_demand;
        // A person can cancel a run that is still in the queue.
        let has_run_on_it = |run: &Run| {
            run.agent == agent.id
                && (run.started_at.is_some() || self.history().is_some_and(|it| it.ran_at > 0))
        };
        if let Some(parking) = self.parking().filter(is_the_cause) {
            Evidence::Parked(parking)
        } else if !agent.wakes_on_demand || self.reminders().is_some_and(|it| it.declined.is_some())
        {
            Evidence::NotAdmitted
        } else if self.reminders().is_some_and(|it| it.lacks_progress(company.settings)) {
            Evidence::NoProgress
        } else if issue.status == Status::InReview && issue.reviewer.is_none() {
            Evidence::NoReviewer
        } else if issue.last_run.as_ref().is_some_and(has_run_on_it) {
            Evidence::Silent
        } else {
            Evidence::NeverStarted
        }
    }
}
