//! Decides what has come of each fix. It checks effects, and trusts no status code.

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{self, Issue, Status},
    types::{Run, RunState},
};

use super::{
    fix::{Ending, Fix, FixState, Task, TaskState},
    list::Fixes,
};
use crate::{
    names::name,
    recovery::{
        company::{
            Company, assigned_agent, began_at, ended_at, has_blockers, is_open, overridden, running,
        },
        records::{Headway, HistorySummary, IssueRecords, PAST_THE_FAILURE, Parked},
        results::News,
        steps::{Effect, PageStep, Step},
    },
    time::{DAY, Instant, MINUTE, SECOND},
};

/// How long the page may be silent, and for each call that it was given.
const PAGE_SILENCE: (i64, i64) = (30 * SECOND, 2 * SECOND);
/// How long a step's effect may take to show.
const GRACE: i64 = 2 * MINUTE;
/// Paperclip follows up on a run, or parks its issue, within this time.
const SETTLING: i64 = 90 * SECOND;
const TRIES: u32 = 3;
/// More runs than one wake and its retries or follow-ups.
const RUNS_THAT_DECIDE: u64 = 5;

impl Fixes {
    pub fn judge(&mut self, company: &Company, records: &IssueRecords) {
        for fix in self.list.iter_mut().filter(|fix| fix.ended().is_none()) {
            // After the clock is set back, a deadline starts again instead of waiting for it.
            (fix.at, fix.moved_at) = (fix.at.min(company.now), fix.moved_at.min(company.now));
            fix.judge(company, records).into_iter().for_each(|news| self.news.push(news));
        }
        self.forget_the_old(company.now);
    }
}

impl Fix {
    fn judge(&mut self, company: &Company, records: &IssueRecords) -> Option<News> {
        let now = company.now;
        if let FixState::AwaitingPage(since) = self.state {
            if (now - since).abs() < PAGE_SILENCE.0 + PAGE_SILENCE.1 * self.calls().len() as i64 {
                return None;
            }
            // The page may have been closed between its last call and its report.
            if self.calls().is_empty() || !self.page.iter().all(|it| self.shows(company, it)) {
                let detail = "The page did not finish its part. Press it again on Kiki's page, and \
                              keep the page open until it says that Kiki is watching.";
                return Some(self.end(now, Ending::Failed, detail.into()));
            }
            self.leave_the_page(now);
        }
        // A task that fails can withhold one before it.
        for is_waiting in [false, true] {
            for place in 0..self.tasks.len() {
                if (self.tasks[place].state == TaskState::Waiting) == is_waiting {
                    self.judge_task(place, company, records);
                }
            }
        }
        match &self.tasks[..] {
            [Task { expects: Effect::Stop, state: TaskState::Changed, .. }] => {
                self.judge_brake(company, records)
            }
            tasks if tasks.iter().any(Task::is_open) => None,
            _ => {
                let (how, detail) = self.conclusion();
                Some(self.end(now, how, detail))
            }
        }
    }

    pub(super) fn judge_task(&mut self, place: usize, company: &Company, records: &IssueRecords) {
        let judge = Judge { fix: self, task: &self.tasks[place], company, records };
        let (is_proof, next) = (judge.is_past_the_failure(), judge.next_state());
        self.is_proven |= is_proof;
        if let Some(next) = next {
            self.tasks[place].state = next;
        }
    }

    fn judge_brake(&mut self, company: &Company, records: &IssueRecords) -> Option<News> {
        let (now, id) = (company.now, &self.tasks[0].subject.issue_id);
        let issue = company.issue(id).filter(|issue| is_open(issue.status));
        let runs = records.history(id).and_then(|history| history.recent_runs.as_ref());
        let is_fed = runs.is_some_and(|runs| runs.is_fed_by_comments);
        let hold = match (issue.and_then(|it| Some((company.brake_on(it)?, it))), &self.state) {
            (Some((brake, issue)), _) if company.outruns(brake, issue, is_fed) => {
                let detail = "The brake is on, but the runs go on. Stop them from Kiki's page.";
                return Some(self.end(now, Ending::Failed, detail.into()));
            }
            (Some(_), _) => None,
            (None, FixState::Working) if issue.and_then(tree_hold).is_some() => {
                issue.and_then(tree_hold)
            }
            (None, _) if issue.is_some_and(|it| company.is_held_by_brake(it)) => return None,
            (None, _) => return Some(self.end(now, Ending::Closed, "The brake is off.".into())),
        };
        (self.state == FixState::Working).then(|| {
            self.state = FixState::Holding(hold);
            self.news(now, format!("\"{}\" is done. {}", self.label, self.detail()))
        })
    }

    /// Whether Paperclip is as this step of the page would leave it.
    fn shows(&self, company: &Company, step: &PageStep) -> bool {
        let is = |id: &str, test: &dyn Fn(&Issue) -> bool| company.issue(id).is_none_or(test);
        match step {
            PageStep::Resume { agent } => {
                company.agent(agent).is_some_and(|it| it.availability != Availability::Paused)
            }
            PageStep::CancelRun { run } => {
                company.agents.iter().flat_map(|agent| &agent.running).all(|it| it.id != *run)
            }
            PageStep::FindLiveRuns { issue, .. } => is(issue, &|it| it.live_run.is_none()),
            PageStep::HoldTree { issue } => is(issue, &|it| it.hold.is_some()),
            PageStep::ReleaseTree { root, .. } => is(root, &|it| tree_hold(it).is_none()),
            PageStep::Unassign { issue } => is(issue, &|it| it.assignee.is_none()),
            PageStep::GiveBack { .. } => false,
            PageStep::FindStoppedRun { issue, .. } | PageStep::Reconcile { issue, .. } => {
                is(issue, &|it| !it.awaits_reconciling)
            }
            PageStep::Interrupt { issue }
            | PageStep::RetryNow { issue }
            | PageStep::Reassign { issue } => is(issue, &|it| {
                it.live_run.iter().chain(&it.last_run).any(|run| began_at(run) >= self.at)
            }),
        }
    }
}

fn tree_hold(issue: &Issue) -> Option<String> {
    match &issue.hold {
        Some(tracker::Hold::Tree(hold)) if hold.root == issue.id => Some(hold.id.clone()),
        _ => None,
    }
}

/// One task, with what is known about its issue.
pub(super) struct Judge<'a> {
    pub fix: &'a Fix,
    pub task: &'a Task,
    pub company: &'a Company<'a>,
    pub records: &'a IssueRecords,
}

impl<'a> Judge<'a> {
    fn next_state(&self) -> Option<TaskState> {
        let Self { task, company, records, .. } = *self;
        let since = match task.state {
            TaskState::Waiting => None,
            TaskState::Started(at) => Some(at.min(company.now)),
            _ => return None,
        };
        // A blocker that is to be reopened is closed until Kiki has moved it.
        let is_to_reopen = || task.saw.was_closed && !self.has_worked();
        let Some(issue) = self.issue().filter(|it| is_open(it.status) || is_to_reopen()) else {
            let record = records.issues.get(&task.subject.issue_id);
            let is_unread = record.and_then(|it| it.left_at) > self.history().map(|it| it.read_at);
            return match task.expects {
                Effect::Done if since.is_some() => Some(TaskState::Changed),
                _ if is_unread => None,
                Effect::Run if self.has_worked() => Some(TaskState::Ran),
                _ => Some(TaskState::Skipped),
            };
        };
        match (since, task.expects) {
            (None, _) if self.was_overruled(issue) || self.was_taken_back(issue) => {
                Some(TaskState::Skipped)
            }
            (None, _) => self.while_waiting(issue),
            (Some(_), Effect::Run) if self.was_overruled(issue) => Some(TaskState::Skipped),
            (Some(since), Effect::Run) => self.judge_runs(issue, since),
            _ if task.steps.iter().all(|step| self.shows(issue, step)) => Some(TaskState::Changed),
            (Some(since), _) => self.try_again(issue, since),
        }
    }

    fn issue(&self) -> Option<&'a Issue> {
        self.company.issue(&self.task.subject.issue_id)
    }

    fn history(&self) -> Option<&'a HistorySummary> {
        self.records.history(&self.task.subject.issue_id)
    }

    pub fn agent(&self) -> Option<&'a Agent> {
        self.company.agent(self.fix.agent_of(self.task)?)
    }

    fn failed(&self, why: impl Into<String>) -> Option<TaskState> {
        Some(TaskState::Failed { at: self.company.now, why: why.into() })
    }

    /// From when on a run is this task's doing. None while nothing was done that could start one.
    fn runs_count_from(&self) -> Option<Instant> {
        match self.task.state {
            TaskState::Started(at) if self.task.tries <= 1 => Some(at),
            _ => (self.task.tries > 0 || self.fix.uses_page).then_some(self.fix.at),
        }
    }

    fn is_its_own(&self, run: &Run) -> bool {
        self.runs_count_from().is_some_and(|since| began_at(run) >= since)
    }

    /// A run of its own did not fail, and left a comment, some work or a finished issue.
    fn has_worked(&self) -> bool {
        let known = self.history().zip(self.runs_count_from());
        known.is_some_and(|(it, since)| it.ran_at >= since && it.headway(since..) > Headway::None)
    }

    fn is_past_the_failure(&self) -> bool {
        let Some(issue) = self.issue().filter(|_| self.task.is_open()) else {
            return self.task.is_open() && self.has_worked();
        };
        let has_lasted = |run: &Run| self.company.now - began_at(run) >= PAST_THE_FAILURE;
        let good = issue.last_run.as_ref().filter(|run| self.company.is_good(run));
        let lasting = running(issue).filter(|run| has_lasted(run));
        self.has_worked() || good.into_iter().chain(lasting).any(|run| self.is_its_own(run))
    }

    /// Whether Kiki knows of a failure that would hit its run.
    pub fn meets_a_failure(&self) -> bool {
        let record = self.records.issues.get(&self.task.subject.issue_id);
        let held = record.and_then(|record| record.failure.as_ref());
        self.agent().is_some_and(|agent| {
            self.records.failure_of(agent).is_some()
                || held.is_some_and(|held| held.agent == agent.id && !held.is_cured)
        })
    }

    /// A person has stopped the work, or told Kiki to leave it. A run that a step of this task
    /// cancelled does not count.
    fn was_overruled(&self, issue: &Issue) -> bool {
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
    fn was_taken_back(&self, issue: &Issue) -> bool {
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

    fn while_waiting(&self, issue: &Issue) -> Option<TaskState> {
        let Self { fix, task, company, .. } = *self;
        let latest = running(issue).or(issue.last_run.as_ref()).filter(|_| fix.answer.is_none());
        if let Some(run) = latest {
            let is_its_agents = Some(&*run.agent) == fix.agent_of(task);
            if task.expects == Effect::Run && is_its_agents && self.is_its_own(run) {
                return self.runs_count_from().map(TaskState::Started);
            }
            let only_restarts = task
                .steps
                .iter()
                .all(|it| matches!(it, Step::PutToWork | Step::Comment | Step::Wake));
            let is_at_work = match run.state {
                RunState::Running => is_its_agents || began_at(run) > fix.at,
                _ => company.is_good(run) && began_at(run) > fix.at,
            };
            if only_restarts && is_at_work && self.runs_count_from().is_none() {
                return Some(TaskState::Skipped);
            }
        }
        let waited = company.now - fix.moved_at;
        if waited >= self.longest_wait() {
            return self
                .failed("Its turn never came. Raise the wake budget, or restart it by hand.");
        }
        if task.expects != Effect::Run {
            return None;
        }
        if self.meets_a_failure() && self.fails_again() {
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

    /// Since the fix began, its agent's runs have failed or the issue that went first has.
    fn fails_again(&self) -> bool {
        let Self { fix, company, records, .. } = *self;
        let failing = self.agent().filter(|agent| records.failure_of(agent).is_some());
        let latest = failing.and_then(|agent| agent.latest_runs.first());
        let trial_failed =
            |task: &Task| task.tries > 0 && matches!(task.state, TaskState::Failed { .. });
        latest.is_some_and(|run| {
            !company.is_good(run) && began_at(run) >= fix.at && ended_at(run) > fix.at
        }) || (!fix.is_proven && fix.tasks.iter().any(trial_failed))
    }

    fn longest_wait(&self) -> i64 {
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
            Step::Page(step @ PageStep::HoldTree { .. }) => self.fix.shows(self.company, step),
            Step::Page(_) | Step::Comment | Step::Wake | Step::WakeAfresh => true,
        }
    }

    /// Why Paperclip would not run it, and what to do about that.
    fn obstacle(&self, issue: &Issue) -> Option<String> {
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
    fn try_again(&self, issue: &Issue, since: Instant) -> Option<TaskState> {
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

    fn judge_runs(&self, issue: &'a Issue, since: Instant) -> Option<TaskState> {
        let Self { fix, task, company, .. } = *self;
        let ended = issue.last_run.as_ref().filter(|run| self.is_its_own(run));
        let runs = self.history().and_then(|it| it.recent_runs.as_ref());
        let is_decided =
            runs.is_some_and(|it| it.since >= fix.at && it.cost.runs >= RUNS_THAT_DECIDE);
        let failure = ended.filter(|run| run.state == RunState::Failed);
        let Some(live) = issue.live_run.as_ref().filter(|_| !(is_decided && ended.is_some()))
        else {
            return match (failure, ended) {
                (Some(run), _) => self.run_failed(run),
                (None, Some(run)) => self.judge_work(issue, run, is_decided),
                (None, None) => self.try_again(issue, since),
            };
        };
        let is_overdue = company.now - since.max(fix.moved_at.min(since + GRACE)) >= GRACE;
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
        match company.run_in_the_way(issue, Company::never_ends) {
            Some(run) => Some(format!(
                "It waits behind a run of {} that does not end. Cancel that run first.",
                company.agent(&run.agent).map(name).unwrap_or_default()
            )),
            None if company.now - since >= self.longest_wait() => {
                Some("Its run never left the queue. See what else its agent runs.".into())
            }
            None => self.obstacle(issue),
        }
    }

    fn run_failed(&self, run: &Run) -> Option<TaskState> {
        let fault = self.company.fault(run);
        self.failed(format!("Its run failed{}. {}", fault.with_quote(), fault.meaning.advice))
    }

    fn judge_work(&self, issue: &Issue, run: &Run, is_decided: bool) -> Option<TaskState> {
        let rested = self.company.now - ended_at(run);
        let is_read = self.records.issues.get(&issue.id).is_some_and(|it| it.is_read(issue));
        let has_settled =
            is_decided || (is_read && rested >= SETTLING) || rested >= self.longest_wait();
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
