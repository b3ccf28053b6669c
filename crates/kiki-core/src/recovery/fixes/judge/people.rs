//! Whether somebody else has stepped in. A person's act is the fix's own only if it matches one of
//! the task's steps, never by its time.

use kiki_wit::{
    tracker::{Issue, Status},
    types::Run,
};

use super::task::Judge;
use crate::recovery::{
    company::ended_at,
    records::Parked,
    steps::{Effect, PageStep},
};

impl Judge<'_> {
    /// A person has stopped the work, or told Kiki to leave it. A run that a step of this task
    /// cancelled does not count.
    pub(super) fn was_overruled(&self, issue: &Issue) -> bool {
        let Self { fix, task, .. } = *self;
        let parked =
            self.history().and_then(|it| it.parked).filter(|_| issue.status == Status::Blocked);
        let is_a_stop = |run: &Run| {
            let is_own_step = task.expects == Effect::Stop
                || (task.saw.run.as_ref() == Some(&run.id)
                    && task.has_page_step(PageStep::cancels_the_run));
            run.stopped_by_person && ended_at(run) >= fix.at && !is_own_step
        };
        matches!(parked, Some(Parked::ByPerson(at)) if at > fix.at)
            || (issue.live_run.is_none() && issue.last_run.as_ref().is_some_and(is_a_stop))
            || self.company.is_exempt(issue)
    }

    /// The issue is no longer as the fix saw it. Agents in a loop pass it on by themselves, which
    /// does not stay the brake.
    pub(super) fn was_taken_back(&self, issue: &Issue) -> bool {
        let Self { fix, task, .. } = *self;
        let holder = self.company.assignee(issue).map(|agent| agent.id.as_str());
        let is_anothers = holder != task.saw.assignee.as_deref() && holder != fix.agent_of(task);
        let reconciles = task.has_page_step(|it| matches!(it, PageStep::FindStoppedRun { .. }));
        let was_moved = self.history().is_some_and(|it| it.moved_at > fix.at)
            && !(reconciles && issue.status != Status::InReview);
        // An answer is no less due because somebody else has written too.
        let writes = fix.answer.is_some()
            || task.has_page_step(|it| matches!(it, PageStep::Interrupt { .. }));
        let was_commented = issue.person_commented_at > Some(fix.at) && !writes;
        task.expects != Effect::Stop && (is_anothers || was_moved || was_commented)
    }
}
