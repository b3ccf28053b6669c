//! Reading a Slack export. Each thread holds at most one day's file at a time.

mod files;
mod json;
mod layout;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

use kiki_signals::Collector;
use kiki_slack::{Message, User};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::reading::{Problem, Reading, collector_knowing};
use crate::selection::Selection;
use files::Entry;
use json::Lists;
use layout::{Conversation, Layout};

/// Each thread has a collector of its own, so more of them cost memory.
const MAX_THREADS: usize = 4;

pub fn read(
    path: &Path,
    selection: &Selection,
    progress: &dyn Progress,
) -> Result<Reading, Failure> {
    progress.doing("listing files")?;
    let listing = files::list(path)?;
    let Layout { users, conversations, mut problems, notes } =
        Layout::read(listing.entries, listing.others, selection)?;
    problems.extend(listing.problems);

    let total_bytes = conversations.values().map(Conversation::bytes).sum();
    let read_bytes = AtomicU64::new(0);
    let announce = |day: &Entry| {
        progress.advance(read_bytes.fetch_add(day.bytes, Relaxed), total_bytes);
        progress.doing(&day.path)
    };
    let shares = share_out(conversations.values().collect());
    let mut collectors = Vec::new();
    thread::scope(|scope| {
        let workers = shares.iter().map(|share| scope.spawn(|| collect(share, &users, announce)));
        for worker in workers.collect::<Vec<_>>() {
            let (collector, damaged) = worker.join().unwrap_or_else(|p| panic::resume_unwind(p))?;
            collectors.push(collector);
            problems.extend(damaged);
        }
        Ok::<_, Failure>(())
    })?;
    problems.sort();
    Ok(Reading::new(Collector::finish_together(collectors), problems, notes))
}

/// Whole conversations for each thread, in shares of about the same size.
fn share_out(mut conversations: Vec<&Conversation>) -> Vec<Vec<&Conversation>> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let mut shares = vec![(0, Vec::new()); threads];
    conversations.sort_by_cached_key(|conversation| Reverse(conversation.bytes()));
    for conversation in conversations {
        shares.sort_by_key(|(bytes, _)| *bytes);
        let (bytes, smallest) = &mut shares[0];
        *bytes += conversation.bytes();
        smallest.push(conversation);
    }
    shares.into_iter().map(|(_, share)| share).collect()
}

fn collect(
    conversations: &[&Conversation],
    users: &[User],
    announce: impl Fn(&Entry) -> Result<(), Failure>,
) -> Result<(Collector, Vec<Problem>), Failure> {
    let mut collector = collector_knowing(users);
    let mut days = Vec::new();
    for Conversation { channel, days: its_days } in conversations {
        let channel = collector.channel(&channel.id, &channel.name);
        days.extend(its_days.iter().map(|day| (channel, day)));
    }
    // Newest first, across channels: once the patch is full, older days cost far less.
    days.sort_by_key(|(_, day)| Reverse(day.path.rsplit('/').next()));

    let (mut lists, mut damaged) = (Lists::default(), Vec::new());
    for (channel, day) in days {
        announce(day)?;
        let read = lists.read(day, |message: Message| {
            collector.add(channel, &message);
        });
        damaged.extend(read.err().map(|damage| Problem::new(&day.path, damage)));
    }
    Ok((collector, damaged))
}
