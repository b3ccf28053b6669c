//! Changes to issues, whoever makes them.

use super::sessions::Sessions;
use super::{Ending, Issue, Timer, World, actor_named, name_of};
use crate::bindings::tracker::{Actor, AgentComment, Change, Event, Party, Status};
use crate::journal::Fact;
use crate::scenario::{HOST, IssueEdit, NOBODY, PERSON};
use crate::time::Span;

impl World {
    pub fn edit_issue(&mut self, edit: &IssueEdit) {
        let by = actor_named(edit.by.as_deref());
        let existing = self.issues.find(&edit.id);
        // Paperclip never gives a deleted issue's id to another.
        if existing.is_none() && self.issues.ever_had(&edit.id) {
            return;
        }
        let number = existing.unwrap_or_else(|| self.open_issue(edit, &by));
        self.note(name_of(&by), Some(number), describe(edit, existing.is_none()));
        let before = self.issues[number].filed();
        self.set_details(number, edit);
        let after = self.issues[number].filed();
        if after.mark.is_some()
            && (before.title, before.description) != (after.title, after.description)
        {
            self.issues[number].has_unread_text = true;
            self.record(name_of(&by), Some(number), String::new(), Fact::TextChanged);
        }
        if existing.is_some() {
            let logged = self.issues[number].events.len();
            if let Some(assignee) = &edit.assignee {
                self.assign(number, &by, party_named(assignee));
            }
            if let Some(status) = edit.status {
                self.move_issue(number, &by, status);
            }
            if self.issues[number].events.len() == logged {
                self.log_change(number, &by, Change::Other);
            }
        } else if edit.status == Some(Status::Done) {
            self.release_dependents(number);
        }
        if let Some(error) = &edit.session_error {
            self.break_session(number, error);
        }
        if edit.private.is_some() || self.has_secrets() {
            self.update_secrets();
        }
        if let Some(held) = edit.held {
            self.hold_tree(number, held);
        }
        if edit.deleted == Some(true) {
            self.cancel_runs(number, &Ending::cancelled_by_host("issue_terminal_status"));
            self.record(name_of(&by), Some(number), String::new(), Fact::Deleted);
            self.issues[number].deleted = true;
            self.update_secrets();
        }
        self.expect_recovery();
    }

    pub fn let_people_race(&mut self) {
        if !self.faults.suspended {
            for edit in std::mem::take(&mut self.racing) {
                self.clock.spend_on_write();
                self.edit_issue(&edit);
            }
        }
    }

    fn open_issue(&mut self, edit: &IssueEdit, by: &Actor) -> usize {
        let at = self.clock.wall() - edit.idle_for.unwrap_or_default().0;
        let status = edit.status.unwrap_or(Status::Todo);
        let mut issue = Issue::new(&edit.id, status, at);
        issue.row.assignee = edit.assignee.as_deref().and_then(party_named);
        issue.blocked_by_host = status == Status::Blocked && *by == Actor::Host;
        // The log's entry for a creation names neither status nor assignee.
        let change = if issue.blocked_by_host { Change::Status(status) } else { Change::Other };
        issue.events.push(Event { at, by: by.clone(), change });
        if let Actor::Agent(id) = by {
            issue.row.filed_by = Some(id.clone());
            issue.origin_run = self.agents.get(id).and_then(|agent| agent.last_invoked_run);
        }
        self.issues.add(issue)
    }

    fn set_details(&mut self, number: usize, edit: &IssueEdit) {
        let issue = &mut self.issues[number];
        let row = &mut issue.row;
        row.title = edit.title.clone().unwrap_or(row.title.clone());
        row.priority = edit.priority.unwrap_or(row.priority);
        row.filed_by = edit.filed_by.clone().or(row.filed_by.take()).filter(|id| id != NOBODY);
        row.parent = edit.parent.clone().or(row.parent.take());
        row.reviewer = edit.reviewer.as_deref().map_or(row.reviewer.take(), party_named);
        row.approval_pending = edit.approval_pending.unwrap_or(row.approval_pending);
        let asks = issue.question_pending || edit.question.is_some();
        issue.question_pending = edit.question_pending.unwrap_or(asks);
        issue.question = edit.question.clone().unwrap_or(issue.question.clone());
        issue.description = edit.description.clone().unwrap_or(issue.description.clone());
        issue.blockers = edit.blocked_by.clone().unwrap_or(issue.blockers.clone());
        issue.private = edit.private.unwrap_or(issue.private);
        issue.project = edit.project.clone().or(issue.project.take());
        if let Some(Span(after)) = edit.monitor_in {
            row.next_check_at = Some(self.clock.wall() + after);
            issue.monitor_due = Some(self.clock.elapsed + after);
            self.set_timer(after, Timer::Monitor(number));
        }
        for (key, value) in &edit.overrides {
            let value = Some(value.as_str()).filter(|it| *it != NOBODY);
            self.change_override(number, edit.by.as_deref().unwrap_or(PERSON), key, value);
        }
    }

    /// Adds to the issue's activity log, which makes it look fresh.
    pub fn log_change(&mut self, number: usize, by: &Actor, change: Change) {
        let fact = Fact::Changed { by: by.clone(), change: change.clone() };
        self.record(name_of(by), Some(number), String::new(), fact);
        let at = self.clock.wall();
        let issue = &mut self.issues[number];
        issue.row.updated_at = at;
        match (by, &change) {
            (Actor::Person(_), Change::Comment) => issue.row.person_commented_at = Some(at),
            (Actor::Agent(id), Change::Comment) => {
                issue.agents_commented_at.insert(id.clone(), at);
            }
            (Actor::Person(_), Change::Status(_) | Change::Assignee(_)) => {
                issue.follow_ups = 0;
            }
            _ => {}
        }
        issue.events.push(Event { at, by: by.clone(), change });
        self.expect_recovery();
    }

    pub fn add_comment(&mut self, number: usize, by: &Actor, body: &str) {
        if let Actor::Agent(id) = by {
            self.issues[number].comments_by.entry(id.clone()).or_default().push(body.into());
            self.store_comment(number, id, body, false);
        }
        let before = self.issues[number].last_comment.replace(body.into());
        if matches!(by, Actor::Person(_)) {
            let id = format!("comment-{}", self.people_comments.len() + 1);
            self.said_before.extend(before.map(|before| (id.clone(), before)));
            let issue = &self.issues[number];
            let last = issue.agents_commented_at.iter().max_by_key(|(_, at)| **at);
            self.people_comments.push(crate::bindings::comments::Comment {
                id,
                at: self.clock.wall(),
                issue: issue.row.id.clone(),
                identifier: issue.row.identifier.clone(),
                agent: last.map(|(id, _)| id.clone()).unwrap_or_default(),
                body: body.into(),
            });
        }
        self.log_change(number, by, Change::Comment);
    }

    /// An agent's comment. One that a failed run left is in no log, but makes the issue look fresh.
    pub(super) fn store_comment(&mut self, number: usize, by: &str, body: &str, run_failed: bool) {
        let (at, issue) = (self.clock.wall(), &mut self.issues[number]);
        let id = issue.row.id.clone();
        let (by, body) = (by.into(), body.into());
        issue.agent_comments.push(AgentComment { issue: id, by, at, body, run_failed });
        issue.row.updated_at = at;
    }

    /// Kiki's wakes and log lines take up room in the issue's log, and leave `updated-at` alone.
    pub fn log_aside(&mut self, number: usize) {
        let event = Event { at: self.clock.wall(), by: Actor::Kiki, change: Change::Other };
        self.issues[number].events.push(event);
    }

    pub fn assign(&mut self, number: usize, by: &Actor, assignee: Option<Party>) {
        if self.issues[number].row.assignee == assignee {
            return;
        }
        self.log_change(number, by, Change::Assignee(self.issues[number].agent().cloned()));
        let is_taken = self.by_proxy && assignee.is_none();
        self.issues[number].taken_from = self.issues[number].agent().filter(|_| is_taken).cloned();
        if is_taken {
            self.issues[number].runs_when_taken = self.runs.len();
        }
        self.issues[number].row.assignee = assignee;
        self.issues[number].sessions = Sessions::default();
        if matches!(by, Actor::Person(_)) {
            self.cancel_runs(number, &Ending::cancelled_by_host("issue_reassigned"));
        }
    }

    pub fn move_issue(&mut self, number: usize, by: &Actor, status: Status) {
        let before = self.issues[number].row.status;
        if before != status {
            self.log_change(number, by, Change::Status(status));
        }
        self.write_status(number, status);
        if before == status {
            return;
        }
        self.issues[number].blocked_by_host = status == Status::Blocked && *by == Actor::Host;
        if matches!(by, Actor::Person(_)) && status == Status::Cancelled {
            self.cancel_runs(number, &Ending::cancelled_by_host("issue_terminal_status"));
        }
        if status == Status::Done {
            self.release_dependents(number);
        }
    }

    /// The write alone, with no entry in the log, as the host's own checkout makes it.
    pub(super) fn write_status(&mut self, number: usize, status: Status) {
        self.record(HOST, Some(number), String::new(), Fact::StatusIs(status));
        let now = self.clock.wall();
        let issue = &mut self.issues[number];
        if issue.row.status != status {
            issue.row.status = status;
            issue.row.status_version += 1;
            issue.done_at = (status == Status::Done).then_some(now);
            issue.blocked_by_host = false;
        }
        issue.row.updated_at = now;
        if status == Status::InProgress {
            issue.row.started_at = Some(now);
        }
    }

    pub fn stop_runs(&mut self, number: usize) {
        self.note(PERSON, Some(number), "cancels its live runs");
        self.cancel_runs(number, &Ending::STOPPED_BY_PERSON);
    }

    pub(super) fn cancel_runs(&mut self, number: usize, ending: &Ending) {
        for run in self.issues[number].live_runs.clone().into_iter().rev() {
            self.end_run(run, ending);
        }
    }
}

fn party_named(name: &str) -> Option<Party> {
    match name {
        NOBODY => None,
        PERSON => Some(Party::Person(PERSON.into())),
        agent => Some(Party::Agent(agent.into())),
    }
}

fn describe(edit: &IssueEdit, is_new: bool) -> String {
    let pending =
        |what: &str, is: bool| format!("{what} {}", if is { "pending" } else { "settled" });
    let changes = [
        edit.status.or(is_new.then_some(Status::Todo)).map(|status| status.to_string()),
        edit.assignee.as_ref().map(|assignee| format!("assigned to {assignee}")),
        edit.title.as_ref().filter(|_| !is_new).map(|title| format!("title {title:?}")),
        edit.description.as_ref().filter(|_| !is_new).map(|_| "a new description".into()),
        edit.priority.map(|priority| format!("{priority} priority")),
        edit.parent.as_ref().map(|parent| format!("child of {parent}")),
        edit.blocked_by.as_ref().map(|ids| match ids.as_slice() {
            [] => "no blockers".into(),
            ids => format!("blocked by {}", ids.join(" and ")),
        }),
        edit.reviewer.as_ref().map(|reviewer| format!("reviewer {reviewer}")),
        edit.approval_pending.map(|is| pending("approval", is)),
        edit.question_pending.map(|is| pending("question", is)),
        edit.question.as_ref().map(|words| format!("asks {words:?}")),
        edit.monitor_in.map(|after| format!("monitor in {after}")),
        edit.idle_for.filter(|_| is_new).map(|age| format!("idle for {age}")),
        edit.project.as_ref().map(|project| format!("in project {project}")),
        edit.held.map(|held| if held { "held" } else { "released" }.into()),
        edit.private.map(|private| if private { "private" } else { "not private" }.into()),
        edit.deleted.filter(|deleted| *deleted).map(|_| "deleted".into()),
    ];
    let overrides = edit.overrides.iter().map(|(key, value)| format!("override {key} = {value}"));
    let changes = changes.into_iter().flatten().chain(overrides).collect::<Vec<_>>().join(", ");
    let verb = if is_new { "creates it" } else { "edits it" };
    if changes.is_empty() { verb.into() } else { format!("{verb}: {changes}") }
}
