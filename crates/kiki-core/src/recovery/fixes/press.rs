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
        fallback::{Spare, Stay},
        incidents::Incident,
        records::IssueRecords,
        remedies::{Needs, Offer, Remedy, Target, fall_back, offers},
        results::Subject,
        steps::{PageStep, Undo},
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
        let text =
            self.text.take().filter(|_| matches!(self.remedy, Remedy::Answer | Remedy::FallBack));
        self.text = text.map(|text| text.trim().replace('\0', "")).filter(|text| !text.is_empty());
        self.agent.take_if(|id| id.is_empty());
        match (self.remedy, &self.text) {
            (Remedy::FallBack, text) if text.is_some() == self.agent.is_some() => Err((
                400,
                "Give either a model in the field text, or a stand-in in the field agentId.".into(),
            )),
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
        let offer =
            if offer.needs == Needs::Spare { self.fallback(company, incident)? } else { offer };
        if offer.needs_page() && self.by.board_user().is_none() {
            return Err((409, "That takes a person's own session in Paperclip.".into()));
        }
        if offer.question().is_some() && self.run_outcome.is_none() {
            let ask = "The field runOutcome must say what the stopped run did: not_performed, mixed or completed.";
            return Err((400, ask.into()));
        }
        Ok(offer)
    }

    fn fallback<'a>(
        &self,
        company: &Company<'a>,
        incident: &Incident<'a>,
    ) -> Result<Offer<'a>, Rejection> {
        let spare = match (&self.text, &self.agent) {
            (Some(model), _) => Spare::model(model)
                .map_err(|why| (400, format!("The field text is no model: {why}.")))?,
            (None, agent) => Spare::StandIn(agent.clone().unwrap_or_default()),
        };
        let why_not = match spare {
            Spare::Model(_) => "Another model is no cure for this. Pick a stand-in.",
            Spare::StandIn(_) => {
                "That agent can take none of these issues. A stand-in gets no review, no issue that \
                 is running or names its own model, and none of its own."
            }
        };
        let offer = fall_back::with(company, incident, spare);
        if offer.targets.is_empty() { Err((409, why_not.into())) } else { Ok(offer) }
    }

    /// The agent who is to get the offer's issues, if it needs one.
    pub fn taker<'a>(
        &self,
        company: &Company<'a>,
        records: &IssueRecords,
        offer: &Offer,
    ) -> Result<Option<&'a Agent>, Rejection> {
        let stands_in = offer.spare.as_ref().is_some_and(|it| it.stand_in().is_some());
        if offer.needs != Needs::Agent && !stands_in {
            return Ok(None);
        }
        let missing = (400, "The field agentId must name the agent who takes over.".into());
        let id = self.agent.as_ref().ok_or(missing)?;
        let agent = company.agent(id).filter(|it| it.availability != Availability::Terminated);
        let agent = agent.ok_or_else(|| {
            let id = one_line(id, 60);
            (404, format!("The field agentId names no agent of this company: {id:?}."))
        })?;
        let why_not =
            if !can_be_woken(agent) || (stands_in && !records.can_take_work(company, agent)) {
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
        let same_text = match &fix.spare {
            Some(Spare::Model(model)) => Some(model) == press.text.as_ref(),
            _ => fix.answer == press.text,
        };
        if fix.remedy == press.remedy && same_text && same_agent {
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
        let taker = offer.spare.as_ref().and_then(Spare::stand_in).and_then(|id| company.agent(id));
        let fix = Fix { comment, ..Fix::new(company, incident, offer, taker, press) };
        if company.settings.mode == Mode::Act {
            self.news.push(fix.news(fix.at, format!("Kiki began \"{}\" by itself.", fix.label)));
        }
        self.list.push(fix);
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
            (Some(agent), None) if offer.spare.is_none() => {
                format!("{} with {}", offer.label, name(agent))
            }
            _ => offer.label,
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
            answer: press.text.filter(|_| offer.spare.is_none()),
            agent: match &offer.first_step {
                Some(PageStep::ReadPolicy { agent }) => Some(agent.clone()),
                _ => taker.map(|agent| agent.id.clone()),
            },
            run_outcome: press.run_outcome,
            uses_page: !page.is_empty(),
            frees_all: page.iter().any(PageStep::frees_other_issues),
            page,
            reports: 0,
            tasks: offer
                .targets
                .into_iter()
                .map(|it| Task::new(company, it, offer.spare.as_ref()))
                .collect(),
            spare: offer.spare,
            moved_at: now,
            is_proven: false,
        }
    }
}

impl Task {
    fn new(
        company: &Company,
        Target { issue, mut steps, expects }: Target,
        spare: Option<&Spare>,
    ) -> Self {
        let assignee = company.assignee(issue).map(|agent| agent.id.clone());
        let stand_in = spare.and_then(Spare::stand_in).map(str::to_owned).zip(assignee.clone());
        let undo = steps.iter().filter_map(|step| step.undo(assignee.as_deref()));
        let undo = undo.chain(stand_in.map(|(stand_in, agent)| Undo::Return { stand_in, agent }));
        let undo = undo.collect();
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
            changed_at: None,
            state: TaskState::Waiting,
            stay: Stay::default(),
        }
    }
}
