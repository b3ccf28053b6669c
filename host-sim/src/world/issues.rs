//! Issues, as the tracker's reads show them.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

use super::World;
use crate::bindings::tracker::{self, Event, FiledIssue, History, Party, Priority, Status};
use crate::bindings::types::{HostError, RunState};
use crate::journal::Standing;

const EVENTS_SHOWN: usize = 100;
const RUNS_SHOWN: usize = 200;

pub struct Issue {
    /// The fields that are stored. Reads fill in the rest.
    pub row: tracker::Issue,
    pub description: String,
    pub project: Option<String>,
    pub mark: Option<String>,
    pub origin_run: Option<usize>,
    /// Done ones included.
    pub blockers: Vec<String>,
    pub done_at: Option<i64>,
    pub question_pending: bool,
    pub deleted: bool,
    pub events: Vec<Event>,
    pub agents_commented_at: BTreeMap<String, i64>,
    pub runs: Vec<usize>,
    /// When they were created, sorted: the clock may have been set back between two.
    pub run_times: Vec<i64>,
    pub live_runs: Vec<usize>,
    pub last_run: Option<usize>,
    pub blocked_by_host: bool,
    /// Runs that the host's recovery has added since anyone else started one.
    pub follow_ups: u32,
    /// A process adapter's run failed or was cancelled. Wakes are declined until a person
    /// resolves that run, which a scenario shows by starting another.
    pub execution_blocked: bool,
    /// When the monitor fires, counted from the start.
    pub monitor_due: Option<i64>,
}

impl Issue {
    pub fn new(id: &str, status: Status, created_at: i64) -> Self {
        Issue {
            row: tracker::Issue {
                id: id.into(),
                identifier: id.into(),
                title: "Untitled".into(),
                status,
                status_version: 0,
                priority: Priority::Medium,
                assignee: None,
                parent: None,
                created_at,
                updated_at: created_at,
                started_at: (status == Status::InProgress).then_some(created_at),
                blocked_by: Vec::new(),
                blocker_resolved_at: None,
                assignee_commented_at: None,
                person_commented_at: None,
                approval_pending: false,
                reviewer: None,
                next_check_at: None,
                live_run: None,
                last_run: None,
                recent_runs: 0,
            },
            description: String::new(),
            project: None,
            mark: None,
            origin_run: None,
            blockers: Vec::new(),
            done_at: (status == Status::Done).then_some(created_at),
            question_pending: false,
            deleted: false,
            events: Vec::new(),
            agents_commented_at: BTreeMap::new(),
            runs: Vec::new(),
            run_times: Vec::new(),
            live_runs: Vec::new(),
            last_run: None,
            blocked_by_host: false,
            follow_ups: 0,
            execution_blocked: false,
            monitor_due: None,
        }
    }

    pub fn agent(&self) -> Option<&String> {
        match &self.row.assignee {
            Some(Party::Agent(id)) => Some(id),
            _ => None,
        }
    }

    pub fn is_open(&self) -> bool {
        !self.deleted
            && !matches!(self.row.status, Status::Backlog | Status::Done | Status::Cancelled)
    }

    pub fn filed(&self) -> FiledIssue {
        FiledIssue {
            id: self.row.id.clone(),
            identifier: self.row.identifier.clone(),
            title: self.row.title.clone(),
            description: self.description.clone(),
            status: self.row.status,
            assignee: self.row.assignee.clone(),
            project: self.project.clone(),
            mark: self.mark.clone(),
            created_at: self.row.created_at,
        }
    }
}

/// In order of creation. An issue's number is its place here.
#[derive(Default)]
pub struct Issues {
    pub all: Vec<Issue>,
    numbers: HashMap<String, usize>,
}

impl Issues {
    pub fn add(&mut self, issue: Issue) -> usize {
        self.numbers.insert(issue.row.id.clone(), self.all.len());
        self.all.push(issue);
        self.all.len() - 1
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.numbers.get(id).copied().filter(|number| !self.all[*number].deleted)
    }

    pub fn require(&self, id: &str) -> Result<usize, HostError> {
        self.find(id).ok_or(HostError::NotFound)
    }

    pub fn ever_had(&self, id: &str) -> bool {
        self.numbers.contains_key(id)
    }

    pub fn blockers(&self, number: usize) -> impl Iterator<Item = usize> {
        self.all[number].blockers.iter().filter_map(|id| self.find(id))
    }

    pub fn open_blockers(&self, number: usize) -> impl Iterator<Item = usize> {
        self.blockers(number).filter(|blocker| self.all[*blocker].row.status != Status::Done)
    }
}

impl Index<usize> for Issues {
    type Output = Issue;

    fn index(&self, number: usize) -> &Issue {
        &self.all[number]
    }
}

impl IndexMut<usize> for Issues {
    fn index_mut(&mut self, number: usize) -> &mut Issue {
        &mut self.all[number]
    }
}

impl World {
    pub fn standing(&self, number: usize) -> Standing {
        let issue = &self.issues[number];
        Standing {
            id: issue.row.id.clone(),
            status: issue.row.status,
            assignee: issue.row.assignee.clone(),
            has_open_blocker: self.issues.open_blockers(number).next().is_some(),
            blocked_by_host: issue.blocked_by_host,
            has_live_run: !issue.live_runs.is_empty(),
            awaits_person: issue.row.approval_pending || issue.question_pending,
            is_proposal: issue.mark.is_some(),
        }
    }

    pub fn issue_row(&self, number: usize, runs_since: i64) -> tracker::Issue {
        let issue = &self.issues[number];
        let mut row = issue.row.clone();
        let open_blockers = self.issues.open_blockers(number);
        row.blocked_by = open_blockers.map(|blocker| self.issues[blocker].row.id.clone()).collect();
        let resolved = self.issues.blockers(number).filter_map(|it| self.issues[it].done_at);
        row.blocker_resolved_at = resolved.max();
        row.assignee_commented_at =
            issue.agent().and_then(|id| issue.agents_commented_at.get(id)).copied();
        row.live_run = self.live_run(number).map(|run| self.run_row(run));
        row.last_run = issue.last_run.map(|run| self.run_row(run));
        let earlier = issue.run_times.partition_point(|at| *at < runs_since);
        row.recent_runs = (issue.run_times.len() - earlier) as u32;
        row
    }

    /// The running one if there is one, else the oldest that waits.
    pub fn live_run(&self, number: usize) -> Option<usize> {
        let live = self.issues[number].live_runs.iter().copied();
        live.min_by_key(|run| self.runs[*run].row.state != RunState::Running)
    }

    pub fn open_rows(&self, runs_since: i64) -> Vec<tracker::Issue> {
        let mut listed = vec![false; self.issues.all.len()];
        for number in (0..listed.len()).filter(|number| self.issues[*number].is_open()) {
            listed[number] = true;
            self.issues.open_blockers(number).for_each(|blocker| listed[blocker] = true);
        }
        let numbers = (0..listed.len()).filter(|number| listed[*number]);
        numbers.map(|number| self.issue_row(number, runs_since)).collect()
    }

    pub fn history(&self, number: usize) -> History {
        fn newest<T>(items: &[T], count: usize) -> &[T] {
            &items[items.len().saturating_sub(count)..]
        }
        let issue = &self.issues[number];
        History {
            events: newest(&issue.events, EVENTS_SHOWN).to_vec(),
            runs: newest(&issue.runs, RUNS_SHOWN).iter().map(|run| self.billed_run(*run)).collect(),
            question_pending: issue.question_pending,
        }
    }
}
