//! Handing an issue to a lead, or asking for a person.

use kiki_core::{
    names::{self, name},
    recovery::{
        attempts::{Action, Outcome},
        diagnosis::Stall,
        plan::{Leads, NoLead, resets_to_todo},
        requests::TAKE_OVER,
        results::{EntryKind, News},
        steps::Undo,
        wording::{comments, grounds, no_lead},
    },
};
use kiki_wit::{
    agents::Agent,
    tracker::{self, Party, Patch, Status},
    types::HostError,
};

use super::performer::Performer;
use crate::{Failure, failure::CouldNot};

impl Performer<'_, '_> {
    /// Without a lead, the incident that this opens tells the activity log and Slack.
    pub(super) fn escalate(&mut self, stall: &Stall, lead: Option<&str>) -> Result<(), Failure> {
        let (company, agent, records) =
            (self.company, stall.trouble.agent, &self.inquiry.memory.records);
        let Some(reminders) = &stall.reminders else { return Ok(()) };
        let grounds = grounds(company, agent, reminders);
        let action = Action::Escalate(lead.map(str::to_owned));
        // If the lead would do, the plan has given it other issues in this very sweep.
        let why_not = || {
            Leads::new(company, records).for_stall(records, stall).err().unwrap_or(NoLead::IsFull)
        };
        let mut lead = lead.and_then(|id| company.agent(id)).ok_or_else(why_not);
        let would = Some(match lead {
            Ok(lead) => format!("hand it to {}. {grounds}", name(lead)),
            Err(why) => format!("ask a person, because {}. {grounds}", no_lead(why)),
        });
        self.attempt((action, &agent.id, "an escalation".into()), would, |performer| {
            let reset = resets_to_todo(company, performer.issue);
            let after = performer.move_issue(lead.ok(), reset);
            let mut outcome = Outcome::Done(None);
            match (lead, &after) {
                (Err(_), _) => {}
                (Ok(to), Some((_, Some(Party::Agent(holder))))) if *holder == to.id => {}
                (Ok(_), Some(_)) => {
                    (lead, outcome) =
                        (Err(NoLead::HandOverFailed), Outcome::refused("the hand-over failed"));
                }
                (Ok(_), None) => {
                    (lead, outcome) = (Err(NoLead::HandOverUnconfirmed), Outcome::Unconfirmed)
                }
            }
            let was_reset = reset && matches!(after, Some((Status::Todo, _)));
            performer.tell_of_escalation(&grounds, lead, was_reset);
            outcome
        })?;
        let Ok(lead) = lead else { return Ok(()) };
        let what = format!("the first reminder to {}", name(lead));
        let request = format!("{grounds} {}", TAKE_OVER);
        self.attempt((Action::HandOver, &lead.id, what), None, |performer| {
            performer.wake("hand-over", lead, &request)
        })
        .map(drop)
    }

    fn tell_of_escalation(&mut self, grounds: &str, lead: Result<&Agent, NoLead>, was_reset: bool) {
        let comment = comments::escalation(self.company, grounds, lead, was_reset);
        let (kind, text) = match lead {
            Ok(lead) => {
                self.comment(&self.with_guidance(&comment, lead));
                let text = format!("Escalated and handed to {}. {grounds}", name(lead));
                let logged = tracker::log_activity(
                    Some(&self.issue.id),
                    &format!("{}: {text}", self.issue.identifier),
                );
                self.inquiry.setbacks.extend(logged.could_not("write to the activity log").err());
                (EntryKind::HandOver, text)
            }
            Err(why) => {
                self.comment(&comment);
                (
                    EntryKind::Escalation,
                    format!("Escalated to a person, because {}. {grounds}", no_lead(why)),
                )
            }
        };
        let mut news = News::line(self.company.now, self.issue, kind, text);
        news.totals.escalations = 1;
        self.inquiry.memory.attempts.news.push(news);
    }

    /// The issue's status and assignee afterwards, or none if nobody can tell.
    fn move_issue(&mut self, lead: Option<&Agent>, reset: bool) -> Option<(Status, Option<Party>)> {
        let issue = self.issue;
        let unchanged = Some((issue.status, issue.assignee.clone()));
        if lead.is_none() && !reset {
            return unchanged;
        }
        // An override that was meant for one agent must not reach another.
        if lead.is_some() && self.put_back(|undo| matches!(undo, Undo::Override(_))).is_err() {
            return unchanged;
        }
        let (status, assignee) = (reset.then_some(Status::Todo), lead.map(|it| it.id.clone()));
        match tracker::update(&issue.id, &Patch { status, assignee, project: None, mark: None }) {
            Ok(updated) => Some((updated.status, updated.assignee)),
            Err(HostError::OutcomeUnknown(_)) => {
                self.snapshot.issue(&issue.id).ok()?.map(|fresh| (fresh.status, fresh.assignee))
            }
            refused => {
                let failure = refused.could_not(&format!("update {}", names::issue(issue)));
                self.inquiry.setbacks.extend(failure.err());
                unchanged
            }
        }
    }
}
