//! Reads from an error's words when a limit resets.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Days, Month, NaiveDate, NaiveTime, Weekday};
use regex_lite::{Captures, Regex};

use super::words::ends;
use crate::time::{DAY, HOUR, Instant, MINUTE, SECOND};

/// The offset from UTC, in seconds, of an IANA zone at an instant. None for an unknown zone.
type OffsetAt<'a> = &'a dyn Fn(&str, Instant) -> Option<i32>;

/// A reset time further off than this is taken for a mistake.
pub const FURTHEST_RESET: i64 = 8 * DAY;

/// The time stands within `BYTES_AFTER_CUE` of one of these.
const CUES: [&str; 10] = [
    "reset",
    "again",
    "regain",
    "retry",
    "until",
    "wait",
    "renew",
    "refresh",
    "available",
    "reached|",
];
const BYTES_AFTER_CUE: usize = 90;

/// Abbreviations in common use. One that names a region's time follows its summer time.
const ZONES: [(&str, &str); 4] = [
    ("PT", "America/Los_Angeles"),
    ("MT", "America/Denver"),
    ("CT", "America/Chicago"),
    ("ET", "America/New_York"),
];
#[rustfmt::skip]
const MINUTES_EAST: [(&str, i64); 24] = [
    ("UTC", 0), ("GMT", 0), ("Z", 0), ("PST", -480), ("PDT", -420), ("MST", -420), ("MDT", -360),
    ("CST", -360), ("CDT", -300), ("EST", -300), ("EDT", -240), ("BRT", -180), ("BST", 60),
    ("CET", 60), ("CEST", 120), ("EET", 120), ("EEST", 180), ("MSK", 180), ("IST", 330),
    ("SGT", 480), ("JST", 540), ("KST", 540), ("AEST", 600), ("AEDT", 660),
];

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant, and tested")
}

static UNIX_TIME: LazyLock<Regex> = LazyLock::new(|| compiled(r"^\D{0,16}(\d{10})(\d{3})?\b"));
static DELAY_START: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r#"(?i)^\w*(?:[ _-](?:again|in|after|for|about|approximately|delay|seconds))*[\s":=~]*"#,
    )
});
static DELAY_PART: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"(?i)^(?:[ ,]|and )*(\d+(?:\.\d+)?|an? ) ?([a-z]*)"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
    compiled(&format!(
        r"(?ix) (?<iso>\d{{4}}-\d\d-\d\d)T?
        | \b(?: (?<month>{month})[a-z]*\.?\ (?<day>\d\d?)(?:st|nd|rd|th)?
            | (?<day_first>\d\d?)(?:st|nd|rd|th)?\ (?<month_last>{month})[a-z]*
          )\b(?:,?\ (?<year>\d{{4}}))?"
    ))
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"(?x) \b(?: (?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?)?
            \s?(?<half>(?i:[ap]\.?m\b\.?))? | (?<named>(?i:midnight|noon)) )
        (?: \s?\(?(?: (?:UTC|GMT)?\s?(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?\b
            | (?<zone>[A-Z][A-Za-z_]+(?:/[\w+-]+)+ | [A-Z]{1,5}\b | utc) ) )?",
    )
});

/// When the words say that a limit resets. A time without a zone is read as UTC. None if there is
/// no time, or it cannot be read, is not after `failed_at`, or is over eight days later.
pub fn reset_time(words: &str, failed_at: Instant, offset_at: OffsetAt<'_>) -> Option<Instant> {
    ends(words).into_iter().find_map(|text| {
        let lower = text.to_ascii_lowercase();
        let cues = CUES.iter().flat_map(|cue| lower.match_indices(cue));
        cues.take(16).find_map(|(at, _)| {
            let phrase = &text[at..text.floor_char_boundary(at + BYTES_AFTER_CUE)];
            let phrase = phrase.lines().next()?.replace(['\u{a0}', '\u{202f}'], " ");
            let time = unix_time(&phrase)
                .or_else(|| failed_at.checked_add(delay(&phrase)?))
                .or_else(|| calendar_time(&phrase, failed_at, offset_at))?;
            (time > failed_at && time - failed_at <= FURTHEST_RESET).then_some(time)
        })
    })
}

fn unix_time(phrase: &str) -> Option<Instant> {
    Some(UNIX_TIME.captures(phrase)?[1].parse::<i64>().ok()? * SECOND)
}

/// `again in 2 days 3 hours`, `reset after 45m17s`, `Retry-After: 120` or `retryDelayMs: 900`.
fn delay(phrase: &str) -> Option<i64> {
    let lead = DELAY_START.find(phrase)?.as_str().to_ascii_lowercase();
    let mut rest = &phrase[lead.len()..];
    let mut total = None;
    while let Some(part) = DELAY_PART.captures(rest) {
        rest = &rest[part[0].len()..];
        let is_bare = total.is_none() && !rest.starts_with([':', '-', '/']);
        let unit = match part[2].to_ascii_lowercase().as_str() {
            "ms" | "millisecond" | "milliseconds" => 1,
            "s" | "sec" | "secs" | "second" | "seconds" => SECOND,
            "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
            "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
            "d" | "day" | "days" => DAY,
            "week" | "weeks" => 7 * DAY,
            "" if is_bare && lead.contains("ms") => 1,
            "" if is_bare && (lead.contains("after") || lead.contains("seconds")) => SECOND,
            _ => break,
        };
        let amount = part[1].parse::<f64>().unwrap_or(1.0);
        *total.get_or_insert(0.0) += amount * unit as f64;
    }
    total.map(|total: f64| total.ceil() as i64)
}

/// A time of day, on the stated day or else the next time that it comes round.
fn calendar_time(phrase: &str, failed_at: Instant, offset_at: OffsetAt<'_>) -> Option<Instant> {
    let date = DATE.captures(phrase);
    let undated = DATE.replace(phrase, " ");
    let is_clock =
        |found: &Captures| ["minute", "half", "named"].iter().any(|p| found.name(p).is_some());
    let clock = CLOCK.captures_iter(&undated).find(is_clock);
    let time = match &clock {
        Some(clock) => time_of_day(clock)?,
        None => date.as_ref().map(|_| NaiveTime::MIN)?,
    };
    let offset = |at| clock.as_ref().map_or(Some(0), |clock| offset(clock, at, offset_at));
    let today = DateTime::from_timestamp_millis(failed_at + offset(failed_at)?)?.date_naive();
    let on = |day: NaiveDate| {
        let local = day.and_time(time).and_utc().timestamp_millis();
        // The offset may change before then, so it is looked up again at the first guess.
        Some(local - offset(local - offset(failed_at)?)?)
    };
    if let Some(date) = date {
        return on(stated_day(&date, today)?);
    }
    let words = || undated.split(|c: char| !c.is_alphabetic());
    let says = |word: &str| words().any(|said| said.eq_ignore_ascii_case(word));
    let weekday = words().find_map(|word| word.parse::<Weekday>().ok());
    let ahead = match (says("today"), says("tomorrow")) {
        (true, _) => 0..=0,
        (_, true) => 1..=1,
        _ => 0..=7,
    };
    let days = ahead.filter_map(|days| today.checked_add_days(Days::new(days)));
    days.filter(|day| weekday.is_none_or(|weekday| day.weekday() == weekday))
        .filter_map(on)
        .find(|at| *at > failed_at)
}

fn number(found: &Captures, name: &str) -> Option<u32> {
    found.name(name)?.as_str().parse().ok()
}

fn time_of_day(clock: &Captures) -> Option<NaiveTime> {
    let initial =
        |name| clock.name(name).map(|word| word.as_str().as_bytes()[0].to_ascii_lowercase());
    let hour = match (initial("named"), initial("half"), number(clock, "hour")) {
        (Some(b'n'), ..) => 12,
        (Some(_), ..) => 0,
        (_, Some(half), Some(hour @ 1..=12)) => hour % 12 + if half == b'p' { 12 } else { 0 },
        (_, None, Some(hour)) => hour,
        _ => return None,
    };
    let [minute, second] = ["minute", "second"].map(|name| number(clock, name).unwrap_or(0));
    NaiveTime::from_hms_opt(hour, minute, second)
}

/// A day without a year is the next one of that name.
fn stated_day(date: &Captures, today: NaiveDate) -> Option<NaiveDate> {
    if let Some(iso) = date.name("iso") {
        return iso.as_str().parse().ok();
    }
    let month: Month = date.name("month").or(date.name("month_last"))?.as_str().parse().ok()?;
    let day = number(date, "day").or(number(date, "day_first"))?;
    let in_year = |year| NaiveDate::from_ymd_opt(year, month.number_from_month(), day);
    match number(date, "year") {
        Some(year) => in_year(year.try_into().ok()?),
        None => in_year(today.year()).filter(|day| *day >= today).or(in_year(today.year() + 1)),
    }
}

/// How far the clock's zone is ahead of UTC at an instant, in milliseconds.
fn offset(clock: &Captures, at: Instant, offset_at: OffsetAt<'_>) -> Option<i64> {
    if let Some(sign) = clock.name("sign") {
        let minutes = number(clock, "hours")? * 60 + number(clock, "minutes").unwrap_or(0);
        return Some(i64::from(minutes) * if sign.as_str() == "-" { -MINUTE } else { MINUTE });
    }
    let zone = clock.name("zone").map_or("UTC", |zone| zone.as_str());
    if let Some((_, minutes)) = MINUTES_EAST.iter().find(|(z, _)| z.eq_ignore_ascii_case(zone)) {
        return Some(minutes * MINUTE);
    }
    let zone = ZONES.iter().find(|(short, _)| *short == zone).map_or(zone, |(_, full)| full);
    Some(i64::from(offset_at(zone, at)?) * SECOND)
}
