//! The company profile, and how a patch merges into it.
//!
//! Counts are never added across collections, which could count a message twice. They are kept per
//! channel and day, and of two readings of a day the fuller wins. The newest days and conventions
//! stay. So a merge is idempotent, commutative and associative, and its result is bounded.

pub(crate) mod day;
mod sighting;
mod validate;

use std::collections::{BTreeMap, btree_map::Entry};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use day::day_start;
use day::{DAY_SECONDS, Day};
pub(crate) use sighting::keep_newest;
pub use sighting::{Sighting, convention_id};
pub use validate::InvalidPatch;
pub(crate) use validate::fit_name;

/// Days of all channels together. With [`MAX_SIGHTINGS`], this keeps a patch under the 1 MB that
/// Paperclip allows a request.
pub const MAX_DAYS: usize = 1200;
pub const MAX_SIGHTINGS: usize = 200;
const VERSION: u32 = 1;

/// What is known of a team: counts per channel and UTC day, and candidate conventions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    version: u32,
    /// By channel id.
    pub(crate) channels: BTreeMap<String, ChannelDays>,
    /// Newest first.
    pub(crate) conventions: Vec<Sighting>,
}

/// The profile of one collection.
pub type Patch = Profile;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChannelDays {
    pub name: String,
    /// By the number of days since 1970-01-01.
    #[schemars(with = "BTreeMap<String, Day>")]
    pub days: BTreeMap<u32, Day>,
}

impl Default for Profile {
    fn default() -> Self {
        Self { version: VERSION, channels: BTreeMap::new(), conventions: Vec::new() }
    }
}

impl Profile {
    /// Merges a patch. One that comes from outside must be [`validated`](Self::validated) first.
    pub fn merge(&mut self, patch: Patch) {
        self.combine(patch, |day, other| {
            if other.is_fuller_than(day) {
                *day = other;
            }
        });
    }

    /// Adds up the parts of one collection, which must have no message in common.
    pub fn add_part(&mut self, part: Patch) {
        self.combine(part, Day::add);
    }

    /// The human messages that it rests on.
    pub fn messages(&self) -> u64 {
        self.days().map(|(_, day)| u64::from(day.messages())).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.channels.is_empty() && self.conventions.is_empty()
    }

    /// The Unix times, in seconds, between which its days lie.
    pub fn period(&self) -> Option<(i64, i64)> {
        let starts = || self.days().map(|(number, _)| i64::from(number) * DAY_SECONDS);
        Some((starts().min()?, starts().max()? + DAY_SECONDS))
    }

    pub fn sightings(&self) -> &[Sighting] {
        &self.conventions
    }

    pub(crate) fn days(&self) -> impl Iterator<Item = (u32, &Day)> {
        self.channels.values().flat_map(|channel| &channel.days).map(|(number, day)| (*number, day))
    }

    fn combine(&mut self, other: Self, same_day: fn(&mut Day, Day)) {
        for (id, theirs) in other.channels {
            match self.channels.entry(id) {
                Entry::Vacant(vacant) => drop(vacant.insert(theirs)),
                Entry::Occupied(ours) => ours.into_mut().combine(theirs, same_day),
            }
        }
        self.conventions.extend(other.conventions);
        self.forget_oldest();
    }

    pub(crate) fn forget_oldest(&mut self) {
        keep_newest(&mut self.conventions, MAX_SIGHTINGS);
        // A channel's place in the map stands for its id.
        let mut keys: Vec<(u32, usize)> = Vec::new();
        for (place, channel) in self.channels.values().enumerate() {
            keys.extend(channel.days.keys().map(|number| (*number, place)));
        }
        keys.sort_unstable();
        let oldest_kept = keys.get(keys.len().saturating_sub(MAX_DAYS)).copied();
        for (place, channel) in self.channels.values_mut().enumerate() {
            channel.days.retain(|number, _| Some((*number, place)) >= oldest_kept);
        }
        self.channels.retain(|_, channel| !channel.days.is_empty());
    }
}

impl ChannelDays {
    fn combine(&mut self, other: Self, same_day: fn(&mut Day, Day)) {
        // A renamed channel goes by the name that came with its newest day.
        if (other.days.keys().next_back(), &other.name) > (self.days.keys().next_back(), &self.name)
        {
            self.name = other.name;
        }
        for (number, theirs) in other.days {
            same_day(self.days.entry(number).or_default(), theirs);
        }
    }
}
