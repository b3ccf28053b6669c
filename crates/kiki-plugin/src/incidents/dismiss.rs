//! A person acknowledges or snoozes an incident, with a reaction or through a route.
//! The next sweep edits its message.

use kiki_core::{
    incidents::{Attention, Book, group, view},
    outcomes::News,
    reaper::diagnose,
    text::one_line,
};
use kiki_slack::emoji;
use kiki_wit::{
    hooks::{Reaction, Request},
    tracker,
};
use serde::Deserialize;
use serde_json::json;

use super::alert_channel;
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, reply},
    failure::Attempt,
    recovery::{Survey, record_request},
    slack::Gateway,
    store::Stored,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AboutIncident {
    incident_id: String,
}

pub fn acknowledge(session: &Session, request: &Request) -> Answer {
    dismiss(session, request, Attention::Acknowledged { by: board_member(request)?.into() })
}

pub fn snooze(session: &Session, request: &Request) -> Answer {
    dismiss(session, request, Attention::snooze(board_member(request)?.into(), session.now))
}

/// The status shows an incident before a sweep has stored it, so this looks for itself.
fn dismiss(session: &Session, request: &Request, attention: Attention) -> Answer {
    let AboutIncident { incident_id } = body(request)?;
    let survey = Survey::open(session)?;
    let (scene, mut ledger, issues) = (survey.scene(), survey.ledger()?, survey.open_issues()?);
    ledger.observe(&scene, &issues);
    let findings = diagnose(&scene, &ledger, &issues);
    let reports = group(&scene, &findings);
    let report = reports.iter().find(|report| report.id == incident_id);
    let report = report.ok_or_else(|| Failure::new(404, "No such incident is open."))?;

    let mut book = Stored::<Book>::load()?;
    let text = format!("{}. {}", report.headline(), attention.describe().unwrap_or_default());
    book.open(report, session.now).attention = attention;
    book.save()?;
    let recorded = record_request(session, report.lead.issue, News::new(session.now, false), text);
    reply(200, &json!({ "incident": view::incident(&scene, &book, report), "recorded": recorded }))
}

/// An event only makes Kiki read that message's reactions sooner.
pub fn on_reaction(session: &Session, reaction: &Reaction) -> Result<(), Failure> {
    read_all(session, |book| {
        let alerts = book.alerts.iter();
        let named = alerts.filter(|(_, alert)| alert.delivery.is(&reaction.channel, &reaction.ts));
        named.map(|(key, _)| key.clone()).collect()
    })
}

pub fn poll(session: &Session) -> Result<(), Failure> {
    read_all(session, |book| book.to_poll(session.now))
}

fn read_all(session: &Session, keys: impl Fn(&Book) -> Vec<String>) -> Result<(), Failure> {
    if alert_channel(session).is_none() {
        return Ok(());
    }
    let mut book = Stored::<Book>::load()?;
    let keys = keys(&book);
    if !keys.is_empty()
        && let Some(slack) = Gateway::open(session)?
    {
        keys.iter().try_for_each(|key| read_reactions(session, &slack, &mut book, key))?;
    }
    Ok(())
}

/// Each reaction has its effect once. One that is taken off and put back has it again.
pub(super) fn read_reactions(
    session: &Session,
    slack: &Gateway,
    book: &mut Stored<Book>,
    key: &str,
) -> Result<(), Failure> {
    let Some(alert) = book.alerts.get_mut(key) else { return Ok(()) };
    let shown = alert.delivery.sent().map(|sent| slack.client().reactions(&sent.channel, sent.ts));
    let Some(Ok(shown)) = shown else { return Ok(()) };
    let present = shown.iter().flat_map(|reaction| {
        let emoji = emoji::normalise(&reaction.name);
        let means = Attention::from_emoji(emoji);
        reaction
            .users
            .iter()
            .filter_map(move |user| Some((format!("{emoji} {user}"), user, means?)))
    });
    let present: Vec<_> = present.collect();
    alert.reactions.retain(|known| present.iter().any(|(mark, ..)| mark == known));

    let mut answers = Vec::new();
    for (mark, user, means) in present {
        if !alert.is_new(&mark) {
            continue;
        }
        // If Slack cannot say who it is, the next poll asks again.
        let Ok(member) = slack.full_member(user) else { continue };
        alert.reactions.push(mark);
        answers.extend(member.map(|it| means(one_line(it.display_name(), 60), session.now)));
    }
    let lines: Vec<String> = answers.iter().filter_map(|it| book.attend(key, it)).collect();
    book.save()?;
    let log = |line: &String| tracker::log_activity(None, line);
    lines.iter().try_for_each(log).could_not("write to the activity log")
}
