//! Carrying out a decision, from Slack or from the page: re-read, save, move, confirm, wake.

use kiki_core::{
    names::status_name,
    proposals::{Decision, Hitch, Start, Verdict, wording},
};
use kiki_wit::{
    proposing::{self, FollowedIssue},
    tracker,
    types::HostError,
};

use super::{desk::Desk, remark};
use crate::{Failure, failure::describe};

#[derive(Clone, Debug, PartialEq)]
pub enum Carried {
    Out,
    AlreadySettled,
    /// The issue no longer says what the person decided on.
    TextChanged,
    /// The tracker failed, for this reason.
    NotYet(String),
}

impl Desk<'_> {
    /// The decision is of the text that the ledger holds. Only the store's failure is an error.
    pub(super) fn decide(&mut self, index: usize, decision: Decision) -> Result<Carried, Failure> {
        let carried = match self.prepare(index, &decision) {
            Ok((start, issue)) => self.move_issue(index, decision.clone(), start, &issue)?,
            Err(carried) => carried,
        };
        let proposal = &mut self.ledger.proposals[index];
        if let Carried::NotYet(why) = &carried {
            if decision.by.is_on_page() && decision.verdict == Verdict::Reject {
                proposal.keep_for_retry(decision.clone());
            }
            // The hitch promises a retry.
            if !decision.by.is_on_page() || proposal.decision_to_retry().is_some() {
                proposal.hold(Some(Hitch::Tracker(why.clone())));
            }
        }
        if carried == Carried::Out {
            self.follow_up(index)?;
        }
        self.ledger.save().map(|()| carried)
    }

    /// An update is unconditional, so the issue is the last thing read before it.
    fn prepare(
        &mut self,
        index: usize,
        decision: &Decision,
    ) -> Result<(Start, FollowedIssue), Carried> {
        let proposal = &mut self.ledger.proposals[index];
        if !proposal.is_pending() {
            return Err(Carried::AlreadySettled);
        }
        let approves = decision.verdict == Verdict::Approve;
        let picked = decision.assignee.as_deref();
        let typed = self.settings.assignee_agent_id.as_deref().filter(|_| approves);
        let agents = picked.or(typed).map(|_| self.session.agents()).transpose();
        let agents = agents.map_err(|_| Carried::NotYet("the agents cannot be listed".into()))?;
        let issues = proposing::followed_issues(std::slice::from_ref(&proposal.issue));
        let issue = issues.map_err(|error| Carried::NotYet(describe(&error)))?.pop();
        let seen = proposal.seen.clone();
        proposal.follow(issue.as_ref(), self.session.now);
        let issue = issue.filter(|_| proposal.is_pending()).ok_or(Carried::AlreadySettled)?;
        if proposal.seen.has_changed_since(&seen) && (approves || !decision.by.is_on_page()) {
            return Err(Carried::TextChanged);
        }
        Ok((Start::plan(picked, typed, agents.unwrap_or_default(), &issue), issue))
    }

    fn move_issue(
        &mut self,
        index: usize,
        decision: Decision,
        start: Start,
        issue: &FollowedIssue,
    ) -> Result<Carried, Failure> {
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
                return Ok(Carried::Out);
            }
            Err(error @ HostError::OutcomeUnknown(_)) => {
                return Ok(Carried::NotYet(describe(&error)));
            }
            Ok(updated) => format!("the issue is in {}", status_name(updated.status)),
            Err(error) => describe(&error),
        };
        proposal.refused();
        Ok(Carried::NotYet(why))
    }

    /// Puts the reason on a decided issue and wakes its assignee, as far as either is due. The issue
    /// must have just been read.
    pub(super) fn follow_up(&mut self, index: usize) -> Result<(), Failure> {
        let proposal = &self.ledger.proposals[index];
        if proposal.owes_reason_on_issue(self.session.now)
            && let Some(body) = wording::reason_comment(proposal)
        {
            let issue = proposal.issue.clone();
            let ledger = &mut self.ledger;
            remark::make(
                ledger,
                &|it| Some(&mut it.proposals[index].reason_on_issue),
                &issue,
                &body,
            )?;
        }
        self.wake(index)
    }

    fn wake(&mut self, index: usize) -> Result<(), Failure> {
        if !self.ledger.proposals[index].start().is_some_and(Start::ask) {
            return Ok(());
        }
        self.ledger.save()?;
        let proposal = &mut self.ledger.proposals[index];
        let woken = tracker::wake(&proposal.issue, &wording::wake_reason(proposal));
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
