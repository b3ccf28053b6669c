//! What a board member may ask about one issue.

use kiki_core::{
    order::Positions,
    outcomes::{Kind, News},
    reaper::{Exemption, Exemptions, WakeAnswer, plan::objection_to_wake, wording::name},
    settings::Mode,
};
use kiki_wit::{
    hooks::Request,
    tracker::{self, Issue},
};
use serde::Deserialize;
use serde_json::json;

use super::{Survey, act::wake, write_journal};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, reply},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AboutIssue {
    issue_id: String,
    /// False lifts an exemption.
    exempt: Option<bool>,
}

fn find(survey: &Survey, id: &str) -> Result<Issue, Failure> {
    survey.issue(id)?.ok_or_else(|| Failure::new(404, "This company has no such issue."))
}

/// Says in the journal and the activity log who asked. Returns whether both took it.
pub fn record_request(session: &Session, issue: &Issue, mut news: News, text: String) -> bool {
    let acts = session.settings.reaper.as_ref().is_ok_and(|reaper| reaper.mode == Mode::Act);
    let line = format!("{}: {text}", issue.identifier);
    let logged = !acts || tracker::log_activity(Some(&issue.id), &line).is_ok();
    news.note(issue, Kind::Request, text);
    write_journal(news).is_ok() && logged
}

pub fn exempt(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let AboutIssue { issue_id, exempt } = body(request)?;
    let exempt = exempt.unwrap_or(true);
    let mut survey = Survey::open(session)?;
    let issue = find(&survey, &issue_id)?;
    if survey.exemptions.0.contains_key(&issue.id) == exempt {
        return reply(200, &json!({ "issueId": issue.id, "exempt": exempt, "recorded": true }));
    }
    let text = if exempt {
        make_room(&mut survey)?;
        let (identifier, by) = (issue.identifier.clone(), user.to_owned());
        survey.exemptions.0.insert(issue.id.clone(), Exemption { identifier, by, at: session.now });
        format!("Exempted from Kiki by {user}.")
    } else {
        survey.exemptions.0.remove(&issue.id);
        format!("Exemption lifted by {user}.")
    };
    survey.exemptions.save()?;
    let recorded = record_request(session, &issue, News::new(session.now, false), text);
    reply(200, &json!({ "issueId": issue.id, "exempt": exempt, "recorded": recorded }))
}

/// At the limit, the exemptions of issues that are no longer open go.
fn make_room(survey: &mut Survey) -> Result<(), Failure> {
    if survey.exemptions.0.len() >= Exemptions::LIMIT {
        let issues = survey.open_issues()?;
        let open = Positions::of(issues.iter().map(|issue| &issue.id));
        survey.exemptions.0.retain(|id, _| open.get(id).is_some());
    }
    if survey.exemptions.0.len() >= Exemptions::LIMIT {
        let full = format!("{} open issues are exempt, which is the limit.", Exemptions::LIMIT);
        return Err(Failure::new(409, full));
    }
    Ok(())
}

/// One wake, within the hour's budget. It is no reminder, so it adds no non-response.
pub fn wake_now(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let AboutIssue { issue_id, .. } = body(request)?;
    let survey = Survey::open(session)?;
    let (scene, mut ledger, issue) = (survey.scene(), survey.ledger()?, find(&survey, &issue_id)?);
    ledger.wakes.expire(session.now);
    let agent = match (objection_to_wake(&scene, &ledger, &issue), scene.watched(&issue)) {
        (None, Some(agent)) => agent,
        (objection, _) => return Err(Failure::new(409, objection.unwrap_or_default())),
    };
    let attempt = ledger.begin_asked_wake(&issue, session.now);
    ledger.save()?;
    let answer = wake("asked", &issue, agent);
    ledger.finish_wake(attempt, &answer);
    let mut news = News::new(session.now, false);
    news.note_wake(&issue, Kind::Request, &format!("a wake to {}", name(agent)), &answer);
    let followed = ledger.save().is_ok();
    let recorded = record_request(session, &issue, news, format!("{user} asked for a wake."));
    match answer {
        WakeAnswer::Queued(run) => {
            reply(200, &json!({ "runId": run, "recorded": recorded && followed }))
        }
        WakeAnswer::Unknown => {
            Err(Failure::new(504, "Paperclip did not answer. See whether a run has started."))
        }
        WakeAnswer::Declined { reason, .. } => {
            Err(Failure::new(409, format!("Paperclip did not admit the wake: {reason}.")))
        }
    }
}
