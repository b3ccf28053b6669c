//! Proposals and the analysis as the status shows them. Every text is plain.

use kiki_slack::permalink;
use serde::Serialize;

use super::{
    Decider, Ledger, Outcome, Proposal, Start, State,
    analysis::{Analysis, Phase},
    wording,
};
use crate::{settings::Proposals, slack::Delivery, text::one_line, time::iso};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProposalView<'a> {
    issue_id: &'a str,
    identifier: &'a str,
    /// `pending`, `approved`, `rejected`, `moved` or `deleted`.
    state: &'static str,
    title: &'a str,
    rationale: &'a str,
    paths: &'a [String],
    proposed_at: String,
    slack_url: Option<String>,
    /// What holds up a pending one, or what came of a settled one.
    pub detail: Option<String>,
    decided_at: Option<String>,
    /// `slack`, `page` or `paperclip`.
    decided_via: Option<&'static str>,
    /// A Slack user's name, or a board member's user id.
    decided_by: Option<&'a str>,
    decided_by_id: Option<&'a str>,
    reason: Option<&'a str>,
    run_id: Option<&'a str>,
}

/// The pending ones, oldest first, and then the settled ones, latest first.
pub fn proposals<'a>(ledger: &'a Ledger, slack_url: Option<&str>) -> Vec<ProposalView<'a>> {
    let mut order = Vec::from_iter(&ledger.proposals);
    order.sort_by_key(|each| each.settled().map(|(at, _)| std::cmp::Reverse(at)));
    order.into_iter().map(|each| proposal(each, slack_url)).collect()
}

pub fn proposal<'a>(proposal: &'a Proposal, slack_url: Option<&str>) -> ProposalView<'a> {
    let sent = proposal.message.sent();
    let mut view = ProposalView {
        issue_id: &proposal.issue,
        identifier: &proposal.identifier,
        state: "pending",
        title: &proposal.submission.title,
        rationale: &proposal.submission.rationale,
        paths: &proposal.submission.paths,
        proposed_at: iso(proposal.proposed_at),
        slack_url: sent.map(|sent| permalink(slack_url, &sent.channel, sent.ts, None)),
        reason: proposal.reason.as_deref(),
        ..ProposalView::default()
    };
    match &proposal.state {
        State::Pending { hitch: Some(hitch), .. } => view.detail = Some(wording::hitch(hitch)),
        State::Pending { .. } if proposal.message == Delivery::Gone => {
            view.detail = Some("Its Slack message is gone, so decide on Kiki's page.".into());
        }
        State::Pending { .. } => {}
        State::Settled { at, outcome } => {
            view.decided_at = Some(iso(*at));
            view.detail = Some(wording::outcome(&proposal.identifier, outcome));
            view.describe(outcome);
        }
    }
    view
}

impl<'a> ProposalView<'a> {
    fn describe(&mut self, outcome: &'a Outcome) {
        let decider;
        (self.state, decider) = match outcome {
            Outcome::Approved { by, .. } => ("approved", Some(by)),
            Outcome::Rejected { by } => ("rejected", Some(by)),
            Outcome::Moved(_) => ("moved", None),
            Outcome::Deleted => ("deleted", None),
        };
        (self.decided_via, self.decided_by, self.decided_by_id) = match decider {
            Some(Decider::Slack { id, name }) => (Some("slack"), Some(&**name), Some(&**id)),
            Some(Decider::Board(id)) => (Some("page"), Some(&**id), Some(&**id)),
            None => (Some("paperclip"), None, None),
        };
        if let Outcome::Approved { start: Start::Run { run, .. }, .. } = outcome {
            self.run_id = Some(run);
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AnalysisView<'a> {
    /// `never`, `running`, `finished`, `failed`, `not-started` or `unconfirmed`.
    state: &'static str,
    pub detail: String,
    last_at: Option<String>,
    /// None: as soon as it can.
    next_at: Option<String>,
    /// How many more proposals may wait. With none, no analysis starts.
    room: usize,
    not_adopted: &'a [String],
}

pub fn analysis<'a>(ledger: &'a Ledger, settings: &Proposals) -> AnalysisView<'a> {
    let last = ledger.analysis.as_ref();
    let why = |why: &str| one_line(why.trim_end_matches('.'), 300);
    let (state, detail) = match last.map(|last| &last.phase) {
        None => ("never", "No analysis has run yet.".to_owned()),
        Some(Phase::Running(_)) => ("running", "The PO agent is analysing the project.".into()),
        Some(Phase::Finished) => ("finished", "The last analysis finished.".into()),
        Some(Phase::Failed(error)) => (
            "failed",
            format!("The last analysis failed: {}. Mend that, then run one now.", why(error)),
        ),
        Some(Phase::NotStarted(error)) => (
            "not-started",
            format!("The analysis did not start: {}. Kiki will try again.", why(error)),
        ),
        Some(Phase::Unconfirmed) => {
            let detail = "Paperclip did not confirm that the last analysis started. If the PO \
                          agent has no such run, run one now.";
            ("unconfirmed", detail.into())
        }
    };
    AnalysisView {
        state,
        detail,
        last_at: last.map(|last| iso(last.at)),
        next_at: last.map(|last| iso(last.next_at(settings.every))),
        room: ledger.room(settings.max_open),
        not_adopted: last.map_or(&[], |Analysis { not_adopted, .. }| not_adopted),
    }
}
