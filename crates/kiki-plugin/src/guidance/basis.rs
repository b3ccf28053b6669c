//! What guidance is made from: the profile in the team's time zone, and the catalog of conventions.

use std::collections::BTreeSet;

use kiki_core::{
    guidance::{Basis, Catalog, Corrections, Issued, Reviews, statement::Origin, view::Ways},
    settings::Mode,
    time::SECOND,
};
use kiki_signals::{Profile, Summary};
use kiki_wit::{context, tracker};

use crate::{
    Failure, Session,
    failure::CouldNot,
    store::{self, Stored},
};

/// Call it before saving a change to the profile, to statements or to reviews.
pub fn expire() -> Result<(), Failure> {
    let mut issued = Stored::<Issued>::load()?;
    issued.sources_changed = true;
    issued.save()
}

/// Saves `changed` in place of the profile. False if it is the same.
pub fn replace_profile(profile: &mut Stored<Profile>, changed: Profile) -> Result<bool, Failure> {
    if **profile == changed {
        return Ok(false);
    }
    expire()?;
    **profile = changed;
    profile.save().map(|()| true)
}

/// Changes the corrections, and saves them.
pub fn change_corrections<T>(
    corrections: &mut Stored<Corrections>,
    change: impl FnOnce(&mut Corrections) -> T,
) -> Result<T, Failure> {
    let before = corrections.statements.clone();
    let outcome = change(corrections);
    if corrections.statements != before {
        expire()?;
    }
    corrections.save().map(|()| outcome)
}

type IsShown = Box<dyn Fn(&Origin) -> bool>;

/// Tells which of these origins may still be shown: an issue can become private after it was read.
pub fn still_visible<'a>(origins: impl Iterator<Item = &'a Origin>) -> Result<IsShown, Failure> {
    let mut issues = BTreeSet::from_iter(origins.filter_map(Origin::issue).cloned());
    if !issues.is_empty() {
        let visible = tracker::visible(&Vec::from_iter(issues)).could_not("look up issues")?;
        issues = visible.into_iter().collect();
    }
    Ok(Box::new(move |origin| origin.issue().is_none_or(|issue| issues.contains(issue))))
}

/// The issues that reviews cite and that are private now. Nothing else tells when that changes.
pub fn concealed(reviews: &Reviews) -> Result<Vec<String>, Failure> {
    let origins = || reviews.conventions.values().flat_map(|it| &it.sources).map(|it| &it.origin);
    let shown = still_visible(origins())?;
    let issues = origins().filter(|origin| !shown(origin)).filter_map(Origin::issue).cloned();
    Ok(Vec::from_iter(BTreeSet::from_iter(issues)))
}

pub fn catalog(profile: &Profile, reviews: &Reviews) -> Result<Catalog, Failure> {
    let corrections = Stored::<Corrections>::load()?;
    let reviewed = reviews.conventions.values().flat_map(|review| &review.sources);
    let shown = still_visible(corrections.statements.iter().chain(reviewed).map(|it| &it.origin))?;
    Ok(Catalog::of(profile, &corrections.statements, reviews, shown))
}

/// While the settings are mistaken, the zone stays what it was.
pub fn time_zone<'a>(session: &'a Session, issued: &'a Issued) -> &'a str {
    match (&session.settings.signals, issued.basis.time_zone.as_str()) {
        (Ok(signals), _) => &signals.time_zone,
        (Err(_), "") => "UTC",
        (Err(_), last) => last,
    }
}

/// A mistake in the setting neither writes blocks nor removes them.
pub fn is_enabled(session: &Session, issued: &Issued) -> bool {
    session.settings.guidance.as_ref().map_or(issued.enabled, |guidance| guidance.enabled)
}

pub fn ways(session: &Session, issued: &Issued) -> Ways {
    let wakes = session.settings.reaper.as_ref().is_ok_and(|reaper| reaper.mode == Mode::Act);
    Ways { enabled: is_enabled(session, issued), wakes }
}

/// The summary, and whether the zone is known. If it is not, the summary is in UTC.
pub fn summarise(profile: &Profile, zone: &str) -> (Summary, bool) {
    let (start, end) = profile.period().unwrap_or_default();
    let spans = context::zone_spans(zone, start * SECOND, end * SECOND);
    let known = spans.as_deref().unwrap_or_default();
    let offset_at = |seconds: i64| {
        let begun = &known[..known.partition_point(|span| span.start <= seconds * SECOND)];
        begun.last().map_or(0, |span| span.offset_seconds)
    };
    (profile.summary(&offset_at), spans.is_some())
}

/// Makes the basis anew if what it rests on has changed, and then gives the catalog that it made.
fn rebuild(session: &Session, issued: &mut Issued) -> Result<Option<Catalog>, Failure> {
    let zone = time_zone(session, issued).to_owned();
    if !issued.is_stale(&zone) {
        return Ok(None);
    }
    let (profile, reviews) = (Stored::<Profile>::load()?, Stored::<Reviews>::load()?);
    issued.concealed = concealed(&reviews)?;
    let catalog = catalog(&profile, &reviews)?;
    let (summary, is_known) = summarise(&profile, &zone);
    issued.basis = Basis::of(&summary, &catalog, &zone, is_known);
    Ok(Some(catalog))
}

/// The same, and it writes the listing's chunks. It does not save `issued`.
pub fn freshen(session: &Session, issued: &mut Issued) -> Result<Option<Catalog>, Failure> {
    let Some(catalog) = rebuild(session, issued)? else { return Ok(None) };
    let mut listing = issued.listing.clone();
    listing.refill(&catalog).iter().try_for_each(|(key, text)| store::write(key, text))?;
    (issued.listing, issued.sources_changed) = (listing, false);
    Ok(Some(catalog))
}

/// With a fresh basis, to read and not to save.
pub fn current(session: &Session) -> Result<Stored<Issued>, Failure> {
    let mut issued = Stored::<Issued>::load()?;
    rebuild(session, &mut issued)?;
    Ok(issued)
}
