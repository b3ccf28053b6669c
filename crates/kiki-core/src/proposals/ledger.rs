//! The stored document: proposals with their Slack messages, and the latest analysis.

use kiki_wit::tracker::FiledIssue;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Accepted, Outcome, Proposal, Rejection, State, seen::Seen};
use crate::{
    api::proposals::{Shares, WorkStage},
    errand::{Errand, Remark},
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
    pub analysis: Option<Errand>,
    filings: Vec<Filing>,
}

impl Document for Ledger {
    const KEY: &'static str = "proposals";
    const VERSION: u32 = 2;

    /// Version 1 knew a board member by their id alone, and a refusal by its sentence alone.
    fn migrate(_from: u32, mut data: Value) -> serde_json::Result<Value> {
        const BOARD_MEMBERS: [&str; 3] = [
            "/state/pending/attempt/decision/by/board",
            "/state/settled/outcome/approved/by/board",
            "/state/settled/outcome/rejected/by/board",
        ];
        for proposal in items(&mut data, "/proposals") {
            for place in BOARD_MEMBERS {
                if let Some(id) = proposal.pointer_mut(place) {
                    *id = json!({ "id": id, "name": id });
                }
            }
        }
        for line in items(&mut data, "/analysis/notAdopted") {
            *line = json!({ "offer": "", "issue": null, "line": line });
        }
        Ok(data)
    }
}

fn items<'a>(data: &'a mut Value, list: &str) -> &'a mut [Value] {
    data.pointer_mut(list).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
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
                Some(issue) => {
                    let mut proposal = Proposal {
                        issue: issue.id.clone(),
                        identifier: issue.identifier.clone(),
                        submission: accepted.submission,
                        paths_unchecked: accepted.paths_unchecked,
                        seen: Seen::default(),
                        proposed_at: at,
                        state: State::Pending { attempt: None, hitch: None },
                        reason: None,
                        reason_on_issue: Remark::Made,
                        work: None,
                        is_withheld: false,
                        message: Delivery::Unsent,
                        notes: Vec::new(),
                    };
                    proposal.follow_text(&issue.title, &issue.description, now);
                    self.proposals.push(proposal);
                }
                None if (now - at).abs() < IN_TRANSIT => self.filings.push(Filing { at, accepted }),
                None => {}
            }
        }
    }

    /// How many proposals came in since the latest analysis began.
    pub fn found_by_analysis(&self) -> usize {
        let since = self.analysis.as_ref().map_or(Instant::MAX, |analysis| analysis.at);
        self.proposals.iter().filter(|each| each.proposed_at >= since).count()
    }

    pub fn shares(&self) -> Shares {
        let mut shares = Shares::default();
        for proposal in self.proposals.iter().filter(|each| each.decider().is_some()) {
            let is_finished =
                proposal.work.as_ref().is_some_and(|w| w.stage == WorkStage::Finished);
            shares.decided += 1;
            shares.approved += usize::from(!proposal.was_turned_down());
            shares.finished += usize::from(is_finished);
        }
        shares
    }

    /// Those that came with a reason.
    pub fn rejections(&self) -> impl Iterator<Item = Rejection> {
        self.proposals.iter().filter_map(|proposal| {
            let (at, Outcome::Rejected { by }) = proposal.settled()? else { return None };
            Some(Rejection {
                issue: proposal.issue.clone(),
                identifier: proposal.identifier.clone(),
                at,
                decider_id: by.id().into(),
                decider_name: by.name().into(),
                reason: proposal.reason.clone()?,
            })
        })
    }

    /// Every issue that the ledger tells of.
    pub fn issues(&self) -> Vec<String> {
        let mut issues = Vec::from_iter(self.proposals.iter().map(|each| each.issue.clone()));
        if let Some(analysis) = &self.analysis {
            issues.extend(analysis.issue.iter().map(|issue| issue.id.clone()));
            issues.extend(analysis.not_adopted.iter().filter_map(|it| it.issue.clone()));
        }
        issues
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
