//! Decides what has come of each fix. It checks effects, and trusts no status code.

mod people;
mod runs;
mod stay;
mod task;
mod waiting;

use kiki_wit::{
    agents::Availability,
    tracker::{self, Issue},
};
use task::GRACE;
pub(super) use task::Judge;

use super::{
    fix::{Ending, Fix, FixState, Task, TaskState},
    list::Fixes,
};
use crate::{
    recovery::{
        company::{Company, assigned_agent, began_at, is_open},
        records::IssueRecords,
        remedies::Remedy,
        results::News,
        steps::{Effect, PageStep},
    },
    time::SECOND,
};

/// How long the page may be silent, and for each call that it was given.
const PAGE_SILENCE: (i64, i64) = (30 * SECOND, 2 * SECOND);

impl Fixes {
    /// The company and the records then show the verdicts.
    pub fn judge(&mut self, company: &mut Company, records: &mut IssueRecords) {
        let spared = company.fallbacks.issues_on_a_spare_model();
        for fix in &mut self.list {
            fix.judge_stays(company, records);
            if fix.ended().is_none() {
                fix.judge(company, records).into_iter().for_each(|news| self.news.push(news));
                fix.judge_stays(company, records);
            }
        }
        self.forget_the_old(company);
        self.inform(company);
        // Its agent's failure holds such an issue again at once.
        if company.fallbacks.issues_on_a_spare_model() < spared {
            records.observe(company);
        }
    }
}

impl Fix {
    fn judge(&mut self, company: &Company, records: &IssueRecords) -> Option<News> {
        let now = company.now;
        if self.is_at_work() && now < self.moved_at {
            let detail = "The server's clock was set back, so Kiki cannot tell what came of it.";
            return Some(self.end(now, Ending::Closed, detail.into()));
        }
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
            [] if self.remedy == Remedy::SkipIdleRuns => self.judge_timer(company),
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

    fn judge_timer(&mut self, company: &Company) -> Option<News> {
        let (how, detail) = match self.agent.as_ref().is_some_and(|it| skips_idle_runs(company, it))
        {
            true => (Ending::Mended, "Paperclip now skips them."),
            false if company.now - self.moved_at < GRACE => return None,
            false => (
                Ending::Failed,
                "Paperclip does not show the change. Make it in the agent's configuration.",
            ),
        };
        Some(self.end(company.now, how, detail.into()))
    }

    fn judge_brake(&mut self, company: &Company, records: &IssueRecords) -> Option<News> {
        let (now, id) = (company.now, &self.tasks[0].subject.issue_id);
        let issue = company.issue(id).filter(|issue| is_open(issue.status));
        let hold = match (issue.and_then(|it| Some((company.brake_on(it)?, it))), &self.state) {
            (Some((brake, issue)), _) if records.outruns(company, brake, issue) => {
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
            PageStep::ReadPolicy { agent } | PageStep::SkipIdleRuns { agent, .. } => {
                skips_idle_runs(company, agent)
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
            PageStep::Reassign { issue } => {
                is(issue, &|it| assigned_agent(it) == self.agent.as_deref())
            }
            PageStep::Interrupt { issue } | PageStep::RetryNow { issue } => is(issue, &|it| {
                it.live_run.iter().chain(&it.last_run).any(|run| began_at(run) >= self.at)
            }),
        }
    }
}

fn skips_idle_runs(company: &Company, agent: &str) -> bool {
    company.agent(agent).and_then(|it| it.timer.as_ref()).is_some_and(|it| it.skips_idle_runs)
}

fn tree_hold(issue: &Issue) -> Option<String> {
    match &issue.hold {
        Some(tracker::Hold::Tree(hold)) if hold.root == issue.id => Some(hold.id.clone()),
        _ => None,
    }
}
