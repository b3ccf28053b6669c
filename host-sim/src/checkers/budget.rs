//! The company's wakes stay within the budget, which keeps a tenth for people, and each says that it is Kiki's and why.

use std::collections::VecDeque;

use super::progress::{Purpose, wake};
use super::{Checker, Promised};
use crate::journal::{Entry, Fact};
use crate::time::{HOUR, SECOND};

#[derive(Default)]
pub struct Budget {
    /// The admitted wakes of the last hour.
    recent: VecDeque<Wake>,
}

struct Wake {
    at: i64,
    hook: u64,
    is_for_a_person: bool,
}

impl Checker for Budget {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        if matches!(entry.fact, Fact::StateReplaced) {
            self.recent.clear();
        }
        let is_for_a_person = match wake(entry)? {
            (Purpose::Unknown, _) => return Some("a wake whose reason names no purpose".into()),
            (Purpose::Proposal | Purpose::Guidance, _) | (_, false) => return None,
            (Purpose::Remedy, _) => {
                !entry.issue_id().is_some_and(|id| promised.mandates.are_by_setting(id))
            }
            (purpose, _) => purpose == Purpose::Asked,
        };
        self.recent.retain(|it| entry.clock - it.at < HOUR - SECOND);
        self.recent.push_back(Wake { at: entry.clock, hook: entry.hook, is_for_a_person });
        let in_hour = self.recent.len();
        let in_sweep = self.recent.iter().filter(|it| it.hook == entry.hook).count();
        if in_sweep > promised.wakes_per_sweep {
            return Some(format!("{in_sweep} wakes in a sweep, of {}", promised.wakes_per_sweep));
        }
        let (allowed, kept) = (promised.wakes_per_hour, promised.wakes_per_hour / 10);
        let for_people = self.recent.iter().filter(|it| it.is_for_a_person).count();
        if !is_for_a_person && in_hour - for_people > allowed - kept {
            return Some(format!(
                "{} wakes of its own in an hour, of {}",
                in_hour - for_people,
                allowed - kept
            ));
        }
        // A budget too small to keep any back lets people's first wake through.
        let passes = is_for_a_person && kept == 0 && for_people == 1;
        (in_hour > allowed + usize::from(passes))
            .then(|| format!("{in_hour} wakes in an hour, of {allowed}"))
    }
}
