//! Issues as the tracker's reads show them, which is without private work.

use super::World;
use crate::bindings::tracker::{self, AgentComment, History, Priority, Status};
use crate::bindings::types::{HostError, RunState};

const EVENTS_SHOWN: usize = 100;
const RUNS_SHOWN: usize = 200;
const COMMENTS_SHOWN: usize = 5;
const LONGEST_COMMENT: usize = 4000;

impl World {
    pub fn visible_issue(&self, id: &str) -> Result<usize, HostError> {
        let found = self.issues.find(id).filter(|number| !self.issues.is_private(*number));
        found.ok_or(HostError::NotFound)
    }

    pub fn is_visible_run(&self, run: usize) -> bool {
        self.runs[run].issue.is_none_or(|issue| !self.issues.is_private(issue))
    }

    pub fn issue_row(&self, number: usize, runs_since: i64) -> tracker::Issue {
        let issue = &self.issues[number];
        let mut row = issue.row.clone();
        for blocker in self.issues.open_blockers(number) {
            if self.issues.is_private(blocker) {
                row.privately_blocked = true;
            } else {
                row.blocked_by.push(self.issues[blocker].row.id.clone());
            }
        }
        let resolved = self.issues.blockers(number).filter_map(|it| self.issues[it].done_at);
        row.blocker_resolved_at = resolved.max();
        row.assignee_commented_at =
            issue.agent().and_then(|id| issue.agents_commented_at.get(id)).copied();
        row.live_run = self.live_run(number).map(|run| self.run_row(run));
        row.last_run = issue.last_run.map(|run| self.run_row(run));
        row.put_off = issue.put_off.map(|run| self.run_row(run));
        row.has_private_child = self.has_secrets() && self.has_private_child(number);
        row.overrides = issue.shown_overrides();
        let earlier = issue.run_times.partition_point(|at| *at < runs_since);
        row.recent_runs = (issue.run_times.len() - earlier) as u32;
        row.hold = self.hold_on(number);
        row.awaits_reconciling = issue.unreconciled_run.is_some();
        row.unknown_value = match (row.status, row.priority) {
            (Status::Unknown, _) => Some(r#"status "unknown""#.into()),
            (_, Priority::Unknown) => Some(r#"priority "unknown""#.into()),
            _ => None,
        };
        row
    }

    fn has_private_child(&self, number: usize) -> bool {
        let id = &self.issues[number].row.id;
        self.issues.all.iter().any(|child| {
            child.private
                && child.row.parent.as_ref() == Some(id)
                && child.row.assignee.is_some()
                && child.is_open()
                && !matches!(child.row.status, Status::Blocked | Status::Unknown)
        })
    }

    /// The running one if there is one, else the oldest that waits.
    pub fn live_run(&self, number: usize) -> Option<usize> {
        let live = self.issues[number].live_runs.iter().copied();
        live.min_by_key(|run| self.runs[*run].row.state != RunState::Running)
    }

    pub fn open_rows(&self, runs_since: i64) -> Vec<tracker::Issue> {
        let numbers = 0..self.issues.all.len();
        let mut listed = vec![false; numbers.len()];
        let mut due: Vec<_> = numbers.clone().filter(|it| self.issues[*it].is_open()).collect();
        while let Some(number) = due.pop() {
            if !self.issues.is_private(number) && !std::mem::replace(&mut listed[number], true) {
                due.extend(self.issues.open_blockers(number));
            }
        }
        numbers.filter(|it| listed[*it]).map(|it| self.issue_row(it, runs_since)).collect()
    }

    pub fn history(&self, number: usize) -> History {
        let issue = &self.issues[number];
        History {
            events: newest(&issue.events, EVENTS_SHOWN).to_vec(),
            runs: newest(&issue.runs, RUNS_SHOWN).iter().map(|run| self.billed_run(*run)).collect(),
            comments: self.last_comments(number).collect(),
            question: issue
                .question_pending
                .then(|| issue.question.chars().take(LONGEST_COMMENT).collect()),
        }
    }

    pub fn last_comments(&self, number: usize) -> impl Iterator<Item = AgentComment> {
        let comments = newest(&self.issues[number].agent_comments, COMMENTS_SHOWN);
        comments.iter().rev().map(|it| AgentComment { body: both_ends(&it.body), ..it.clone() })
    }
}

fn newest<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

fn both_ends(text: &str) -> String {
    let length = text.chars().count();
    if length <= LONGEST_COMMENT {
        return text.into();
    }
    let half = LONGEST_COMMENT / 2;
    text.chars().take(half).chain(['…']).chain(text.chars().skip(length - half)).collect()
}
