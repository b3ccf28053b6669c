//! Incidents in Slack's markup.

use kiki_slack::text::{MAX_BYTES, fit, line, link};

use super::noticeboard::{Named, Noticeboard};
use crate::{
    api::recovery::{Incident, IssueRef, RemedyOffer},
    recovery::{
        ById, Remedy,
        incidents::{Attention, Ending, IncidentRecord},
    },
    settings::Settings,
    text::{cost, count, few, one_line},
};

const ISSUES_NAMED: usize = 8;
const INCIDENTS_NAMED: usize = 10;
const HOW_TO_DISMISS: &str = "React with :eyes: to acknowledge, or :zzz: to snooze for a day.";

/// A message that Slack does not show yet.
pub struct Draft {
    pub key: String,
    pub text: String,
    pub named: Named,
}

/// New messages come first. `incidents` are ranked.
pub fn outdated(settings: &Settings, board: &Noticeboard, incidents: &[Incident]) -> Vec<Draft> {
    let ranks: ById<&str, usize> = incidents.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let drafts = board.by_alert().into_iter().filter_map(|(key, records)| {
        let alert = board.alerts.get(key)?;
        let live = records.iter().filter_map(|(id, it)| Some((*ranks.get(id)?, &it.attention)));
        let mut live: Vec<_> = live.collect();
        live.sort_unstable_by_key(|(rank, _)| *rank);
        let live: Vec<_> = live.into_iter().map(|(rank, it)| (&incidents[rank], it)).collect();
        let resolved =
            |(_, it): &(_, &IncidentRecord)| matches!(it.ended, Some((Ending::Resolved, _)));
        let closed = Named { page: "Kiki's page".into(), ..Named::default() };
        let (text, named) = match live.first() {
            _ if alert.is_summary => {
                (summary(settings, &live, records.iter().all(resolved)), closed)
            }
            Some((incident, attention)) => open(settings, incident, attention),
            None => (ended(records[0].1, records[0].1.ended?.0), closed),
        };
        let is_current = alert.delivery.shows(&text) && alert.named == named;
        (!is_current).then(|| Draft { key: key.to_owned(), text, named })
    });
    let mut drafts: Vec<_> = drafts.collect();
    drafts.sort_by_key(|draft| board.alerts[&draft.key].delivery.sent().is_some());
    drafts
}

fn issue_link(settings: &Settings, issue: &IssueRef) -> String {
    match settings.issue_url(&issue.identifier) {
        Some(url) => link(&url, &issue.identifier),
        None => line(&issue.identifier),
    }
}

fn page_link(settings: &Settings, incident: &Incident) -> String {
    let url = incident.issues.first().and_then(|issue| settings.issue_url(&issue.identifier));
    match url.as_ref().and_then(|url| url.rsplit_once("/issues/")) {
        Some((company, _)) => {
            link(&format!("{company}/kiki?incident={}", incident.id), "Kiki's page")
        }
        None => "Kiki's page".into(),
    }
}

fn held_up(settings: &Settings, incident: &Incident, most: usize) -> String {
    few(
        incident.issues.iter().map(|issue| issue_link(settings, issue)),
        incident.issue_count,
        most,
        ", ",
    )
}

fn open(settings: &Settings, incident: &Incident, attention: &Attention) -> (String, Named) {
    let diagnosis = &incident.diagnosis;
    let mut lines =
        vec![format!(":warning: *{}* (`{}`)", line(&incident.headline), diagnosis.cause.name())];
    lines.extend(incident.root_issue.iter().map(|issue| {
        format!("{}: {}", issue_link(settings, issue), line(&one_line(&issue.title, 120)))
    }));
    lines.push(line(&diagnosis.evidence));
    // A failed run's comment is only its error again.
    let is_news =
        |words: &&String| diagnosis.error.as_ref().is_none_or(|error| !error.contains(*words));
    lines.extend(
        diagnosis
            .last_words
            .iter()
            .filter(is_news)
            .map(|it| format!("*Last words:* \"{}\"", line(it))),
    );
    if incident.issue_count > 0 {
        let since = diagnosis.since.get(..16).unwrap_or_default().replace('T', " ");
        let held = held_up(settings, incident, ISSUES_NAMED);
        lines.push(format!(
            "*Holds up* {} since {since} UTC: {held}",
            count(incident.issue_count, "issue")
        ));
        lines.push(format!(
            "*Cost* of runs since the last progress: {}",
            cost(diagnosis.cost_cents, diagnosis.tokens)
        ));
    }
    lines.push(format!("*Next:* {}", line(&diagnosis.advice)));

    let (offer, named) = offer(settings, incident);
    let dismissal = attention.describe().map_or(HOW_TO_DISMISS.into(), |sentence| line(&sentence));
    let ending = Vec::from_iter(offer.into_iter().chain([dismissal])).join("\n");
    // However long an agent's words are, the message still names its remedy.
    let body = fit(&lines.join("\n"), MAX_BYTES.saturating_sub(ending.len() + 1));
    (fit(&format!("{body}\n{ending}"), MAX_BYTES), named)
}

/// The line about the incident's remedies, and what a `:wrench:` then means.
fn offer(settings: &Settings, incident: &Incident) -> (Option<String>, Named) {
    let page = page_link(settings, incident);
    let has_responders = settings.slack.as_ref().is_ok_and(|slack| !slack.responders.is_empty());
    let from_slack =
        |offer: &&RemedyOffer| has_responders && !offer.needs_page && !offer.needs_agent;
    let answer = incident.remedies.iter().find(|it| it.id == Remedy::Answer).filter(from_slack);
    let best = incident.remedies.iter().find(|it| it.id != Remedy::Answer || answer.is_none());
    let wrench = best.filter(from_slack);
    let mut ways = Vec::from_iter(best.map(|best| match wrench {
        Some(_) => format!("React with :wrench: for \"{}\".", line(&best.label)),
        None => format!("Press \"{}\" on {page}.", line(&best.label)),
    }));
    if answer.is_some() {
        let place = if incident.remedies[0].id == Remedy::Answer { 0 } else { ways.len() };
        let agent = line(&incident.diagnosis.agent_name);
        ways.insert(place, format!("To answer {agent}, reply in this thread and mention Kiki."));
    }
    let text = (!ways.is_empty()).then(|| format!("*Fix:* {}", ways.join(" ")));
    (
        text,
        Named { remedy: wrench.map(|it| it.id), situation: Some(incident.situation.clone()), page },
    )
}

fn ended(incident: &IncidentRecord, ending: Ending) -> String {
    let headline = line(&incident.headline);
    match ending {
        Ending::Resolved => format!(":white_check_mark: *Resolved:* ~{headline}~"),
        Ending::Exempted => format!("*Closed:* ~{headline}~. A board member exempted the issue."),
        Ending::Superseded => format!(
            "*Closed:* ~{headline}~. The work is not moving yet, for another reason: see Kiki's page."
        ),
        Ending::OutOfSight => {
            "*Closed.* Kiki can no longer see the issue that this was about.".into()
        }
    }
}

/// `open` is ranked, and `all_resolved` says how the others ended.
fn summary(settings: &Settings, open: &[(&Incident, &Attention)], all_resolved: bool) -> String {
    match open {
        [] if all_resolved => {
            return ":white_check_mark: *Resolved:* all of these incidents.".into();
        }
        [] => return "*Closed:* all of these incidents. Kiki's page shows what is left.".into(),
        _ => {}
    }
    let lines = open.iter().map(|(incident, attention)| {
        let dismissed =
            attention.describe().map_or(String::new(), |it| format!(" _{}_", line(&it)));
        let held = match held_up(settings, incident, 2) {
            held if held.is_empty() => held,
            held => format!(" ({held})"),
        };
        format!(
            "• *{}*{held}. {}{dismissed}",
            line(&incident.headline),
            line(&incident.diagnosis.advice)
        )
    });
    let sum =
        |part: fn(&Incident) -> u64| open.iter().map(|(incident, _)| part(incident)).sum::<u64>();
    let text = format!(
        ":warning: *{} open, holding up {}.* Their runs since the last progress cost {}.\n\
         Each has its remedy on Kiki's page. {HOW_TO_DISMISS}\n{}",
        count(open.len(), "incident"),
        count(sum(|it| it.issue_count as u64), "issue"),
        cost(sum(|it| it.diagnosis.cost_cents), sum(|it| it.diagnosis.tokens)),
        few(lines, open.len(), INCIDENTS_NAMED, "\n"),
    );
    fit(&text, MAX_BYTES)
}

pub fn repeat(earlier_repeats: u32) -> String {
    let last = if earlier_repeats > 0 { " Kiki will not ask again." } else { "" };
    format!("This is still open, and nobody has acknowledged it. {HOW_TO_DISMISS}{last}")
}
