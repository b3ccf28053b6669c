//! What the checkers share: what a wake is for, and when an issue starts afresh.

use std::collections::HashSet;

use crate::bindings::tracker::{Actor, Change, Status};
use crate::journal::{Entry, Fact};
use crate::world::FRESH_SESSION_REASON;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Reminder,
    HandOver,
    Probe,
    /// Of work that a failure held up.
    Restart,
    Asked,
    Remedy,
    /// An approved proposal's wake, or the analysis.
    Proposal,
    /// The editor's batch.
    Guidance,
    Unknown,
}

/// A wake, or the invoke that stands in for it, and whether the host admitted it.
pub fn wake(entry: &Entry) -> Option<(Purpose, bool)> {
    let (Fact::Woke { reason, admitted } | Fact::Invoked { reason, admitted, .. }) = &entry.fact
    else {
        return None;
    };
    let known = [
        ("kiki: reminder", Purpose::Reminder),
        ("kiki: hand-over", Purpose::HandOver),
        ("kiki: probe", Purpose::Probe),
        ("kiki: restart", Purpose::Restart),
        ("kiki: remedy", Purpose::Remedy),
        (FRESH_SESSION_REASON, Purpose::Remedy),
        ("kiki: asked", Purpose::Asked),
        ("kiki: proposal", Purpose::Proposal),
        ("kiki: guidance", Purpose::Guidance),
    ];
    let purpose = known.into_iter().find(|(start, _)| reason.starts_with(start));
    Some((purpose.map_or(Purpose::Unknown, |(_, purpose)| purpose), *admitted))
}

#[derive(Default)]
pub struct Progress {
    reviewed: HashSet<String>,
}

impl Progress {
    /// The issue that this entry lets Kiki start afresh on, if any.
    pub fn see<'a>(&mut self, entry: &'a Entry) -> Option<&'a str> {
        if let Fact::Requested { by_board: true, body, .. } = &entry.fact {
            return body["issueId"].as_str();
        }
        let id = entry.issue_id()?;
        let progressed = match &entry.fact {
            Fact::BlockerResolved => true,
            // A remedy is a person's act.
            Fact::Woke { .. } => matches!(wake(entry), Some((Purpose::Remedy, _))),
            Fact::Changed { by: Actor::Person(_), .. } => {
                self.reviewed.remove(id);
                true
            }
            Fact::Changed { by: Actor::Kiki, .. } => false,
            Fact::Changed { change: Change::Status(status), .. } => match status {
                Status::InReview => self.reviewed.insert(id.into()),
                Status::Done | Status::Cancelled | Status::Backlog => true,
                Status::Todo | Status::InProgress | Status::Blocked | Status::Unknown => false,
            },
            Fact::Changed { change: Change::Assignee(_), .. } => true,
            _ => false,
        };
        progressed.then_some(id)
    }
}
