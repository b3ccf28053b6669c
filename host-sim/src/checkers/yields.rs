//! What a person stopped or took back stays so.

use std::collections::HashMap;

use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
use crate::bindings::tracker::{Actor, Change};
use crate::journal::{Entry, Fact};

#[derive(Default)]
pub struct Yields {
    /// Issues whose last run a person stopped, each with how many mandates there were by then.
    stopped: HashMap<String, usize>,
    /// By issue, the latest time on the wall clock that Paperclip gives for a person's change.
    changed_at: HashMap<String, i64>,
}

impl Checker for Yields {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        if let Fact::Requested { by_board: true, body, .. } = &entry.fact {
            self.stopped.remove(body["issueId"].as_str()?);
        }
        let issue = entry.issue.as_ref().filter(|it| !it.is_brake && !it.is_analysis)?;
        let (id, mandates) = (&issue.id, &promised.mandates);
        let changed_at = self.changed_at.entry(id.clone()).or_default();
        if entry.persons_change().is_some() {
            *changed_at = entry.wall.max(*changed_at);
        }
        // Once the clock is set back, Paperclip can show an earlier change as following the stop.
        if entry.is_persons_stop() && entry.wall >= *changed_at {
            self.stopped.insert(id.clone(), mandates.all.len());
        } else if ends_a_stop(entry) {
            self.stopped.remove(id);
        }
        let is_of_a_fix = match (&entry.fact, wake(entry)) {
            (_, Some((Purpose::Proposal, _))) => return None,
            (_, Some((purpose, _))) if !issue.has_live_run => purpose == Purpose::Remedy,
            // In a sweep, a reminder's escalation may move an issue that a fix has let go.
            (Fact::Updated { .. }, _)
                if !issue.is_proposal && !promised.mandates.gives_back(entry) =>
            {
                entry.hook_name != "heartbeat" || issue.has_live_run
            }
            _ => return None,
        };
        let is_asked_again = |earlier: &usize| {
            mandates.all[*earlier..].iter().any(|it| it.fix.is_some() && it.covers(id))
        };
        let is_overruled = mandates.cover(entry) && !mandates.drive(entry);
        first([
            (
                self.stopped.get(id).is_some_and(|it| !is_asked_again(it)),
                "restarted work that a person had stopped",
            ),
            (
                is_of_a_fix && is_overruled,
                "a fix went on after a person or another run took the issue up",
            ),
        ])
        .map(String::from)
    }
}

fn ends_a_stop(entry: &Entry) -> bool {
    match &entry.fact {
        Fact::Changed { by: Actor::Kiki | Actor::Host, .. } => false,
        Fact::Changed { by: Actor::Person(_), .. } => true,
        Fact::Changed { change, .. } => matches!(change, Change::Assignee(_)),
        Fact::RunEnded { executed, .. } => *executed,
        _ => false,
    }
}
