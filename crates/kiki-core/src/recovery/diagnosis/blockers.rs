//! Follows blockers to the root of a chain, visiting each issue and each link once.

use kiki_wit::tracker::{Issue, Party, Status};

use crate::recovery::company::Company;

/// The issue at the end of a chain that will not move by itself.
#[derive(Clone, Copy, Debug)]
pub struct Root<'a> {
    pub id: &'a str,
    /// None if it is hidden.
    pub issue: Option<&'a Issue>,
    pub end: DeadEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadEnd {
    Cancelled,
    Unowned,
    /// No agent picks up an issue in the backlog.
    Backlog,
    Hidden,
    /// The root is the cycle's smallest id, so that it is the same from any side.
    Cycle,
    /// It is exempt, so Kiki has no diagnosis of it, and it has gone quiet.
    Exempt,
    /// It has a cause of its own.
    Stuck,
}

/// One of an issue's blockers, and the dead end that it is or leads to.
#[derive(Clone, Copy, Debug)]
pub struct DeadBlocker<'a> {
    pub id: &'a str,
    pub root: Root<'a>,
}

#[derive(Clone, Copy)]
enum Mark<'a> {
    Unseen,
    /// At this depth of the path being walked.
    OnPath(usize),
    Alive,
    Dead(Root<'a>),
}

pub(super) struct Walk<'a, 'b> {
    issues: &'a [Issue],
    company: &'b Company<'a>,
    /// For each issue, whether its own state makes it a dead end.
    stuck: &'b [Option<DeadEnd>],
    marks: Vec<Mark<'a>>,
}

impl<'a, 'b> Walk<'a, 'b> {
    pub fn new(company: &'b Company<'a>, stuck: &'b [Option<DeadEnd>]) -> Self {
        let issues = company.issues();
        Self { issues, company, stuck, marks: vec![Mark::Unseen; issues.len()] }
    }

    /// All of them, so that fixing one is no false hope. One that Kiki may yet get moving is last.
    pub fn dead_blockers(&mut self, issue: &'a Issue) -> Vec<DeadBlocker<'a>> {
        let mut dead = Vec::new();
        for id in &issue.blocked_by {
            let root = match self.company.position(id) {
                None => Some(Root { id, issue: None, end: DeadEnd::Hidden }),
                Some(at) => match self.dead_end(at) {
                    Some(end) => Some(Root { id, issue: Some(&self.issues[at]), end }),
                    None => self.dead_root(at),
                },
            };
            dead.extend(root.map(|root| DeadBlocker { id, root }));
        }
        dead.sort_by_key(|blocker| blocker.root.end == DeadEnd::Stuck);
        dead
    }

    /// The dead end that this issue waits on, if any. A chain may be too long for the call stack.
    fn dead_root(&mut self, start: usize) -> Option<Root<'a>> {
        match self.marks[start] {
            Mark::Dead(root) => return Some(root),
            Mark::Alive => return None,
            Mark::Unseen | Mark::OnPath(_) => self.marks[start] = Mark::OnPath(0),
        }
        let issues = self.issues;
        let mut path = vec![(start, issues[start].blocked_by.iter())];
        let root = loop {
            let (waiter, blockers) = path.last_mut()?;
            let Some(id) = blockers.next() else {
                self.marks[*waiter] = Mark::Alive;
                path.pop();
                continue;
            };
            let Some(blocker) = self.company.position(id) else {
                break Root { id, issue: None, end: DeadEnd::Hidden };
            };
            if let Some(end) = self.dead_end(blocker) {
                break Root { id, issue: Some(&issues[blocker]), end };
            }
            match self.marks[blocker] {
                Mark::Alive => {}
                Mark::Dead(root) => break root,
                Mark::OnPath(depth) => {
                    let cycle = path[depth..].iter().map(|(member, _)| &issues[*member]);
                    let issue = cycle.min_by_key(|member| &member.id)?;
                    break Root { id: &issue.id, issue: Some(issue), end: DeadEnd::Cycle };
                }
                Mark::Unseen => {
                    self.marks[blocker] = Mark::OnPath(path.len());
                    path.push((blocker, issues[blocker].blocked_by.iter()));
                }
            }
        };
        path.iter().for_each(|(waiter, _)| self.marks[*waiter] = Mark::Dead(root));
        Some(root)
    }

    fn dead_end(&self, blocker: usize) -> Option<DeadEnd> {
        let Issue { status, assignee, .. } = &self.issues[blocker];
        match (status, assignee) {
            (Status::Cancelled, _) => Some(DeadEnd::Cancelled),
            (Status::Unknown, _) => None,
            (_, None) => Some(DeadEnd::Unowned),
            (Status::Backlog, Some(Party::Agent(_))) => Some(DeadEnd::Backlog),
            _ => self.stuck[blocker],
        }
    }
}
