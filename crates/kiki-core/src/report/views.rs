//! Stalls, incidents and remedies as the routes and Slack show them.

use std::collections::BTreeMap;

use kiki_wit::{agents::Availability, tracker::Issue};

use crate::{
    api::recovery as api,
    names::{name, status_name},
    recovery::{
        ById, Company, Remedy,
        attempts::{Action, Allowance},
        diagnosis::{Evidence, Stall, Trouble},
        incidents::{Attention, Incident, IncidentRecords, offers},
        mends::{Mend, Mends, Stage},
        plan::{Budget, Turn, objection_to_wake},
        wording::{explain, objection},
    },
    settings::Mode,
    text::{few, one_line},
    time::{DAY, HOUR, Instant, MINUTE, iso},
};

const ISSUES_NAMED: usize = 8;
const LONGEST_TITLE: usize = 200;

pub struct Report {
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
        (stalls, turns, budget): (&[Stall<'a>], &[Turn], &Budget),
        (incidents, records, mends): (&[Incident<'a>], &IncidentRecords, &Mends),
    ) -> Self {
        let held =
            incidents.iter().flat_map(|it| it.held.iter().map(|held| (&*held.issue.id, &*it.id)));
        let incident_ids: ById<&str, &str> = held.collect();
        let steps = turns.iter().filter(|turn| step(&turn.action).is_some());
        let steps: ById<&str, &Turn> = steps.map(|turn| (&*turn.issue.id, turn)).collect();
        let mut ranked: Vec<_> = stalls.iter().collect();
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
            counts: api::Counts::default(),
            stalls: ranked.into_iter().map(stall_view).collect(),
            incidents: incidents.iter().map(|it| incident(company, it, records, mends)).collect(),
            exempt: exempt.collect(),
        };
        report.counts = report.count(company, turns, budget);
        report
    }

    fn count(&self, company: &Company, turns: &[Turn], budget: &Budget) -> api::Counts {
        let (mut stalls_by_cause, mut incidents_by_cause) = (BTreeMap::new(), BTreeMap::new());
        self.stalls
            .iter()
            .for_each(|it| *stalls_by_cause.entry(it.diagnosis.cause).or_default() += 1);
        self.incidents
            .iter()
            .for_each(|it| *incidents_by_cause.entry(it.diagnosis.cause).or_default() += 1);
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
            stalled: self.stalls.iter().filter(|it| it.diagnosis.cause.is_stuck()).count(),
            incidents: self.incidents.len(),
            open_incidents: self
                .incidents
                .iter()
                .filter(|it| it.state == api::IncidentState::Open)
                .count(),
            exempt: self.exempt.len(),
            stalls_by_cause,
            incidents_by_cause,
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

pub(super) fn step(action: &Action) -> Option<api::Step> {
    Some(match action {
        Action::Remind | Action::HandOver => api::Step::Remind,
        Action::Escalate(_) => api::Step::Escalate,
        Action::Probe(_) => api::Step::Probe,
        Action::Restart | Action::Remedy { wakes: true, .. } => api::Step::Restart,
        Action::Brake => api::Step::Brake,
        Action::Warn | Action::Wake | Action::Remedy { .. } => return None,
    })
}

/// A turn that the budget delays is rounded up. Each wake shifts all later turns by seconds, and
/// the saved report would otherwise be rewritten whole.
pub(super) fn shown_time(now: Instant, turn: &Turn) -> Instant {
    let unit = match turn.at - now {
        _ if turn.at <= turn.due_at.max(now) => return turn.at,
        wait if wait < 6 * HOUR => MINUTE,
        wait if wait < 7 * DAY => HOUR,
        _ => DAY,
    };
    (turn.at + unit - 1) / unit * unit
}

fn diagnosis(company: &Company, trouble: &Trouble, stall: Option<&Stall>) -> api::Diagnosis {
    let explanation = explain(company, trouble, stall);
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
        failure: explanation.failure,
        blocker_id: explanation.blocker_id.map(str::to_owned),
        last_words: None,
        cost_cents: stall.map_or(0, |stall| stall.cost_cents),
        tokens: stall.map_or(0, |stall| stall.tokens),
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
        diagnosis: diagnosis(company, &stall.trouble, Some(stall)),
        non_responses: reminders.map_or(0, |it| it.unanswered),
        reminders: reminders.map_or(0, |it| it.sent),
        escalated: reminders.is_some_and(|it| it.is_escalated()),
        next_step: turn.and_then(|turn| step(&turn.action)),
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
    mends: &Mends,
) -> api::Incident {
    let (state, by, until) = match records.0.get(&incident.id).map(|it| &it.attention) {
        Some(Attention::Acknowledged { by }) => (api::IncidentState::Acknowledged, Some(by), None),
        Some(Attention::Snoozed { by, until }) => {
            (api::IncidentState::Snoozed, Some(by), Some(*until))
        }
        Some(Attention::Open) | None => (api::IncidentState::Open, None, None),
    };
    let issues = incident.held.iter().map(|stall| stall.issue);
    let (cost_cents, tokens) = match &incident.trouble.evidence {
        Evidence::Spending(spending) => (spending.cost_cents, spending.tokens),
        Evidence::Runaway(run) if incident.held.is_empty() => (0, run.tokens),
        _ => {
            incident.held.iter().fold((0, 0), |sum, it| (sum.0 + it.cost_cents, sum.1 + it.tokens))
        }
    };
    let may_press = company.settings.mode == Mode::Act && mends.at_work(&incident.id).is_none();
    let offers = if may_press { offers(company, incident) } else { Vec::new() };
    let remedies = offers.into_iter().map(|offer| api::RemedyOffer {
        id: offer.remedy,
        needs_page: offer.needs_page(),
        needs_text: offer.remedy == Remedy::Answer,
        needs_agent: offer.needs_agent,
        needs_admin: offer.remedy == Remedy::Resume,
        confirm: offer.question(),
        label: offer.label,
    });
    api::Incident {
        id: incident.id.clone(),
        headline: incident.headline(company),
        diagnosis: api::Diagnosis {
            since: iso(incident.since()),
            cost_cents,
            tokens,
            ..diagnosis(company, &incident.trouble, incident.lead())
        },
        issue_ids: issues.clone().map(|issue| issue.id.clone()).collect(),
        issue_count: incident.held.len(),
        issues: issues.take(ISSUES_NAMED).map(issue_ref).collect(),
        root_issue: incident.root_issue(company).map(issue_ref),
        state,
        dismissed_by: by.cloned(),
        snoozed_until: until.map(iso),
        remedies: remedies.collect(),
        situation: incident.situation(),
        mend: latest_mend(company, incident, mends).map(mend),
    }
}

/// A remedy that failed often leaves its issue with another cause, and so in another incident.
fn latest_mend<'a>(company: &Company, incident: &Incident, mends: &'a Mends) -> Option<&'a Mend> {
    let lead = incident.lead().map(|lead| lead.issue.id.as_str());
    let concerns = |mend: &&Mend| {
        mend.incident == incident.id || mend.failed_issues().any(|it| Some(it) == lead)
    };
    mends.list.iter().rev().find(concerns).filter(|mend| match mend.stage {
        Stage::Mended { at, .. } => !company.is_long_ago(at),
        Stage::Failed { at, .. } => company.now - at < DAY,
        Stage::Closed { .. } => false,
        Stage::AwaitingPage(_) | Stage::Working | Stage::Holding(_) => true,
    })
}

pub fn mend(mend: &Mend) -> api::Mend {
    api::Mend {
        incident_id: mend.incident.clone(),
        headline: mend.headline.clone(),
        remedy: mend.remedy,
        label: mend.label.clone(),
        state: mend.state(),
        detail: mend.detail(),
        by: mend.by.name().to_owned(),
        at: iso(mend.at),
    }
}
