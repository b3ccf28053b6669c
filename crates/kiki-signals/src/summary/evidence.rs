//! How much is enough, and how it fades.

use super::{Finding, Pattern};
use crate::{Profile, profile::day::Day};

const MIN_OBSERVATIONS: u64 = 5;
const HALF_LIFE_DAYS: f64 = 60.0;
/// Five observations fall below this about three months after they were made.
const MIN_CONFIDENCE: f64 = 0.25;

/// Observations, as they were counted and as much as they still weigh.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence {
    pub count: u64,
    pub weight: f64,
}

impl Evidence {
    pub fn add(&mut self, count: u32, weight: f64) {
        self.count += u64::from(count);
        self.weight += f64::from(count) * weight;
    }

    /// 0.5 for five fresh observations, and closer to 1 with more.
    pub fn confidence(self) -> f64 {
        (100.0 * self.weight / (self.weight + MIN_OBSERVATIONS as f64)).floor() / 100.0
    }

    pub fn is_enough(self) -> bool {
        self.count >= MIN_OBSERVATIONS && self.confidence() >= MIN_CONFIDENCE
    }

    pub fn share_of(self, all: Self) -> f64 {
        if all.weight > 0.0 { self.weight / all.weight } else { 0.0 }
    }

    /// The pattern that this supports, out of `all` that could have, if it is enough.
    pub fn supports(self, finding: Finding, all: Self) -> Option<Pattern> {
        self.is_enough().then(|| Pattern {
            area: finding.area(),
            says: finding.to_string(),
            count: self.count,
            of: all.count,
            confidence: self.confidence(),
            finding,
        })
    }
}

impl std::iter::Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            count: sum.count + part.count,
            weight: sum.weight + part.weight,
        })
    }
}

/// Every channel's days, each with its number and weight.
pub(super) struct History<'a> {
    pub days: Vec<(u32, &'a Day, f64)>,
    newest: u32,
}

impl<'a> History<'a> {
    pub fn of(profile: &'a Profile) -> Self {
        let newest = profile.days().map(|(number, _)| number).max().unwrap_or(0);
        let mut history = Self { days: Vec::new(), newest };
        history.days = profile.days().map(|(n, day)| (n, day, history.weight(n))).collect();
        history
    }

    pub fn weight(&self, day: u32) -> f64 {
        (-f64::from(self.newest.saturating_sub(day)) / HALF_LIFE_DAYS).exp2()
    }

    pub fn total(&self, count: &dyn Fn(&Day) -> u32) -> Evidence {
        let mut total = Evidence::default();
        self.days.iter().for_each(|(_, day, weight)| total.add(count(day), *weight));
        total
    }
}
