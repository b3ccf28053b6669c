//! What the runs of a started task show.

use kiki_wit::{
    tracker::{Issue, Status},
    types::{Run, RunState},
};

use super::task::{GRACE, Judge};
use crate::{
    names::name,
    recovery::{
        cause::Cause,
        company::{Company, assigned_agent, began_at, ended_at, has_blockers},
        diagnosis::wait_of,
        fixes::fix::TaskState,
        records::Headway,
        steps::PageStep,
    },
    time::{Instant, SECOND},
};

/// Paperclip follows up on a run, or parks its issue, within this time.
const SETTLING: i64 = 90 * SECOND;
/// More runs than one wake and its retries or follow-ups.
const RUNS_THAT_DECIDE: u64 = 5;

impl<'a> Judge<'a> {
    pub(super) fn judge_runs(&self, issue: &'a Issue, since: Instant) -> Option<TaskState> {
        let Self { fix, task, company, .. } = *self;
        let ended = issue.last_run.as_ref().filter(|run| self.is_its_own(run));
        let runs = self.history().and_then(|it| it.recent_runs.as_ref());
        let was_a_loop = fix.cause == Cause::Looping;
        let enough = if was_a_loop { company.settings.loop_runs.into() } else { RUNS_THAT_DECIDE };
        let has_enough_runs = runs.is_some_and(|it| it.since >= fix.at && it.cost.runs >= enough);
        if was_a_loop && has_enough_runs {
            return self
                .failed("It is looping again. Brake it, then answer its agent or reassign it.");
        }
        let is_decided = has_enough_runs || company.now - since >= self.longest_wait();
        let failure = ended.filter(|run| run.state == RunState::Failed);
        // Paperclip's retries would only show again what is known.
        if let Some(run) = failure.filter(|_| self.meets_a_failure()) {
            return self.run_failed(run);
        }
        // A former assignee's waiting run will never start, and only a wake clears it away.
        let may_start = |run: &&Run| {
            run.state == RunState::Running || Some(&*run.agent) == assigned_agent(issue)
        };
        let Some(live) =
            issue.live_run.as_ref().filter(may_start).filter(|_| !(is_decided && ended.is_some()))
        else {
            return match (failure, ended) {
                (Some(run), _) => self.run_failed(run),
                (None, Some(run)) => self.judge_work(issue, run, is_decided),
                (None, None) => self.try_again(issue, since),
            };
        };
        let is_overdue = company.now - since >= GRACE;
        let has_outlived_its_cancel = task.saw.run.as_ref() == Some(&live.id)
            && task.has_page_step(PageStep::cancels_the_run);
        match live.state {
            RunState::Running if has_outlived_its_cancel && !is_overdue => None,
            RunState::Running if self.has_worked() && company.is_long_ago(began_at(live)) => {
                Some(TaskState::Ran)
            }
            RunState::Running if has_outlived_its_cancel || company.never_ends(live) => {
                self.failed("Its run does not end. Give the work to another agent.")
            }
            RunState::Running => None,
            // A retry that is set for much later will not show the fix soon.
            _ if failure.is_some_and(|run| company.now - ended_at(run) >= GRACE) => {
                self.run_failed(failure?)
            }
            _ if !is_overdue => None,
            _ => self.why_still_queued(issue, since).and_then(|why| self.failed(why)),
        }
    }

    /// None while the run may yet start by itself.
    fn why_still_queued(&self, issue: &'a Issue, since: Instant) -> Option<String> {
        let company = self.company;
        let put_off = issue.put_off.as_ref().filter(|run| ended_at(run) >= since);
        let waits_for = put_off.filter(|_| company.is_long_ago(since)).and_then(wait_of);
        match (company.run_in_the_way(issue, Company::never_ends), waits_for) {
            (Some(run), _) => Some(format!(
                "It waits behind a run of {} that does not end. Cancel that run first.",
                company.agent(&run.agent).map(name).unwrap_or_default()
            )),
            (_, Some(what)) => {
                Some(format!("Paperclip keeps putting off its run, which waits for {what}."))
            }
            _ if company.now - since >= self.longest_wait() => {
                Some("Its run never left the queue. See what else its agent runs.".into())
            }
            _ => self.obstacle(issue),
        }
    }

    fn run_failed(&self, run: &Run) -> Option<TaskState> {
        let fault = self.company.fault(run);
        self.failed(format!("Its run failed{}. {}", fault.with_quote(), fault.meaning.advice))
    }

    fn judge_work(&self, issue: &Issue, run: &Run, is_decided: bool) -> Option<TaskState> {
        let rested = self.company.now - ended_at(run);
        let is_read = self.is_read(issue);
        let has_settled = is_decided || (is_read && rested >= SETTLING);
        let advanced =
            self.history().is_some_and(|it| it.headway(self.fix.at..) == Headway::Advanced);
        match self.has_worked() {
            _ if !is_read && !has_settled => None,
            _ if issue.status == Status::Blocked && !has_blockers(issue) => {
                self.failed("It ran and is blocked again. Read the agent's last words, then answer it or reassign it.")
            }
            true if advanced || has_settled => Some(TaskState::Ran),
            false if has_settled => self.failed("It ran, but its agent did nothing. Tell the agent what to do, or reassign it."),
            _ => None,
        }
    }
}
