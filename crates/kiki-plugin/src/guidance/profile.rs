//! Changing the stored profile, and reading it in the team's time zone.

use kiki_core::{
    guidance::{Basis, Issued},
    time::SECOND,
};
use kiki_signals::{Profile, Summary};
use kiki_wit::context;

use crate::{Failure, Session, store::Stored};

/// Saves `changed` in place of the profile. False if it is the same.
pub fn replace(profile: &mut Stored<Profile>, changed: Profile) -> Result<bool, Failure> {
    if **profile == changed {
        return Ok(false);
    }
    let mut issued = Stored::<Issued>::load()?;
    issued.profile_changed = true;
    issued.save()?;
    **profile = changed;
    profile.save().map(|()| true)
}

/// While the settings are mistaken, the zone stays what it was.
pub fn time_zone<'a>(session: &'a Session, issued: &'a Issued) -> &'a str {
    match (&session.settings.signals, issued.basis.time_zone.as_str()) {
        (Ok(signals), _) => &signals.time_zone,
        (Err(_), "") => "UTC",
        (Err(_), last) => last,
    }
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

/// Makes the basis anew if the profile or the time zone has changed. It saves nothing.
pub fn freshen(session: &Session, issued: &mut Issued) -> Result<(), Failure> {
    let zone = time_zone(session, issued).to_owned();
    if issued.is_stale(&zone) {
        let (summary, is_known) = summarise(&*Stored::<Profile>::load()?, &zone);
        issued.basis = Basis::of(&summary, &zone, is_known);
        issued.profile_changed = false;
    }
    Ok(())
}

pub fn current(session: &Session) -> Result<Stored<Issued>, Failure> {
    let mut issued = Stored::<Issued>::load()?;
    freshen(session, &mut issued)?;
    Ok(issued)
}
