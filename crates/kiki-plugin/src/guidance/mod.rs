//! The `signals` and `guidance` jobs, and the routes about the profile.

mod collect;
mod deliver;
mod profile;
mod routes;

use kiki_core::guidance::{Delivery, Issued, Reviews, compose};
use kiki_wit::agents::Agent;

pub use routes::{report_guidance, report_signals};

use crate::{Failure, Session, exchange::Route, store::Stored};

pub const ROUTES: &[Route] = &[
    ("profile", routes::show_profile),
    ("patch-profile", routes::patch_profile),
    ("review-convention", routes::review_convention),
    ("guidance", routes::agent_guidance),
];

/// How many conventions await review. The sidebar asks every minute.
pub fn to_review(session: &Session) -> Result<usize, Failure> {
    let (issued, reviews) = (profile::current(session)?, Stored::<Reviews>::load()?);
    Ok(issued.basis.candidates.iter().filter(|id| reviews.is_waiting(id)).count())
}

/// Reads a slice of Slack if one is due, then delivers. Either goes on if the other fails.
pub fn job(session: &Session, manual: bool) -> Result<(), Failure> {
    let collected = collect::slice(session, manual);
    let delivered = Stored::<Issued>::load().and_then(|mut issued| {
        let zone = profile::time_zone(session, &issued);
        let is_due = manual || issued.is_due(zone, is_enabled(session, &issued), session.now);
        if is_due { deliver::refresh(session, &mut issued) } else { Ok(()) }
    });
    collected.and(delivered)
}

/// An agent was created.
pub fn on_new_agent(session: &Session) -> Result<(), Failure> {
    deliver::refresh(session, &mut Stored::load()?)
}

/// The guidance of an agent that has no instructions file to hold it. A reminder is worth sending
/// without, so a failure is none here, and shows in the status.
pub fn for_wake(session: &Session, agent: &Agent) -> Option<String> {
    session.settings.guidance.as_ref().ok().filter(|guidance| guidance.enabled)?;
    let issued = profile::current(session).ok()?;
    let is_missing = issued.agents.get(&agent.id).is_some_and(|it| it.delivery == Delivery::NoFile);
    if agent.has_instructions && !is_missing {
        return None;
    }
    let reviews = Stored::<Reviews>::load().ok()?;
    Some(compose(agent, &issued.basis.lines, &reviews).text).filter(|text| !text.is_empty())
}

/// A mistake in the setting neither writes blocks nor removes them.
fn is_enabled(session: &Session, issued: &Issued) -> bool {
    session.settings.guidance.as_ref().map_or(issued.enabled, |guidance| guidance.enabled)
}
