//! What a patch from outside must be like. Channel names and words reach agents unreviewed, so they
//! may hold nothing that could pass for an instruction.

use super::{
    MAX_DAYS, Patch, Sighting, VERSION,
    day::{
        DAY_SECONDS, Day, HALF_HOUR_MICROS, HALF_HOURS, MARKS, MAX_TERM_BYTES, MAX_TOOLS,
        MAX_WORDS, REPLY_MINUTES,
    },
    sighting::MAX_SIGHTINGS,
};
use crate::{rules::MAX_CONVENTION_CHARS, text::redact, tools};

const MAX_PER_HALF_HOUR: u32 = 1_000_000;
const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPatch {
    #[error("The patch has version {0}, and this Kiki reads versions 1 to {VERSION}.")]
    Version(u32),
    #[error("The patch has more than {0} {1}.")]
    TooLarge(usize, &'static str),
    #[error("In the patch, channel number {0} has an id or a name that Slack does not allow.")]
    ChannelName(usize),
    #[error("In the patch, day {day} of #{channel} {fault}.")]
    Day { channel: String, day: u32, fault: &'static str },
    #[error("In the patch, convention number {0} {1}.")]
    Convention(usize, &'static str),
}

impl Patch {
    /// Checks a patch that came from outside, and scrubs its conventions once more.
    pub fn validated(mut self, now_millis: i64) -> Result<Self, InvalidPatch> {
        // One message from the future would make everything else fade. A day allows for clocks.
        let latest = now_millis / 1000 + DAY_SECONDS;
        if !(1..=VERSION).contains(&self.version) {
            return Err(InvalidPatch::Version(self.version));
        }
        if self.days().count().max(self.channels.len()) > MAX_DAYS {
            return Err(InvalidPatch::TooLarge(MAX_DAYS, "days of channels"));
        }
        if self.conventions.len() > MAX_SIGHTINGS {
            return Err(InvalidPatch::TooLarge(MAX_SIGHTINGS, "conventions"));
        }
        for (index, (id, channel)) in self.channels.iter().enumerate() {
            if !is_name(id) || !is_name(&channel.name) {
                return Err(InvalidPatch::ChannelName(index + 1));
            }
            if let Some(&day) = channel.readings.keys().next() {
                let fault = "has readings, which only Kiki's own profile may hold";
                return Err(InvalidPatch::Day { channel: channel.name.clone(), day, fault });
            }
            for (&day, counts) in &channel.days {
                let is_future = i64::from(day) * DAY_SECONDS > latest;
                if let Some(fault) = is_future.then_some("is in the future").or(day_fault(counts)) {
                    return Err(InvalidPatch::Day { channel: channel.name.clone(), day, fault });
                }
            }
        }
        for (index, sighting) in self.conventions.iter_mut().enumerate() {
            if let Some(fault) = scrub_sighting(sighting, latest) {
                return Err(InvalidPatch::Convention(index + 1, fault));
            }
        }
        Ok(self)
    }
}

fn day_fault(day: &Day) -> Option<&'static str> {
    let too_long = day.half_hours.len() > HALF_HOURS
        || day.marks.len() > MARKS
        || day.replies.len() > REPLY_MINUTES.len() + 1
        || day.words.len() > MAX_WORDS
        || day.tools.len() > MAX_TOOLS;
    let is_word = |word: &String| {
        (1..=MAX_TERM_BYTES).contains(&word.len()) && word.chars().all(char::is_alphabetic)
    };
    let counts =
        || day.marks.iter().chain(&day.replies).chain(day.tools.values()).chain(day.words.values());
    if too_long {
        Some("has a list that is too long")
    } else if day.half_hours.iter().any(|count| *count > MAX_PER_HALF_HOUR) {
        Some("has more than a million messages in half an hour")
    } else if day.messages() == 0 {
        Some("has no messages")
    } else if !fits_half_hours(day) {
        Some("has a span that does not match its half hours")
    } else if counts().any(|count| *count > day.messages()) {
        Some("has a count above its number of messages")
    } else if !day.words.keys().all(is_word) {
        Some("has a topic that is not one word")
    } else if !day.tools.keys().all(|tool| tools::names().any(|known| known == tool)) {
        Some("names a tool that this Kiki does not know")
    } else {
        None
    }
}

fn fits_half_hours(day: &Day) -> bool {
    let half_hours = |times: [u64; 2]| times.map(|micros| micros / HALF_HOUR_MICROS);
    day.times().is_sorted() && half_hours(day.times()) == half_hours(day.busy_half_hours())
}

fn scrub_sighting(sighting: &mut Sighting, latest: i64) -> Option<&'static str> {
    if sighting.text.chars().count() > MAX_CONVENTION_CHARS {
        return Some("is too long");
    }
    sighting.text = redact(&sighting.text).chars().take(MAX_CONVENTION_CHARS).collect();
    if sighting.text.is_empty() {
        Some("has no text")
    } else if !is_name(&sighting.channel) || !is_name(&sighting.channel_name) {
        Some("has a channel id or name that Slack does not allow")
    } else {
        (sighting.ts.seconds() > latest).then_some("is in the future")
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '・')
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name.chars().all(is_name_char)
}

/// A channel's id or name as a patch may hold it. An export's folder can be called anything.
pub(crate) fn fit_name(name: &str) -> String {
    let name = crate::text::normalised(if name.is_empty() { "_" } else { name });
    name.chars().take(MAX_NAME_CHARS).map(|c| if is_name_char(c) { c } else { '_' }).collect()
}
