//! Whether somebody else has stepped in. A person's act is the fix's own only if it matches one of
//! the task's steps, and came no later than the fix last acted.

use kiki_wit::{
    agents::Availability,
    tracker::{Issue, Status},
    types::{Instant, Run},
};

use super::task::Judge;
use crate::recovery::{
    company::{began_at, ended_at, overridden, running, stopped_run},
    records::Parked,
    remedies::fresh_session,
    steps::{Effect, PageStep, Step},
};

impl Judge<'_> {
    /// A person has stopped or paused the work, or told Kiki to leave it. A run that a step of this task
    /// cancelled does not count.
    pub(super) fn was_overruled(&self, issue: &Issue) -> bool {
        let Self { fix, task, .. } = *self;
        let parked =
            self.history().and_then(|it| it.parked).filter(|_| issue.status == Status::Blocked);
        let is_a_stop = |run: &Run| {
            let is_own_step = task.expects == Effect::Stop
                || (task.saw.run.as_ref() == Some(&run.id)
                    && task.has_page_step(PageStep::cancels_the_run));
            ended_at(run) >= fix.at && !is_own_step
        };
        // A pause from before the fix's first turn is an obstacle instead.
        let is_paused = task.expects == Effect::Run
            && (issue.hold.is_some()
                || self.agent().is_some_and(|it| it.availability == Availability::Paused));
        matches!(parked, Some(Parked::ByPerson(at)) if at > fix.at)
            || stopped_run(issue).is_some_and(is_a_stop)
            || self.company.is_exempt(issue)
            || (is_paused && running(issue).is_none() && fix.tasks.iter().any(|it| it.tries > 0))
    }

    /// The issue is no longer as the fix saw it. Agents in a loop pass it on by themselves, which
    /// does not stay the brake.
    pub(super) fn was_taken_back(&self, issue: &Issue) -> bool {
        let Self { fix, task, .. } = *self;
        let holder = self.company.assignee(issue).map(|agent| agent.id.as_str());
        // After a crash, a change that an agent has undone looks like one that was never made.
        let was_passed_on =
            task.tries > 0 && self.history().is_some_and(|it| it.passed_at > fix.at);
        let is_anothers = was_passed_on
            || (holder != task.saw.assignee.as_deref() && holder != fix.agent_of(task));
        let stepped_in = self.stepped_in_at().is_some();
        let has_another_override = task.steps.iter().any(|step| {
            matches!(step, Step::Override(it) if ![&it.from, &it.to].iter().any(|value| value.as_deref() == overridden(issue, &it.key)))
        });
        let has_another_engine = self.agent().is_some_and(|agent| {
            task.steps.iter().any(|step| fresh_session::is_outdated(step, agent, issue))
        });
        task.expects != Effect::Stop
            && (is_anothers || stepped_in || has_another_override || has_another_engine)
    }

    /// A person stepped in, and the latest run began after that.
    pub(super) fn was_restarted_by_hand(&self) -> bool {
        let latest = self.issue().and_then(|it| running(it).or(it.last_run.as_ref()));
        let began_at = latest.map(began_at).max(self.history().map(|history| history.ran_at));
        self.stepped_in_at().is_some_and(|at| began_at >= Some(at))
    }

    /// When a person last moved, reassigned or commented on the issue since the fix began.
    fn stepped_in_at(&self) -> Option<Instant> {
        let (fix, task, history) = (self.fix, self.task, self.history()?);
        let reconciles = task.has_page_step(|it| matches!(it, PageStep::FindStoppedRun { .. }));
        let moves = reconciles && self.issue().is_none_or(|it| it.status != Status::InReview);
        let assigns =
            reconciles || task.has_page_step(|it| matches!(it, PageStep::Reassign { .. }));
        // Kiki posts a board member's answer in their name.
        let writes = (fix.answer.is_some() && fix.by.board_user().is_some() && task.tries > 0)
            || task.has_page_step(|it| matches!(it, PageStep::Interrupt { .. }));
        let acts = [
            (history.moved_at, moves),
            (history.assigned_at, assigns),
            (history.commented_at, writes),
        ];
        let anothers = acts.into_iter().filter(|&(at, matches_a_step)| {
            at > fix.at && !(matches_a_step && self.was_acting_at(at))
        });
        anothers.map(|(at, _)| at).max()
    }
}
