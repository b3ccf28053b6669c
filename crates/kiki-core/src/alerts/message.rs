//! Notices in Slack's markup, and what a reader can do about them there.

use kiki_slack::text::{MAX_BYTES, fit, line, link};

use super::{
    notice::{HeldUp, INCIDENTS_NAMED, ISSUES_NAMED, Notice, extent_of_many},
    noticeboard::{Alert, Named, Noticeboard},
    stories::Story,
};
use crate::{
    api::recovery::{Incident, RemedyOffer},
    quote::Readers,
    recovery::{
        ById, Remedy,
        incidents::{Attention, Ending, IncidentRecord},
    },
    report::LastWords,
    settings::Settings,
    text::few,
};

const HOW_TO_DISMISS: &str = "React with :eyes: to acknowledge, or :zzz: to snooze for a day.";

/// A message that Slack does not show yet.
pub struct Draft {
    pub key: String,
    pub text: String,
    pub named: Named,
}

/// New messages come first. `incidents` are ranked. `readers` tells who reads the channel with an
/// id, or with none the channel that gets new messages.
pub fn outdated(
    settings: &Settings,
    board: &Noticeboard,
    incidents: &[Incident],
    words: &LastWords,
    readers: &dyn Fn(Option<&str>) -> Readers,
) -> Vec<Draft> {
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
        let readers = readers(alert.delivery.channel());
        let (text, named) = match live.first() {
            _ if alert.story.is_summary => {
                (summary(settings, &live, readers, records.iter().all(resolved)), closed)
            }
            Some((incident, attention)) => {
                let notice = Notice::new(incident, words.of_incident(incident), readers);
                open(settings, incident, &notice, attention)
            }
            None => (ended(records[0].1, records[0].1.ended?.0), closed),
        };
        let is_current = alert.delivery.shows(&text) && alert.named == named;
        (!is_current).then(|| Draft { key: key.to_owned(), text, named })
    });
    let mut drafts: Vec<_> = drafts.collect();
    drafts.sort_by_key(|draft| board.alerts[&draft.key].delivery.sent().is_some());
    drafts
}

fn issue_link(settings: &Settings, identifier: &str) -> String {
    match settings.issue_url(identifier) {
        Some(url) => link(&url, identifier),
        None => line(identifier),
    }
}

fn page_link(settings: &Settings, incident: &Incident) -> String {
    let prefix = incident.issues.first().and_then(|issue| issue.identifier.rsplit_once('-'));
    match prefix.and_then(|(prefix, _)| settings.page_url(prefix, Some(&incident.id))) {
        Some(url) => link(&url, "Kiki's page"),
        None => "Kiki's page".into(),
    }
}

fn issue_links(settings: &Settings, held: &HeldUp, most: usize) -> String {
    few(held.identifiers.iter().map(|it| issue_link(settings, it)), held.count, most, ", ")
}

fn open(
    settings: &Settings,
    incident: &Incident,
    notice: &Notice,
    attention: &Attention,
) -> (String, Named) {
    if incident.is_left_to_kiki {
        let [headline, evidence, next] =
            [&notice.headline, &notice.evidence, &notice.next_step].map(|it| line(it));
        let text = format!(":information_source: *{headline}*\n{evidence}\n{next}");
        let named = Named { page: page_link(settings, incident), ..Named::default() };
        return (fit(&text, MAX_BYTES), named);
    }
    let cause = incident.diagnosis.cause.name();
    let mut lines = vec![format!(":warning: *{}* (`{cause}`)", line(&notice.headline))];
    lines.extend(notice.subject.iter().map(|(identifier, title)| match title {
        Some(title) => format!("{}: {}", issue_link(settings, identifier), line(title)),
        None => format!("{}: its title is in Paperclip.", issue_link(settings, identifier)),
    }));
    lines.push(line(&notice.evidence));
    lines.extend(notice.quotes.iter().map(|(label, quote)| format!("*{label}:* {}", line(quote))));
    lines.extend(notice.held_up.iter().map(|held| {
        format!("*Holds up* {}: {}", held.extent, issue_links(settings, held, ISSUES_NAMED))
    }));
    lines.extend(notice.cost.iter().map(|cost| format!("*Cost* since the last progress: {cost}")));
    lines.push(format!("*Next:* {}", line(&notice.next_step)));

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
    let from_slack = |offer: &&RemedyOffer| {
        has_responders && !(offer.needs_page || offer.needs_agent || offer.needs_spare)
    };
    let answer = incident.remedies.iter().find(|it| it.id == Remedy::Answer).filter(from_slack);
    let best = incident.remedies.iter().find(|it| it.id != Remedy::Answer || answer.is_none());
    let wrench = best.filter(from_slack);
    let mut ways = Vec::from_iter(best.map(|best| match wrench {
        // Slack keeps one reaction for each person, and Kiki must see it gone before it counts again.
        Some(_) if incident.mend.is_some() => format!(
            "React with :wrench: for \"{}\". If yours is there already, take it off and add it \
             again two minutes later, or press it on {page}.",
            line(&best.label)
        ),
        Some(_) => format!("React with :wrench: for \"{}\".", line(&best.label)),
        None => format!("Press \"{}\" on {page}.", line(&best.label)),
    }));
    if answer.is_some() {
        let place = if incident.remedies[0].id == Remedy::Answer { 0 } else { ways.len() };
        let agent = line(&incident.diagnosis.agent_name);
        ways.insert(place, format!("To answer {agent}, reply in this thread and mention Kiki."));
    }
    if incident.remedies.iter().any(|it| it.id == Remedy::FallBack) {
        ways.push(format!("A fallback on {page} carries the work on meanwhile."));
    }
    let text = (!ways.is_empty()).then(|| format!("*Fix:* {}", ways.join(" ")));
    (
        text,
        Named { remedy: wrench.map(|it| it.id), situation: Some(incident.situation.clone()), page },
    )
}

fn ended(incident: &IncidentRecord, ending: Ending) -> String {
    let headline = line(&incident.headline);
    match ending.reason() {
        None => format!(":white_check_mark: *Resolved:* ~{headline}~"),
        Some(reason) if ending == Ending::OutOfSight => format!("*Closed.* {reason}"),
        Some(reason) => format!("*Closed:* ~{headline}~. {reason}"),
    }
}

/// `open` is ranked, and `all_resolved` says how the others ended.
fn summary(
    settings: &Settings,
    open: &[(&Incident, &Attention)],
    readers: Readers,
    all_resolved: bool,
) -> String {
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
        let Notice { headline, held_up, next_step, .. } = Notice::new(incident, None, readers);
        let held =
            held_up.map_or(String::new(), |it| format!(" ({})", issue_links(settings, &it, 2)));
        format!("• *{}*{held}. {}{dismissed}", line(&headline), line(&next_step))
    });
    let (extent, cost) = extent_of_many(open.iter().map(|(incident, _)| *incident));
    let text = format!(
        ":warning: *{extent}.*{}\nEach has its remedy on Kiki's page. {HOW_TO_DISMISS}\n{}",
        cost.map_or(String::new(), |cost| format!(" {cost}")),
        few(lines, open.len(), INCIDENTS_NAMED, "\n"),
    );
    fit(&text, MAX_BYTES)
}

pub fn repeat(alert: &Alert) -> String {
    format!("{} {HOW_TO_DISMISS}{}", Story::STILL_OPEN, alert.story.end_of_repeat())
}
