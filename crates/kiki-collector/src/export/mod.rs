//! Reading a Slack export. Each thread holds one day's file at a time.

mod files;
mod json;
mod layout;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::{panic, thread};

use kiki_signals::Collector;
use kiki_slack::{Message, User};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::reading::{Problem, Reading, collector_knowing};
use crate::selection::Selection;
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
        Layout::read(listing.entries, selection)?;
    problems.extend(listing.problems);

    let mut conversations: Vec<_> = conversations.into_values().collect();
    // Largest first, so that the threads finish together.
    conversations.sort_by_cached_key(|conversation| Reverse(conversation.bytes()));
    let queue = Queue {
        total_bytes: conversations.iter().map(Conversation::bytes).sum(),
        conversations,
        taken: AtomicUsize::new(0),
        read_bytes: AtomicU64::new(0),
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let mut collectors = Vec::new();
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..threads).map(|_| scope.spawn(|| queue.work(&users, progress))).collect();
        for worker in workers {
            let (collector, damaged) = worker.join().unwrap_or_else(|p| panic::resume_unwind(p))?;
            collectors.push(collector);
            problems.extend(damaged);
        }
        Ok::<_, Failure>(())
    })?;
    problems.sort();
    Ok(Reading { collection: Collector::finish_together(collectors), problems, notes })
}

struct Queue {
    conversations: Vec<Conversation>,
    taken: AtomicUsize,
    read_bytes: AtomicU64,
    total_bytes: u64,
}

impl Queue {
    /// Takes whole conversations until none is left.
    fn work(
        &self,
        users: &[User],
        progress: &dyn Progress,
    ) -> Result<(Collector, Vec<Problem>), Failure> {
        let (mut collector, mut lists) = (collector_knowing(users), Lists::default());
        let mut damaged = Vec::new();
        while let Some(next) = self.conversations.get(self.taken.fetch_add(1, Relaxed)) {
            let channel = collector.channel(&next.channel.id, &next.channel.name);
            for day in &next.days {
                progress.doing(&day.path)?;
                let messages = lists.read::<Message>(day);
                for message in &messages.items {
                    collector.add(channel, message);
                }
                damaged.extend(messages.damage.map(|damage| Problem::new(&day.path, damage)));
                let read = self.read_bytes.fetch_add(day.bytes, Relaxed) + day.bytes;
                progress.advance(read, self.total_bytes);
            }
        }
        Ok((collector, damaged))
    }
}
