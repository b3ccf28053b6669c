use chrono::DateTime;
use kiki_core::{
    failure::reset_time,
    time::{Instant, iso},
};

fn at(time: &str) -> Instant {
    DateTime::parse_from_rfc3339(time).unwrap().timestamp_millis()
}

/// Los Angeles starts its summer time on the Sunday after the failure.
fn offset_at(zone: &str, when: Instant) -> Option<i32> {
    match zone {
        "Asia/Kolkata" => Some(19_800),
        "America/Los_Angeles" if when < at("2026-03-08T10:00:00Z") => Some(-8 * 3600),
        "America/Los_Angeles" => Some(-7 * 3600),
        _ => None,
    }
}

/// The run failed on a Friday.
fn read(words: &str) -> Option<String> {
    reset_time(words, at("2026-03-06T09:00:00Z"), &offset_at).map(iso)
}

#[test]
fn times_are_read_in_any_zone_and_form() {
    for (words, expected) in [
        ("You've hit your limit · resets 12pm (UTC)", "03-06T12:00:00"),
        ("resets 2:30am (UTC)", "03-07T02:30:00"),
        ("resets 12am", "03-07T00:00:00"),
        ("resets 3pm (Asia/Kolkata)", "03-06T09:30:00"),
        ("resets Mar 9, 8am (America/Los_Angeles)", "03-09T15:00:00"),
        ("resets Mar 7 at 8am (America/Los_Angeles)", "03-07T16:00:00"),
        ("Resets Monday 9:00 AM PT", "03-09T16:00:00"),
        ("Your limit will reset at 5 p.m. EST.", "03-06T22:00:00"),
        ("resets at 18:05 (UTC+5:30)", "03-06T12:35:00"),
        ("resets 03:16 on 10 Mar", "03-10T03:16:00"),
        ("resets tomorrow at noon", "03-07T12:00:00"),
        ("quota resets at midnight UTC", "03-07T00:00:00"),
        ("or try again at Mar 8th, 2026 3:45 PM.", "03-08T15:45:00"),
        ("blocked until 2026-03-07T01:02:03.500+02:00", "03-06T23:02:03"),
        ("You will regain access on 2026-03-10 at 00:00 UTC.", "03-10T00:00:00"),
        ("Try again in 2 days 3 hours and 1 minute.", "03-08T12:01:00"),
        ("Your quota will reset after 45m17s.", "03-06T09:45:17"),
        ("Please retry in 20.5s", "03-06T09:00:20"),
        ("try again in an hour", "03-06T10:00:00"),
        ("Retry-After: 120", "03-06T09:02:00"),
        ("retryDelayMs: 60000.0", "03-06T09:01:00"),
        (r#"{"resets_in_seconds":600}"#, "03-06T09:10:00"),
        ("Claude AI usage limit reached|1772798400", "03-06T12:00:00"),
    ] {
        assert_eq!(read(words), Some(format!("2026-{expected}Z")), "{words}");
    }
}

#[test]
fn a_time_that_is_unreadable_past_or_far_off_is_ignored() {
    for words in [
        "try again later",
        "the run began at 11:00",
        "resets 25:00",
        "resets 13pm",
        "resets Feb 30, 8am",
        "resets 3pm (Mars/Olympus)",
        "resets Mar 5, 8am (UTC)",
        "resets today at 8am",
        "resets Mar 15, 8am (UTC)",
        "try again in 9 days",
        "try again in 99999999999999999999999 days",
        "retry 3 of 5 failed",
    ] {
        assert_eq!(read(words), None, "{words}");
    }
}

#[test]
fn a_day_without_a_year_may_be_in_the_next() {
    let reset = reset_time("resets Jan 2, 1am", at("2026-12-30T00:00:00Z"), &offset_at);
    assert_eq!(reset, Some(at("2027-01-02T01:00:00Z")));
}
