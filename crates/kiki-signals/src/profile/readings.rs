//! Several readings of one channel's day, put together so that no message counts twice.
//!
//! A reading knows the times of its first and last message. Readings whose times do not overlap
//! share no message and add up. Of those that do overlap, the fullest stands for them.

use super::day::{Day, HALF_HOURS, trimmed};

/// Enough for an export every hour.
const MAX_READINGS: usize = 24;

/// Leaves out each reading that a fuller one covers, and sorts the rest by their end.
pub(super) fn distinct(mut readings: Vec<Day>) -> Vec<Day> {
    readings.sort_by(|a, b| b.fullness().cmp(&a.fullness()));
    let mut kept: Vec<Day> = Vec::new();
    for reading in readings {
        let [first, last] = reading.times();
        let covers = |fuller: &Day| fuller.times()[0] <= first && last <= fuller.times()[1];
        if kept.len() < MAX_READINGS && !kept.iter().any(covers) {
            kept.push(reading);
        }
    }
    kept.sort_by_key(|reading| reading.times()[1]);
    kept
}

/// The day that [`distinct`] readings make. Each half hour is counted on its own, so two readings
/// that overlap still give the messages of both.
pub(super) fn together(readings: &[Day]) -> Day {
    let mut day = Day::default();
    fullest_apart(readings, Day::messages).into_iter().for_each(|it| day.add(it.clone()));
    let in_half_hour = |at: usize| {
        let count = |day: &Day| day.half_hours.get(at).copied().unwrap_or(0);
        fullest_apart(readings, count).into_iter().map(count).sum()
    };
    day.half_hours = trimmed(&(0..HALF_HOURS).map(in_half_hour).collect::<Vec<u32>>());
    day
}

/// The readings that do not overlap and together count most: weighted interval scheduling.
fn fullest_apart(readings: &[Day], count: impl Fn(&Day) -> u32) -> Vec<&Day> {
    // The best choice among the first 0, 1, 2… readings.
    let mut best: Vec<(u32, Vec<&Day>)> = vec![(0, Vec::new())];
    for (index, reading) in readings.iter().enumerate() {
        let earlier = readings.partition_point(|it| it.times()[1] < reading.times()[0]);
        let (sum, mut chosen) = best[earlier.min(index)].clone();
        chosen.push(reading);
        let with = (sum + count(reading), chosen);
        best.push(if with.0 > best[index].0 { with } else { best[index].clone() });
    }
    best.pop().unwrap_or_default().1
}
