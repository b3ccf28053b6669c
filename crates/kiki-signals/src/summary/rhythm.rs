//! When the team works, and how fast it answers.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Evidence, Finding, History, Pattern};
use crate::{
    Zone,
    profile::day::{DAY_SECONDS, REPLY_MINUTES},
};

/// A few messages, or a few days, show an occasion and no rhythm.
const MIN_MESSAGES: u64 = 20;
const MIN_ACTIVE_DAYS: usize = 5;
/// From a Monday to the Friday of the next week.
const MIN_DAYS_FOR_A_WEEK: i64 = 12;
const WORKING_HOURS_SHARE: f64 = 0.8;
/// A team that needs more hours than this works around the clock.
const MAX_WORKING_HOURS: usize = 16;

/// Human messages by local weekday, Monday first, and hour.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema, ts_rs::TS)]
pub struct HeatMap(#[ts(type = "number[][]")] pub [[u32; 24]; 7]);

impl HeatMap {
    pub(crate) fn of<'a>(days: impl Iterator<Item = (u32, &'a [u32])>, zone: Zone) -> Self {
        let mut map = Self::default();
        for (date, hour, count) in days.flat_map(|(day, counts)| local(day, counts, zone)) {
            let cell = &mut map.0[weekday(date)][hour];
            *cell = cell.saturating_add(count);
        }
        map
    }

    pub fn by_hour(&self) -> [u32; 24] {
        std::array::from_fn(|hour| self.0.iter().map(|day| day[hour]).sum())
    }

    pub fn by_day(&self) -> [u32; 7] {
        self.0.map(|hours| hours.iter().sum())
    }

    /// The hour and its messages.
    pub fn busiest_hour(&self) -> Option<(usize, u32)> {
        busiest(&self.by_hour())
    }

    /// The index in [`WEEKDAYS`](crate::WEEKDAYS) and its messages.
    pub fn busiest_day(&self) -> Option<(usize, u32)> {
        busiest(&self.by_day())
    }
}

fn busiest(counts: &[u32]) -> Option<(usize, u32)> {
    let earliest_of_equals = counts.iter().copied().enumerate().rev();
    earliest_of_equals.max_by_key(|(_, count)| *count).filter(|(_, count)| *count > 0)
}

/// A UTC day's half hours as local date, local hour and count.
fn local(day: u32, half_hours: &[u32], zone: Zone) -> impl Iterator<Item = (i64, usize, u32)> {
    half_hours.iter().zip(0..).filter(|(count, _)| **count > 0).map(move |(count, half_hour)| {
        let utc = i64::from(day) * DAY_SECONDS + half_hour * 1800;
        let local = utc + i64::from(zone(utc));
        (local.div_euclid(DAY_SECONDS), (local.rem_euclid(DAY_SECONDS) / 3600) as usize, *count)
    })
}

/// 1970-01-01 was a Thursday.
fn weekday(date: i64) -> usize {
    (date + 3).rem_euclid(7) as usize
}

pub(super) fn patterns(history: &History, zone: Zone) -> impl Iterator<Item = Pattern> {
    let (mut hours, mut days) = ([Evidence::default(); 24], [Evidence::default(); 7]);
    let mut dates = Vec::new();
    for (number, day, weight) in &history.days {
        for (date, hour, count) in local(*number, &day.half_hours, zone) {
            hours[hour].add(count, *weight);
            days[weekday(date)].add(count, *weight);
            if let Err(place) = dates.binary_search(&date) {
                dates.insert(place, date);
            }
        }
    }
    let all: Evidence = days.into_iter().sum();
    let has_rhythm = all.count >= MIN_MESSAGES && dates.len() >= MIN_ACTIVE_DAYS;
    let has_weeks = has_rhythm && dates[dates.len() - 1] - dates[0] + 1 >= MIN_DAYS_FOR_A_WEEK;
    [
        working_hours(&hours, all).filter(|_| has_rhythm),
        working_days(&days, all).filter(|_| has_weeks),
        reply_time(history),
    ]
    .into_iter()
    .flatten()
}

/// The fewest hours in a row that hold most messages, and the hours beside them that are nearly as
/// busy.
fn working_hours(hours: &[Evidence; 24], all: Evidence) -> Option<Pattern> {
    let window =
        |from: usize, length| (from..from + length).map(|h| hours[h % 24]).sum::<Evidence>();
    let (mut from, mut length) = (1..=MAX_WORKING_HOURS).find_map(|length| {
        let weight = |from: &usize| window(*from, length).weight;
        let from = (0..24).max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        (window(from, length).share_of(all) >= WORKING_HOURS_SHARE).then_some((from, length))
    })?;
    let busy = window(from, length).weight / length as f64 / 2.0;
    while length < MAX_WORKING_HOURS && hours[(from + length) % 24].weight >= busy {
        length += 1;
    }
    while length < MAX_WORKING_HOURS && hours[(from + 23) % 24].weight >= busy {
        (from, length) = ((from + 23) % 24, length + 1);
    }
    window(from, length).supports(Finding::WorkingHours { from, to: (from + length) % 24 }, all)
}

/// The days with at least half of an even share of the messages.
fn working_days(days: &[Evidence; 7], all: Evidence) -> Option<Pattern> {
    let busy: Vec<_> = (0..7).filter(|day| days[*day].share_of(all) >= 0.5 / 7.0).collect();
    let seen: Evidence = busy.iter().map(|day| days[*day]).sum();
    seen.supports(Finding::WorkingDays { days: busy }, all)
}

/// The median's class. Every thread with a reply is an observation.
fn reply_time(history: &History) -> Option<Pattern> {
    let up_to = |class: usize| history.total(&|day| day.replies.iter().take(class + 1).sum());
    let all = up_to(REPLY_MINUTES.len());
    let median = (0..REPLY_MINUTES.len()).find(|class| up_to(*class).share_of(all) >= 0.5);
    let minutes = median.map_or(2 * 1440, |class| REPLY_MINUTES[class]);
    all.supports(Finding::ReplyTime { minutes }, all)
}
