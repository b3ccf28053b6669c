//! Proposals and the analysis, as routes and the analysis issue tell of them.

use kiki_slack::permalink;
use kiki_wit::{
    agents::Agent,
    proposing::FollowedIssue,
    tracker::{Party, Status},
};

use super::{Ledger, Outcome, Proposal, Start, State, why_idle, wording, work::Work};
use crate::{
    api::{
        proposals::{self as api, AnalysisState, DecidedVia, ProposalState, WorkStage},
        recovery::Stall,
    },
    errand::{Errand, NotAdopted, Phase},
    names::status_name,
    settings::Proposals,
    slack::Delivery,
    text::{count, markdown, one_line},
    time::iso,
};

/// What is known outside the ledger.
pub struct Outside<'a> {
    /// Those of [`Ledger::issues`] that may be shown.
    pub visible: &'a [String],
    pub slack_url: Option<&'a str>,
}

/// The pending ones, oldest first, and then the settled ones, latest first.
pub fn proposals(ledger: &Ledger, outside: &Outside) -> Vec<api::Proposal> {
    let mut order = Vec::from_iter(&ledger.proposals);
    order.sort_by_key(|each| each.settled().map(|(at, _)| std::cmp::Reverse(at)));
    let shown = order.into_iter().map(|each| match outside.visible.contains(&each.issue) {
        true => proposal(each, outside.slack_url),
        false => withheld(each),
    });
    shown.collect()
}

pub fn proposal(proposal: &Proposal, slack_url: Option<&str>) -> api::Proposal {
    let (sent, decider) = (proposal.message.sent(), proposal.decider());
    let settled = proposal.settled();
    let facts = api::ProposalFacts {
        issue_id: proposal.issue.clone(),
        identifier: proposal.identifier.clone(),
        state: state(proposal),
        title: proposal.submission.title.clone(),
        rationale: proposal.submission.rationale.clone(),
        paths: proposal.submission.paths.clone(),
        proposed_at: iso(proposal.proposed_at),
        slack_url: sent.map(|sent| permalink(slack_url, &sent.channel, sent.ts, None)),
        detail: detail(proposal),
        decided_at: settled.map(|(at, _)| iso(at)),
        decided_via: settled.map(|_| match decider {
            Some(by) if by.is_on_page() => DecidedVia::Page,
            Some(_) => DecidedVia::Slack,
            None => DecidedVia::Paperclip,
        }),
        decided_by: decider.map(|by| by.name().into()),
        decided_by_id: decider.map(|by| by.id().into()),
        reason: proposal.reason.clone(),
        run_id: match settled {
            Some((_, Outcome::Approved { start: Start::Run { run, .. }, .. })) => Some(run.clone()),
            _ => None,
        },
    };
    let work = |Work { stage, tokens, .. }| api::Work { stage, detail: None, tokens };
    api::Proposal {
        facts,
        paths_unchecked: proposal.paths_unchecked,
        may_be_approved: proposal.may_be_approved(),
        is_cut: proposal.seen.is_cut,
        text_version: proposal.seen.version.clone(),
        text_changed_at: proposal.seen.changed_at.map(iso),
        work: proposal.work.clone().map(work),
    }
}

/// What the issue as it is now adds to a settled proposal.
pub fn add_issue(shown: &mut api::Proposal, issue: &FollowedIssue, agents: &[Agent]) {
    if shown.facts.state == ProposalState::Rejected && issue.status != Status::Cancelled {
        let (identifier, status) = (&shown.facts.identifier, status_name(issue.status));
        shown.facts.detail = Some(format!("{identifier} was reopened since, and is in {status}."));
    }
    if let Some(work) = shown.work.as_mut().filter(|work| !work.stage.has_ended()) {
        let holder = agents
            .iter()
            .find(|it| matches!(&issue.assignee, Some(Party::Agent(id)) if *id == it.id));
        let idle = holder.and_then(|it| Some(format!("{} {}.", it.name, why_idle(it)?)));
        let is_blocked = issue.status == Status::Blocked;
        work.detail = idle.or(is_blocked.then(|| "Its issue is blocked in Paperclip.".into()));
    }
}

/// Whether work that has not ended is stuck, going by what recovery last found.
pub fn add_stall(work: &mut api::Work, stall: &Stall) {
    if stall.diagnosis.cause.is_stuck() {
        work.stage = WorkStage::Stuck;
    }
    work.detail = Some(stall.diagnosis.evidence.clone());
}

fn withheld(proposal: &Proposal) -> api::Proposal {
    let facts = api::ProposalFacts {
        issue_id: proposal.issue.clone(),
        state: if proposal.is_pending() { ProposalState::Deleted } else { state(proposal) },
        title: wording::WITHHELD.into(),
        proposed_at: iso(proposal.proposed_at),
        ..Default::default()
    };
    api::Proposal { facts, ..Default::default() }
}

fn state(proposal: &Proposal) -> ProposalState {
    match proposal.settled().map(|(_, outcome)| outcome) {
        None => ProposalState::Pending,
        Some(Outcome::Approved { .. }) => ProposalState::Approved,
        Some(Outcome::Rejected { .. }) => ProposalState::Rejected,
        Some(Outcome::Moved(_)) => ProposalState::Moved,
        Some(Outcome::Deleted) => ProposalState::Deleted,
    }
}

pub fn detail(proposal: &Proposal) -> Option<String> {
    match &proposal.state {
        State::Pending { hitch: Some(hitch), .. } => Some(wording::hitch(hitch)),
        State::Pending { .. } if proposal.message == Delivery::Gone => {
            Some("Its Slack message is gone, so decide on Kiki's page.".into())
        }
        State::Pending { .. } => None,
        State::Settled { .. } if proposal.is_withheld => Some(wording::WITHHELD.into()),
        State::Settled { outcome, .. } => Some(wording::outcome(&proposal.identifier, outcome)),
    }
}

pub fn analysis(ledger: &Ledger, settings: &Proposals, visible: &[String]) -> api::Analysis {
    let last = ledger.analysis.as_ref();
    let issue = last.and_then(|last| last.issue.as_ref());
    let is_withheld = issue.is_some_and(|issue| !visible.contains(&issue.id));
    let why =
        |why: &str| if is_withheld { "its issue no longer exists".into() } else { clause(why) };
    let (state, detail) = match last.map(|last| &last.phase) {
        None => (AnalysisState::Never, "No analysis has run yet.".to_owned()),
        Some(Phase::Running(_) | Phase::Creating(_) | Phase::Asked) => {
            (AnalysisState::Running, "The PO agent is analysing the project.".into())
        }
        Some(Phase::Finished) => {
            (AnalysisState::Finished, format!("The last analysis finished {}.", found(ledger)))
        }
        Some(Phase::Failed(error)) => (
            AnalysisState::Failed,
            format!("The last analysis failed: {}. Fix that, then run one now.", why(error)),
        ),
        Some(Phase::NotStarted(error)) => (
            AnalysisState::NotStarted,
            format!("The analysis did not start: {}. Kiki will try again.", why(error)),
        ),
        Some(Phase::Unconfirmed) => {
            let detail = "Paperclip did not confirm that the last analysis started. If the PO \
                          agent has no such run, run one now.";
            (AnalysisState::Unconfirmed, detail.into())
        }
    };
    let refused = last.map(|last| refusals(last, visible)).unwrap_or_default();
    let facts = api::AnalysisFacts {
        state,
        detail,
        last_at: last.map(|last| iso(last.at)),
        next_at: last.map(|last| iso(last.next_at(settings.every))),
        room: ledger.room(settings.max_open),
        not_adopted: refused.iter().map(|it| it.line.clone()).collect(),
    };
    let link =
        |it: &&NotAdopted| api::RefusedOffer { issue_id: it.issue.clone(), line: it.line.clone() };
    let refused = refused.iter().map(link).collect();
    api::Analysis {
        facts,
        refused,
        issue: issue.filter(|_| !is_withheld).map(|it| it.identifier.clone()),
    }
}

/// Kiki's comment on the issue of an analysis that has ended, in Markdown.
pub fn report(ledger: &Ledger, analysis: &Errand, visible: &[String]) -> String {
    let found = found(ledger);
    let mut report = match &analysis.phase {
        Phase::Failed(why) => {
            format!("This analysis failed: {}. It ended {found}.", markdown(&clause(why)))
        }
        _ => format!("This analysis finished {found}."),
    };
    report += " Kiki closes this issue, and asks again when the next analysis is due.";
    let refused = refusals(analysis, visible);
    if !refused.is_empty() {
        report += "\n\nKiki did not take these as proposals, and left them as they are:\n";
        report.extend(refused.iter().map(|it| format!("\n- {}", markdown(&it.line))));
    }
    report
}

fn refusals<'a>(analysis: &'a Errand, visible: &[String]) -> Vec<&'a NotAdopted> {
    let all = analysis.not_adopted.iter();
    all.filter(|it| it.issue.as_ref().is_none_or(|issue| visible.contains(issue))).collect()
}

fn found(ledger: &Ledger) -> String {
    match ledger.found_by_analysis() {
        0 => "with no proposal".into(),
        found => format!("with {}", count(found, "proposal")),
    }
}

fn clause(why: &str) -> String {
    one_line(why.trim_end_matches('.'), 300)
}
