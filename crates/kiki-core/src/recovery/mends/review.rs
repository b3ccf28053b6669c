//! Watches what comes of each remedy. It checks effects, and trusts no status code.

use kiki_wit::{
    agents::Availability,
    tracker::{self, Issue, Status},
    types::{Run, RunState},
};

use super::{
    Mends,
    mend::{Mend, Stage, Task, TaskState},
};
use crate::{
    names::name,
    recovery::{
        company::{Company, assigned_agent, began_at, ended_at, failed_run, has_blockers, is_open},
        records::{HistorySummary, IssueRecords, Parked},
        remedy::Remedy,
    },
    text::count,
    time::{DAY, Instant, MINUTE, SECOND},
};

/// How long the page may be silent, and how long a run may take to show.
const GRACE: i64 = 2 * MINUTE;
/// Paperclip follows up on a run, or parks its issue, within this time.
const SETTLING: i64 = 90 * SECOND;
const TRIES: u32 = 3;
/// More runs than one wake and its retries or follow-ups.
const RUNS_THAT_DECIDE: u32 = 5;

impl Mends {
    pub fn review(&mut self, company: &Company, records: &IssueRecords) {
        for mend in self.list.iter_mut().filter(|mend| mend.ended_at().is_none()) {
            mend.at = mend.at.min(company.now);
            if let Some(stage) = mend.review(company, records) {
                self.news.push(mend.end(company.now, stage));
            }
        }
        self.forget_the_old(company.now);
    }
}

impl Mend {
    /// The stage at which it stops working, if it has come to that.
    fn review(&mut self, company: &Company, records: &IssueRecords) -> Option<Stage> {
        let (at, first) = (company.now, self.tasks.first());
        let first_issue = first.and_then(|task| company.issue(&task.subject.issue_id));
        match self.stage {
            Stage::Holding(_) => {
                let is_on =
                    |it: &Issue| company.brake_on(it).is_some() || company.is_held_by_brake(it);
                let closed = Stage::Closed { at, detail: "The brake is off.".into() };
                return (!first_issue.is_some_and(is_on)).then_some(closed);
            }
            Stage::AwaitingPage(since) if (at - since).abs() < GRACE => return None,
            Stage::AwaitingPage(_)
                if !first_issue.is_some_and(|it| self.page_had_effect(company, it)) =>
            {
                let detail = "The page did not finish its part. Press it again on Kiki's page, and \
                              keep the page open until it says that Kiki is watching.";
                return Some(Stage::Failed { at, detail: detail.into() });
            }
            _ => self.stage = Stage::Working,
        }
        for place in 0..self.tasks.len() {
            let task = &self.tasks[place];
            let watch = Watch { mend: self, task, company, records };
            let (is_proof, next) = (watch.has_had_a_good_run(), watch.next_state());
            self.is_proven |= is_proof;
            if let Some(next) = next {
                let task = &mut self.tasks[place];
                let is_not_its_doing = next == TaskState::Ran && task.was_running;
                task.state = if is_not_its_doing { TaskState::Changed } else { next };
            }
        }
        self.conclusion(at, first_issue)
    }

    /// The page may have been closed between its last call and its report.
    fn page_had_effect(&self, company: &Company, issue: &Issue) -> bool {
        match self.remedy {
            Remedy::Resume => {
                company.assignee(issue).is_some_and(|it| it.availability == Availability::Available)
            }
            Remedy::Brake => issue.hold.is_some(),
            Remedy::Release => issue.hold.is_none(),
            _ => issue.live_run.iter().chain(&issue.last_run).any(|run| run.created_at >= self.at),
        }
    }

    fn conclusion(&self, at: Instant, first_issue: Option<&Issue>) -> Option<Stage> {
        let failure = self.tasks.iter().find_map(|task| match &task.state {
            TaskState::Failed { why, .. } => Some(format!("{}: {why}", task.subject.identifier)),
            _ => None,
        });
        let is_open = self.count(|it| matches!(it, TaskState::Waiting | TaskState::Started(_))) > 0;
        if is_open && !(failure.is_some() && self.tries_one_first()) {
            return None;
        }
        let ran = self.count(|state| *state == TaskState::Ran);
        let changed = self.count(|state| *state == TaskState::Changed);
        let tally = match &self.tasks[..] {
            [only] => format!("{} ran.", only.subject.identifier),
            all => format!("{ran} of {} ran.", count(all.len(), "issue")),
        };
        Some(match failure {
            Some(why) if ran > 0 => Stage::Failed { at, detail: format!("{tally} {why}") },
            Some(detail) => Stage::Failed { at, detail },
            None if ran > 0 => Stage::Mended { at, detail: tally },
            None if changed > 0 && self.remedy == Remedy::Brake => {
                Stage::Holding(first_issue.and_then(tree_hold).filter(|_| self.uses_page))
            }
            None if !self.tasks.is_empty() && self.tasks.iter().all(|task| task.was_running) => {
                Stage::Closed { at, detail: "The work was running already.".into() }
            }
            None if changed > 0 || self.tasks.is_empty() => {
                Stage::Closed { at, detail: "Nothing was ready to be restarted.".into() }
            }
            None => Stage::Closed { at, detail: "Somebody else changed the work first.".into() },
        })
    }
}

fn tree_hold(issue: &Issue) -> Option<String> {
    match &issue.hold {
        Some(tracker::Hold::Tree(hold)) if hold.root == issue.id => Some(hold.id.clone()),
        _ => None,
    }
}

/// One task, with what is known about its issue.
struct Watch<'a> {
    mend: &'a Mend,
    task: &'a Task,
    company: &'a Company<'a>,
    records: &'a IssueRecords,
}

impl Watch<'_> {
    fn issue(&self) -> Option<&Issue> {
        self.company.issue(&self.task.subject.issue_id)
    }

    fn history(&self) -> Option<&HistorySummary> {
        self.records.history(&self.task.subject.issue_id)
    }

    fn failed(&self, why: impl Into<String>) -> Option<TaskState> {
        Some(TaskState::Failed { at: self.company.now, why: why.into() })
    }

    /// The last run that ended since the press, but for one that the remedy itself cancelled.
    fn new_run<'i>(&self, issue: &'i Issue) -> Option<&'i Run> {
        issue.last_run.as_ref().filter(|run| match run.state {
            RunState::Cancelled => run.created_at >= self.mend.at,
            _ => ended_at(run) >= self.mend.at,
        })
    }

    fn has_had_a_good_run(&self) -> bool {
        let run = self.issue().and_then(|issue| self.new_run(issue));
        self.has_worked() || run.is_some_and(|run| self.company.is_good(run))
    }

    /// Its agent ran since the press, and left a comment, some work or a finished issue.
    fn has_worked(&self) -> bool {
        let since = self.mend.at;
        self.history()
            .is_some_and(|it| it.ran_at >= since && it.response_at.max(it.advanced_at) >= since)
    }

    fn next_state(&self) -> Option<TaskState> {
        let started_at = match self.task.state {
            TaskState::Waiting => None,
            TaskState::Started(at) => Some(at.min(self.company.now)),
            _ => return None,
        };
        // A blocker that is to be reopened is closed until Kiki has moved it.
        let is_to_reopen = self.mend.remedy == Remedy::ReopenBlocker && !self.has_worked();
        let Some(issue) = self.issue().filter(|issue| is_open(issue.status) || is_to_reopen) else {
            let record = self.records.issues.get(&self.task.subject.issue_id);
            let is_unread = record.and_then(|it| it.left_at) > self.history().map(|it| it.read_at);
            let fate = if self.has_worked() { TaskState::Ran } else { TaskState::Skipped };
            return (!is_unread).then_some(fate);
        };
        match started_at {
            _ if self.was_overruled(issue) || self.needs_no_restart() => Some(TaskState::Skipped),
            None => {
                self.obstacle(issue).filter(|_| self.task.wakes).and_then(|why| self.failed(why))
            }
            Some(_) if !self.task.wakes && self.is_changed(issue) => Some(TaskState::Changed),
            Some(at) if !self.task.wakes => self.try_again(issue, at),
            Some(at) => self.judge_runs(issue, at),
        }
    }

    /// A person's change always wins.
    fn was_overruled(&self, issue: &Issue) -> bool {
        let parked =
            self.history().and_then(|it| it.parked).filter(|_| issue.status == Status::Blocked);
        (self.task.state == TaskState::Waiting && self.was_passed_on(issue))
            || matches!(parked, Some(Parked::ByPerson(at)) if at >= self.mend.at)
            || (issue.live_run.is_none()
                && self.new_run(issue).is_some_and(|run| run.stopped_by_person))
            || self.company.exemptions.0.contains_key(&issue.id)
    }

    /// To another holder, or by a person to review. Agents in a loop do so by themselves, which
    /// does not stay the brake.
    fn was_passed_on(&self, issue: &Issue) -> bool {
        let holder = assigned_agent(issue);
        let is_anothers =
            holder != self.task.assignee.as_deref() && holder != self.mend.agent.as_deref();
        let moved_at = self.records.issues.get(&issue.id).map_or(0, |record| record.since);
        let was_sent_to_review = issue.status == Status::InReview
            && moved_at >= self.mend.at
            && self.history().is_some_and(|history| history.person_at >= moved_at);
        (is_anothers || was_sent_to_review) && self.mend.remedy != Remedy::Brake
    }

    fn needs_no_restart(&self) -> bool {
        self.mend.remedy == Remedy::Restart && self.task.was_running
    }

    fn is_changed(&self, issue: &Issue) -> bool {
        let is_braked = self.company.brake_on(issue).is_some();
        match self.mend.remedy {
            Remedy::Brake => is_braked || tree_hold(issue).is_some(),
            Remedy::Release => !is_braked,
            _ if is_braked && self.mend.releases() => false,
            _ => {
                is_open(issue.status)
                    && self.task.drops.iter().all(|id| !issue.blocked_by.contains(id))
                    && self.mend.agent.as_deref().is_none_or(|id| assigned_agent(issue) == Some(id))
            }
        }
    }

    /// Why Paperclip would not run it, and what to do about that.
    fn obstacle(&self, issue: &Issue) -> Option<String> {
        let taker = self.mend.agent.as_ref().and_then(|id| self.company.agent(id));
        let Some(agent) = taker.or(self.company.assignee(issue)) else {
            return Some("It has no agent. Assign it to one.".into());
        };
        let (agent_name, is_cleared) = (name(agent), self.task.tries > 0);
        let (state, cure) = match agent.availability {
            Availability::OverBudget => ("is still over budget", "Raise its budget"),
            Availability::Paused => ("is still paused", "Resume it"),
            Availability::Available if !agent.wakes_on_demand => {
                ("still takes no wakes", "Switch on \"Wake on demand\"")
            }
            Availability::Available if agent.daily_cap_reached => {
                ("is still at its daily cap", "Raise the cap")
            }
            Availability::Available => {
                let why = match issue {
                    Issue { hold: Some(_), .. } => {
                        "Its company, project or tree is still paused. Resume that first."
                    }
                    Issue { awaits_reconciling: true, .. } if !self.task.by_page || is_cleared => {
                        "Paperclip wants a person to confirm what its stopped run did. Restart it from Kiki's page."
                    }
                    _ => return None,
                };
                return Some(why.into());
            }
            _ => ("cannot run", "Make it available"),
        };
        Some(format!("{agent_name} {state}. {cure}, or give the work to another agent."))
    }

    /// Kiki crashed, a call was lost, or a run that Paperclip promised never came.
    fn try_again(&self, issue: &Issue, started_at: Instant) -> Option<TaskState> {
        match self.obstacle(issue).filter(|_| self.task.wakes) {
            _ if self.company.now - started_at < GRACE => None,
            _ if self.was_passed_on(issue) => Some(TaskState::Skipped),
            Some(why) => self.failed(why),
            None if self.task.tries < TRIES => Some(TaskState::Waiting),
            None => self.failed(format!(
                "Nothing came of {TRIES} tries. Look at the issue, or reassign it."
            )),
        }
    }

    fn judge_runs(&self, issue: &Issue, started_at: Instant) -> Option<TaskState> {
        let (company, new_run) = (self.company, self.new_run(issue));
        let runs = self.history().and_then(|it| it.recent_runs.as_ref());
        let is_decided =
            runs.is_some_and(|it| it.since >= self.mend.at && it.count >= RUNS_THAT_DECIDE);
        let failure = failed_run(issue).filter(|_| new_run.is_some());
        match (&issue.live_run, new_run) {
            (Some(live), _) if live.state == RunState::Running && !is_decided => {
                let outlived =
                    live.created_at < self.mend.at && self.mend.remedy == Remedy::CancelRun;
                if (outlived && company.now - started_at >= GRACE)
                    || (!outlived && company.is_hung(live))
                {
                    return self.failed("Its run does not end. Give the work to another agent.");
                }
                let since = began_at(live).max(started_at);
                let is_at_work = !outlived
                    && live.last_output_at.is_some_and(|at| at - since >= company.stall_after());
                is_at_work.then_some(TaskState::Ran)
            }
            (Some(live), _) if !is_decided => match failure {
                // A retry that is set for much later will not show the fix soon.
                Some(run) if company.now - ended_at(run) >= GRACE => self.run_failed(run),
                _ if company.now - started_at < GRACE => None,
                _ => {
                    self.why_still_queued(issue, live, started_at).and_then(|why| self.failed(why))
                }
            },
            (_, None) => self.try_again(issue, started_at),
            (_, Some(run)) if failure.is_some() => self.run_failed(run),
            (_, Some(run)) => self.judge_work(issue, run, is_decided),
        }
    }

    /// None while the run may yet start by itself.
    fn why_still_queued(&self, issue: &Issue, run: &Run, started_at: Instant) -> Option<String> {
        let company = self.company;
        let never_ends = |run: &Run| company.is_hung(run) || company.is_runaway(run);
        match company.agent(&run.agent) {
            Some(agent) if agent.running.iter().any(never_ends) => Some(format!(
                "It waits behind a run of {} that does not end. Cancel that run first.",
                name(agent)
            )),
            _ if company.now - started_at >= DAY => {
                Some("Its run never left the queue. See what else its agent runs.".into())
            }
            _ => self.obstacle(issue),
        }
    }

    fn run_failed(&self, run: &Run) -> Option<TaskState> {
        let fault = self.company.fault(run);
        let with = fault.quote.as_ref().map_or(String::new(), |quote| format!(" with \"{quote}\""));
        self.failed(format!("Its run failed{with}. {}", fault.kind.advice()))
    }

    fn judge_work(&self, issue: &Issue, run: &Run, is_decided: bool) -> Option<TaskState> {
        let record =
            self.records.issues.get(&issue.id).filter(|it| is_decided || it.is_read(issue))?;
        let advanced = record.history.as_ref().is_some_and(|it| it.advanced_at >= self.mend.at);
        let has_settled = is_decided || self.company.now - ended_at(run) >= SETTLING;
        match self.has_worked() {
            _ if issue.status == Status::Blocked && !has_blockers(issue) => {
                self.failed("It ran and is blocked again. Read the agent's last words, then answer it or reassign it.")
            }
            true if advanced || has_settled => Some(TaskState::Ran),
            false if has_settled => self.failed("It ran, but its agent did nothing. Tell the agent what to do, or reassign it."),
            _ => None,
        }
    }
}
