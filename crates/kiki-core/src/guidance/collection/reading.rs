//! One channel's reading, over as many slices as it takes.

use kiki_signals::{ChannelKey, Collector, Patch, day_start};
use kiki_slack::{Error, Message, Page, Ts};
use serde::{Deserialize, Serialize};

use super::unread::{Paging, Unread};
use crate::time::{DAY, HOUR, Instant, SECOND};

pub(super) const FIRST_READING: i64 = 90 * DAY;
/// How old a thread may be for a new reply to it to be found.
const LOOK_BACK: i64 = 30 * DAY;
/// How far Slack's clock may be ahead.
const CLOCK_ROOM: i64 = HOUR;
/// How often a call that got no answer is repeated, before its thread or channel is given up.
const MAX_RETRIES: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub began_at: Instant,
    /// Messages from here on are counted.
    pub since: Ts,
    history: Unread,
    /// The last is read next.
    threads: Vec<Ts>,
    /// Of that thread, once a page of it is read.
    replies: Option<Unread>,
    pub thread_problem: Option<String>,
    pub unanswered: u32,
    /// The counts of earlier slices.
    pub draft: Patch,
}

/// The pages that a slice is following.
#[derive(Default)]
pub struct Cursors {
    history: Option<Paging>,
    replies: Option<Paging>,
}

/// A page to ask Slack for.
pub struct Wanted {
    /// None for the channel itself.
    pub thread: Option<Ts>,
    pub paging: Paging,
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

/// The time up to which a reading that began then goes.
pub(super) fn end_of(began_at: Instant) -> Ts {
    Ts::from_millis(began_at + CLOCK_ROOM)
}

impl Reading {
    /// From the day of `read_to`, if the channel is read up to some time.
    pub(super) fn new(read_to: Option<Instant>, now: Instant) -> Self {
        let from = read_to.unwrap_or(Instant::MIN).clamp(now - FIRST_READING, now);
        let since = day_start(from / SECOND) * SECOND;
        // Slack's bounds are exclusive.
        let oldest = Ts::from_millis(since - if read_to.is_some() { LOOK_BACK } else { 1 });
        let history = Unread::between(oldest, end_of(now));
        Self { began_at: now, since: Ts::from_millis(since), history, ..Self::default() }
    }

    /// A page's threads come before the next page. None once the channel is read.
    pub fn next(&self, cursors: &mut Cursors) -> Option<Wanted> {
        let thread = self.threads.last().copied();
        let paging = match thread {
            Some(parent) => cursors.replies.take().or_else(|| self.unread_of(parent).begin()),
            None => cursors.history.take().or_else(|| self.history.begin()),
        };
        Some(Wanted { thread, paging: paging? })
    }

    /// Whether a message of that time is new since the reading that began at `last`. Of a first
    /// reading, only the last day is.
    pub fn is_news(&self, at: Instant, last: Option<Instant>) -> bool {
        last.unwrap_or(self.began_at - DAY) < at && at <= self.began_at
    }

    fn unread_of(&self, parent: Ts) -> Unread {
        self.replies.clone().unwrap_or_else(|| Unread::between(parent, end_of(self.began_at)))
    }

    /// Takes Slack's answer. Fails with what the round must wait out, or what ends the channel.
    pub fn take(
        &mut self,
        Wanted { thread, paging }: Wanted,
        answer: Result<Page<Message>, Error>,
        cursors: &mut Cursors,
        (collector, channel): (&mut Collector, ChannelKey),
    ) -> Result<(), Error> {
        match (thread, answer) {
            (None, page) => {
                let page = page?;
                cursors.history = self.history.take(paging, &page);
                // A reply that was also sent to the channel is read with its thread.
                for message in page.items.iter().filter(|message| message.parent().is_none()) {
                    self.count(message, (collector, channel));
                    let has_news = message.latest_reply.is_none_or(|ts| ts >= self.since);
                    self.threads
                        .extend((message.reply_count > 0 && has_news).then_some(message.ts));
                }
            }
            (Some(parent), Ok(page)) => {
                // Only the start of a thread shows which reply was the first.
                if self.replies.is_none() {
                    collector.open_thread(channel, parent);
                }
                let mut unread = self.unread_of(parent);
                cursors.replies = unread.take(paging, &page);
                page.items.iter().for_each(|reply| self.count(reply, (collector, channel)));
                self.replies = unread.begin().map(|_| unread);
                self.threads.pop_if(|_| self.replies.is_none());
            }
            (Some(_), Err(error)) if self.waits_out(&error) => return Err(error),
            (Some(_), Err(error)) => self.give_up_thread(&error),
        }
        self.unanswered = 0;
        Ok(())
    }

    fn give_up_thread(&mut self, error: &Error) {
        self.threads.pop();
        self.replies = None;
        // A thread that is gone was deleted since its page was read.
        if !matches!(error, Error::Gone(_)) {
            self.thread_problem = Some(error.to_string());
        }
        // Slack would refuse the others too.
        if matches!(error, Error::BadToken(_) | Error::MissingScope(_)) {
            self.threads.clear();
        }
    }

    fn count(&self, message: &Message, (collector, channel): (&mut Collector, ChannelKey)) {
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
