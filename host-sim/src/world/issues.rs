//! Issues and their relations.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use serde_json::Value;

use super::World;
use super::sessions::Sessions;
use crate::bindings::tracker::{
    self, AgentComment, Change, Event, FiledIssue, Party, Priority, Status,
};
use crate::journal::Standing;

/// Parents may form a ring.
const DEEPEST_TREE: usize = 100;

pub struct Issue {
    /// The fields that are stored. Reads fill in the rest.
    pub row: tracker::Issue,
    pub description: String,
    pub project: Option<String>,
    pub mark: Option<String>,
    pub analysis_mark: String,
    /// The title or description has changed since Kiki last read them.
    pub has_unread_text: bool,
    /// What each agent wrote, but for what failed runs left.
    pub comments_by: BTreeMap<String, Vec<String>>,
    pub last_comment: Option<String>,
    pub origin_run: Option<usize>,
    /// Done ones included.
    pub blockers: Vec<String>,
    pub done_at: Option<i64>,
    pub question_pending: bool,
    pub question: String,
    pub deleted: bool,
    pub private: bool,
    /// It, or an issue above it, was private when the journal last said so.
    pub was_private: bool,
    /// The id of the hold on the tree that starts here.
    pub hold: Option<String>,
    pub is_held_by_the_page: bool,
    /// The issue that Kiki made this one to stop.
    pub brake_on: Option<usize>,
    /// The agent that the page took it from, while nobody has assigned it since.
    pub taken_from: Option<String>,
    /// The model that it overrides is one that Kiki set.
    pub has_spare_model: bool,
    /// How many runs the company had had when Kiki last put a brake on this one.
    pub runs_when_braked: Option<usize>,
    /// The same for when the page last took it from its agent.
    pub runs_when_taken: usize,
    pub agent_comments: Vec<AgentComment>,
    pub sessions: Sessions,
    /// The error with which a session of its last broke, even if that session is gone.
    pub last_session_error: Option<String>,
    /// The agent that a comment has named, and whose wake waits for the live run to end.
    pub mentioned: Option<String>,
    pub adapter_overrides: Value,
    pub events: Vec<Event>,
    pub agents_commented_at: BTreeMap<String, i64>,
    pub runs: Vec<usize>,
    /// When those that executed were created, sorted: the clock may have been set back between two.
    pub run_times: Vec<i64>,
    pub live_runs: Vec<usize>,
    pub last_run: Option<usize>,
    /// The newest run that was cancelled before it executed, if none has ended since.
    pub put_off: Option<usize>,
    pub blocked_by_host: bool,
    /// Runs that the host's recovery has added since anyone else started one.
    pub follow_ups: u32,
    /// A process adapter's run failed or was cancelled. Wakes are declined until a person
    /// reconciles that run, or a scenario starts another.
    pub unreconciled_run: Option<usize>,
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
                filed_by: None,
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
                put_off: None,
                recent_runs: 0,
                has_private_child: false,
                overrides: Vec::new(),
                privately_blocked: false,
                failed_in_a_row: 0,
                hold: None,
                awaits_reconciling: false,
                is_analysis: false,
                unknown_value: None,
            },
            description: String::new(),
            project: None,
            mark: None,
            analysis_mark: String::new(),
            has_unread_text: false,
            comments_by: BTreeMap::new(),
            last_comment: None,
            origin_run: None,
            blockers: Vec::new(),
            done_at: (status == Status::Done).then_some(created_at),
            question_pending: false,
            question: String::new(),
            deleted: false,
            private: false,
            was_private: false,
            hold: None,
            is_held_by_the_page: false,
            brake_on: None,
            taken_from: None,
            has_spare_model: false,
            runs_when_braked: None,
            runs_when_taken: 0,
            agent_comments: Vec::new(),
            sessions: Sessions::default(),
            last_session_error: None,
            mentioned: None,
            adapter_overrides: Value::Null,
            events: Vec::new(),
            agents_commented_at: BTreeMap::new(),
            runs: Vec::new(),
            run_times: Vec::new(),
            live_runs: Vec::new(),
            last_run: None,
            put_off: None,
            blocked_by_host: false,
            follow_ups: 0,
            unreconciled_run: None,
            monitor_due: None,
        }
    }

    pub fn agent(&self) -> Option<&String> {
        match &self.row.assignee {
            Some(Party::Agent(id)) => Some(id),
            _ => None,
        }
    }

    pub fn reviewing_agent(&self) -> Option<&String> {
        match &self.row.reviewer {
            Some(Party::Agent(id)) => Some(id),
            _ => None,
        }
    }

    pub fn is_open(&self) -> bool {
        !self.deleted
            && !matches!(self.row.status, Status::Backlog | Status::Done | Status::Cancelled)
    }

    pub fn is_brake(&self) -> bool {
        self.brake_on.is_some()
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

    pub fn ever_had(&self, id: &str) -> bool {
        self.numbers.contains_key(id)
    }

    pub fn unused_id(&self, prefix: &str, first: usize) -> String {
        let mut ids = (first..).map(|number| format!("{prefix}-{number}"));
        ids.find(|id| !self.ever_had(id)).expect("the numbers never end")
    }

    /// The issue, then its ancestors.
    pub fn lineage(&self, number: usize) -> impl Iterator<Item = usize> {
        let parent = |child: &usize| self.find(self.all[*child].row.parent.as_ref()?);
        std::iter::successors(Some(number), parent).take(DEEPEST_TREE)
    }

    /// The issue and its descendants.
    pub fn tree(&self, root: usize) -> Vec<usize> {
        (0..self.all.len()).filter(|it| self.lineage(*it).any(|above| above == root)).collect()
    }

    /// These issues, and all that block them directly or through others.
    pub fn with_blockers(&self, mut due: Vec<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(number) = due.pop() {
            if found.insert(number) {
                due.extend(self.open_blockers(number));
            }
        }
        found
    }

    pub fn is_private(&self, number: usize) -> bool {
        self.lineage(number).any(|it| self.all[it].private)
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
    fn is_freed(&self, number: usize) -> bool {
        let issue = &self.issues[number];
        let done_at = self.issues.blockers(number).filter_map(|it| self.issues[it].done_at).max();
        let blocked = Change::Status(Status::Blocked);
        done_at.is_some_and(|done_at| {
            let moved = issue.events.iter().rfind(|event| event.change == blocked);
            done_at >= moved.map_or(issue.row.created_at, |event| event.at)
        })
    }

    pub fn standing(&self, number: usize) -> Standing {
        let issue = &self.issues[number];
        Standing {
            id: issue.row.id.clone(),
            status: issue.row.status,
            assignee: issue.row.assignee.clone(),
            has_open_blocker: self.issues.open_blockers(number).next().is_some(),
            blocked_by_host: issue.blocked_by_host,
            is_freed: self.is_freed(number),
            is_private: self.issues.is_private(number),
            taken_from: issue.taken_from.clone(),
            has_spare_model: issue.has_spare_model,
            has_live_run: !issue.live_runs.is_empty(),
            awaits_person: issue.row.approval_pending || issue.question_pending,
            is_proposal: issue.mark.is_some(),
            is_analysis: issue.row.is_analysis,
            is_brake: issue.is_brake(),
            is_braked: self.issues.open_blockers(number).any(|it| self.issues[it].is_brake()),
            is_held: self.hold_on(number).is_some()
                || issue.agent().is_some_and(|id| self.is_capped(id)),
        }
    }
}
