//! Each step of a sweep: saved first, then taken, unless Kiki only observes.

use kiki_core::{
    outcomes::Kind,
    reaper::{
        Attempt, Finding, WakeAnswer,
        plan::lead_for,
        wording::{self, name, wake_reason},
    },
    settings::Mode,
};
use kiki_wit::{
    agents::{self, Agent},
    tracker::{self, Issue, Party, Patch, Status},
    types::HostError,
};

use super::sweep::Sweep;
use crate::{Failure, failure::Attempt as _, guidance};

/// A plain wake of the agent is only for a host that has no issue wake, never for a refusal.
pub(super) fn wake(kind: &str, issue: &Issue, agent: &Agent) -> WakeAnswer {
    let reason = wake_reason(kind, issue, agent);
    match tracker::wake(&issue.id, &reason) {
        Err(HostError::Unsupported) => {
            agents::invoke(&agent.id, &wording::plain_wake(issue), &reason).map(Some)
        }
        answer => answer,
    }
    .into()
}

impl Sweep<'_> {
    /// In `observe` mode, notes what would be done. The caller then stops.
    fn only_observes(&mut self, issue: &Issue, kind: Kind, would: &str) -> bool {
        let observes = self.scene.settings.mode == Mode::Observe;
        if observes {
            self.news.note(issue, kind, format!("Would {would}"));
        }
        observes
    }

    /// Returns false only if the comment is known not to have been written.
    fn comment(&mut self, issue: &Issue, body: &str) -> bool {
        let written = tracker::comment(&issue.id, body);
        let may_be_there = matches!(written, Ok(()) | Err(HostError::OutcomeUnknown(_)));
        self.setbacks.extend(written.could_not(&format!("comment on {}", issue.identifier)).err());
        may_be_there
    }

    /// `what` names the wake in the journal, such as `reminder 1 of 3 to Ada`.
    fn settle(
        &mut self,
        attempt: Attempt,
        answer: WakeAnswer,
        about: (&Issue, Kind),
        what: &str,
    ) -> Result<(), Failure> {
        let (issue, kind) = about;
        self.ledger.finish_wake(attempt, &answer);
        self.news.note_wake(issue, kind, what, &answer);
        self.ledger.save()
    }

    pub fn remind(&mut self, finding: &Finding) -> Result<(), Failure> {
        let Finding { issue, agent, .. } = *finding;
        let (attempt, tally) = self.ledger.begin_reminder(&issue.id, &agent.id, self.scene.now);
        self.ledger.save()?;
        let number = wording::reminder_number(self.scene, &tally);
        let what = format!("{number} to {} ({})", name(agent), finding.cause().name());
        if self.only_observes(issue, Kind::Reminder, &format!("send {what}.")) {
            return Ok(());
        }
        if !attempt.is_explained_already() {
            let reminder = wording::reminder(self.scene, finding, &tally);
            self.comment(issue, &self.with_guidance(reminder, agent));
        }
        self.settle(attempt, wake("reminder", issue, agent), (issue, Kind::Reminder), &what)
    }

    pub fn probe(&mut self, &Finding { issue, agent, .. }: &Finding) -> Result<(), Failure> {
        let attempt = self.ledger.begin_probe(&issue.id, self.scene.now);
        self.ledger.save()?;
        let what = format!("a probe of the outage to {}", name(agent));
        if self.only_observes(issue, Kind::Probe, &format!("send {what}.")) {
            return Ok(());
        }
        self.settle(attempt, wake("probe", issue, agent), (issue, Kind::Probe), &what)
    }

    pub fn warn(&mut self, issue: &Issue, finding: Option<&Finding>) -> Result<(), Failure> {
        let since = self.ledger.begin_warning(&issue.id, self.scene.now);
        self.ledger.save()?;
        let stage = format!("about its long time in {}.", wording::status_name(issue.status));
        if self.only_observes(issue, Kind::Warning, &format!("warn {stage}")) {
            return Ok(());
        }
        if self.comment(issue, &wording::stage_warning(self.scene, issue, since, finding)) {
            self.news.note(issue, Kind::Warning, format!("Warned {stage}"));
            return Ok(());
        }
        self.ledger.fail_warning(&issue.id, self.scene.now);
        self.ledger.save()
    }

    /// Without a lead, the incident that this opens tells the activity log and Slack.
    pub fn escalate(&mut self, finding: &Finding) -> Result<(), Failure> {
        let Finding { issue, agent, tally: Some(tally), .. } = finding else { return Ok(()) };
        let mut lead = lead_for(self.scene, &self.ledger, self.issues, finding);
        if lead.is_ok() && !self.room()[0] {
            return Ok(());
        }
        let now = self.scene.now;
        self.ledger.begin_escalation(&issue.id, &agent.id, now);
        let mut attempt = lead.ok().map(|to| self.ledger.begin_hand_over(&issue.id, &to.id, now));
        self.ledger.save()?;
        self.news.totals.escalations += 1;
        let grounds = wording::grounds(self.scene, agent, tally);
        let (kind, would) = match lead {
            Ok(lead) => (Kind::HandOver, format!("hand it to {}. {grounds}", name(lead))),
            Err(why) => (Kind::Escalation, format!("ask a person, because {why}. {grounds}")),
        };
        if self.only_observes(issue, kind, &would) {
            return Ok(());
        }

        let reset = self.scene.settings.reset_to_todo && issue.status == Status::InProgress;
        let after = self.move_issue(issue, lead.ok(), reset);
        if let Ok(to) = lead {
            match &after {
                Some((_, Some(Party::Agent(holder)))) if *holder == to.id => {}
                Some(_) => {
                    attempt.take().into_iter().for_each(|it| self.ledger.cancel_hand_over(it));
                    lead = Err("the hand-over to the lead failed");
                }
                None => lead = Err("the hand-over to the lead could not be confirmed"),
            }
        }
        let was_reset = reset && matches!(after, Some((Status::Todo, _)));
        let comment = wording::escalation(self.scene, &grounds, lead, was_reset);
        match (lead, attempt) {
            (Ok(lead), Some(attempt)) => {
                self.handed_over.push((issue.id.clone(), lead.id.clone()));
                self.comment(issue, &self.with_guidance(comment, lead));
                let answer = wake("hand-over", issue, lead);
                self.log_hand_over(
                    issue,
                    format!("Escalated and handed to {}. {grounds}", name(lead)),
                );
                let what = format!("the first reminder to {}", name(lead));
                self.settle(attempt, answer, (issue, Kind::Reminder), &what)
            }
            (lead, _) => {
                self.comment(issue, &comment);
                let why = lead.err().unwrap_or_default();
                let text = format!("Escalated to a person, because {why}. {grounds}");
                self.news.note(issue, Kind::Escalation, text);
                self.ledger.save()
            }
        }
    }

    /// The issue's status and assignee afterwards, or none if nobody can tell.
    fn move_issue(
        &mut self,
        issue: &Issue,
        lead: Option<&Agent>,
        reset: bool,
    ) -> Option<(Status, Option<Party>)> {
        let unchanged = Some((issue.status, issue.assignee.clone()));
        if lead.is_none() && !reset {
            return unchanged;
        }
        let (status, assignee) = (reset.then_some(Status::Todo), lead.map(|it| it.id.clone()));
        match tracker::update(&issue.id, &Patch { status, assignee, project: None, mark: None }) {
            Ok(updated) => Some((updated.status, updated.assignee)),
            Err(HostError::OutcomeUnknown(_)) => {
                self.survey.issue(&issue.id).ok()?.map(|fresh| (fresh.status, fresh.assignee))
            }
            refused => {
                self.setbacks
                    .extend(refused.could_not(&format!("update {}", issue.identifier)).err());
                unchanged
            }
        }
    }

    fn log_hand_over(&mut self, issue: &Issue, text: String) {
        let logged =
            tracker::log_activity(Some(&issue.id), &format!("{}: {text}", issue.identifier));
        self.setbacks.extend(logged.could_not("write to the activity log").err());
        self.news.note(issue, Kind::HandOver, text);
    }

    fn with_guidance(&self, comment: String, agent: &Agent) -> String {
        match guidance::for_wake(self.session, agent) {
            Some(guidance) => format!("{comment}\n\n{guidance}"),
            None => comment,
        }
    }
}
