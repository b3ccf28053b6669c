//! Carrying out a decision, from Slack or from the page: re-read, save, move, confirm, wake.

use kiki_core::{
    names::status_name,
    proposals::{Decider, Decision, Hitch, Start, Verdict, view, vote, wording},
};
use kiki_wit::{
    hooks::Request,
    tracker::{self, Issue},
    types::HostError,
};
use serde::Deserialize;

use super::Desk;
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, reply},
    failure::{Attempt, describe},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageDecision {
    issue_id: String,
    decision: Verdict,
    reason: Option<String>,
}

/// `POST /proposals/decide`. The next job updates Slack, so the page never waits on it.
pub fn decide_on_page(session: &Session, request: &Request) -> Answer {
    let by = Decider::Board(board_member(request)?.to_owned());
    let asked: PageDecision = body(request)?;
    let mut desk = Desk::open_for_route(session)?;
    let unknown = || Failure::new(404, "Kiki has no proposal for that issue.");
    let index = desk.ledger.position(&asked.issue_id).ok_or_else(unknown)?;
    let reason = asked.reason.as_deref().and_then(vote::tidy_reason);
    let carried_out = desk.decide(index, Decision { verdict: asked.decision, by, reason })?;
    let proposal = &desk.ledger.proposals[index];
    let answer = match (carried_out, proposal.settled()) {
        (true, _) => reply(200, &view::proposal(proposal, None)),
        (false, Some((_, outcome))) => {
            let outcome = wording::outcome(&proposal.identifier, outcome);
            Err(Failure::new(409, format!("This proposal is already settled. {outcome}")))
        }
        (false, None)
            if proposal.decision_to_retry().is_some_and(|d| d.verdict == asked.decision) =>
        {
            Err(Failure::new(503, view::proposal(proposal, None).detail.unwrap_or_default()))
        }
        (false, None) => Err(Failure::new(503, "Kiki could not read the issue. Try again.")),
    };
    desk.close().and(answer)
}

impl Desk<'_> {
    /// Brings the ledger up to date with the tracker. With nothing open, it calls nothing.
    pub(super) fn follow_tracker(&mut self) -> Result<(), Failure> {
        if self.ledger.has_filings() {
            self.read_marked()?;
        }
        self.follow_issues()
    }

    pub(super) fn follow_issues(&mut self) -> Result<(), Failure> {
        let open: Vec<_> = self.ledger.proposals.iter_mut().filter(|each| each.is_open()).collect();
        if open.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = open.iter().map(|each| each.issue.clone()).collect();
        let issues =
            tracker::issues(&ids, self.session.now).could_not("read the proposals' issues")?;
        for proposal in open {
            let issue = issues.iter().find(|issue| issue.id == proposal.issue);
            proposal.follow(issue, self.session.now);
        }
        Ok(())
    }

    /// Whether this call settled the proposal as decided. Only the store's failure is an error:
    /// the tracker's leaves the proposal pending, with a hitch.
    pub(super) fn decide(&mut self, index: usize, decision: Decision) -> Result<bool, Failure> {
        let moved = match self.prepare(index, decision.verdict) {
            Ok(Some((start, issue))) => self.move_issue(index, decision, start, &issue)?,
            Ok(None) => Ok(false),
            // Nothing holds this decision, so there is no retry to promise.
            Err(_) if matches!(decision.by, Decider::Board(_)) => Ok(false),
            Err(why) => Err(why),
        };
        match &moved {
            Ok(true) => self.wake(index)?,
            Ok(false) => {}
            Err(why) => self.ledger.proposals[index].hold(Some(Hitch::Tracker(why.clone()))),
        }
        self.ledger.save()?;
        Ok(moved == Ok(true))
    }

    /// None if the proposal is settled, or turns out to be. An update is unconditional, so the
    /// issue is the last thing read before it.
    fn prepare(
        &mut self,
        index: usize,
        verdict: Verdict,
    ) -> Result<Option<(Start, Issue)>, String> {
        let proposal = &mut self.ledger.proposals[index];
        if !proposal.is_pending() {
            return Ok(None);
        }
        let typed =
            self.settings.assignee_agent_id.as_deref().filter(|_| verdict == Verdict::Approve);
        let agents = typed.map(|_| self.session.agents()).transpose();
        let agents = agents.map_err(|_| "the agents cannot be listed")?.unwrap_or_default();
        let issues = tracker::issues(std::slice::from_ref(&proposal.issue), self.session.now);
        let issue = issues.map_err(|error| describe(&error))?.pop();
        proposal.follow(issue.as_ref(), self.session.now);
        let waiting = issue.filter(|_| proposal.is_pending());
        Ok(waiting.map(|issue| (Start::plan(typed, agents, &issue), issue)))
    }

    fn move_issue(
        &mut self,
        index: usize,
        decision: Decision,
        start: Start,
        issue: &Issue,
    ) -> Result<Result<bool, String>, Failure> {
        let wanted = decision.verdict.status();
        let patch = self.ledger.proposals[index].attempt(decision, start, issue);
        self.ledger.save()?;
        let proposal = &mut self.ledger.proposals[index];
        let why = match tracker::update(&issue.id, &patch) {
            Ok(updated) if updated.status == wanted => {
                proposal.confirm(self.session.now);
                if let Some(start) = proposal.start() {
                    start.check(Some((updated.status, &updated.assignee)));
                }
                return Ok(Ok(true));
            }
            Err(error @ HostError::OutcomeUnknown(_)) => return Ok(Err(describe(&error))),
            Ok(updated) => format!("the issue is in {}", status_name(updated.status)),
            Err(error) => describe(&error),
        };
        proposal.refused();
        Ok(Err(why))
    }

    /// Wakes an approved proposal's assignee, if that is due. The issue must have just been read.
    pub(super) fn wake(&mut self, index: usize) -> Result<(), Failure> {
        if !self.ledger.proposals[index].start().is_some_and(Start::ask) {
            return Ok(());
        }
        self.ledger.save()?;
        let proposal = &mut self.ledger.proposals[index];
        let woken = tracker::wake(&proposal.issue, &wording::wake_reason(&proposal.identifier));
        let Some(start) = proposal.start() else { return Ok(()) };
        match woken {
            Ok(Some(run)) => start.queued(run),
            Ok(None) => start.give_up("Paperclip declined the wake".into()),
            // The next job looks for the run.
            Err(HostError::OutcomeUnknown(_)) => {}
            Err(error @ HostError::Unavailable(_)) => start.missed(describe(&error)),
            Err(error) => start.give_up(describe(&error)),
        }
        self.ledger.save()
    }
}
