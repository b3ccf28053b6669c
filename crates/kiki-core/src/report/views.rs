//! Stalls, incidents and remedies as the routes and Slack show them.

use std::{collections::BTreeMap, rc::Rc};

use kiki_wit::{agents::Availability, tracker::Issue};

use crate::{
    api::recovery as api,
    failure::Kind,
    names::{name, status_name},
    recovery::{
        Assessment, ById, Company, Cost,
        attempts::{Action, Allowance},
        diagnosis::{Evidence, Stall, Trouble, Wait},
        fixes::{Ending, Fix, Fixes},
        incidents::{Attention, Incident, IncidentRecords},
        plan::{Budget, Rule, Turn, objection_to_wake},
        remedies::{Needs, Remedy, offers},
        wording::{Mover, explain, fallbacks, objection},
    },
    settings::Mode,
    text::{few, one_line},
    time::{DAY, HOUR, Instant, MINUTE, iso},
};

const ISSUES_NAMED: usize = 8;
const LONGEST_TITLE: usize = 200;

pub struct Report {
    pub mode: Mode,
    pub counts: api::Counts,
    /// The most urgent and the oldest first.
    pub stalls: Vec<api::Stall>,
    /// In the order of their ranking.
    pub incidents: Vec<api::Incident>,
    pub exempt: Vec<api::ExemptIssue>,
}

impl Report {
    pub fn new<'a>(
        company: &'a Company<'a>,
        Assessment { stalls, incidents, turns, budget, .. }: &Assessment<'a>,
        records: &IncidentRecords,
        fixes: &Fixes,
    ) -> Self {
        let held =
            incidents.iter().flat_map(|it| it.held.iter().map(|held| (&*held.issue.id, &*it.id)));
        let incident_ids: ById<&str, &str> = held.collect();
        let steps = turns.iter().filter(|turn| step(turn).is_some());
        let steps: ById<&str, &Turn> = steps.map(|turn| (&*turn.issue.id, turn)).collect();
        let mut ranked: Vec<&Stall> = stalls.iter().map(|it| &**it).collect();
        ranked.sort_by_key(|it| (it.issue.priority, it.trouble.since));
        let stall_view = |it: &Stall| {
            let id = it.issue.id.as_str();
            stall(company, budget, it, steps.get(id).copied(), incident_ids.get(id).copied())
        };
        let exempt = company.exemptions.0.iter().filter_map(|(id, it)| {
            let issue = issue_ref(company.issue(id)?);
            Some(api::ExemptIssue { issue, by: it.by.clone(), at: iso(it.at) })
        });
        let mut report = Self {
            mode: company.settings.mode,
            counts: api::Counts::default(),
            stalls: ranked.into_iter().map(stall_view).collect(),
            incidents: incidents.iter().map(|it| incident(company, it, records, fixes)).collect(),
            exempt: exempt.collect(),
        };
        report.counts = report.count(company, stalls, turns, budget);
        report
    }

    fn count(
        &self,
        company: &Company,
        stalls: &[Rc<Stall>],
        turns: &[Turn],
        budget: &Budget,
    ) -> api::Counts {
        let (mut stalls_by_cause, mut incidents_by_cause) = (BTreeMap::new(), BTreeMap::new());
        self.stalls
            .iter()
            .for_each(|it| *stalls_by_cause.entry(it.diagnosis.cause).or_default() += 1);
        self.incidents
            .iter()
            .for_each(|it| *incidents_by_cause.entry(it.diagnosis.cause).or_default() += 1);
        let mut listed_by_cause = incidents_by_cause.clone();
        let alone = self.stalls.iter().filter(|it| it.incident_id.is_none());
        alone.for_each(|it| *listed_by_cause.entry(it.diagnosis.cause).or_default() += 1);
        let is_carried_on = |stall: &Stall| {
            matches!(stall.evidence(), Evidence::BeingFixed(_))
                && company.fallbacks.of_issue(&stall.issue.id).any(|it| it.stay.goes_on())
        };
        let held =
            turns.iter().filter(|it| it.held_back && it.action.allowance() != Allowance::Warnings);
        let times = held.map(|turn| shown_time(company.now, turn));
        let held_back = api::HeldBack {
            issues: times.clone().count(),
            next_at: times.clone().min().map(iso),
            last_at: times.max().map(iso),
        };
        api::Counts {
            watched: company.issues().iter().filter(|it| company.watched(it).is_some()).count(),
            stalls: self.stalls.len(),
            stalled: stalls.iter().filter(|it| it.cause().is_stuck() && !is_carried_on(it)).count(),
            incidents: self.incidents.len(),
            open_incidents: self
                .incidents
                .iter()
                .filter(|it| it.state == api::IncidentState::Open && !it.is_left_to_kiki)
                .count(),
            exempt: self.exempt.len(),
            stalls_by_cause,
            incidents_by_cause,
            listed_by_cause,
            wakes_last_hour: budget.wakes_last_hour(),
            held_back: (held_back.issues > 0).then_some(held_back),
            not_understood: not_understood(company),
        }
    }
}

/// A value that Kiki does not know costs its issue, or its agent's issues, and nothing else.
fn not_understood(company: &Company) -> Option<String> {
    let issues = company.issues().iter().filter_map(|issue| {
        Some(format!("{} ({})", issue.identifier, one_line(issue.unknown_value.as_ref()?, 80)))
    });
    let agents = company.agents.iter().filter(|agent| agent.availability == Availability::Unknown);
    let all: Vec<_> = issues.chain(agents.map(|it| format!("{} (its status)", name(it)))).collect();
    (!all.is_empty()).then(|| few(all.iter().cloned(), all.len(), 5, ", "))
}

pub(super) fn issue_ref(issue: &Issue) -> api::IssueRef {
    let title = match issue.title.len() > LONGEST_TITLE {
        true => one_line(&issue.title, LONGEST_TITLE),
        false => issue.title.clone(),
    };
    api::IssueRef { issue_id: issue.id.clone(), identifier: issue.identifier.clone(), title }
}

pub(super) fn step(turn: &Turn) -> Option<api::Step> {
    let remedy = turn.rule.and_then(Rule::remedy);
    Some(match turn.action {
        _ if remedy == Some(Remedy::FreshSession) => api::Step::FreshSession,
        _ if remedy == Some(Remedy::FallBack) => turn.spare.map(|_| api::Step::FallBack)?,
        Action::Remind | Action::HandOver => api::Step::Remind,
        Action::Escalate(_) => api::Step::Escalate,
        Action::Probe(_) => api::Step::Probe,
        Action::Restart | Action::Fix { wakes: true, .. } => api::Step::Restart,
        Action::Fix { .. } if turn.stops => api::Step::Brake,
        Action::Warn | Action::Wake | Action::Fix { .. } => return None,
    })
}

/// A turn that the budget delays is rounded up. Each wake shifts all later turns by seconds, and
/// the saved report would otherwise be rewritten whole.
fn shown_time(now: Instant, turn: &Turn) -> Instant {
    let unit = match turn.at - now {
        _ if turn.at <= turn.due_at.max(now) => return turn.at,
        wait if wait < 6 * HOUR => MINUTE,
        wait if wait < 7 * DAY => HOUR,
        _ => DAY,
    };
    (turn.at + unit - 1) / unit * unit
}

fn diagnosis(
    company: &Company,
    trouble: &Trouble,
    stall: Option<&Stall>,
    cost: Cost,
) -> api::Diagnosis {
    let explanation = explain(company, trouble, stall);
    let (failure, possible_failures) = match explanation.failure {
        Some(kinds) if kinds.len() == 1 => (Some(kinds[0]), Vec::new()),
        kinds => (kinds.as_ref().map(|_| Kind::Unknown), kinds.unwrap_or_default()),
    };
    api::Diagnosis {
        cause: trouble.evidence.cause(),
        since: iso(trouble.since),
        evidence: explanation.evidence,
        whose_move: explanation.whose_move,
        advice: explanation.advice,
        agent_id: trouble.agent.id.clone(),
        agent_name: name(trouble.agent),
        run_id: explanation.run_id.map(str::to_owned),
        error: explanation.error,
        failure,
        possible_failures,
        blocker_id: explanation.blocker_id.map(str::to_owned),
        last_words: None,
        question: match &trouble.evidence {
            Evidence::Waiting(Wait::Answer(words)) => Some(words.clone()),
            _ => None,
        },
        is_idle_timer: matches!(trouble.evidence, Evidence::IdleTimer(_)),
        cost: cost.phrase(),
        runs: cost.runs,
        run_seconds: cost.seconds,
        cost_cents: cost.cents,
        tokens: cost.tokens,
    }
}

fn stall(
    company: &Company,
    budget: &Budget,
    stall: &Stall,
    turn: Option<&Turn>,
    incident: Option<&str>,
) -> api::Stall {
    let reminders = stall.reminders.as_ref();
    api::Stall {
        issue: issue_ref(stall.issue),
        status: status_name(stall.issue.status).into(),
        diagnosis: diagnosis(company, &stall.trouble, Some(stall), stall.cost),
        non_responses: reminders.map_or(0, |it| it.unanswered),
        reminders: reminders.map_or(0, |it| it.sent),
        escalated: reminders.is_some_and(|it| it.is_escalated()),
        observed: company.settings.mode != Mode::Act,
        next_step: turn.and_then(step),
        next_step_at: turn.map(|turn| iso(shown_time(company.now, turn))),
        held_back: turn.is_some_and(|turn| turn.held_back),
        incident_id: incident.map(str::to_owned),
        wake_objection: objection_to_wake(company, budget, stall.issue).map(objection),
    }
}

fn incident<'a>(
    company: &Company<'a>,
    incident: &Incident<'a>,
    records: &IncidentRecords,
    fixes: &Fixes,
) -> api::Incident {
    let record = records.0.get(&incident.id);
    let (state, by, until) = match record.map(|it| &it.attention) {
        Some(Attention::Acknowledged { by }) => (api::IncidentState::Acknowledged, Some(by), None),
        Some(Attention::Snoozed { by, until }) => {
            (api::IncidentState::Snoozed, Some(by), Some(*until))
        }
        Some(Attention::Open) | None => (api::IncidentState::Open, None, None),
    };
    let issues = incident.held.iter().map(|stall| stall.issue);
    let may_press = company.settings.mode == Mode::Act && fixes.at_work(&incident.id).is_none();
    let offers = if may_press { offers(company, incident) } else { Vec::new() };
    let remedies = offers.into_iter().map(|(id, offer)| api::RemedyOffer {
        id,
        needs_page: offer.needs_page(),
        needs_text: offer.needs == Needs::Text,
        needs_agent: offer.needs == Needs::Agent,
        needs_spare: offer.needs == Needs::Spare,
        needs_admin: offer.needs == Needs::Admin,
        confirm: offer.question(),
        label: offer.label,
    });
    let lead = incident.lead().filter(|it| it.trouble.agent.id == incident.trouble.agent.id);
    let mut diagnosis = diagnosis(company, &incident.trouble, lead, incident.cost());
    let fallback = fallbacks::carried_on(company, incident);
    diagnosis.since = iso(incident.since());
    diagnosis.evidence += &fallback.as_ref().map_or(String::new(), |it| format!(" {it}"));
    diagnosis.evidence += &fallbacks::outcomes(company, incident);
    if incident.is_left_to_kiki {
        (diagnosis.whose_move, diagnosis.advice) =
            (Mover::Agent, fallbacks::nothing_is_needed(incident));
    }
    api::Incident {
        id: incident.id.clone(),
        headline: incident.headline(company),
        diagnosis,
        fallback,
        is_left_to_kiki: record.map_or(incident.is_left_to_kiki, |it| it.is_left_to_kiki),
        issue_ids: issues.clone().map(|issue| issue.id.clone()).collect(),
        issue_count: incident.held.len(),
        issues: issues.take(ISSUES_NAMED).map(issue_ref).collect(),
        root_issue: incident.root_issue(company).map(issue_ref),
        state,
        dismissed_by: by.cloned(),
        snoozed_until: until.map(iso),
        remedies: remedies.collect(),
        situation: incident.situation(),
        mend: latest_fix(company, incident, record.map_or(0, |it| it.opened_at), fixes).map(mend),
    }
}

/// A fix that failed often leaves its issue with another cause, and so in another incident. Any
/// other that ended before the incident opened belongs to an earlier one.
fn latest_fix<'a>(
    company: &Company,
    incident: &Incident,
    opened_at: Instant,
    fixes: &'a Fixes,
) -> Option<&'a Fix> {
    let failed_on_it = |fix: &Fix| incident.lead().is_some_and(|it| fix.failed_on(&it.issue.id));
    let mut fixes = fixes.list.iter().filter(|fix| !fix.is_a_fallback_by_setting());
    let latest = fixes.rfind(|fix| fix.incident == incident.id || failed_on_it(fix));
    latest.filter(|fix| match fix.ended() {
        None => true,
        Some((_, at)) if at < opened_at && !failed_on_it(fix) => false,
        Some((Ending::Mended, at)) => !company.is_long_ago(at),
        Some((Ending::Failed | Ending::Forbidden, at)) => company.now - at < DAY,
        Some((Ending::Closed, _)) => false,
    })
}

/// A brake that holds is still `working`.
pub fn mend(fix: &Fix) -> api::Mend {
    api::Mend {
        incident_id: fix.incident.clone(),
        headline: fix.headline.clone(),
        remedy: fix.remedy,
        label: fix.label.clone(),
        state: match fix.ended() {
            None => api::MendState::Working,
            Some((Ending::Mended, _)) => api::MendState::Mended,
            Some((Ending::Failed | Ending::Forbidden, _)) => api::MendState::Failed,
            Some((Ending::Closed, _)) => api::MendState::Ended,
        },
        detail: fix.detail(),
        by: fix.by.name().to_owned(),
        at: iso(fix.at),
    }
}
