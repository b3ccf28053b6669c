//! What Paperclip shows of the company in this hook.

use kiki_core::{
    recovery::{Company, Exemptions, Listing, fixes::Fixes},
    settings::Reaper,
    time::Instant,
};
use kiki_wit::{
    agents::{self, Agent},
    context,
    tracker::{self, Issue, Status},
};

use crate::{Failure, Session, failure::CouldNot, store::Stored};

pub struct Snapshot<'a> {
    pub session: &'a Session,
    /// The session's, except in a rehearsal.
    pub now: Instant,
    pub settings: &'a Reaper,
    agents: &'a [Agent],
    pub exemptions: Stored<Exemptions>,
    pub listing: Listing,
}

impl<'a> Snapshot<'a> {
    /// With no issues yet.
    pub fn open(session: &'a Session) -> Result<Self, Failure> {
        let (settings, exemptions) = (session.settings.reaper.as_ref()?, Stored::load()?);
        Ok(Self {
            session,
            now: session.now,
            settings,
            agents: session.agents()?,
            exemptions,
            listing: Listing::default(),
        })
    }

    pub fn of_everything(session: &'a Session) -> Result<Self, Failure> {
        let mut snapshot = Self::open(session)?;
        let since = snapshot.runs_since();
        snapshot.listing = Listing {
            issues: tracker::open_issues(since).could_not("list the open issues")?,
            brakes: tracker::brakes().could_not("list its brakes")?,
            spending: agents::spending_without_issue(since).could_not("read the agents' runs")?,
        };
        Ok(snapshot)
    }

    pub fn company(&self, fixes: &Fixes) -> Company<'_> {
        let Self { now, settings, agents, listing, exemptions, .. } = self;
        let mut company = Company::new(*now, settings, agents, listing, exemptions, zone_offset);
        fixes.inform(&mut company);
        company
    }

    /// These issues as they are at this moment.
    pub fn issues(&self, ids: &[String]) -> Result<Vec<Issue>, Failure> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        tracker::issues(ids, self.runs_since()).could_not("read an issue")
    }

    pub fn issue(&self, id: &str) -> Result<Option<Issue>, Failure> {
        Ok(self.issues(&[id.to_owned()])?.pop())
    }

    pub fn relist(&mut self, ids: &[String]) -> Result<(), Failure> {
        for fresh in self.issues(ids)? {
            let place = self.listing.issues.iter().position(|it| it.id == fresh.id);
            match place {
                Some(place) if fresh.status == Status::Done => {
                    drop(self.listing.issues.remove(place))
                }
                Some(place) => self.listing.issues[place] = fresh,
                None => {}
            }
        }
        let has_blockers = |issue: &Issue| ids.contains(&issue.id) && !issue.blocked_by.is_empty();
        if !self.listing.brakes.is_empty() || self.listing.issues.iter().any(has_blockers) {
            self.listing.brakes = tracker::brakes().could_not("list its brakes")?;
        }
        Ok(())
    }

    fn runs_since(&self) -> Instant {
        runs_since(self.session, self.settings)
    }
}

fn runs_since(session: &Session, settings: &Reaper) -> Instant {
    session.now - settings.loop_window.0
}

/// Lets Paperclip list the company while Kiki loads its documents.
pub fn read_ahead(session: &Session, settings: &Reaper) {
    tracker::read_ahead(runs_since(session, settings));
}

fn zone_offset(zone: &str, at: Instant) -> Option<i32> {
    Some(context::zone_spans(zone, at, at + 1)?.first()?.offset_seconds)
}
