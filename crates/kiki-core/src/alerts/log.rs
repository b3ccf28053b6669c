//! Incidents in the plain text of the activity log and the journal.

use super::notice::{INCIDENTS_NAMED, ISSUES_NAMED};
use crate::{api::recovery::Incident, references, text::few};

pub fn line(incident: &Incident) -> String {
    let root = incident.root_issue.as_ref().map(|issue| &issue.issue_id);
    let others = incident.issues.iter().filter(|issue| Some(&issue.issue_id) != root);
    let total = incident.issue_ids.iter().filter(|id| Some(*id) != root).count();
    let held =
        match few(others.map(|issue| references::to(&issue.identifier)), total, ISSUES_NAMED, ", ")
        {
            names if names.is_empty() => names,
            names => format!(" That holds up {names}."),
        };
    format!(
        "{}. {}{held} {}",
        incident.headline, incident.diagnosis.evidence, incident.diagnosis.advice
    )
}

pub fn summary(incidents: &[&Incident]) -> String {
    let headlines = incidents.iter().map(|incident| incident.headline.clone());
    let headlines = few(headlines, incidents.len(), INCIDENTS_NAMED, "; ");
    format!("{} new incidents, all on Kiki's page: {headlines}.", incidents.len())
}
