//! How each attempt changes the records. Every attempt is taken exactly once.

use super::{
    IssueRecords,
    record::{IssueRecord, Warning},
};
use crate::recovery::{
    attempts::{Action, Attempt, Attempts, Stage},
    company::Company,
};

impl IssueRecords {
    pub fn take_attempts(&mut self, company: &Company, attempts: &Attempts) {
        for attempt in &attempts.list {
            if attempt.number > self.last_attempt {
                self.last_attempt = attempt.number;
                self.take_attempt(company, attempt);
            }
        }
    }

    fn take_attempt(&mut self, company: &Company, attempt: &Attempt) {
        let Attempt { subject, agent, action, stage, .. } = attempt;
        let at = attempt.at;
        if let Action::Probe(failure) = action
            && let Some(failure) = self.failures.get_mut(failure)
        {
            (failure.probes, failure.probed_at) = (failure.probes + 1, at);
        }
        if subject.issue_id.is_empty() {
            return;
        }
        let record = self.issues.entry(subject.issue_id.clone()).or_insert_with(|| {
            company.issue(&subject.issue_id).map(IssueRecord::first_sight).unwrap_or_default()
        });
        let history = record.history.get_or_insert_default();
        let refusal = match stage {
            Stage::Refused { reason, transient } => Some((reason.clone(), *transient)),
            _ => None,
        };
        let happened = refusal.is_none();
        if action.is_wake() {
            history.woken_at = at;
            // Any wake of work that a failure holds up tests that failure, unless it is on a spare.
            let is_on_a_spare =
                company.fallbacks.of_issue(&subject.issue_id).any(|it| it.stay.since == Some(at));
            let held = record.failure.as_ref().filter(|_| !is_on_a_spare);
            let failure = held.and_then(|it| self.failures.get_mut(&it.failure));
            failure.into_iter().for_each(|failure| failure.probed_at = at);
        }
        // An attempt that is closed before it is taken here was only observed.
        if happened && action.is_wake() && *stage != Stage::Closed {
            record.episode.iter_mut().for_each(|episode| episode.helped = true);
        }
        if matches!(action, Action::Probe(_) | Action::Restart) {
            // A run that fails from here on is this wake's, and refunds no reminder.
            history.reminders.iter_mut().for_each(|it| it.refunded = true);
        }
        match action {
            Action::Remind | Action::HandOver => match refusal {
                None => history.reminders_mut(agent).remind(at),
                Some((reason, transient)) => {
                    history.reminders_mut(agent).decline(at, reason, transient);
                }
            },
            Action::Warn if happened => record.warning = Some(Warning::Given),
            Action::Warn => record.warning = Some(Warning::FailedAt(at)),
            Action::Restart => record.failure.iter_mut().for_each(|held| held.restarts += 1),
            Action::Escalate(lead) => {
                history.reminders_mut(agent).escalate(at);
                if let Some(lead) = lead.as_ref().filter(|_| happened) {
                    history.handed_to = Some(lead.clone());
                    history.reminders.retain(|it| it.agent != *lead);
                }
            }
            // Only a person's fix gives the issue a fresh allowance.
            Action::Fix { wakes: true, by_person: true, .. } if happened => {
                history.take_progress(at)
            }
            Action::Fix { setting: Some(setting), .. } => {
                let (uses, last_at) = history.fixed_by.entry(setting.clone()).or_default();
                (*uses, *last_at) = (*uses + u32::from(*stage != Stage::Closed), at);
            }
            Action::Fix { .. } | Action::Wake | Action::Probe(_) => {}
        }
    }
}
