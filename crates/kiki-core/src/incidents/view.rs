//! An incident as the status gives it.

use serde::Serialize;

use super::{Attention, Book, Report};
use crate::{
    reaper::{
        Cause, Scene,
        explain::{Explanation, explain},
    },
    time::iso,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IncidentView<'a> {
    id: &'a str,
    cause: Cause,
    headline: String,
    since: String,
    #[serde(flatten)]
    explanation: Explanation<'a>,
    issue_ids: Vec<&'a str>,
    cost_cents: u64,
    root_issue: Option<RootIssue<'a>>,
    agent_id: &'a str,
    /// `open`, `acknowledged` or `snoozed`.
    state: &'static str,
    dismissed_by: Option<&'a str>,
    snoozed_until: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RootIssue<'a> {
    issue_id: &'a str,
    identifier: &'a str,
    title: &'a str,
}

pub fn incident<'a>(scene: &Scene, book: &'a Book, report: &'a Report<'a>) -> IncidentView<'a> {
    let (state, by, until) = match book.incidents.get(&report.id).map(|it| &it.attention) {
        Some(Attention::Acknowledged { by }) => ("acknowledged", Some(by.as_str()), None),
        Some(Attention::Snoozed { by, until }) => ("snoozed", Some(by.as_str()), Some(iso(*until))),
        Some(Attention::Open) | None => ("open", None, None),
    };
    IncidentView {
        id: &report.id,
        cause: report.cause(),
        headline: report.headline(),
        since: iso(report.since()),
        explanation: explain(scene, report.lead),
        issue_ids: report.held.iter().map(|finding| finding.issue.id.as_str()).collect(),
        cost_cents: report.cost_cents(),
        root_issue: report.root_issue().map(|issue| RootIssue {
            issue_id: &issue.id,
            identifier: &issue.identifier,
            title: &issue.title,
        }),
        agent_id: &report.lead.agent.id,
        state,
        dismissed_by: by,
        snoozed_until: until,
    }
}
