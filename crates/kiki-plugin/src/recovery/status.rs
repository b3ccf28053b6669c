//! Recovery's part of the status, and one issue's history. Both diagnose afresh and write nothing.

use kiki_core::{
    health::{Feature, Health},
    incidents::{self, Book, group},
    names,
    order::{Positions, ranked},
    outcomes::{Entry, Journal, Pulse, Totals},
    reaper::{diagnose, view, wording::name},
    settings::{Mode, Reaper},
    time::{MINUTE, Span, iso},
};
use kiki_wit::hooks::Request;
use serde::Serialize;
use serde_json::{Value, json};

use super::Survey;
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, query, reply},
    status::Status,
    store::Stored,
};

/// Sweeps are due every minute, and Paperclip starts them up to half a minute late.
const OVERDUE: i64 = 5 * MINUTE;
const ENTRIES_SHOWN: usize = 50;

pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let settings = session.settings.reaper.as_ref()?;
    status.set("reaper", settings);
    let pulse = Stored::<Pulse>::load()?;
    status.set("lastSweepAt", &pulse.swept_at.map(iso));
    let (state, detail) = sweep_health(session, settings, &pulse);
    status.check(Feature::Recovery.check("Last sweep", state, detail));
    if settings.mode == Mode::Off {
        return Ok(());
    }
    if let Some(lead) = settings.lead_agent_id.as_ref().filter(|_| settings.reassign_to_lead) {
        let (state, detail) = match names::agent("reaper.leadAgentId", lead, session.agents()?) {
            Ok(lead) => (Health::Working, format!("{} ({})", name(lead), lead.id)),
            Err(why) => (Health::Broken, format!("{why} Escalations go to a person.")),
        };
        status.check(Feature::Recovery.check("Lead agent", state, detail));
    }
    report_stalls(session, status, None)
}

fn sweep_health(session: &Session, settings: &Reaper, pulse: &Pulse) -> (Health, String) {
    match (pulse.swept_at.map(|at| session.now - at), &pulse.failure) {
        _ if settings.mode == Mode::Off => (Health::Off, "reaper.mode is off.".into()),
        _ if !session.settings_saved => {
            (Health::Off, "Sweeps start once settings are saved.".into())
        }
        (_, Some(failure)) => (Health::Broken, failure.clone()),
        (None, _) => (Health::Off, "No sweep yet. The first is due within two minutes.".into()),
        (Some(age), _) if age > OVERDUE => {
            let mend = "See whether the heartbeat job is paused or failing, or another plugin's \
                        long job holds up Paperclip's schedule.";
            (Health::Broken, format!("The last sweep was {} ago. {mend}", Span(age)))
        }
        (Some(age), _) if settings.mode == Mode::Observe => {
            (Health::Working, format!("{} ago, observing only.", Span(age)))
        }
        (Some(age), _) => (Health::Working, format!("{} ago.", Span(age))),
    }
}

/// All stalls, incidents and exemptions, or those of `only` one issue.
fn report_stalls(
    session: &Session,
    status: &mut Status,
    only: Option<&str>,
) -> Result<(), Failure> {
    let wanted = |id: &str| only.is_none_or(|only| only == id);
    let survey = Survey::open(session)?;
    let (scene, mut ledger, issues) = (survey.scene(), survey.ledger()?, survey.open_issues()?);
    ledger.observe(&scene, &issues);
    let findings = diagnose(&scene, &ledger, &issues);
    let reports = group(&scene, &findings);

    let held = reports.iter().flat_map(|it| it.held.iter().map(|held| (&held.issue.id, &*it.id)));
    let (held, incident_ids): (Vec<_>, Vec<_>) = held.unzip();
    let held = Positions::of(held);
    let stalls = findings.iter().filter(|finding| wanted(&finding.issue.id));
    let stalls = ranked(stalls, |it| [it.issue.priority as i64, it.since, 0, 0]);
    let stalls = stalls.into_iter().map(|finding| {
        let incident = held.get(&finding.issue.id).map(|at| incident_ids[at]);
        view::stall(&scene, &ledger, finding, incident)
    });
    status.set("stalls", &stalls.collect::<Vec<_>>());
    status.set("watched", &issues.iter().filter(|issue| scene.watched(issue).is_some()).count());
    status.set("wakesLastHour", &ledger.wakes.used());
    let exempt = issues.iter().filter(|issue| wanted(&issue.id)).filter_map(|issue| {
        let it = scene.exemptions.0.get(&issue.id)?;
        let (id, title, at) = (&issue.id, &issue.title, iso(it.at));
        Some(json!({ "issueId": id, "identifier": issue.identifier, "title": title, "by": it.by, "at": at }))
    });
    status.set("exempt", &exempt.collect::<Vec<_>>());

    let mut book = Stored::<Book>::load()?;
    book.reconcile(&scene, &findings, &reports);
    let shown = reports.iter().filter(|report| {
        let root = report.root_issue().into_iter();
        root.chain(report.held.iter().map(|held| held.issue)).any(|issue| wanted(&issue.id))
    });
    let shown = shown.map(|report| incidents::view::incident(&scene, &book, report));
    status.set("incidents", &shown.collect::<Vec<_>>());
    Ok(())
}

#[derive(Serialize)]
struct Day<'a> {
    date: &'a str,
    #[serde(flatten)]
    totals: &'a Totals,
}

pub fn report_results(_: &Session, status: &mut Status) -> Result<(), Failure> {
    let journal = Stored::<Journal>::load()?;
    let mut total = Totals::default();
    journal.days.values().for_each(|day| total += *day);
    let days: Vec<_> = journal.days.iter().map(|(date, totals)| Day { date, totals }).collect();
    status.set("results", &json!({ "total": total, "days": days }));
    let newest = journal.entries.iter().rev().take(ENTRIES_SHOWN);
    status.set("journal", &newest.map(entry_view).collect::<Vec<_>>());
    Ok(())
}

fn entry_view(entry: &Entry) -> Value {
    let mut view = json!(entry);
    view["at"] = iso(entry.at).into();
    view
}

pub fn issue_history(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let (issue, settings) = (query(request, "issueId")?, session.settings.reaper.as_ref()?);
    let mut status = Status::default();
    status.set("now", &iso(session.now));
    status.set("reaper", settings);
    if settings.mode != Mode::Off {
        report_stalls(session, &mut status, Some(issue))?;
    }
    let journal = Stored::<Journal>::load()?;
    let entries = journal.entries.iter().rev().filter(|entry| entry.issue_id == issue);
    status.set("journal", &entries.map(entry_view).collect::<Vec<_>>());
    reply(200, status.fields())
}
