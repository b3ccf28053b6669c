//! A few lines on what Kiki got running, what runs on a fallback, and what needs a person.

use crate::{
    api::recovery::{Incident, IncidentState, Mend, MendState},
    recovery::{
        remedies::Remedy,
        results::{EntryKind, Journal},
    },
    references,
    text::few,
    time::{DAY, Instant},
};

const NAMED: usize = 3;

pub fn last_day(journal: &Journal, now: Instant) -> String {
    let recoveries = journal.recent_recoveries.iter().filter(|(at, _)| now - at < DAY);
    let total: u64 = recoveries.map(|(_, recoveries)| recoveries).sum();
    let lines = journal.entries.iter().rev().filter(|it| now - it.at < DAY && !it.observed);
    let recovered = lines.filter(|it| it.kind == EntryKind::Recovery);
    let names = Vec::from_iter(recovered.map(|it| references::to(&it.subject.identifier)));
    let named = few(names.iter().cloned(), total as usize, NAMED, ", ");
    let named = if names.is_empty() { String::new() } else { format!(": {named}") };
    match total {
        0 => "Kiki has no finished work to report.".into(),
        1 => format!("Kiki got 1 stuck issue running, and it reached done or review{named}."),
        _ => format!(
            "Kiki got {total} stuck issues running, and they reached done or review{named}."
        ),
    }
}

/// `incidents` are ranked.
pub fn present(incidents: &[Incident]) -> Vec<String> {
    let carried = Vec::from_iter(incidents.iter().filter_map(|it| {
        match (&it.fallback, it.is_left_to_kiki) {
            (Some(fallback), true) => Some(format!("{}. {fallback}", it.headline)),
            (None, true) => Some(format!("{}.", it.headline)),
            (fallback, false) => fallback.clone(),
        }
    }));
    let carried =
        (!carried.is_empty()).then(|| few(carried.iter().cloned(), carried.len(), NAMED, " "));
    let open = incidents.iter().filter(|it| it.state == IncidentState::Open && !it.is_left_to_kiki);
    let open = open.filter(|it| it.mend.as_ref().is_none_or(|it| !is_restarting(it)));
    let open = Vec::from_iter(open.map(|it| it.headline.clone()));
    let asks = match (open.len(), few(open.iter().cloned(), open.len(), NAMED, "; ")) {
        (0, _) => "Nothing needs a person.".into(),
        (1, headline) => format!("1 incident needs a person: {headline}."),
        (many, headlines) => format!("{many} incidents need a person: {headlines}."),
    };
    carried.into_iter().chain([asks]).collect()
}

/// A brake is `working` too, but waits for a person.
fn is_restarting(mend: &Mend) -> bool {
    mend.state == MendState::Working && mend.remedy != Remedy::Brake
}
