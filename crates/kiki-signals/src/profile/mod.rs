//! The company profile, and how a patch merges into it.
//!
//! Counts are kept per channel and day, and readings of a day add up only where they cannot share
//! a message. Within the limits, a merge is idempotent, commutative and associative.

pub(crate) mod day;
mod readings;
mod sighting;
mod validate;

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use day::day_start;
use day::{DAY_SECONDS, Day};
pub(crate) use sighting::keep_newest;
pub use sighting::{MAX_CANDIDATES, MAX_WEAK_CANDIDATES, Sighting, convention_id, keep_candidates};
pub use validate::InvalidPatch;
pub(crate) use validate::fit_name;

/// Days of all channels together. They fit the 1 MB that Paperclip allows a request.
pub const MAX_DAYS: usize = 1200;
/// At 280 characters of up to four bytes, these fit a request too.
const SIGHTINGS_PER_REQUEST: usize = 500;
/// Version 2 adds a day's span and weak conventions. Version 1 is read as it is.
const VERSION: u32 = 2;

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
    /// What each day that was read in several parts is made of. A patch has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(skip)]
    pub readings: BTreeMap<u32, Vec<Day>>,
}

impl Default for Profile {
    fn default() -> Self {
        Self { version: VERSION, channels: BTreeMap::new(), conventions: Vec::new() }
    }
}

impl Profile {
    /// Merges a patch. One that comes from outside must be [`validated`](Self::validated) first.
    pub fn merge(&mut self, patch: Patch) {
        self.combine(patch, ChannelDays::merge);
    }

    /// Adds up the parts of one collection, which must have no message in common.
    pub fn add_part(&mut self, part: Patch) {
        self.combine(part, |ours, theirs| {
            for (number, day) in theirs.days {
                ours.days.entry(number).or_default().add(day);
            }
        });
    }

    /// Patches that each fit a request, and that merge into this one.
    pub fn in_requests(&self) -> Vec<Patch> {
        let only =
            |conventions: &[Sighting]| Self { conventions: conventions.into(), ..Self::default() };
        // Few enough to fit beside the most days.
        let (first, rest) = self.conventions.split_at(self.conventions.len().min(100));
        let days = Self { channels: self.channels.clone(), ..only(first) };
        [days].into_iter().chain(rest.chunks(SIGHTINGS_PER_REQUEST).map(only)).collect()
    }

    /// Forgets a channel's counts and conventions.
    pub fn forget_channel(&mut self, id: &str) {
        self.channels.remove(id);
        self.conventions.retain(|sighting| sighting.channel != id);
    }

    pub fn retain_sightings(&mut self, keep: impl Fn(&Sighting) -> bool) {
        self.conventions.retain(keep);
    }

    /// Marks as weak each convention that today's finder would not call strong.
    pub fn judge_again(&mut self) {
        self.version = VERSION;
        for sighting in &mut self.conventions {
            sighting.weak |= crate::rules::rules_in_chat(&sighting.text).iter().all(|it| it.weak);
        }
    }

    /// The ids of its strong conventions.
    pub fn strong_ids(&self) -> BTreeSet<String> {
        self.conventions.iter().filter(|it| !it.weak).map(|it| convention_id(&it.text)).collect()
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

    fn combine(&mut self, other: Self, add_days: fn(&mut ChannelDays, ChannelDays)) {
        for (id, theirs) in other.channels {
            match self.channels.entry(id) {
                Entry::Vacant(vacant) => drop(vacant.insert(theirs)),
                Entry::Occupied(ours) => {
                    let ours = ours.into_mut();
                    ours.follow_rename(&theirs);
                    add_days(ours, theirs);
                }
            }
        }
        self.conventions.extend(other.conventions);
        self.forget_oldest();
    }

    pub(crate) fn forget_oldest(&mut self) {
        keep_newest(&mut self.conventions);
        // A channel's place in the map stands for its id.
        let mut keys: Vec<(u32, usize)> = Vec::new();
        for (place, channel) in self.channels.values().enumerate() {
            keys.extend(channel.days.keys().map(|number| (*number, place)));
        }
        keys.sort_unstable();
        let oldest_kept = keys.get(keys.len().saturating_sub(MAX_DAYS)).copied();
        for (place, channel) in self.channels.values_mut().enumerate() {
            channel.days.retain(|number, _| Some((*number, place)) >= oldest_kept);
            channel.readings.retain(|number, _| channel.days.contains_key(number));
        }
        self.channels.retain(|_, channel| !channel.days.is_empty());
    }
}

impl ChannelDays {
    /// A renamed channel goes by the name that came with its newest day.
    fn follow_rename(&mut self, other: &Self) {
        if (other.days.keys().next_back(), &other.name) > (self.days.keys().next_back(), &self.name)
        {
            self.name.clone_from(&other.name);
        }
    }

    fn merge(&mut self, mut other: Self) {
        for (number, theirs) in other.days {
            let mut all = other.readings.remove(&number).unwrap_or_else(|| vec![theirs]);
            let ours = self.days.remove(&number);
            all.extend(self.readings.remove(&number).unwrap_or_else(|| Vec::from_iter(ours)));
            let mut all = readings::distinct(all);
            if all.len() == 1 {
                self.days.insert(number, all.remove(0));
            } else {
                self.days.insert(number, readings::together(&all));
                self.readings.insert(number, all);
            }
        }
    }
}
