//! The only writer to issues and agents. Every action is saved first, and then taken unless Kiki
//! only observes.

mod escalate;
mod remedy;

use kiki_core::{
    names::{name, status_name},
    recovery::{
        Company,
        attempts::{Action, Attempt, Outcome, Stage},
        diagnosis::Stall,
        plan::Turn,
        results::{EntryKind, News},
        wording::comments::{self, AFTER_A_FAILURE, CARRY_ON},
    },
    settings::Mode,
};
use kiki_wit::{
    agents::{self, Agent},
    tracker::{self, Issue},
    types::HostError,
};
pub use remedy::remove_idle_brakes;

use super::{survey::Survey, work::Work};
use crate::{Failure, failure::Attempt as _, guidance};

/// One issue, and the means to act on it.
pub struct Hand<'a> {
    pub work: &'a mut Work,
    pub survey: &'a Survey<'a>,
    pub company: &'a Company<'a>,
    pub issue: &'a Issue,
    pub stall: Option<&'a Stall<'a>>,
}

pub fn perform(
    work: &mut Work,
    survey: &Survey,
    company: &Company,
    turn: &Turn,
) -> Result<(), Failure> {
    let mut hand = Hand { work, survey, company, issue: turn.issue, stall: turn.stall };
    match (&turn.action, turn.stall) {
        (Action::Warn, _) => hand.warn(),
        (Action::Remedy { .. }, _) => hand.remedy(turn.action.clone()),
        (Action::Remind, Some(stall)) => hand.remind(stall),
        (Action::Escalate(lead), Some(stall)) => hand.escalate(stall, lead.as_deref()),
        (Action::Brake, Some(stall)) => hand.brake(stall),
        (Action::Probe(_), Some(stall)) => {
            hand.retry(stall, &turn.action, "probe", "a probe of the failure")
        }
        (Action::Restart, Some(stall)) => {
            hand.retry(stall, &turn.action, "restart", "a restart after the failure")
        }
        (Action::HandOver | Action::Wake, _) | (_, None) => Ok(()),
    }
}

impl Hand<'_> {
    /// Saves the attempt, acts, and saves how it went. `would` completes "Would …" for the journal.
    fn attempt(
        &mut self,
        (action, agent, what): (Action, &Agent, String),
        would: Option<String>,
        act: impl FnOnce(&mut Self) -> Outcome,
    ) -> Result<Outcome, Failure> {
        let kind = action.entry_kind();
        self.work.memory.attempts.begin(Attempt {
            number: 0,
            subject: self.issue.into(),
            agent: agent.id.clone(),
            cause: self.stall.map(Stall::cause),
            action,
            what,
            at: self.company.now,
            stage: Stage::Saved,
        });
        self.work.memory.attempts.save()?;
        let outcome = if self.company.settings.mode == Mode::Act {
            act(self)
        } else {
            would.into_iter().for_each(|would| self.note(kind, format!("Would {would}")));
            Outcome::Observed
        };
        self.work.memory.attempts.finish(outcome.clone());
        self.work.memory.attempts.save().map(|()| outcome)
    }

    fn note(&mut self, kind: EntryKind, text: String) {
        self.work.memory.attempts.news.push(News::line(self.company.now, self.issue, kind, text));
    }

    /// A comment that fails is a setback, and stops nothing else.
    fn comment(&mut self, body: &str) -> Outcome {
        let written = tracker::comment(&self.issue.id, body);
        let failure = written.clone().could_not(&format!("comment on {}", self.issue.identifier));
        self.work.setbacks.extend(failure.err());
        Outcome::of_write(written)
    }

    fn with_guidance(&self, text: &str, agent: &Agent) -> String {
        match guidance::for_wake(self.survey.session, agent) {
            Some(guidance) => format!("{text}\n\n{guidance}"),
            None => text.to_owned(),
        }
    }

    /// A plain wake of the agent is only for a host that has no issue wake, never for a refusal.
    fn wake(&self, purpose: &str, agent: &Agent, request: &str) -> Outcome {
        let request = self.with_guidance(request, agent);
        let reason = comments::wake_reason(purpose, self.issue, agent, &request);
        Outcome::of_wake(match tracker::wake(&self.issue.id, &reason) {
            Err(HostError::Unsupported) => {
                agents::invoke(&agent.id, &comments::plain_wake(self.issue, &request), &reason)
                    .map(Some)
            }
            answer => answer,
        })
    }

    fn remind(&mut self, stall: &Stall) -> Result<(), Failure> {
        let agent = stall.trouble.agent;
        let mut reminders = stall.reminders.clone().unwrap_or_default();
        // The comment of a declined reminder is still the issue's last word from Kiki.
        let is_explained = reminders.declined.is_some();
        reminders.remind(self.company.now);
        let number = comments::reminder_number(self.company, &reminders);
        let what = format!("{number} to {} ({})", name(agent), stall.cause().name());
        let would = Some(format!("send {what}."));
        let sent = self.attempt((Action::Remind, agent, what), would, |hand| {
            if !is_explained {
                hand.comment(
                    &hand.with_guidance(&comments::reminder(hand.company, stall, &number), agent),
                );
            }
            hand.wake("reminder", agent, comments::request(stall))
        });
        sent.map(drop)
    }

    fn retry(
        &mut self,
        stall: &Stall,
        action: &Action,
        purpose: &str,
        what: &str,
    ) -> Result<(), Failure> {
        let agent = stall.trouble.agent;
        let what = format!("{what} to {}", name(agent));
        let would = Some(format!("send {what}."));
        self.attempt((action.clone(), agent, what), would, |hand| {
            hand.wake(purpose, agent, AFTER_A_FAILURE)
        })
        .map(drop)
    }

    /// A board member's wake is no reminder, so it adds no non-response.
    pub fn wake_now(&mut self, agent: &Agent, by: &str) -> Result<Outcome, Failure> {
        self.attempt((Action::Wake, agent, format!("a wake to {}", name(agent))), None, |hand| {
            hand.note(EntryKind::Request, format!("{by} asked for a wake."));
            hand.wake("asked", agent, &format!("{by} asks you to go on with it. {CARRY_ON}"))
        })
    }

    fn warn(&mut self) -> Result<(), Failure> {
        let record = self.work.memory.records.issues.get(&self.issue.id);
        let (Some(record), Some(agent)) = (record, self.company.assignee(self.issue)) else {
            return Ok(());
        };
        let text = comments::stage_warning(self.company, self.issue, record.since, self.stall);
        let stage = format!("about its long time in {}", status_name(self.issue.status));
        let (what, would) = (format!("a warning {stage}"), Some(format!("warn {stage}.")));
        let warned = self.attempt((Action::Warn, agent, what), would, |hand| {
            let outcome = hand.comment(&text);
            match outcome {
                Outcome::Done(_) => hand.note(EntryKind::Warning, format!("Warned {stage}.")),
                Outcome::Unconfirmed => {
                    hand.note(
                        EntryKind::Warning,
                        format!("Warned {stage}, but Paperclip did not confirm it."),
                    );
                }
                Outcome::Refused { .. } | Outcome::Observed => {}
            }
            outcome
        });
        warned.map(drop)
    }
}
