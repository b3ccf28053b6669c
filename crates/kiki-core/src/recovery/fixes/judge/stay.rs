//! How long an issue stays on a spare. That outlasts its task, which ends once the work runs.
//!
//! | When                                               | The stay ends as | A model    | A stand-in       |
//! |----------------------------------------------------|------------------|------------|------------------|
//! | the issue is closed or out of sight                | `Closed`         | is removed | keeps what it began |
//! | somebody changes the assignee or the model         | `Overruled`      | is removed | is left alone    |
//! | a run on the spare fails for good, or none starts  | `Failed`         | is removed | gives it back    |
//! | the failure, the entry or the mode `act` is over   | `Withdrawn`      | is removed | keeps what it began |

use kiki_wit::{tracker::Issue, types::RunState};

use super::task::Judge;
use crate::{
    failure::Kind,
    recovery::{
        company::{Company, assigned_agent, ended_at, is_open, may_work, running},
        fallback::{End, Spare, Stay},
        fixes::{
            fix::{Fix, Task, TaskState},
            list::Fixes,
        },
        records::IssueRecords,
    },
    time::Instant,
};

impl Fix {
    pub(super) fn judge_stays(&mut self, company: &Company, records: &IssueRecords) {
        let Some(spare) = self.spare.clone() else { return };
        for place in 0..self.tasks.len() {
            let task = &mut self.tasks[place];
            let issue = company.issue(&task.subject.issue_id).filter(|it| is_open(it.status));
            let owner = task.saw.assignee.as_deref().and_then(|id| company.agent(id));
            task.stay.is_past |= owner.is_none_or(|it| records.failure_of(it).is_none());
            task.see(company.now, issue);
            if task.stay.end.is_none() {
                // A person may have picked the same stand-in, even where Kiki's own change was lost.
                let assigned_at = records.history(&task.subject.issue_id).map(|it| it.assigned_at);
                if task.stay.since.is_some() && assigned_at > task.stay.since {
                    task.undo.retain(|undo| !undo.is_a_return());
                }
                let judge = Judge { fix: self, task: &self.tasks[place], company, records };
                let end = issue.map_or(Some(End::Closed), |it| judge.end_of_stay(&spare, it));
                end.into_iter().for_each(|end| self.tasks[place].end_stay(company.now, end));
            }
        }
        let has_failed = self.tasks.iter().any(|task| task.stay.has_failed_for_all());
        let waits_in_vain = self.tasks.iter().any(|task| task.state == TaskState::Waiting)
            && company.is_long_ago(self.moved_at)
            && is_full_of_stalls(company, &spare);
        for task in self.tasks.iter_mut().filter(|task| task.state == TaskState::Waiting) {
            if has_failed {
                task.state = TaskState::Withheld;
            } else if task.stay.end.is_some() {
                task.state = TaskState::Skipped;
            } else if waits_in_vain && task.stay.since.is_none() {
                let why = format!(
                    "It found no room with {}, whose issues are not moving. Choose another fallback.",
                    spare.name(company.agents)
                );
                task.state = TaskState::Failed { at: company.now, why };
            }
        }
    }
}

/// No room will come free on this stand-in by itself.
fn is_full_of_stalls(company: &Company, spare: &Spare) -> bool {
    let held = company.fallbacks.carried().filter(|it| it.spare == *spare);
    company.fallbacks.room().is_full(spare)
        && held.filter_map(|it| company.issue(&it.subject.issue_id)).all(|issue| {
            issue.live_run.is_none()
                && company.is_long_ago(issue.last_run.as_ref().map_or(0, ended_at))
        })
}

impl Fixes {
    /// Ends every stay, since Kiki no longer acts. `issues` are those that it can still see.
    pub fn withdraw(&mut self, now: Instant, issues: &[Issue]) {
        for fix in self.list.iter_mut().filter(|fix| fix.spare.is_some()) {
            for task in fix.tasks.iter_mut().filter(|task| task.stay.end.is_none()) {
                task.see(now, issues.iter().find(|it| it.id == task.subject.issue_id));
                task.end_stay(now, End::Withdrawn);
            }
        }
    }
}

impl Task {
    fn see(&mut self, now: Instant, issue: Option<&Issue>) {
        let is_shown = issue.is_some_and(|issue| self.shows_on(issue));
        let stay = &mut self.stay;
        (stay.since, stay.until) = (stay.since.min(Some(now)), stay.until.min(Some(now)));
        let Some(issue) = issue.filter(|_| stay.goes_on()) else { return };
        stay.is_applied |= is_shown;
        // A change that got no answer may yet land, but no run so far has had it.
        if !stay.is_applied {
            stay.since = Some(now);
        }
        let mut runs = running(issue).into_iter().chain(&issue.last_run);
        stay.has_begun |=
            runs.any(|run| Some(&*run.agent) == assigned_agent(issue) && stay.saw_start(run));
    }

    fn end_stay(&mut self, now: Instant, end: End) {
        let Stay { since, has_begun, .. } = self.stay;
        match &end {
            _ if !self.is_open() => {}
            End::Failed { why, .. } => self.state = TaskState::Failed { at: now, why: why.clone() },
            End::Overruled | End::Withdrawn if !has_begun => self.state = TaskState::Skipped,
            _ => {}
        }
        let keeps_it = has_begun && !matches!(end, End::Failed { .. });
        self.undo.retain(|undo| since.is_some() && !(keeps_it && undo.is_a_return()));
        self.stay.until = self.stay.until.or(self.undo.is_empty().then_some(now));
        self.stay.end = Some(end);
    }
}

impl Judge<'_> {
    fn end_of_stay(&self, spare: &Spare, issue: &Issue) -> Option<End> {
        let Self { fix, task, company, .. } = *self;
        let (stay, owner) = (&task.stay, task.saw.assignee.as_deref()?);
        let is_as_left = task.shows_on(issue) && assigned_agent(issue) == fix.agent_of(task);
        let is_wanted =
            fix.by.is_person() || company.fallbacks.spares_for(owner).any(|it| it == spare);
        let gets_around_a_decision =
            !stay.is_applied && !company.agent(owner).is_some_and(may_work);
        let is_stuck_behind_a_retry = spare.stand_in().is_none()
            && !(stay.has_begun || fix.uses_page)
            && company.has_a_far_retry(issue);
        match (self.breakdown(spare, issue), &task.state) {
            _ if stay.is_applied && !is_as_left => Some(End::Overruled),
            (Some(end), _) => Some(end),
            _ if stay.is_past || !is_wanted || gets_around_a_decision => Some(End::Withdrawn),
            // Paperclip set that retry only after Kiki had looked, and a wake would only join it.
            _ if is_stuck_behind_a_retry => {
                let why = "Paperclip has set its retry for the reset time.".into();
                Some(End::Failed { why, for_all: false })
            }
            _ if task.is_open() || stay.has_begun => None,
            (_, TaskState::Failed { why, .. }) => {
                Some(End::Failed { why: why.clone(), for_all: stay.since.is_some() })
            }
            _ if stay.is_applied => Some(End::Overruled),
            _ => Some(End::Withdrawn),
        }
    }

    /// A provider's trouble or an unknown one may pass with Paperclip's retries.
    fn breakdown(&self, spare: &Spare, issue: &Issue) -> Option<End> {
        let Self { fix, task, company, .. } = *self;
        let run = issue.last_run.as_ref().filter(|run| {
            let is_on_it = Some(&*run.agent) == fix.agent_of(task) && task.stay.saw_start(run);
            is_on_it && run.state != RunState::Cancelled
        })?;
        if company.is_good(run) || running(issue).is_some() {
            return None;
        }
        let fault = company.fault(run);
        let has_worked = company.fallbacks.has_worked(spare);
        let may_be_misspelt =
            !has_worked && spare.stand_in().is_none() && fault.may_be(&[Kind::SetUp]);
        let hint = if may_be_misspelt { " Check the model's name." } else { "" };
        let may_pass = fault.meaning.kinds.is_empty() || fault.is_likeliest(&[Kind::Provider]);
        (issue.live_run.is_none() || !may_pass).then(|| End::Failed {
            why: format!("Its run failed{}.{hint}", fault.with_quote()),
            for_all: !has_worked || fault.is(&[Kind::Limit, Kind::Login]),
        })
    }
}
