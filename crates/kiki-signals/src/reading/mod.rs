//! Turns a stream of messages into a patch. It keeps no message, and the order of reading changes
//! nothing: what a bounded patch is sure to drop is skipped, and the rest is only added up.

mod channel;
mod filter;
mod lexicon;
mod roster;
mod scan;
mod threads;
mod vocabulary;

use std::collections::BTreeMap;

use kiki_slack::{Message, Ts, User};
use rustc_hash::FxHashMap;

use crate::{
    HeatMap, MAX_DAYS, Patch, Sighting, Zone,
    profile::{
        day::{HALF_HOURS, Mark},
        fit_name, keep_newest,
    },
    rules_in_chat,
    text::normalised,
};
use channel::{ChannelLog, slot};
pub use filter::{Counts, Kind};
use roster::Roster;
use scan::Scan;
use vocabulary::Vocabulary;

/// How many sightings are gathered before those that no patch could hold are dropped.
const TIDY_AT: usize = 25_000;
/// Slack allows 40,000 characters. What comes after this many bytes is a paste.
const MAX_TEXT_BYTES: usize = 8000;

/// Human messages by UTC day and half hour.
type Activity = FxHashMap<u32, Box<[u32; HALF_HOURS]>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChannelKey(usize);

#[derive(Default)]
pub struct Collector {
    roster: Roster,
    vocabulary: Vocabulary,
    scan: Scan,
    channels: Vec<ChannelLog>,
    counts: Counts,
    activity: Activity,
    /// How many channels have a log of each day.
    logged_days: BTreeMap<u32, u32>,
    /// Enough newer days are known to fill a patch.
    oldest_day: u32,
    sightings: Vec<Sighting>,
}

/// The outcome of reading.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Collection {
    pub counts: Counts,
    pub patch: Patch,
    activity: Activity,
}

impl Collection {
    /// Of every human message that was read, those too old for the patch included.
    pub fn heat_map(&self, zone: Zone) -> HeatMap {
        HeatMap::of(self.activity.iter().map(|(day, counts)| (*day, &counts[..])), zone)
    }
}

impl Collector {
    /// Call it before any message. A person's names are kept out of the topics.
    pub fn know_user(&mut self, user: &User) {
        self.roster.add(user);
        if !user.is_bot {
            [&user.name, &user.real_name].iter().for_each(|it| self.vocabulary.ignore_name(it));
        }
    }

    /// `id` is Slack's id, or the name where that is unknown.
    pub fn channel(&mut self, id: &str, name: &str) -> ChannelKey {
        let id = fit_name(id);
        ChannelKey(self.channels.iter().rposition(|known| known.id == id).unwrap_or_else(|| {
            self.channels.push(ChannelLog { id, name: fit_name(name), ..ChannelLog::default() });
            self.channels.len() - 1
        }))
    }

    /// Says that it reads a channel which is shared with another organisation, until told otherwise.
    pub fn expect_outsiders(&mut self, is_shared: bool) {
        self.roster.expects_outsiders = is_shared;
    }

    pub fn classify(&self, message: &Message) -> Kind {
        filter::classify(message, self.roster.author_of(message))
    }

    /// Reads a message. None if that channel's message was read before.
    pub fn add(&mut self, channel: ChannelKey, message: &Message) -> Option<Kind> {
        if !self.channels[channel.0].seen.insert(message.ts) {
            return None;
        }
        let kind = self.classify(message);
        self.counts.count(kind, 1);
        if kind == Kind::Human {
            self.add_human(channel, message);
        }
        Some(kind)
    }

    /// Shows a message of a thread without counting it, so that the first reply can be told.
    pub fn recall(&mut self, channel: ChannelKey, message: &Message) {
        if self.classify(message) == Kind::Human {
            self.channels[channel.0].threads.see(message, false);
        }
    }

    /// Says that a thread is read from its start, though its parent is not added here.
    pub fn open_thread(&mut self, channel: ChannelKey, parent: Ts) {
        self.channels[channel.0].seen.insert(parent);
    }

    fn add_human(&mut self, channel: ChannelKey, message: &Message) {
        let (day, half_hour) = slot(message.ts);
        self.activity.entry(day).or_insert_with(|| Box::new([0; HALF_HOURS]))[half_hour] += 1;
        let log = &mut self.channels[channel.0];
        log.threads.see(message, true);
        let counts = day >= self.oldest_day;
        let text = normalised(&message.text[..message.text.floor_char_boundary(MAX_TEXT_BYTES)]);
        if counts {
            self.scan.read(&text, &mut self.vocabulary);
        } else {
            self.scan.skim(&text);
        }
        if self.scan.may_state_rule() {
            self.sightings.extend(rules_in_chat(&text).into_iter().map(|rule| Sighting {
                ts: message.ts,
                channel: log.id.clone(),
                text: rule.text,
                channel_name: log.name.clone(),
                thread_ts: message.parent(),
                weak: rule.weak,
            }));
        }
        if counts {
            let known_days = log.days.len();
            let today = log.days.entry(day).or_default();
            today.count(message.ts);
            today.marks[Mark::ThreadReply as usize] += u32::from(message.parent().is_some());
            self.scan.terms.iter().for_each(|id| *today.terms.entry(*id).or_default() += 1);
            self.scan.add_marks(&mut today.marks);
            if log.days.len() > known_days {
                *self.logged_days.entry(day).or_default() += 1;
                self.drop_days_before(oldest_needed(&self.logged_days));
            }
        }
        if self.sightings.len() >= TIDY_AT {
            keep_newest(&mut self.sightings);
        }
    }

    fn drop_days_before(&mut self, oldest: u32) {
        if oldest > self.oldest_day {
            self.oldest_day = oldest;
            self.channels.iter_mut().for_each(|log| log.days.retain(|day, _| *day >= oldest));
        }
    }

    pub fn finish(self) -> Collection {
        Self::finish_together(vec![self])
    }

    /// The same as if one collector had read it all, provided that no channel was shared.
    pub fn finish_together(collectors: Vec<Self>) -> Collection {
        let mut logged_days = BTreeMap::new();
        for (day, channels) in collectors.iter().flat_map(|collector| &collector.logged_days) {
            *logged_days.entry(*day).or_default() += channels;
        }
        let mut all = Collection::default();
        for mut collector in collectors {
            collector.drop_days_before(oldest_needed(&logged_days));
            all.counts.add(collector.counts);
            all.patch.conventions.append(&mut collector.sightings);
            for (day, counts) in collector.activity {
                let sums = all.activity.entry(day).or_insert_with(|| Box::new([0; HALF_HOURS]));
                sums.iter_mut().zip(*counts).for_each(|(sum, count)| *sum += count);
            }
            for log in collector.channels.into_iter().filter(|log| !log.days.is_empty()) {
                let (id, days) = log.close(&collector.vocabulary);
                all.patch.channels.insert(id, days);
            }
        }
        all.patch.forget_oldest();
        all
    }
}

/// The day from which on the logs fill a patch, or zero.
fn oldest_needed(logged_days: &BTreeMap<u32, u32>) -> u32 {
    let mut logs = 0;
    let mut newest_first = logged_days.iter().rev();
    let full = newest_first.find(|(_, channels)| {
        logs += **channels as usize;
        logs >= MAX_DAYS
    });
    full.map_or(0, |(day, _)| *day)
}
