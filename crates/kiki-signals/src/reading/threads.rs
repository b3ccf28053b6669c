//! How long each thread waited for a reply from someone else.

use std::hash::BuildHasher;

use kiki_slack::{Message, Ts};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Tells two people apart while reading. It is never stored.
type Author = u32;

#[derive(Default)]
pub(super) struct Threads(FxHashMap<Ts, Thread>);

#[derive(Default)]
struct Thread {
    author: Option<Author>,
    /// The earliest reply, and the earliest by another person: one of them is not the author's.
    earliest: [Option<Reply>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reply {
    ts: Ts,
    by: Author,
    is_counted: bool,
}

fn author(user: &str) -> Author {
    FxBuildHasher.hash_one(user) as Author
}

impl Threads {
    pub fn see(&mut self, message: &Message, is_counted: bool) {
        let Some(parent) = message.parent() else {
            if message.thread_ts.is_some() || message.reply_count > 0 {
                self.0.entry(message.ts).or_default().author = Some(author(&message.user));
            }
            return;
        };
        if message.user == message.parent_user_id {
            return;
        }
        let reply = Reply { ts: message.ts, by: author(&message.user), is_counted };
        let earliest = &mut self.0.entry(parent).or_default().earliest;
        *earliest = match *earliest {
            [Some(first), second] if first.by == reply.by => [Some(first.min(reply)), second],
            [Some(first), second] if first < reply => {
                [Some(first), Some(second.map_or(reply, |second| second.min(reply)))]
            }
            [first, _] => [Some(reply), first],
        };
    }

    /// Each first reply, and the seconds that it took. Which came first is known only of a thread
    /// whose start was `seen`.
    pub fn waits(&self, seen: &FxHashSet<Ts>) -> impl Iterator<Item = (Ts, i64)> {
        self.0.iter().filter(|(parent, _)| seen.contains(parent)).filter_map(|(parent, thread)| {
            let mut replies = thread.earliest.iter().flatten();
            let first = replies.find(|reply| Some(reply.by) != thread.author)?;
            let seconds = first.ts.seconds() - parent.seconds();
            (first.is_counted && seconds >= 0).then_some((first.ts, seconds))
        })
    }
}
