//! Whether a press is taken. The page and Slack both come here.

use kiki_wit::agents::{Agent, Availability};

use super::{
    Mends,
    mend::{Mend, Requester, Stage, Task, TaskState},
};
use crate::{
    names::name,
    recovery::{
        company::{Company, assigned_agent, can_be_woken, running},
        incidents::{Incident, Offer, PageStep, offers},
        remedy::{Remedy, RunOutcome},
        results::{EntryKind, News, Subject},
    },
    settings::{Mode, about},
    text::one_line,
};

/// In characters.
pub const LONGEST_ANSWER: usize = 10_000;

pub struct Press {
    pub incident: String,
    pub remedy: Remedy,
    pub by: Requester,
    pub text: Option<String>,
    pub agent: Option<String>,
    pub run_outcome: Option<RunOutcome>,
    /// The incident's situation as the person saw it.
    pub situation: Option<String>,
}

/// An HTTP status, and a sentence that says what to do.
pub type Refusal = (u16, String);

impl Press {
    /// What can be refused without looking at the company.
    pub fn check(&mut self, mode: Mode) -> Result<(), Refusal> {
        let text = self.text.take().filter(|_| self.remedy == Remedy::Answer);
        self.text = text.map(|text| text.trim().replace('\0', "")).filter(|text| !text.is_empty());
        match (self.remedy, &self.text) {
            (Remedy::Answer, None) => {
                Err((400, "The field text is empty. Write the answer in it.".into()))
            }
            (_, Some(text)) if text.chars().count() > LONGEST_ANSWER => {
                Err((400, format!("The field text is longer than {LONGEST_ANSWER} characters.")))
            }
            _ if mode != Mode::Act => {
                Err((409, about("reaper.mode", "Kiki changes nothing unless it is act.")))
            }
            _ => Ok(()),
        }
    }

    /// The offer that it takes up, if the incident is still the one that the person saw.
    pub fn offer<'a>(
        &self,
        company: &Company,
        incident: &Incident<'a>,
    ) -> Result<Offer<'a>, Refusal> {
        if self.situation.as_ref().is_some_and(|seen| *seen != incident.situation()) {
            return Err((
                409,
                "The incident has changed since you saw it. Look at it again.".into(),
            ));
        }
        let mut offers = offers(company, incident);
        let Some(place) = offers.iter().position(|offer| offer.remedy == self.remedy) else {
            let ids: Vec<_> =
                offers.iter().map(|it| serde_json::json!(it.remedy).to_string()).collect();
            return Err((
                409,
                format!("That remedy does not fit this incident. It offers [{}].", ids.join(", ")),
            ));
        };
        let offer = offers.swap_remove(place);
        if offer.needs_page() && self.by.board_user().is_none() {
            return Err((409, "That takes a person's own session in Paperclip.".into()));
        }
        if offer.question().is_some() && self.run_outcome.is_none() {
            let ask = "The field runOutcome must say what the stopped run did: not_performed, mixed or completed.";
            return Err((400, ask.into()));
        }
        Ok(offer)
    }

    /// The agent who is to get the offer's issues, if it needs one.
    pub fn taker<'a>(
        &self,
        company: &Company<'a>,
        offer: &Offer,
    ) -> Result<Option<&'a Agent>, Refusal> {
        let Some(id) = self.agent.as_ref().filter(|_| offer.needs_agent) else {
            let missing = (400, "The field agentId must name the agent who takes over.".into());
            return if offer.needs_agent { Err(missing) } else { Ok(None) };
        };
        let agent =
            company.agent(id).filter(|agent| agent.availability != Availability::Terminated);
        let agent = agent.ok_or_else(|| {
            (
                404,
                format!(
                    "The field agentId names no agent of this company: {:?}.",
                    one_line(id, 60)
                ),
            )
        })?;
        if !can_be_woken(agent) {
            return Err((409, format!("{} cannot run now. Pick another agent.", name(agent))));
        }
        if offer.targets.iter().all(|target| assigned_agent(target.issue) == Some(&agent.id)) {
            return Err((
                409,
                format!("{} has that work already. Pick another agent.", name(agent)),
            ));
        }
        Ok(Some(agent))
    }
}

impl Mends {
    /// The mend that an earlier press of the same thing began. Pressing twice does nothing more.
    pub fn repeated_by(&self, press: &Press) -> Result<Option<&Mend>, Refusal> {
        let same_ask = |mend: &&Mend| mend.by == press.by && press.by.board_user().is_none();
        if let Some(mend) = self.list.iter().find(same_ask) {
            return Ok(Some(mend));
        }
        let Some(mend) = self.at_work(&press.incident) else { return Ok(None) };
        let same_agent = mend.agent.is_none() || mend.agent == press.agent;
        if mend.remedy == press.remedy && mend.answer == press.text && same_agent {
            return Ok(Some(mend));
        }
        Err((409, format!("{} pressed another remedy, which is still at work.", mend.by.name())))
    }

    pub fn begin(
        &mut self,
        company: &Company,
        incident: &Incident,
        offer: Offer,
        taker: Option<&Agent>,
        press: Press,
    ) {
        let (now, page) = (company.now, Vec::from_iter(offer.page_steps().cloned()));
        let shared_start = matches!(offer.first_step, Some(PageStep::CancelRun { .. }));
        let tasks = offer.targets.iter().map(|target| Task {
            subject: target.issue.into(),
            assignee: assigned_agent(target.issue).map(str::to_owned),
            wakes: target.wakes,
            drops: target.drops.iter().map(|id| (*id).to_owned()).collect(),
            by_page: shared_start || !target.page.is_empty(),
            was_running: target.page.is_empty() && running(target.issue).is_some(),
            tries: 0,
            state: TaskState::Waiting,
        });
        let label = match taker {
            Some(agent) if press.remedy == Remedy::Reassign => {
                offer.label.replace("another agent", &name(agent))
            }
            Some(agent) => format!("{} with {}", offer.label, name(agent)),
            None => offer.label.clone(),
        };
        let subject = incident.lead().map_or(Subject::default(), |lead| lead.issue.into());
        let text = format!("{} pressed \"{label}\".", press.by.name());
        self.news.push(News::line(now, subject.clone(), EntryKind::Mend, text));
        self.list.push(Mend {
            incident: incident.id.clone(),
            cause: incident.cause(),
            headline: incident.headline(company),
            subject,
            remedy: press.remedy,
            label,
            by: press.by,
            at: now,
            stage: if page.is_empty() { Stage::Working } else { Stage::AwaitingPage(now) },
            answer: press.text,
            agent: taker.map(|agent| agent.id.clone()),
            run_outcome: press.run_outcome,
            uses_page: !page.is_empty(),
            page,
            tasks: tasks.collect(),
            is_proven: false,
        });
    }
}
