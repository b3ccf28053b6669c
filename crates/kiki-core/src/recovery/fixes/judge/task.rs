//! The next state of one task.

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::Issue,
    types::Run,
};

use crate::{
    names::name,
    recovery::{
        company::{Company, assigned_agent, began_at, is_open, overridden},
        fixes::fix::{Fix, Task, TaskState},
        records::{HistorySummary, IssueRecords},
        steps::{Effect, PageStep, Step},
    },
    time::{DAY, Instant, MINUTE, SECOND},
};

/// How long a step's effect may take to show.
pub(super) const GRACE: i64 = 2 * MINUTE;
/// From the start of a hook to the last step of a turn in it.
const LONGEST_TURN: i64 = 30 * SECOND;
const TRIES: u32 = 3;

/// One task, with what is known about its issue.
pub(in crate::recovery::fixes) struct Judge<'a> {
    pub fix: &'a Fix,
    pub task: &'a Task,
    pub company: &'a Company<'a>,
    pub records: &'a IssueRecords,
}

impl<'a> Judge<'a> {
    pub(super) fn next_state(&self) -> Option<TaskState> {
        let Self { task, records, .. } = *self;
        let since = match task.state {
            TaskState::Waiting => None,
            TaskState::Started(at) => Some(at),
            _ => return None,
        };
        // A blocker that is to be reopened is closed until Kiki has moved it.
        let is_to_reopen = |issue: &Issue| task.saw.closed_in == Some(issue.status_version);
        let Some(issue) = self.issue().filter(|it| is_open(it.status) || is_to_reopen(it)) else {
            let record = records.issues.get(&task.subject.issue_id);
            let is_unread = record.and_then(|it| it.left_at) > self.history().map(|it| it.read_at);
            return match task.expects {
                _ if is_unread => None,
                Effect::Run if self.has_worked() && !self.was_restarted_by_hand() => {
                    Some(TaskState::Ran)
                }
                _ => Some(TaskState::Skipped),
            };
        };
        match (since, task.expects) {
            (None, _) if self.was_overruled(issue) || self.was_taken_back(issue) => {
                Some(TaskState::Skipped)
            }
            (None, _) => self.while_waiting(issue),
            (Some(_), Effect::Run) if self.was_overruled(issue) || self.was_restarted_by_hand() => {
                Some(TaskState::Skipped)
            }
            (Some(_), Effect::Run) if self.has_left_its_agent(issue) && self.is_read(issue) => {
                Some(if self.has_worked() { TaskState::Ran } else { TaskState::Skipped })
            }
            (Some(since), Effect::Run) => self.judge_runs(issue, since),
            _ if task.steps.iter().all(|step| self.shows(issue, step)) => Some(TaskState::Changed),
            (Some(since), _) => self.try_again(issue, since),
        }
    }

    pub(super) fn issue(&self) -> Option<&'a Issue> {
        self.company.issue(&self.task.subject.issue_id)
    }

    pub(super) fn history(&self) -> Option<&'a HistorySummary> {
        self.records.history(&self.task.subject.issue_id)
    }

    pub(super) fn is_read(&self, issue: &Issue) -> bool {
        self.records.issues.get(&issue.id).is_some_and(|record| record.is_read(issue))
    }

    /// It is with a person or with nobody, so no further run will come.
    fn has_left_its_agent(&self, issue: &Issue) -> bool {
        self.company.assignee(issue).is_none() && self.task.saw.assignee.is_some()
    }

    pub fn agent(&self) -> Option<&'a Agent> {
        self.company.agent(self.fix.agent_of(self.task)?)
    }

    pub(super) fn failed(&self, why: impl Into<String>) -> Option<TaskState> {
        Some(TaskState::Failed { at: self.company.now, why: why.into() })
    }

    /// From when on a run is this task's doing. None while nothing was done that could start one.
    pub(super) fn runs_count_from(&self) -> Option<Instant> {
        let Self { fix, task, .. } = *self;
        let is_helped = fix.spare.is_some() || fix.frees_all || task.has_page_step(|_| true);
        match task.state {
            _ if fix.spare.is_some() && !task.stay.is_applied => None,
            _ if !is_helped => task.changed_at,
            TaskState::Started(at) if task.tries <= 1 => Some(at),
            _ => Some(fix.at),
        }
    }

    /// As `runs_count_from`, but none while the issue is still with an agent that it is to leave.
    fn own_runs_from(&self) -> Option<Instant> {
        let Self { fix, task, .. } = *self;
        let former = task.saw.assignee.as_deref();
        let is_handed_over = fix.agent_of(task) == former
            || task.changed_at.is_some()
            || task.has_page_step(|it| matches!(it, PageStep::Reassign { .. }))
            || self.issue().is_some_and(|it| assigned_agent(it) != former);
        self.runs_count_from().filter(|_| is_handed_over)
    }

    /// What happened later cannot be a step of Kiki's or of the page.
    pub(super) fn was_acting_at(&self, at: Instant) -> bool {
        at < self.fix.moved_at + LONGEST_TURN
    }

    /// One that ended in the instant of the fix is the trouble that it answers.
    pub(super) fn is_its_own(&self, run: &Run) -> bool {
        self.own_runs_from()
            .is_some_and(|since| began_at(run) >= since && run.ended_at != Some(since))
    }

    /// A run of its own did not fail, and left a comment, some work or a finished issue. One that
    /// lies in the future is from before the clock was set back.
    pub(super) fn has_worked(&self) -> bool {
        let known = self.history().zip(self.own_runs_from());
        known.is_some_and(|(it, since)| (since..=self.company.now + MINUTE).contains(&it.ran_at))
    }

    pub(super) fn longest_wait(&self) -> i64 {
        DAY.max(4 * self.company.stall_after())
    }

    /// Whether the issue is as this step of Kiki's would leave it.
    fn shows(&self, issue: &Issue, step: &Step) -> bool {
        let is_assigned =
            self.fix.agent.as_deref().is_none_or(|id| assigned_agent(issue) == Some(id));
        match step {
            Step::Brake => self.company.brake_on(issue).is_some(),
            Step::Release => self.company.brake_on(issue).is_none(),
            Step::DropBlocker(id) => !issue.blocked_by.contains(id),
            Step::Override(change) => overridden(issue, &change.key) == change.to.as_deref(),
            Step::Assign => is_assigned,
            Step::PutToWork => is_assigned && is_open(issue.status),
            Step::Finish => false,
            Step::Page(PageStep::HoldTree { .. }) => issue.hold.is_some(),
            Step::Page(_) | Step::Comment | Step::Wake | Step::WakeAfresh => true,
        }
    }

    /// Why Paperclip would not run it, and what to do about that.
    pub(super) fn obstacle(&self, issue: &Issue) -> Option<String> {
        let Some(agent) = self.agent() else {
            return Some("It has no agent. Assign it to one.".into());
        };
        let (state, cure) = match agent.availability {
            Availability::OverBudget => ("is still over budget", "Raise its budget"),
            Availability::Paused => ("is still paused", "Resume it"),
            Availability::Available if !agent.wakes_on_demand => {
                ("still takes no wakes", "Switch on \"Wake on demand\"")
            }
            Availability::Available if agent.daily_cap_reached => {
                ("is still at its daily cap", "Raise the cap")
            }
            Availability::Available if issue.hold.is_some() => {
                return Some(
                    "Its company, project or tree is still paused. Resume that first.".into(),
                );
            }
            Availability::Available => {
                let why = "Paperclip wants a person to confirm what its stopped run did. Restart it from Kiki's page.";
                let has_just_confirmed =
                    self.fix.uses_page && self.company.now - self.fix.moved_at < GRACE;
                return (issue.awaits_reconciling && !has_just_confirmed).then(|| why.into());
            }
            _ => ("cannot run", "Make it available"),
        };
        Some(format!("{} {state}. {cure}, or give the work to another agent.", name(agent)))
    }

    /// Kiki crashed, a call was lost, or a run that Paperclip promised never came. Braking is tried
    /// again at once, since each sweep of delay costs runs.
    pub(super) fn try_again(&self, issue: &Issue, since: Instant) -> Option<TaskState> {
        let grace = if self.task.expects == Effect::Stop { 1 } else { GRACE };
        let done_at = if self.task.tries == 0 { self.fix.moved_at } else { since };
        match self.obstacle(issue).filter(|_| self.task.expects == Effect::Run) {
            _ if self.company.now - done_at < grace => None,
            _ if self.was_taken_back(issue) => Some(TaskState::Skipped),
            Some(why) => self.failed(why),
            None if self.task.tries < TRIES => Some(TaskState::Waiting),
            None => self.failed(format!(
                "Nothing came of {TRIES} tries. Look at the issue, or reassign it."
            )),
        }
    }
}
