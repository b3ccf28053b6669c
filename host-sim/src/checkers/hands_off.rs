//! Kiki touches nothing closed, held or blocked, wakes nothing that is busy or waiting, and changes only
//! what the settings allow.

use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
use crate::bindings::tracker::Status;
use crate::journal::{Entry, Fact, Standing};

pub struct HandsOff;

impl Checker for HandsOff {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        let issue = entry
            .issue
            .as_ref()
            .filter(|it| !it.is_brake && !promised.mandates.gives_back(entry))?;
        let purpose = wake(entry).map(|(purpose, _)| purpose);
        let deed = match entry.fact {
            Fact::Woke { .. } => "woke",
            Fact::Commented { .. } => "commented on",
            Fact::Updated { .. } => "changed",
            Fact::BlockerAdded { .. } => "braked",
            _ => return None,
        };
        let in_sweep = entry.hook_name == "heartbeat";
        if issue.is_analysis {
            return in_sweep.then(|| format!("{deed} an analysis issue in a sweep"));
        }
        if issue.is_proposal && !in_sweep && matches!(entry.fact, Fact::Commented { .. }) {
            // A decider's reason goes on the issue, whatever has become of it.
            return None;
        }
        // The checker of remedies judges what a person asked for.
        if purpose.map_or(promised.mandates.cover(entry), |it| it == Purpose::Remedy) {
            return (issue.status == Status::Done).then(|| format!("{deed} a closed issue"));
        }
        let is_closed = matches!(issue.status, Status::Done | Status::Cancelled);
        let follows_failure = matches!(purpose, Some(Purpose::Probe | Purpose::Restart));
        let recoverable = issue.is_freed
            || ((promised.recovers_parked || follows_failure) && issue.blocked_by_host);
        let asked = entry.hook_name == "request" && purpose != Some(Purpose::Proposal);
        let is_braking = issue.is_braked || matches!(entry.fact, Fact::BlockerAdded { .. });
        let is_blocked = issue.status == Status::Blocked
            && !is_braking
            && (issue.has_open_blocker || !(recoverable || asked));
        let is_unasked_wake = in_sweep && purpose.is_some();
        let what = first([
            (is_closed, "a closed issue"),
            (issue.status == Status::Backlog && in_sweep, "a backlog issue"),
            (is_blocked, "a blocked issue"),
            (in_sweep && issue.is_held && !issue.has_live_run, "an issue that is on hold"),
            (is_unasked_wake && issue.has_open_blocker, "an issue with an open blocker"),
            (is_unasked_wake && issue.has_live_run, "an issue with a live run"),
            (is_unasked_wake && issue.awaits_person, "an issue that waits for a person"),
        ]);
        let complaint = what.map(|what| format!("{deed} {what}"));
        complaint.or_else(|| {
            forbidden_change(entry, issue, promised).filter(|_| in_sweep).map(String::from)
        })
    }
}

fn forbidden_change(entry: &Entry, issue: &Standing, promised: &Promised) -> Option<&'static str> {
    let Fact::Updated { status, assignee } = &entry.fact else { return None };
    let may_reset = match issue.status {
        Status::InProgress => promised.resets_to_todo,
        Status::Blocked => promised.recovers_parked || issue.is_freed,
        _ => false,
    };
    first([
        (issue.status == Status::InReview, "changed a review"),
        (assignee.is_some() && !promised.reassigns, "reassigned with reassignToLead off"),
        (status.is_some_and(|it| it != Status::Todo || !may_reset), "changed the status unasked"),
    ])
}
