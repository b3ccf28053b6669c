//! How each step is written to the ledger: before it is taken, and once the host has answered.

use kiki_wit::{tracker::Issue, types::HostError};

use super::{
    Ledger, Memo, Tally,
    ledger::{Case, Warning},
};
use crate::{outcomes::FollowedWake, text::one_line, time::Instant};

/// A wake that has been paid for and not yet answered.
#[derive(Debug)]
pub struct Attempt {
    issue: String,
    at: Instant,
    /// For a reminder, the tally to go back to if the host declines.
    before: Option<Tally>,
}

impl Attempt {
    /// The comment of a declined reminder is still the issue's last word from Kiki.
    pub fn is_explained_already(&self) -> bool {
        self.before.as_ref().is_some_and(|tally| tally.declined.is_some())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WakeAnswer {
    Queued(String),
    /// It may have been queued, so it counts.
    Unknown,
    Declined {
        reason: String,
        transient: bool,
    },
}

impl From<Result<Option<String>, HostError>> for WakeAnswer {
    fn from(answer: Result<Option<String>, HostError>) -> Self {
        let (reason, transient) = match &answer {
            Ok(Some(run)) => return Self::Queued(run.clone()),
            Err(HostError::OutcomeUnknown(_)) => return Self::Unknown,
            Ok(None) => ("Paperclip gave no reason", false),
            Err(HostError::NotFound) => ("Paperclip does not know the issue", false),
            Err(HostError::Unsupported) => ("this Paperclip cannot wake an agent", false),
            Err(HostError::Refused(reason)) => (reason.as_str(), false),
            Err(HostError::Unavailable(reason)) => (reason.as_str(), true),
        };
        Self::Declined { reason: one_line(reason.trim_end_matches('.'), 200), transient }
    }
}

impl Ledger {
    fn case(&mut self, issue: &str) -> &mut Case {
        self.issues.entry(issue.to_owned()).or_default().case.get_or_insert_default()
    }

    /// Every wake spends the budget and postpones the next reminder.
    fn begin_wake(&mut self, issue: &str, now: Instant) -> Attempt {
        self.wakes.spend(now);
        self.case(issue).woken_at = now;
        Attempt { issue: issue.to_owned(), at: now, before: None }
    }

    /// No sweep may have seen the issue yet.
    pub fn begin_asked_wake(&mut self, issue: &Issue, now: Instant) -> Attempt {
        self.issues.entry(issue.id.clone()).or_insert_with(|| Memo::first_sight(issue));
        self.begin_wake(&issue.id, now)
    }

    pub fn begin_probe(&mut self, issue: &str, now: Instant) -> Attempt {
        if let Some(outage) = &mut self.outage {
            outage.probed_at = now;
            outage.probes += 1;
        }
        // A run that fails from here on is the probe's, and must not refund the reminder before it.
        self.case(issue).tallies.iter_mut().for_each(|tally| tally.refunded = true);
        self.begin_wake(issue, now)
    }

    /// Also returns the tally as it now stands.
    pub fn begin_reminder(&mut self, issue: &str, agent: &str, now: Instant) -> (Attempt, Tally) {
        let attempt = self.begin_wake(issue, now);
        let tally = self.case(issue).tally_mut(agent);
        let before = Some(tally.clone());
        tally.remind(now);
        (Attempt { before, ..attempt }, tally.clone())
    }

    pub fn finish_wake(&mut self, attempt: Attempt, answer: &WakeAnswer) {
        let Attempt { issue, at, before } = attempt;
        let run = match answer {
            WakeAnswer::Queued(run) => Some(run.clone()),
            WakeAnswer::Unknown => None,
            WakeAnswer::Declined { reason, transient } => {
                if let Some(before) = before {
                    let tally = self.case(&issue).tally_mut(&before.agent);
                    *tally = before;
                    tally.decline(at, reason.clone(), *transient);
                }
                return;
            }
        };
        self.mark_helped(&issue);
        self.follow(FollowedWake::new(issue, run, at));
    }

    pub fn begin_escalation(&mut self, issue: &str, agent: &str, now: Instant) {
        self.escalations.spend(now);
        self.case(issue).tally_mut(agent).escalate(now);
    }

    /// The wake that goes with a hand-over is the lead's first reminder.
    pub fn begin_hand_over(&mut self, issue: &str, lead: &str, now: Instant) -> Attempt {
        let case = self.case(issue);
        case.handed_to = Some(lead.to_owned());
        case.tallies.retain(|tally| tally.agent != lead);
        self.begin_reminder(issue, lead, now).0
    }

    /// The issue is known to have stayed where it was.
    pub fn cancel_hand_over(&mut self, attempt: Attempt) {
        let case = self.case(&attempt.issue);
        let lead = case.handed_to.take();
        case.tallies.retain(|tally| Some(&tally.agent) != lead.as_ref());
    }

    /// Returns when the stage began.
    pub fn begin_warning(&mut self, issue: &str, now: Instant) -> Instant {
        self.warnings.spend(now);
        let memo = self.issues.entry(issue.to_owned()).or_default();
        memo.warning = Some(Warning::Given);
        memo.since
    }

    /// The comment is known not to have been written, so it is tried again later.
    pub fn fail_warning(&mut self, issue: &str, now: Instant) {
        self.issues.entry(issue.to_owned()).or_default().warning = Some(Warning::FailedAt(now));
    }
}
