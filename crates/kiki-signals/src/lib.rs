//! Team patterns and rules from what people write, with no model, no I/O and no clock.
//!
//! A [`Collector`] reads Slack's messages in any order and yields a [`Patch`]. Patches merge into a
//! [`Profile`], which counts in UTC and knows no person. A [`Summary`] reads a profile in the
//! team's time zone. [`rules_in_comment`] finds rules in what people write to agents, and a
//! [`Gist`] tells whether two sentences are one rule.

mod gist;
mod profile;
mod reading;
mod rules;
mod summary;
mod text;
mod tools;

pub use gist::Gist;
pub use profile::{
    InvalidPatch, MAX_CANDIDATES, MAX_DAYS, MAX_WEAK_CANDIDATES, Patch, Profile, Sighting,
    convention_id, day_start, keep_candidates,
};
pub use reading::{ChannelKey, Collection, Collector, Counts, Kind};
pub use rules::{
    Found, MAX_CONVENTION_CHARS, likeness_to_a_rule, rules_in_chat, rules_in_comment,
    sentences_in_comment,
};
pub use summary::{Area, Convention, Finding, HeatMap, Language, Pattern, Summary, WEEKDAYS};
pub use text::{
    Screen, certain_secrets, is_function_word, normalised, placeholder_in, redact, redact_comment,
    scrub, scrub_comment, visible, without_odd_words, without_secrets,
};

/// A time zone: the offset from UTC, in seconds, at a Unix time in seconds.
pub type Zone<'a> = &'a dyn Fn(i64) -> i32;
