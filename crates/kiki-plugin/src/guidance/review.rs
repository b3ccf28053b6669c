//! The routes by which the board approves, writes and dismisses what agents are told.

use kiki_core::{
    api::guidance::{ConventionReview, HabitReview, NewConvention, ReviewAction},
    guidance::{Catalog, Issued, Reviews, view::Conventions},
    text::markdown,
};
use kiki_signals::Profile;
use kiki_wit::{hooks::Request, tracker};

use super::{basis, deliver, lists};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, member_name, reply},
    store::Stored,
};

/// `POST /conventions/review`
pub fn convention(session: &Session, request: &Request) -> Answer {
    let by = (board_member(request)?, session.now);
    let asked: ConventionReview = body(request)?;
    let (profile, mut reviews) = (Stored::<Profile>::load()?, Stored::<Reviews>::load()?);
    let catalog = basis::catalog(&profile, &reviews)?;
    let entry = catalog.find(&asked.id).ok_or_else(unknown)?;
    reviews.decide((&entry.id, &entry.review), &asked, session.agents()?, by)?;
    let did = match asked.action {
        ReviewAction::Approve => "approved",
        ReviewAction::Edit => "edited",
        ReviewAction::Dismiss => "dismissed",
        ReviewAction::Withdraw => "withdrew",
    };
    let review = &reviews.conventions[&entry.id];
    let replaced = asked.replaces.map(|old| markdown(&reviews.conventions[&old.id].text));
    let instead = replaced.map(|text| format!(" in place of \"{text}\"")).unwrap_or_default();
    // Agents can read the activity log, so it holds no words that were never approved.
    let what = if review.is_approved() || entry.review.is_approved() {
        format!("a convention{instead}: {}", markdown(&review.text))
    } else {
        "a candidate convention.".into()
    };
    let changed = save(session, request, &mut reviews, &format!("{did} {what}"))?;
    show(session, 200, &entry.id, changed)
}

/// `POST /conventions/write`
pub fn write(session: &Session, request: &Request) -> Answer {
    let by = (board_member(request)?, session.now);
    let mut reviews = Stored::<Reviews>::load()?;
    let new: NewConvention = body(request)?;
    let gone = || Failure::new(404, "No comment has this sourceId. GET /comments lists them.");
    let source = new.source_id.clone().map(|id| lists::with_ids(&[id])?.pop().ok_or_else(gone));
    let id = reviews.write(new, source.transpose()?.as_ref(), session.agents()?, by)?;
    let text = markdown(&reviews.conventions[&id].text);
    let changed = save(session, request, &mut reviews, &format!("wrote a convention: {text}"))?;
    show(session, 201, &id, changed)
}

/// `POST /habits/review`
pub fn habit(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let asked: HabitReview = body(request)?;
    let (issued, mut reviews) = (Stored::<Issued>::load()?, Stored::<Reviews>::load()?);
    let (summary, _) = basis::summarise(&*Stored::load()?, basis::time_zone(session, &issued));
    let pattern = summary.patterns.iter().find(|pattern| pattern.finding.id() == asked.id);
    let unknown =
        || Failure::new(404, "No habit has this id. GET /profile lists them as patterns.");
    let says = markdown(&pattern.ok_or_else(unknown)?.says);
    let did = if asked.dismissed {
        reviews.dismissed_habits.insert(asked.id.clone());
        "dismissed"
    } else {
        reviews.dismissed_habits.remove(&asked.id);
        "restored"
    };
    save(session, request, &mut reviews, &format!("{did} a habit: {says}"))?;
    reply(200, &asked)
}

fn unknown() -> Failure {
    Failure::new(404, "No convention has this id. GET /profile lists them.")
}

fn save(
    session: &Session,
    request: &Request,
    reviews: &mut Stored<Reviews>,
    did: &str,
) -> Result<Option<Catalog>, Failure> {
    let name = markdown(&member_name(request)?);
    basis::expire()?;
    reviews.save()?;
    // A convention's review itself records who made it.
    let _ = tracker::log_activity(None, &format!("{name} {did}"));
    Ok(deliver::now_or_by_the_job(session))
}

fn show(session: &Session, status: u16, id: &str, catalog: Option<Catalog>) -> Answer {
    let catalog =
        catalog.map_or_else(|| basis::catalog(&*Stored::load()?, &*Stored::load()?), Ok)?;
    let issued = Stored::<Issued>::load()?;
    let shown =
        Conventions { settings: &session.settings, agents: session.agents()?, issued: &issued };
    reply(status, &shown.show(catalog.find(id).ok_or_else(unknown)?))
}
