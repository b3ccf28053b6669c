//! When each step happens, repeats included.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::scenario::{Scenario, Step};

pub struct Agenda<'a> {
    steps: &'a [Step],
    /// Time, step and occurrences left. Equal times keep the file's order.
    upcoming: BinaryHeap<Reverse<(i64, usize, u64)>>,
}

impl<'a> Agenda<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let steps = scenario.steps.iter().enumerate();
        let first = steps.map(|(index, step)| (step.at.0, index, step.occurrences(scenario.until)));
        let upcoming = first.filter(|(.., left)| *left > 0).map(Reverse).collect();
        Agenda { steps: &scenario.steps, upcoming }
    }

    pub fn next_time(&self) -> Option<i64> {
        self.upcoming.peek().map(|Reverse((at, ..))| *at)
    }

    pub fn take_due(&mut self, now: i64) -> Vec<(usize, &'a Step)> {
        let mut due = Vec::new();
        while self.next_time() == Some(now)
            && let Some(Reverse((_, index, left))) = self.upcoming.pop()
        {
            let step = &self.steps[index];
            due.push((index, step));
            if let Some(every) = step.every.filter(|_| left > 1) {
                self.upcoming.push(Reverse((now + every.0, index, left - 1)));
            }
        }
        due
    }
}
