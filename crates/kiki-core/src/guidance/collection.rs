//! Where the `signals` job stands in Slack's history.
//!
//! A round reads each channel from newest to oldest, a page and then that page's threads, over as
//! many slices as it takes. It counts whole UTC days from the day of the channel's last reading,
//! and merges them into the profile once the channel is done. So a slice that is lost is read
//! again, and nothing is counted twice.

use std::collections::BTreeMap;

use kiki_signals::{ChannelKey, Collector, Patch, day_start};
use kiki_slack::{Error, Message, Ts, Window};
use serde::{Deserialize, Serialize};

use crate::{
    settings::Signals,
    stored::Document,
    time::{DAY, Instant, MINUTE, SECOND},
};

pub const MAX_CHANNELS: usize = 200;
const FIRST_READING: i64 = 90 * DAY;
/// How old a thread may be for a new reply to it to be found.
const LOOK_BACK: i64 = 30 * DAY;
/// How soon a channel that could not be read is tried again.
const RETRY_AFTER: i64 = 15 * MINUTE;
/// How often a call that got no answer is repeated, before its thread or channel is given up.
const MAX_RETRIES: u32 = 2;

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
}

impl Document for Progress {
    const KEY: &'static str = "signals";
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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub began_at: Instant,
    /// Messages from here on are counted.
    pub since: Ts,
    /// Messages from here on are looked at for new replies.
    pub oldest: Ts,
    /// The oldest message seen so far. Slack's cursors expire; this does not.
    pub reached: Option<Ts>,
    pub history_done: bool,
    pub threads: Vec<Ts>,
    pub thread_problem: Option<String>,
    pub unanswered: u32,
    /// The counts of earlier slices.
    pub draft: Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    All,
    OnlyFailed,
}

/// A channel that the settings lead to, or the text that leads to none and why.
pub type Found = Result<(String, String), (String, Error)>;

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
                Ok((id, name)) => {
                    let source = Source { name, ..known.get(&id).cloned().unwrap_or_default() };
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

    /// The next channel's id and name, and its reading so far.
    pub fn take_next(&mut self, now: Instant) -> Option<(String, String, Reading)> {
        let id = self.queue.last()?;
        let source = self.channels.entry(id.clone()).or_default();
        let reading = self.reading.take().unwrap_or_else(|| Reading::new(source.read_at, now));
        Some((id.clone(), source.name.clone(), reading))
    }

    /// Ends the next channel's reading, and gives what it counted.
    pub fn close(&mut self, reading: Reading, problem: Option<&Error>, now: Instant) -> Patch {
        if let Some(source) = self.queue.pop().and_then(|id| self.channels.get_mut(&id)) {
            source.problem = problem.map(Error::to_string);
            source.thread_problem = reading.thread_problem;
            if problem.is_none() {
                source.read_at = Some(reading.began_at);
            }
        }
        if self.queue.is_empty() {
            self.finished_at = Some(now);
        }
        reading.draft
    }
}

/// Whether an error says nothing about the channel, so that the round waits and tries again.
pub fn is_passing(error: &Error) -> bool {
    match error {
        // Slack's answer where a bot may read history but not threads.
        Error::BadToken(code) => code != "not_allowed_token_type",
        Error::RateLimited { .. } | Error::NoToken(_) | Error::Unreachable(_) => true,
        other => other.may_have_applied(),
    }
}

impl Reading {
    fn new(read_at: Option<Instant>, now: Instant) -> Self {
        let from = read_at.unwrap_or(Instant::MIN).clamp(now - FIRST_READING, now);
        let since = day_start(from / SECOND) * SECOND;
        // Slack's bounds are exclusive.
        let oldest = since - if read_at.is_some() { LOOK_BACK } else { 1 };
        let (since, oldest) = (Ts::from_millis(since), Ts::from_millis(oldest));
        Self { began_at: now, since, oldest, ..Self::default() }
    }

    pub fn window(&self) -> Window {
        Window { oldest: Some(self.oldest), latest: self.reached }
    }

    pub fn take_page(&mut self, page: &[Message], into: (&mut Collector, ChannelKey)) {
        let (collector, channel) = into;
        self.unanswered = 0;
        for message in page {
            self.reached = Some(self.reached.map_or(message.ts, |ts| ts.min(message.ts)));
            // A reply that was also sent to the channel is read with its thread.
            if message.parent().is_some() {
                continue;
            }
            self.take(message, (collector, channel));
            if message.reply_count > 0 && message.latest_reply.is_none_or(|ts| ts >= self.since) {
                self.threads.push(message.ts);
            }
        }
    }

    /// Takes the replies to the last of `threads`, or why there are none.
    pub fn take_thread(
        &mut self,
        replies: Result<Vec<Message>, Error>,
        (collector, channel): (&mut Collector, ChannelKey),
    ) {
        if let Some(parent) = self.threads.pop() {
            collector.open_thread(channel, parent);
        }
        self.unanswered = 0;
        match replies {
            Ok(replies) => replies.iter().for_each(|reply| self.take(reply, (collector, channel))),
            // Deleted since its page was read.
            Err(Error::Gone(_)) => {}
            Err(error) => self.thread_problem = Some(error.to_string()),
        }
    }

    fn take(&self, message: &Message, (collector, channel): (&mut Collector, ChannelKey)) {
        if message.ts >= self.since {
            collector.add(channel, message);
        } else {
            collector.recall(channel, message);
        }
    }

    /// Whether to try the same call again in the next slice.
    pub fn waits_out(&self, error: &Error) -> bool {
        is_passing(error) && !(error.may_have_applied() && self.unanswered >= MAX_RETRIES)
    }
}
