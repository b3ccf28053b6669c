//! The stored document: proposals with their Slack messages, and the latest analysis.

use kiki_wit::tracker::FiledIssue;
use serde::{Deserialize, Serialize};

use super::{Accepted, Proposal, State, analysis::Analysis};
use crate::{
    slack::Delivery,
    stored::Document,
    time::{Instant, MINUTE},
};

const SETTLED_KEPT: usize = 50;
/// How long a write that got no answer may still take effect.
const IN_TRANSIT: i64 = 2 * MINUTE;

/// A proposal enters only through a [`Filing`], never from a listing of the tracker, so one that
/// was evicted cannot come back and be posted again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// In the order in which they were filed.
    pub proposals: Vec<Proposal>,
    pub analysis: Option<Analysis>,
    filings: Vec<Filing>,
}

impl Document for Ledger {
    const KEY: &'static str = "proposals";
}

/// An accepted submission whose issue may or may not exist yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Filing {
    at: Instant,
    accepted: Accepted,
}

impl Ledger {
    pub fn position(&self, issue: &str) -> Option<usize> {
        self.proposals.iter().position(|proposal| proposal.issue == issue)
    }

    /// How many more proposals may wait.
    pub fn room(&self, max_open: u32) -> usize {
        let waiting = self.proposals.iter().filter(|proposal| proposal.is_pending()).count();
        (max_open as usize).saturating_sub(waiting + self.filings.len())
    }

    pub fn has_filings(&self) -> bool {
        !self.filings.is_empty()
    }

    /// Save this before the issue is created or marked.
    pub fn begin_filing(&mut self, accepted: Accepted, at: Instant) {
        self.drop_filing(&accepted.mark);
        self.filings.push(Filing { at, accepted });
    }

    pub fn drop_filing(&mut self, mark: &str) {
        self.filings.retain(|filing| filing.accepted.mark != mark);
    }

    /// Turns each filing whose issue is among `marked` into a pending proposal.
    pub fn finish_filings(&mut self, marked: &[FiledIssue], now: Instant) {
        for Filing { at, accepted } in std::mem::take(&mut self.filings) {
            match marked.iter().find(|issue| issue.mark.as_ref() == Some(&accepted.mark)) {
                Some(issue) if self.position(&issue.id).is_some() => {}
                Some(issue) => self.proposals.push(Proposal {
                    issue: issue.id.clone(),
                    identifier: issue.identifier.clone(),
                    submission: accepted.submission,
                    proposed_at: at,
                    state: State::Pending { attempt: None, hitch: None },
                    reason: None,
                    message: Delivery::Unsent,
                    notes: Vec::new(),
                }),
                None if (now - at).abs() < IN_TRANSIT => self.filings.push(Filing { at, accepted }),
                None => {}
            }
        }
    }

    /// Forgets all but the most recently settled. A pending one always stays.
    pub fn evict(&mut self) {
        for _ in SETTLED_KEPT..self.settled().count() {
            let oldest = self.settled().min();
            if let Some((_, index)) = oldest {
                self.proposals.remove(index);
            }
        }
    }

    /// When each was settled, and its position.
    fn settled(&self) -> impl Iterator<Item = (Instant, usize)> {
        let proposals = self.proposals.iter().enumerate();
        proposals.filter_map(|(index, each)| Some((each.settled()?.0, index)))
    }
}
