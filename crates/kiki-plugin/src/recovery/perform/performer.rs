//! One issue and the means to act on it: attempts, comments and wakes.

use kiki_core::{
    names::{self, name, status_name},
    recovery::{
        Cause, Company,
        attempts::{Action, Attempt, Outcome},
        diagnosis::Stall,
        plan::{Retest, is_winding_up},
        requests::{AFTER_A_FAILURE, CARRY_ON, ONLY_ANSWER},
        results::{EntryKind, News, Subject},
        wording::comments,
    },
    settings::Mode,
};
use kiki_wit::{
    agents::{self, Agent},
    tracker::{self, Issue},
    types::HostError,
};

use crate::{
    Failure,
    failure::CouldNot,
    guidance,
    recovery::{inquiry::Inquiry, snapshot::Snapshot},
    sentences::for_paperclip,
};

pub struct Performer<'a, 'b> {
    pub inquiry: &'b mut Inquiry,
    pub snapshot: &'b Snapshot<'b>,
    pub company: &'a Company<'a>,
    pub issue: &'a Issue,
    pub stall: Option<&'b Stall<'a>>,
}

impl Performer<'_, '_> {
    /// Saves the attempt, acts, and saves how it went. `would` completes "Would …" for the journal.
    pub(super) fn attempt(
        &mut self,
        (action, agent, what): (Action, &str, String),
        would: Option<String>,
        act: impl FnOnce(&mut Self) -> Outcome,
    ) -> Result<Outcome, Failure> {
        let (subject, cause) = (self.issue.into(), self.stall.map(Stall::cause));
        let attempt = Attempt::new(self.company.now, subject, agent, cause, action, what);
        let outcome = match save_attempt(self.inquiry, self.company, attempt, would)? {
            Some(observed) => observed,
            None => act(self),
        };
        save_outcome(self.inquiry, &outcome).map(|()| outcome)
    }

    pub(super) fn note(&mut self, kind: EntryKind, text: String) {
        self.inquiry.memory.attempts.news.push(News::line(
            self.company.now,
            self.issue,
            kind,
            text,
        ));
    }

    /// A comment that fails is a setback, and stops nothing else.
    pub(super) fn comment(&mut self, body: &str) -> Outcome {
        let written = for_paperclip(body).and_then(|it| tracker::comment(&self.issue.id, &it));
        let failure =
            written.clone().could_not(&format!("comment on {}", names::issue(self.issue)));
        self.inquiry.setbacks.extend(failure.err());
        Outcome::of_write(written)
    }

    pub(super) fn with_guidance(&self, text: &str, agent: &Agent) -> String {
        match guidance::for_wake(self.snapshot.session, agent) {
            Some(guidance) => format!("{text}\n\n{guidance}"),
            None => text.to_owned(),
        }
    }

    /// A plain wake of the agent is only for a host that has no issue wake, never for a refusal.
    pub(super) fn wake(&self, purpose: &str, agent: &Agent, request: &str) -> Outcome {
        let request = self.with_guidance(request, agent);
        let reason = comments::wake_reason(purpose, self.issue, agent, &request);
        Outcome::of_wake(match tracker::wake(&self.issue.id, &reason) {
            Err(HostError::Unsupported) => {
                agents::invoke(&agent.id, &comments::plain_wake(self.issue, &request), &reason)
                    .map(Some)
            }
            Ok(None) if is_winding_up(self.company, self.issue) => {
                Err(HostError::Unavailable("its last run has only just ended".into()))
            }
            answer => answer,
        })
    }

    pub(super) fn remind(&mut self, stall: &Stall) -> Result<(), Failure> {
        let agent = stall.trouble.agent;
        let mut reminders = stall.reminders.clone().unwrap_or_default();
        // The comment of a declined reminder is still the issue's last word from Kiki.
        let is_explained = reminders.declined.is_some();
        reminders.remind(self.company.now);
        let number = comments::reminder_number(self.company, &reminders);
        let what = format!("{number} to {} ({})", name(agent), stall.cause().name());
        let would = Some(format!("send {what}."));
        let sent =
            self.attempt((Action::Remind, &agent.id, what), would, |performer| {
                if !is_explained {
                    performer.comment(&performer.with_guidance(
                        &comments::reminder(performer.company, stall, &number),
                        agent,
                    ));
                }
                performer.wake("reminder", agent, comments::request(stall))
            });
        sent.map(drop)
    }

    pub(super) fn retry(
        &mut self,
        stall: &Stall,
        action: &Action,
        purpose: &str,
        what: &str,
    ) -> Result<(), Failure> {
        let agent = stall.trouble.agent;
        let what = format!("{what} to {}", name(agent));
        let would = Some(format!("send {what}."));
        self.attempt((action.clone(), &agent.id, what), would, |performer| {
            performer.wake(purpose, agent, AFTER_A_FAILURE)
        })
        .map(drop)
    }

    /// A board member's wake is no reminder, so it adds no non-response.
    pub fn wake_now(&mut self, agent: &Agent, by: &str) -> Result<Outcome, Failure> {
        self.attempt(
            (Action::Wake, &agent.id, format!("a wake to {}", name(agent))),
            None,
            |performer| {
                performer.note(EntryKind::Request, format!("{by} asked for a wake."));
                performer.wake(
                    "asked",
                    agent,
                    &format!("{by} asks you to go on with it. {CARRY_ON}"),
                )
            },
        )
    }

    pub(super) fn warn(&mut self) -> Result<(), Failure> {
        let record = self.inquiry.memory.records.issues.get(&self.issue.id);
        let (Some(record), Some(agent)) = (record, self.company.assignee(self.issue)) else {
            return Ok(());
        };
        let text = comments::stage_warning(self.company, self.issue, record.since, self.stall);
        let stage = format!("about its long time in {}", status_name(self.issue.status));
        let (what, would) = (format!("a warning {stage}"), Some(format!("warn {stage}.")));
        let warned = self.attempt((Action::Warn, &agent.id, what), would, |performer| {
            let outcome = performer.comment(&text);
            match outcome {
                Outcome::Done(_) => performer.note(EntryKind::Warning, format!("Warned {stage}.")),
                Outcome::Unconfirmed => {
                    performer.note(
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

/// Probes an agent with a run that is tied to no issue.
pub(super) fn retest(
    inquiry: &mut Inquiry,
    company: &Company,
    retest: &Retest,
) -> Result<(), Failure> {
    let (agent, action) = (retest.agent, Action::Probe(retest.failure.clone()));
    let what = format!("a probe of the failure to {}", name(agent));
    let would = Some(format!("send {what}."));
    let attempt = Attempt::new(
        company.now,
        Subject::default(),
        &agent.id,
        Some(Cause::Failing),
        action,
        what,
    );
    let outcome = save_attempt(inquiry, company, attempt, would)?.unwrap_or_else(|| {
        let reason = format!("kiki: probe: {ONLY_ANSWER}");
        Outcome::of_wake(agents::invoke(&agent.id, ONLY_ANSWER, &reason).map(Some))
    });
    save_outcome(inquiry, &outcome)
}

/// Gives the outcome if Kiki only observes.
fn save_attempt(
    inquiry: &mut Inquiry,
    company: &Company,
    attempt: Attempt,
    would: Option<String>,
) -> Result<Option<Outcome>, Failure> {
    let (attempts, observes) = (&mut inquiry.memory.attempts, company.settings.mode != Mode::Act);
    let (subject, kind) = (attempt.subject.clone(), attempt.action.entry_kind());
    attempts.begin(attempt);
    attempts.save()?;
    if let Some(would) = would.filter(|_| observes) {
        attempts.news.push(News::line(company.now, subject, kind, format!("Would {would}")));
    }
    Ok(observes.then_some(Outcome::Observed))
}

fn save_outcome(inquiry: &mut Inquiry, outcome: &Outcome) -> Result<(), Failure> {
    inquiry.memory.attempts.finish(outcome.clone());
    inquiry.memory.attempts.save()
}
