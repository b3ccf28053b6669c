//! The `signals` and `guidance` jobs, and the routes about the profile and conventions.

mod basis;
mod collect;
mod comments;
mod deliver;
mod editor;
mod lists;
mod profile;
mod review;
mod status;

use kiki_core::guidance::{Composer, Issued, Refusal, Reviews};
use kiki_wit::agents::Agent;

pub use status::{report_guidance, report_signals};

use crate::{Failure, Session, exchange::Route, store::Stored};

pub const ROUTES: &[Route] = &[
    ("profile", profile::show),
    ("patch-profile", profile::patch),
    ("guidance", profile::agent_guidance),
    ("comments", lists::comments),
    ("dismiss-comments", lists::put_away),
    ("conventions", lists::conventions),
    ("review-convention", review::convention),
    ("write-convention", review::write),
    ("review-habit", review::habit),
    ("suggest-convention", editor::suggest),
    ("editor-done", editor::done),
];

/// How many conventions await review. The sidebar asks every minute.
pub fn to_review(session: &Session) -> Result<usize, Failure> {
    Ok(basis::current(session)?.basis.candidates.len())
}

/// Reads a slice of Slack and of comments, asks the editor, and delivers, each if it is due. Each
/// goes on if another fails.
pub fn job(session: &Session, manual: bool) -> Result<(), Failure> {
    let collected = collect::slice(session, manual);
    let learnt = Stored::load().and_then(|mut corrections| {
        let read = comments::slice(session, &mut corrections, manual);
        read.and(editor::tend(session, &mut corrections))
    });
    collected.and(learnt).and(deliver::if_due(session, manual))
}

/// An agent was created, hired or changed.
pub fn on_new_agent(session: &Session) -> Result<(), Failure> {
    deliver::refresh(session, &mut Stored::<Issued>::load()?).map(drop)
}

/// The guidance of an agent that is not known to have it in its instructions. A wake is worth
/// sending without, so a failure is none here, and shows in the status.
pub fn for_wake(session: &Session, agent: &Agent) -> Option<String> {
    session.settings.guidance.as_ref().ok().filter(|guidance| guidance.enabled)?;
    let (issued, reviews) = (Stored::<Issued>::load().ok()?, Stored::<Reviews>::load().ok()?);
    let text = Composer::new(&issued.basis.lines, &reviews).compose(agent).text;
    let has_it = issued.agents.get(&agent.id).is_some_and(|given| given.holds(&text));
    (!has_it && !text.is_empty()).then_some(text)
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.status, refusal.message)
    }
}
