//! The hooks of maintenance proposals. The decisions are in `kiki_core::proposals`.

mod analyse;
mod decide;
mod intake;
mod status;
mod target;
mod thread;

use kiki_core::{
    proposals::{Ledger, vote, wording},
    settings::Proposals,
};
use kiki_wit::{hooks::Reaction, tracker};

pub use analyse::maintenance;
pub use status::report;

use crate::{
    Failure, Session,
    exchange::Route,
    slack::{self, Gateway},
    store::Stored,
};
use thread::Threads;

pub const ROUTES: &[Route] = &[
    ("propose", intake::propose),
    ("decide-proposal", decide::decide_on_page),
    ("analyse-now", analyse::analyse_now),
];

/// How many proposals await a decision. The sidebar asks every minute.
pub fn to_decide(_: &Session) -> Result<usize, Failure> {
    let ledger = Stored::<Ledger>::load()?;
    Ok(ledger.proposals.iter().filter(|proposal| proposal.settled().is_none()).count())
}

/// What every proposals hook works with.
struct Desk<'a> {
    session: &'a Session,
    settings: &'a Proposals,
    ledger: Stored<Ledger>,
    /// The issues that were pending when the hook began.
    were_pending: Vec<String>,
}

impl<'a> Desk<'a> {
    fn new(session: &'a Session, settings: &'a Proposals, ledger: Stored<Ledger>) -> Self {
        let pending = ledger.proposals.iter().filter(|each| each.is_pending());
        let were_pending = pending.map(|each| each.issue.clone()).collect();
        Self { session, settings, ledger, were_pending }
    }

    /// None if proposals are off, or their settings are invalid, which the status reports.
    fn open(session: &'a Session) -> Result<Option<Self>, Failure> {
        match &session.settings.proposals {
            Ok(settings) if settings.enabled => {
                Ok(Some(Self::new(session, settings, Stored::load()?)))
            }
            _ => Ok(None),
        }
    }

    fn open_for_route(session: &'a Session) -> Result<Self, Failure> {
        session.settings.proposals.as_ref()?;
        let off = || Failure::new(409, "Proposals are switched off: see proposals.enabled.");
        Self::open(session)?.ok_or_else(off)
    }

    /// Saves, and logs what this hook decided. Eviction moves proposals, so it waits until now.
    fn close(mut self) -> Result<(), Failure> {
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

/// The `proposals` job. It also keeps watch on Slack for the other features.
pub fn job(session: &Session, manual: bool) -> Result<(), Failure> {
    let gateway = Gateway::open(session);
    let usable = gateway.as_ref().ok().and_then(Option::as_ref);
    let worked = Desk::open(session).and_then(|desk| desk.map_or(Ok(()), |desk| desk.work(usable)));
    slack::keep_watch(session, usable, manual);
    worked.and(gateway.map(drop))
}

impl Desk<'_> {
    fn work(mut self, gateway: Option<&Gateway>) -> Result<(), Failure> {
        // While the tracker is down, threads still have to say so.
        let followed = self.follow_tracker();
        self.ledger.save()?;
        for index in 0..self.ledger.proposals.len() {
            if let Some(decision) = self.ledger.proposals[index].decision_to_retry().cloned() {
                self.decide(index, decision)?;
            } else if followed.is_ok() {
                self.wake(index)?;
            }
        }
        let adopted = self.follow_analysis();
        if let Some(mut threads) = Threads::open(&mut self, gateway) {
            threads.tend_all()?;
        }
        self.close().and(followed).and(adopted)
    }
}

/// The event only says where to look: it may be late, and the reaction since removed.
pub fn on_reaction(session: &Session, reaction: &Reaction) -> Result<(), Failure> {
    if vote::meaning(&reaction.emoji).is_none() {
        return Ok(());
    }
    let Some(mut desk) = Desk::open(session)? else { return Ok(()) };
    let mut proposals = desk.ledger.proposals.iter();
    let Some(index) = proposals
        .position(|each| each.is_pending() && each.message.is(&reaction.channel, &reaction.ts))
    else {
        return Ok(());
    };
    let gateway = Gateway::open(session)?;
    if let Some(mut threads) = Threads::open(&mut desk, gateway.as_ref()) {
        threads.poll(index)?;
        threads.show(index)?;
    }
    desk.close()
}
