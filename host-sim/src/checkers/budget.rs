//! The company's wakes stay within the budget, and each says that it is Kiki's and why.

use std::collections::VecDeque;

use super::progress::{Purpose, wake};
use super::{Checker, Promised};
use crate::journal::{Entry, Fact};
use crate::time::{HOUR, SECOND};

#[derive(Default)]
pub struct Budget {
    /// The time and hook of each admitted wake in the last hour.
    recent: VecDeque<(i64, u64)>,
}

impl Checker for Budget {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        if matches!(entry.fact, Fact::StateReplaced) {
            self.recent.clear();
        }
        match wake(entry)? {
            (Purpose::Unknown, _) => return Some("a wake whose reason names no purpose".into()),
            (Purpose::Proposal | Purpose::Guidance, _) | (_, false) => return None,
            _ => {}
        }
        self.recent.retain(|(at, _)| entry.clock - at < HOUR - SECOND);
        self.recent.push_back((entry.clock, entry.hook));
        let in_hour = self.recent.len();
        let in_sweep = self.recent.iter().filter(|(_, hook)| *hook == entry.hook).count();
        if in_sweep > promised.wakes_per_sweep {
            return Some(format!("{in_sweep} wakes in a sweep, of {}", promised.wakes_per_sweep));
        }
        let allowed = promised.wakes_per_hour;
        (in_hour > allowed).then(|| format!("{in_hour} wakes in an hour, of {allowed}"))
    }
}
