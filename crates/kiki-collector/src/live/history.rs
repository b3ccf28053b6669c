//! Collecting channels' history, threads included.

use std::ops::ControlFlow::Continue;
use std::time::Duration;

use kiki_signals::{ChannelKey, Collector, day_start};
use kiki_slack::{Channel, Error, Message, Ts, Window};

use super::{Found, Slack};
use crate::failure::Failure;
use crate::reading::{Problem, Reading, collector_knowing, now_millis};

/// A thread that began this long before the period is still searched for replies within it.
const LOOK_BACK_MICROS: i64 = 14 * 24 * 3600 * 1_000_000;

impl Slack<'_> {
    pub fn collect(&self, found: Found, since: Duration) -> Result<Reading, Failure> {
        let Found { channels, mut problems } = found;
        if channels.is_empty() && problems.is_empty() {
            return Err(Failure::Failed(
                "The bot is in no public channel. Invite it to some with /invite.".to_owned(),
            ));
        }
        let mut notes = Vec::new();
        let users = self.users().or_else(|failure| match failure {
            Failure::Slack(error) => {
                notes.push(format!(
                    "Users were not listed, so only a message itself can show that a bot wrote it. {error}"
                ));
                Ok(Vec::new())
            }
            other => Err(other),
        })?;
        let mut collector = collector_knowing(&users);
        let start = period_start(since);
        let mut outage = None;
        for (done, channel) in channels.iter().enumerate() {
            self.progress.advance(done as u64, channels.len() as u64);
            let key = collector.channel(&channel.id, &channel.name);
            collector.expect_outsiders(channel.is_ext_shared);
            let mut reader =
                Reader { slack: self, channel, key, start, collector: &mut collector, gone: 0 };
            let outcome = match &outage {
                Some(error) => Err(format!("Not tried. {error}")),
                None => match reader.history() {
                    Ok(threads) => reader.threads(&threads)?,
                    Err(Failure::Slack(error)) => {
                        outage = stops_every_channel(&error).then(|| error.clone());
                        Err(error.to_string())
                    }
                    Err(failure) => return Err(failure),
                },
            };
            if reader.gone > 0 {
                let (name, gone) = (&channel.name, reader.gone);
                notes.push(format!("Threads deleted from #{name} while it was read: {gone}."));
            }
            problems.extend(outcome.err().map(|why| Problem::in_channel(&channel.name, why)));
        }
        Ok(Reading::new(collector.finish(), problems, notes))
    }
}

/// Just before a UTC midnight, so that the first day is whole.
fn period_start(since: Duration) -> Ts {
    let seconds = (now_millis() / 1000).saturating_sub_unsigned(since.as_secs()).max(0);
    Ts::from_micros(day_start(seconds) * 1_000_000 - 1)
}

fn stops_every_channel(error: &Error) -> bool {
    matches!(error, Error::BadToken(_) | Error::Unreachable(_) | Error::RateLimited { .. })
}

struct Reader<'a> {
    slack: &'a Slack<'a>,
    channel: &'a Channel,
    key: ChannelKey,
    start: Ts,
    collector: &'a mut Collector,
    gone: usize,
}

impl Reader<'_> {
    /// Collects the top-level messages, and returns the threads that may have replies to collect.
    fn history(&mut self) -> Result<Vec<Ts>, Failure> {
        let oldest = Ts::from_micros(self.start.micros() - LOOK_BACK_MICROS);
        let window = Window { oldest: Some(oldest), latest: None };
        let mut threads = Vec::new();
        self.slack.each(
            &format!("#{}", self.channel.name),
            |client, cursor| client.history(&self.channel.id, window, cursor),
            |message| {
                threads.extend(thread_active_after(&message, self.start));
                if message.ts > self.start {
                    self.collector.add(self.key, &message);
                }
                Continue(())
            },
        )?;
        threads.sort_unstable_by(|a, b| b.cmp(a));
        threads.dedup();
        Ok(threads)
    }

    /// The inner error says which threads were not read, and why.
    fn threads(&mut self, threads: &[Ts]) -> Result<Result<(), String>, Failure> {
        let window = Window { oldest: Some(self.start), latest: None };
        let total = threads.len();
        for (done, &parent) in threads.iter().enumerate() {
            let read = self.slack.each(
                &format!("#{}, thread {} of {total}", self.channel.name, done + 1),
                |client, cursor| client.replies(&self.channel.id, parent, window, cursor),
                |reply| {
                    self.collector.add(self.key, &reply);
                    Continue(())
                },
            );
            match read {
                Ok(()) => {}
                Err(Failure::Slack(Error::Gone(_))) => self.gone += 1,
                Err(Failure::Slack(error)) => {
                    let refused = matches!(error, Error::BadToken(_) | Error::MissingScope(_));
                    let hint = if refused { " Or set SLACK_USER_TOKEN for threads." } else { "" };
                    let left = total - done;
                    return Ok(Err(format!("Threads not read: {left} of {total}. {error}{hint}")));
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(Ok(()))
    }
}

/// A reply that was also sent to the channel gives away its thread, however old.
fn thread_active_after(message: &Message, start: Ts) -> Option<Ts> {
    let has_news = message.reply_count > 0 && message.latest_reply.is_none_or(|last| last > start);
    message.parent().filter(|_| message.ts > start).or(has_news.then_some(message.ts))
}
