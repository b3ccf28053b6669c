//! What guidance is made from: the profile in the team's time zone, and the catalog of conventions.

use std::collections::BTreeSet;

use kiki_core::{
    guidance::{Basis, Catalog, Corrections, Issued, Reviews, statement::Origin},
    time::SECOND,
};
use kiki_signals::{Profile, Summary};
use kiki_wit::{context, tracker};

use crate::{Failure, Session, failure::CouldNot, store::Stored};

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

/// Makes the basis anew if what it rests on has changed. It saves nothing.
pub fn freshen(session: &Session, issued: &mut Issued) -> Result<(), Failure> {
    let zone = time_zone(session, issued).to_owned();
    if issued.is_stale(&zone) {
        let profile = Stored::<Profile>::load()?;
        let catalog = catalog(&profile, &*Stored::load()?)?;
        let (summary, is_known) = summarise(&profile, &zone);
        issued.basis = Basis::of(&summary, &catalog, &zone, is_known);
        issued.sources_changed = false;
    }
    Ok(())
}

pub fn current(session: &Session) -> Result<Stored<Issued>, Failure> {
    let mut issued = Stored::<Issued>::load()?;
    freshen(session, &mut issued)?;
    Ok(issued)
}
