//! The limits for one sweep and for any hour, and when each next has room.

use crate::{
    recovery::attempts::{Allowance, Attempts},
    settings::Reaper,
    time::{Instant, LIMITED_HOUR, MINUTE},
};

/// A change starts no run, so only the length of a sweep limits it.
const CHANGES_PER_SWEEP: usize = 20;

/// How much of the hourly limit an action may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    /// All of it. Where it is too small to keep a tenth back, their first wake may pass it.
    People,
    /// It leaves a tenth of the wakes to people.
    Own,
    /// It leaves a quarter to new stalls and to people.
    Backlog,
}

#[derive(Clone)]
pub struct Budget {
    now: Instant,
    per_sweep: usize,
    per_hour: usize,
    /// For each allowance, when it was spent in the last hour or will be, oldest first.
    spent: [Vec<Instant>; 4],
    /// The latest of those wakes that a person asked for.
    asked_at: Option<Instant>,
}

impl Budget {
    pub fn new(now: Instant, settings: &Reaper, attempts: &Attempts) -> Self {
        let mut spent: [Vec<Instant>; 4] = Default::default();
        let recent = attempts.list.iter().filter(|it| now - it.at < LIMITED_HOUR);
        recent.clone().for_each(|it| spent[it.action.allowance() as usize].push(it.at));
        let asked = recent.filter(|it| it.action.is_wake() && it.action.is_by_person());
        spent.iter_mut().for_each(|times| times.sort_unstable());
        let [per_sweep, per_hour] =
            [settings.wakes_per_sweep, settings.wakes_per_hour].map(|limit| limit as usize);
        Self { now, per_sweep, per_hour, spent, asked_at: asked.map(|it| it.at).max() }
    }

    pub fn wakes_last_hour(&self) -> usize {
        self.spent[Allowance::Wakes as usize].len()
    }

    /// When the hourly limit next has room.
    pub fn hour_opens_at(&self, allowance: Allowance, share: Share) -> Instant {
        let for_people = self.per_hour / 10;
        let kept_back = match share {
            Share::Own if allowance == Allowance::Wakes => for_people,
            Share::Own | Share::People => 0,
            Share::Backlog => (self.per_hour + 1) / 4,
        };
        let oldest = match self.latest(allowance, self.per_hour - kept_back) {
            _ if allowance == Allowance::Changes => None,
            oldest if share == Share::People && for_people == 0 => oldest.min(self.asked_at),
            oldest => oldest,
        };
        oldest.map_or(self.now, |at| (at + LIMITED_HOUR).max(self.now))
    }

    /// When both limits next have room.
    pub fn opens_at(&self, allowance: Allowance, share: Share) -> Instant {
        let limit =
            if allowance == Allowance::Changes { CHANGES_PER_SWEEP } else { self.per_sweep };
        let full_sweep = self.latest(allowance, limit).filter(|at| *at >= self.now);
        full_sweep.map_or(self.now, |at| at + MINUTE).max(self.hour_opens_at(allowance, share))
    }

    pub fn spend(&mut self, allowance: Allowance, share: Share, at: Instant) {
        if (allowance, share) == (Allowance::Wakes, Share::People) {
            self.asked_at = self.asked_at.max(Some(at));
        }
        let times = &mut self.spent[allowance as usize];
        times.insert(times.partition_point(|earlier| *earlier <= at), at);
    }

    /// The time of the `count`th latest spending.
    fn latest(&self, allowance: Allowance, count: usize) -> Option<Instant> {
        let times = &self.spent[allowance as usize];
        times.get(times.len().checked_sub(count)?).copied()
    }
}
