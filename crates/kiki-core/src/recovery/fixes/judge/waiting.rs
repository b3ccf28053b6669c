//! What can become of a task before its turn.

use kiki_wit::{agents::Availability, tracker::Issue, types::Run};

use super::task::{GRACE, Judge};
use crate::recovery::{
    company::{began_at, ended_at, failed_run, running},
    fallback::Spare,
    fixes::fix::{Task, TaskState},
    records::PAST_THE_FAILURE,
    steps::{Effect, Step},
};

impl Judge<'_> {
    pub(super) fn while_waiting(&self, issue: &Issue) -> Option<TaskState> {
        let Self { fix, task, company, .. } = *self;
        let latest = running(issue).or(issue.last_run.as_ref()).filter(|_| fix.answer.is_none());
        if task.expects == Effect::Run
            && latest.is_some_and(|it| self.is_its_agents(it) && self.is_its_own(it))
        {
            return self.runs_count_from().map(TaskState::Started);
        }
        // A run that is likely to fail takes nothing back, so the task waits to see.
        let is_at_work =
            |run: &Run| !self.is_failing() || company.now - began_at(run) >= PAST_THE_FAILURE;
        let has_run =
            |run: &Run| company.is_good(run) && ended_at(run) > fix.at && self.yields_to(run);
        // Further runs may have followed that one since the last sweep.
        let earlier = company.assignee(issue).into_iter().flat_map(|agent| &agent.latest_runs);
        let earlier = earlier.filter(|run| run.issue.as_ref() == Some(&issue.id));
        if self.anothers_run(issue).is_some_and(is_at_work)
            || issue.last_run.iter().chain(earlier).any(has_run)
        {
            return Some(TaskState::Skipped);
        }
        let waited = company.now - fix.moved_at;
        if waited >= self.longest_wait() {
            return self
                .failed("Its turn never came. Raise the wake budget, or restart it by hand.");
        }
        if task.expects != Effect::Run {
            return None;
        }
        if self.meets_a_failure() && self.fails_again(issue) {
            return Some(TaskState::Withheld);
        }
        // A newer Paperclip completes a resume in the background.
        let is_resuming = fix.uses_page
            && waited < GRACE
            && self.agent().is_some_and(|it| {
                matches!(it.availability, Availability::Paused | Availability::Starting)
            });
        self.obstacle(issue).filter(|_| !is_resuming).and_then(|why| self.failed(why))
    }

    /// It is a run of the agent who is to work on the issue, on the spare if there is one.
    fn is_its_agents(&self, run: &Run) -> bool {
        let Self { fix, task, .. } = *self;
        Some(&*run.agent) == fix.agent_of(task) && (fix.spare.is_none() || task.stay.is_applied)
    }

    /// A run is no substitute for an answer, nor for a change of what blocks or closes the issue.
    /// The page's calls on the issue deal with the runs that it has by then, whoever's they are.
    fn yields_to(&self, run: &Run) -> bool {
        let insists = |step: &Step| match step {
            Step::DropBlocker(id) => self.issue().is_some_and(|it| it.blocked_by.contains(id)),
            Step::Release => self.issue().is_some_and(|it| self.company.brake_on(it).is_some()),
            _ => matches!(step, Step::Brake | Step::Finish),
        };
        let is_the_pages = self.task.has_page_step(|_| true) && self.was_acting_at(run.created_at);
        let may_be_its_doing =
            self.runs_count_from().is_some() && (self.is_its_agents(run) || is_the_pages);
        self.fix.answer.is_none() && !may_be_its_doing && !self.task.steps.iter().any(insists)
    }

    /// A running run that the fix did not start, and to which it yields.
    pub fn anothers_run<'i>(&self, issue: &'i Issue) -> Option<&'i Run> {
        running(issue).filter(|run| self.yields_to(run))
    }

    fn is_failing(&self) -> bool {
        let record = self.records.issues.get(&self.task.subject.issue_id);
        record.and_then(|record| record.failure.as_ref()).is_some_and(|held| !held.is_cured)
    }

    /// Whether Kiki knows of a failure that would hit its run. A spare model is there to avoid it.
    pub fn meets_a_failure(&self) -> bool {
        let record = self.records.issues.get(&self.task.subject.issue_id);
        let held = record.and_then(|record| record.failure.as_ref());
        let avoids_it = matches!(self.fix.spare, Some(Spare::Model(_)));
        self.agent().filter(|_| !avoids_it).is_some_and(|agent| {
            self.records.failure_of(agent).is_some()
                || held.is_some_and(|held| held.agent == agent.id && !held.is_cured)
        })
    }

    /// Since the fix began, its agent's runs have failed, or this issue's, or the one that went first.
    fn fails_again(&self, issue: &Issue) -> bool {
        let Self { fix, task, company, records } = *self;
        let failing = self.agent().filter(|agent| records.failure_of(agent).is_some());
        let agents = failing.and_then(|agent| company.own_runs(agent).next());
        // A run on the old session says nothing about a fresh one.
        let is_afresh =
            task.steps.iter().any(|it| matches!(it, Step::Override(_) | Step::WakeAfresh));
        let issues = failed_run(issue).filter(|run| self.is_its_agents(run) && !is_afresh);
        let trial_failed = |task: &Task| {
            task.tries > 0 && matches!(task.state, TaskState::Failed { .. } | TaskState::Withheld)
        };
        // One that lies in the future is from before the clock was set back.
        let is_since = |run: &Run| {
            began_at(run) >= fix.at && (fix.at + 1..=company.now).contains(&ended_at(run))
        };
        agents.into_iter().chain(issues).any(|run| !company.is_good(run) && is_since(run))
            || (!fix.is_proven && fix.tasks.iter().any(trial_failed))
    }

    pub(super) fn is_past_the_failure(&self) -> bool {
        let Some(issue) = self.issue().filter(|_| self.task.is_open()) else {
            return self.task.is_open() && self.has_worked();
        };
        let has_lasted = |run: &Run| self.company.now - began_at(run) >= PAST_THE_FAILURE;
        let good = issue.last_run.as_ref().filter(|run| self.company.is_good(run));
        let lasting = running(issue).filter(|run| has_lasted(run));
        self.has_worked() || good.into_iter().chain(lasting).any(|run| self.is_its_own(run))
    }
}
