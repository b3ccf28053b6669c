//! What every proposals hook works with.

use kiki_core::{
    proposals::{Ledger, Proposal, wording},
    settings::{Proposals, about},
    time::Instant,
};
use kiki_wit::{
    proposing::{self, FollowedIssue},
    tracker::{self, FiledIssue, Origin},
};

use crate::{Failure, Session, failure::CouldNot, store::Stored};

pub struct Desk<'a> {
    pub session: &'a Session,
    pub settings: &'a Proposals,
    pub ledger: Stored<Ledger>,
    /// The issues that were pending when the hook began.
    were_pending: Vec<String>,
}

impl<'a> Desk<'a> {
    pub fn new(session: &'a Session, settings: &'a Proposals, ledger: Stored<Ledger>) -> Self {
        let pending = ledger.proposals.iter().filter(|each| each.is_pending());
        let were_pending = pending.map(|each| each.issue.clone()).collect();
        Self { session, settings, ledger, were_pending }
    }

    /// None if proposals are off, or their settings are invalid, which the status reports.
    pub fn open(session: &'a Session) -> Result<Option<Self>, Failure> {
        match &session.settings.proposals {
            Ok(settings) if settings.enabled => {
                Ok(Some(Self::new(session, settings, Stored::load()?)))
            }
            _ => Ok(None),
        }
    }

    pub fn open_for_route(session: &'a Session) -> Result<Self, Failure> {
        session.settings.proposals.as_ref()?;
        let off = || Failure::new(409, about("proposals.enabled", "proposals are switched off."));
        Self::open(session)?.ok_or_else(off)
    }

    /// Brings the ledger up to date with the tracker. With nothing to watch, it calls nothing.
    pub fn follow_tracker(&mut self) -> Result<(), Failure> {
        if self.ledger.has_filings() {
            self.read_marked()?;
        }
        let now = self.session.now;
        follow(&mut self.ledger, now, &|each| each.is_watched(now)).map(drop)
    }

    /// Every proposal ever filed. Reading them also settles filings that got no answer.
    pub fn read_marked(&mut self) -> Result<Vec<FiledIssue>, Failure> {
        let marked = tracker::filed_issues(&Origin::Marked).could_not("list earlier proposals")?;
        self.ledger.finish_filings(&marked, self.session.now);
        Ok(marked)
    }

    /// Saves, and logs what this hook decided. Eviction moves proposals, so it waits until now.
    pub fn close(mut self) -> Result<(), Failure> {
        self.ledger.evict();
        self.ledger.save()?;
        for proposal in &self.ledger.proposals {
            if self.were_pending.contains(&proposal.issue)
                && let Some(line) = wording::log_line(proposal)
            {
                // The ledger is the record. This is a courtesy.
                let _ = tracker::log_activity(Some(&proposal.issue), &line);
            }
        }
        Ok(())
    }
}

/// Brings the wanted proposals up to date with their issues, in one call, and gives those.
pub fn follow(
    ledger: &mut Ledger,
    now: Instant,
    wanted: &dyn Fn(&Proposal) -> bool,
) -> Result<Vec<FollowedIssue>, Failure> {
    let proposals = Vec::from_iter(ledger.proposals.iter_mut().filter(|each| wanted(each)));
    if proposals.is_empty() {
        return Ok(Vec::new());
    }
    let ids = Vec::from_iter(proposals.iter().map(|each| each.issue.clone()));
    let issues = proposing::followed_issues(&ids).could_not("read the proposals' issues")?;
    for proposal in proposals {
        proposal.follow(issues.iter().find(|issue| issue.id == proposal.issue), now);
    }
    Ok(issues)
}

/// Those of the ledger's issues that are neither deleted nor private.
pub fn visible(ledger: &Ledger) -> Result<Vec<String>, Failure> {
    match ledger.issues() {
        none if none.is_empty() => Ok(none),
        issues => tracker::visible(&issues).could_not("read the proposals' issues"),
    }
}
