//! The limits for one sweep and for any hour, and when each next has room.

use crate::{
    recovery::attempts::{Allowance, Attempts},
    settings::Reaper,
    time::{Instant, LIMITED_HOUR, MINUTE},
};

/// A change starts no run, so only the length of a sweep limits it.
const CHANGES_PER_SWEEP: usize = 20;

#[derive(Clone)]
pub struct Budget {
    now: Instant,
    per_sweep: usize,
    per_hour: usize,
    /// For each allowance, when it was spent in the last hour or will be, oldest first.
    spent: [Vec<Instant>; 4],
}

impl Budget {
    pub fn new(now: Instant, settings: &Reaper, attempts: &Attempts) -> Self {
        let mut spent: [Vec<Instant>; 4] = Default::default();
        for attempt in attempts.list.iter().filter(|it| now - it.at < LIMITED_HOUR) {
            spent[attempt.action.allowance() as usize].push(attempt.at);
        }
        spent.iter_mut().for_each(|times| times.sort_unstable());
        let [per_sweep, per_hour] =
            [settings.wakes_per_sweep, settings.wakes_per_hour].map(|limit| limit as usize);
        Self { now, per_sweep, per_hour, spent }
    }

    pub fn wakes_last_hour(&self) -> usize {
        self.spent[Allowance::Wakes as usize].len()
    }

    /// When the hourly limit next has room. A backlog leaves a quarter of it to new stalls and people.
    pub fn hour_opens_at(&self, allowance: Allowance, is_backlog: bool) -> Instant {
        let reserve = (self.per_hour + 1) / 4;
        let limit = if is_backlog { self.per_hour - reserve } else { self.per_hour };
        let oldest = self.latest(allowance, limit).filter(|_| allowance != Allowance::Changes);
        oldest.map_or(self.now, |at| (at + LIMITED_HOUR).max(self.now))
    }

    /// When both limits next have room.
    pub fn opens_at(&self, allowance: Allowance, is_backlog: bool) -> Instant {
        let limit =
            if allowance == Allowance::Changes { CHANGES_PER_SWEEP } else { self.per_sweep };
        let full_sweep = self.latest(allowance, limit).filter(|at| *at >= self.now);
        full_sweep.map_or(self.now, |at| at + MINUTE).max(self.hour_opens_at(allowance, is_backlog))
    }

    pub fn spend(&mut self, allowance: Allowance, at: Instant) {
        let times = &mut self.spent[allowance as usize];
        times.insert(times.partition_point(|earlier| *earlier <= at), at);
    }

    /// The time of the `count`th latest spending.
    fn latest(&self, allowance: Allowance, count: usize) -> Option<Instant> {
        let times = &self.spent[allowance as usize];
        times.get(times.len().checked_sub(count)?).copied()
    }
}
