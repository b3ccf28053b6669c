//! Incidents in Slack's markup and in the activity log's plain text.

use kiki_slack::text::{MAX_BYTES, fit, line, link};
use kiki_wit::tracker::Issue;

use super::{Attention, Book, Ending, Incident, Report};
use crate::{
    order::{Positions, ranked},
    reaper::{Scene, explain::explain},
    settings::Settings,
    text::{count, dollars, one_line},
    time::readable,
};

const ISSUES_NAMED: usize = 8;
const INCIDENTS_NAMED: usize = 10;
const HOW_TO_DISMISS: &str = "React with :eyes: to acknowledge, or :zzz: to snooze for a day.";

fn issue_link(settings: &Settings, issue: &Issue) -> String {
    match settings.issue_url(&issue.identifier) {
        Some(url) => link(&url, &issue.identifier),
        None => line(&issue.identifier),
    }
}

/// The first few, and how many more there are.
fn few(all: impl ExactSizeIterator<Item = String>, most: usize, separator: &str) -> String {
    let more = all.len().checked_sub(most).filter(|more| *more > 0);
    let named = all.take(most).chain(more.map(|more| format!("and {more} more")));
    named.collect::<Vec<_>>().join(separator)
}

fn held_up(settings: &Settings, report: &Report, most: usize) -> String {
    few(report.held.iter().map(|finding| issue_link(settings, finding.issue)), most, ", ")
}

/// The key and the right text of each message that Slack does not show yet, new ones first.
pub fn outdated(
    scene: &Scene,
    settings: &Settings,
    book: &Book,
    reports: &[Report],
) -> Vec<(String, String)> {
    let ranks = Positions::of(reports.iter().map(|report| &report.id));
    let texts = book.by_alert().into_iter().filter_map(|(key, incidents)| {
        let alert = book.alerts.get(key)?;
        let live = incidents.iter().filter_map(|(id, it)| Some((ranks.get(id)?, &it.attention)));
        let live = ranked(live, |(rank, _)| [*rank as i64, 0, 0, 0]);
        let live: Vec<_> = live.into_iter().map(|(rank, it)| (&reports[rank], it)).collect();
        let resolved = |(_, it): &(_, &Incident)| matches!(it.ended, Some((Ending::Resolved, _)));
        let text = match live.first() {
            _ if alert.is_summary => {
                summary(scene, settings, &live, incidents.iter().all(resolved))
            }
            Some((report, attention)) => open(scene, settings, report, attention),
            None => ended(incidents[0].1, incidents[0].1.ended?.0),
        };
        (!alert.delivery.shows(&text)).then(|| (key.to_owned(), text))
    });
    ranked(texts, |(key, _)| [book.alerts[key].delivery.sent().is_some().into(), 0, 0, 0])
}

fn open(scene: &Scene, settings: &Settings, report: &Report, attention: &Attention) -> String {
    let explanation = explain(scene, report.lead);
    let root = report.root_issue().map_or(String::new(), |issue| {
        format!("{}: {}\n", issue_link(settings, issue), line(&one_line(&issue.title, 120)))
    });
    let text = format!(
        ":warning: *{}* (`{}`)\n{root}{}\n*Holds up* {} since {}: {}\n\
         *Cost* of runs since the last progress: {}\n*Next:* {}\n{}",
        line(&report.headline()),
        report.cause().name(),
        line(&explanation.evidence),
        count(report.held.len(), "issue"),
        readable(report.since()),
        held_up(settings, report, ISSUES_NAMED),
        dollars(report.cost_cents()),
        line(&explanation.advice),
        attention.describe().map_or(HOW_TO_DISMISS.into(), |sentence| line(&sentence)),
    );
    fit(&text, MAX_BYTES)
}

fn ended(incident: &Incident, ending: Ending) -> String {
    let headline = line(&incident.headline);
    match ending {
        Ending::Resolved => format!(":white_check_mark: *Resolved:* ~{headline}~"),
        Ending::Exempted => format!("*Closed:* ~{headline}~. A board member exempted the issue."),
        Ending::Superseded => format!(
            "*Closed:* ~{headline}~. The work is not moving yet, for another reason: see Kiki's page."
        ),
    }
}

/// `open` is ranked, and `all_resolved` says how the others ended.
fn summary(
    scene: &Scene,
    settings: &Settings,
    open: &[(&Report, &Attention)],
    all_resolved: bool,
) -> String {
    match open {
        [] if all_resolved => {
            return ":white_check_mark: *Resolved:* all of these incidents.".into();
        }
        [] => return "*Closed:* all of these incidents. Kiki's page shows what is left.".into(),
        _ => {}
    }
    let lines = open.iter().map(|(report, attention)| {
        let dismissed =
            attention.describe().map_or(String::new(), |it| format!(" _{}_", line(&it)));
        let (headline, advice) = (report.headline(), explain(scene, report.lead).advice);
        let held = held_up(settings, report, 2);
        format!("• *{}* ({held}). {}{dismissed}", line(&headline), line(&advice))
    });
    let text = format!(
        ":warning: *{} open, holding up {}.* Their runs since the last progress cost {}.\n\
         {HOW_TO_DISMISS}\n{}",
        count(open.len(), "incident"),
        count(open.iter().map(|(report, _)| report.held.len()).sum::<usize>(), "issue"),
        dollars(open.iter().map(|(report, _)| report.cost_cents()).sum()),
        few(lines, INCIDENTS_NAMED, "\n"),
    );
    fit(&text, MAX_BYTES)
}

pub fn repeat(earlier_repeats: u32) -> String {
    let last = if earlier_repeats > 0 { " Kiki will not ask again." } else { "" };
    format!("This is still open, and nobody has acknowledged it. {HOW_TO_DISMISS}{last}")
}

pub fn log_line(scene: &Scene, report: &Report) -> String {
    let explanation = explain(scene, report.lead);
    let root = report.root_issue().map(|issue| &issue.id);
    let others = report.held.iter().filter(|finding| Some(&finding.issue.id) != root);
    let others: Vec<_> = others.map(|finding| finding.issue.identifier.clone()).collect();
    let held = match few(others.into_iter(), ISSUES_NAMED, ", ") {
        names if names.is_empty() => names,
        names => format!(" That holds up {names}."),
    };
    format!("{}. {}{held} {}", report.headline(), explanation.evidence, explanation.advice)
}

pub fn log_summary(reports: &[&Report]) -> String {
    let headlines = few(reports.iter().map(|report| report.headline()), INCIDENTS_NAMED, "; ");
    format!("{} new incidents, all on Kiki's page: {headlines}.", reports.len())
}
