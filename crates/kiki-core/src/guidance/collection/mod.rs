//! Where the `signals` job stands in Slack's history.
//!
//! A round reads each channel a page at a time, and then that page's threads, over as many slices as
//! it takes. It counts whole UTC days from the day of the channel's last complete reading, and
//! merges them into the profile once the channel is done. So a slice that is lost is read again,
//! and nothing is counted twice.

mod reading;
mod unread;

use std::collections::BTreeMap;

use kiki_signals::Patch;
use kiki_slack::{Channel, Error, Ts};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    settings::Signals,
    slack::channel_reference,
    stored::Document,
    time::{Instant, MINUTE},
};
pub use reading::{Cursors, Reading, Wanted, is_passing};
use unread::Unread;

pub const MAX_CHANNELS: usize = 200;
/// How soon a channel that could not be read is tried again.
const RETRY_AFTER: i64 = 15 * MINUTE;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// `signals.channels` at the last round.
    pub asked: Vec<String>,
    /// When the last round of all channels began, and the last of any kind.
    pub started_at: Option<Instant>,
    pub tried_at: Option<Instant>,
    pub finished_at: Option<Instant>,
    /// By id, or by the setting's text for one that was not found.
    pub channels: BTreeMap<String, Source>,
    /// The ids that this round has yet to read, last first.
    pub queue: Vec<String>,
    /// Of the last id in the queue.
    pub reading: Option<Reading>,
    /// Why the last slice stopped early.
    pub held_up: Option<String>,
    /// By id, each channel that the job has put into the profile and not taken out again.
    #[serde(default)]
    pub fed: BTreeMap<String, Fed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fed {
    name: String,
    /// It is public and archived, so Slack no longer lists it though nobody took it out.
    pub archived: bool,
}

impl Document for Progress {
    const KEY: &'static str = "signals";
    const VERSION: u32 = 3;

    /// Version 1 took Slack's pages to run from new to old, and could drop messages, replies and
    /// candidates. So every channel is read once more.
    fn migrate(from: u32, mut data: Value) -> serde_json::Result<Value> {
        if from > 1 {
            return Ok(data);
        }
        if let Some(reading) = data.get_mut("reading").filter(|reading| reading.is_object()) {
            let oldest = Ts::deserialize(&reading["oldest"])?;
            let end = reading::end_of(Instant::deserialize(&reading["beganAt"])?);
            let reached = Option::<Ts>::deserialize(&reading["reached"])?;
            reading["history"] = json!(Unread::between(oldest, reached.unwrap_or(end)));
        }
        let mut progress: Self = serde_json::from_value(data)?;
        for (id, source) in progress.channels.iter_mut().filter(|(_, it)| it.read_at.is_some()) {
            source.owed_since = Some(0);
            progress.fed.insert(id.clone(), Fed { name: source.name.clone(), archived: false });
        }
        serde_json::to_value(progress)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub name: String,
    /// When its last complete reading began.
    pub read_at: Option<Instant>,
    /// Why its last reading failed.
    pub problem: Option<String>,
    /// Why some of its threads were not read.
    pub thread_problem: Option<String>,
    /// Some of what was written since then was not read, so the next reading starts there.
    #[serde(default)]
    pub owed_since: Option<Instant>,
    /// With another organisation.
    #[serde(default)]
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    All,
    OnlyFailed,
}

/// A channel that the settings lead to, or the text that leads to none and why.
pub type Found = Result<Channel, (String, Error)>;

impl Progress {
    pub fn has_trouble(&self) -> bool {
        self.channels.is_empty() || self.channels.values().any(|it| it.problem.is_some())
    }

    /// The round to begin now. Changed settings also replace a round that is under way.
    pub fn due(&self, settings: &Signals, manual: bool, now: Instant) -> Option<Round> {
        // A clock that was set back does not lengthen a wait.
        let is_over =
            |at: Option<Instant>, wait| at.is_none_or(|at| !(at..at + wait).contains(&now));
        if self.asked != settings.channels {
            Some(Round::All)
        } else if !self.queue.is_empty() {
            None
        } else if manual || is_over(self.started_at, settings.every.0) {
            Some(Round::All)
        } else {
            (self.has_trouble() && is_over(self.tried_at, RETRY_AFTER)).then_some(Round::OnlyFailed)
        }
    }

    pub fn begin(&mut self, round: Round, found: Vec<Found>, settings: &Signals, now: Instant) {
        let known = std::mem::take(&mut self.channels);
        (self.queue, self.reading) = (Vec::new(), None);
        for channel in found.into_iter().take(MAX_CHANNELS) {
            let (key, source) = match channel {
                Ok(Channel { id, name, is_ext_shared: is_shared, .. }) => {
                    let source =
                        Source { name, is_shared, ..known.get(&id).cloned().unwrap_or_default() };
                    let failed = source.problem.is_some() || source.read_at.is_none();
                    if (round == Round::All || failed) && !self.queue.contains(&id) {
                        self.queue.insert(0, id.clone());
                    }
                    (id, source)
                }
                Err((typed, error)) => {
                    let name = typed.trim_start_matches('#').to_owned();
                    (typed, Source { name, problem: Some(error.to_string()), ..Source::default() })
                }
            };
            self.channels.insert(key, source);
        }
        self.asked.clone_from(&settings.channels);
        self.tried_at = Some(now);
        if round == Round::All {
            self.started_at = Some(now);
        }
    }

    /// The ids of the channels that fed the profile, and that the settings of this round neither
    /// lead to nor name. One that is named but cannot be found just now is not among them.
    pub fn left_out(&self) -> Vec<String> {
        let is_named = |id: &str, fed: &Fed| {
            let mut named = self.asked.iter().map(|typed| channel_reference(typed));
            named.any(|typed| typed == id || typed.to_lowercase() == fed.name.to_lowercase())
        };
        let is_kept = |id: &str, fed: &Fed| {
            self.channels.contains_key(id)
                || is_named(id, fed)
                || fed.archived && self.asked.is_empty()
        };
        self.fed.iter().filter(|(id, fed)| !is_kept(id, fed)).map(|(id, _)| id.clone()).collect()
    }

    /// The next channel's id and name, and its reading so far.
    pub fn take_next(&mut self, now: Instant) -> Option<(String, String, Reading)> {
        let id = self.queue.last()?;
        let source = self.channels.entry(id.clone()).or_default();
        self.fed.insert(id.clone(), Fed { name: source.name.clone(), archived: false });
        let read_to = source.owed_since.or(source.read_at);
        let reading = self.reading.take().unwrap_or_else(|| Reading::new(read_to, now));
        Some((id.clone(), source.name.clone(), reading))
    }

    /// Ends the next channel's reading, and gives what it counted.
    pub fn close(&mut self, reading: Reading, problem: Option<&Error>, now: Instant) -> Patch {
        if let Some(source) = self.queue.pop().and_then(|id| self.channels.get_mut(&id)) {
            source.problem = problem.map(Error::to_string);
            if problem.is_none() {
                let (since, horizon) =
                    (reading.since.millis(), reading.began_at - reading::FIRST_READING);
                let older = source.owed_since.filter(|owed| *owed.max(&horizon) < since);
                source.owed_since = older.or(reading.thread_problem.is_some().then_some(since));
                source.read_at = Some(reading.began_at);
            }
            source.thread_problem = reading.thread_problem;
        }
        if self.queue.is_empty() {
            self.finished_at = Some(now);
        }
        reading.draft
    }
}
