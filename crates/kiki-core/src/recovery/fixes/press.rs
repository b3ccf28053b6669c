//! Whether a fix begins. The page, Slack and the settings all come here.

use kiki_wit::agents::{Agent, Availability};

use super::{
    fix::{Fix, FixState, Requester, RunOutcome, Situation, Task, TaskState},
    list::Fixes,
};
use crate::{
    names::name,
    recovery::{
        company::{Company, can_be_woken, is_open, running},
        incidents::Incident,
        remedies::{Needs, Offer, Remedy, Target, offers},
        results::Subject,
    },
    settings::{Mode, about},
    text::{markdown, one_line},
};

/// In characters.
const LONGEST_ANSWER: usize = 10_000;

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
pub type Rejection = (u16, String);

impl Press {
    /// What can be refused without looking at the company.
    pub fn check(&mut self, mode: Mode) -> Result<(), Rejection> {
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
        company: &Company<'a>,
        incident: &Incident<'a>,
    ) -> Result<Offer<'a>, Rejection> {
        if self.situation.as_ref().is_some_and(|seen| *seen != incident.situation()) {
            return Err((
                409,
                "The incident has changed since you saw it. Look at it again.".into(),
            ));
        }
        let Some(offer) = self.remedy.offer(company, incident) else {
            let offers = offers(company, incident).into_iter();
            let ids: Vec<_> = offers.map(|(it, _)| serde_json::json!(it).to_string()).collect();
            return Err((
                409,
                format!("That remedy does not fit this incident. It offers [{}].", ids.join(", ")),
            ));
        };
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
    ) -> Result<Option<&'a Agent>, Rejection> {
        if offer.needs != Needs::Agent {
            return Ok(None);
        }
        let missing = (400, "The field agentId must name the agent who takes over.".into());
        let id = self.agent.as_ref().ok_or(missing)?;
        let agent = company.agent(id).filter(|it| it.availability != Availability::Terminated);
        let agent = agent.ok_or_else(|| {
            let id = one_line(id, 60);
            (404, format!("The field agentId names no agent of this company: {id:?}."))
        })?;
        let why_not = if !can_be_woken(agent) {
            "cannot run now"
        } else if offer
            .targets
            .iter()
            .all(|it| company.assignee(it.issue).is_some_and(|it| it.id == agent.id))
        {
            "has that work already"
        } else {
            return Ok(Some(agent));
        };
        Err((409, format!("{} {why_not}. Pick another agent.", name(agent))))
    }
}

impl Fixes {
    /// The fix that an earlier press of the same thing began. Pressing twice does nothing more.
    pub fn repeated_by(&self, press: &Press) -> Result<Option<&Fix>, Rejection> {
        let same_ask = |fix: &&Fix| fix.by == press.by && press.by.board_user().is_none();
        if let Some(fix) = self.list.iter().find(same_ask) {
            return Ok(Some(fix));
        }
        let Some(fix) = self.at_work(&press.incident) else { return Ok(None) };
        let same_agent = fix.agent.is_none() || fix.agent == press.agent;
        if fix.remedy == press.remedy && fix.answer == press.text && same_agent {
            return Ok(Some(fix));
        }
        Err((409, format!("{} began another remedy, which is still at work.", fix.by.name())))
    }

    /// A setting has no page, so its fix leaves out the page's steps. `comment` says why it began.
    pub fn begin_by_setting(
        &mut self,
        company: &Company,
        incident: &Incident,
        (setting, remedy, mut offer): (&str, Remedy, Offer),
        comment: String,
    ) {
        offer.first_step = None;
        offer.targets.iter_mut().for_each(|it| it.steps.retain(|step| step.page().is_none()));
        let press = Press {
            incident: incident.id.clone(),
            remedy,
            by: Requester::Setting(setting.into()),
            text: None,
            agent: None,
            run_outcome: None,
            situation: None,
        };
        self.list.push(Fix { comment, ..Fix::new(company, incident, offer, None, press) });
    }

    pub fn begin(
        &mut self,
        company: &Company,
        incident: &Incident,
        offer: Offer,
        taker: Option<&Agent>,
        press: Press,
    ) {
        let fix = Fix::new(company, incident, offer, taker, press);
        self.news.push(fix.news(fix.at, format!("{} pressed \"{}\".", fix.by.name(), fix.label)));
        self.list.push(fix);
    }
}

impl Fix {
    fn new(
        company: &Company,
        incident: &Incident,
        offer: Offer,
        taker: Option<&Agent>,
        press: Press,
    ) -> Self {
        let (now, page) = (company.now, Vec::from_iter(offer.page_steps().cloned()));
        let label = match (taker, offer.label.strip_suffix("another agent")) {
            (Some(agent), Some(start)) => format!("{start}{}", name(agent)),
            (Some(agent), None) => format!("{} with {}", offer.label, name(agent)),
            (None, _) => offer.label,
        };
        let by = press.by.name();
        Self {
            incident: incident.id.clone(),
            cause: incident.cause(),
            headline: incident.headline_during_a_fix(company),
            subject: incident.lead().map_or(Subject::default(), |lead| lead.issue.into()),
            remedy: press.remedy,
            request: (offer.request)(by),
            comment: format!("Kiki, fix: {} pressed \"{}\".", markdown(by), markdown(&label)),
            label,
            by: press.by,
            at: now,
            state: if page.is_empty() { FixState::Working } else { FixState::AwaitingPage(now) },
            answer: press.text,
            agent: taker.map(|agent| agent.id.clone()),
            run_outcome: press.run_outcome,
            uses_page: !page.is_empty(),
            page,
            reports: 0,
            tasks: offer.targets.into_iter().map(|target| Task::new(company, target)).collect(),
            moved_at: now,
            is_proven: false,
        }
    }
}

impl Task {
    fn new(company: &Company, Target { issue, mut steps, expects }: Target) -> Self {
        let assignee = company.assignee(issue).map(|agent| agent.id.clone());
        let undo = steps.iter().filter_map(|step| step.undo(assignee.as_deref())).collect();
        let before_the_page = steps.iter().position(|step| step.page().is_some()).unwrap_or(0);
        Self {
            subject: issue.into(),
            saw: Situation {
                assignee,
                run: running(issue).map(|run| run.id.clone()),
                closed_in: (!is_open(issue.status)).then_some(issue.status_version),
            },
            opening: steps.drain(..before_the_page).collect(),
            steps,
            undo,
            expects,
            tries: 0,
            state: TaskState::Waiting,
        }
    }
}
