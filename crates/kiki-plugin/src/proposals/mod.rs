//! The hooks of maintenance proposals. The decisions are in `kiki_core::proposals`.

mod adopt;
mod analyse;
mod checks;
mod decide;
mod desk;
mod intake;
mod listing;
mod page;
mod remark;
mod target;
mod thread;

use kiki_core::proposals::{Ledger, vote};
use kiki_wit::hooks::Reaction;

pub use analyse::maintenance;
pub use listing::report;

use crate::{
    Failure, Session,
    exchange::Route,
    slack::{self, Gateway},
    store::Stored,
};
use desk::Desk;
use thread::Threads;

pub const ROUTES: &[Route] = &[
    ("proposals", listing::answer),
    ("propose", intake::propose),
    ("decide-proposal", page::decide),
    ("analyse-now", analyse::analyse_now),
];

/// How many proposals await a decision. The sidebar asks every minute.
pub fn to_decide(_: &Session) -> Result<usize, Failure> {
    let ledger = Stored::<Ledger>::load()?;
    Ok(ledger.proposals.iter().filter(|proposal| proposal.is_pending()).count())
}

/// The `proposals` job. It also keeps watch on Slack for the other features.
pub fn job(session: &Session, manual: bool) -> Result<(), Failure> {
    let gateway = Gateway::open(session);
    let usable = gateway.as_ref().ok().and_then(Option::as_ref);
    let worked = Desk::open(session).and_then(|desk| match desk {
        Some(desk) => work(desk, usable),
        // An analysis issue that is left open would loop, even with proposals off.
        None => Stored::load().map_or(Ok(()), |mut it| analyse::follow_issue(&mut it, session.now)),
    });
    slack::keep_watch(session, usable, manual);
    worked.and(gateway.map(drop))
}

fn work(mut desk: Desk, gateway: Option<&Gateway>) -> Result<(), Failure> {
    let followed = desk.follow_tracker();
    desk.ledger.save()?;
    for index in (0..desk.ledger.proposals.len()).filter(|_| followed.is_ok()) {
        page::retry(&mut desk, gateway, index)?;
        desk.follow_up(index)?;
    }
    let adopted = desk.follow_analysis();
    // While the tracker is down, threads still have to say so. An issue may have become private.
    if let Some(mut threads) = Threads::open(&mut desk, gateway) {
        threads.tend_posted()?;
        if followed.is_ok() {
            threads.post_new()?;
        }
    }
    desk.close().and(followed).and(adopted)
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
