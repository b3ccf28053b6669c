//! Team patterns from Slack messages, with no model, no I/O and no clock.
//!
//! A [`Collector`] reads messages in any order and yields a [`Patch`]. Patches merge into a
//! [`Profile`], which counts in UTC and knows no person. A [`Summary`] reads a profile in the
//! team's time zone.

mod profile;
mod reading;
mod rules;
mod summary;
mod text;

pub use profile::{
    InvalidPatch, MAX_DAYS, MAX_SIGHTINGS, Patch, Profile, Sighting, convention_id, day_start,
};
pub use reading::{ChannelKey, Collection, Collector, Counts, Kind};
pub use rules::{MAX_CONVENTION_CHARS, conventions_in};
pub use summary::{Area, Convention, Finding, HeatMap, Language, Pattern, Summary, WEEKDAYS};
pub use text::{normalised, scrub};

/// A time zone: the offset from UTC, in seconds, at a Unix time in seconds.
pub type Zone<'a> = &'a dyn Fn(i64) -> i32;
