//! Instants and spans, both in milliseconds.

use std::{borrow::Cow, fmt, time::Duration};

use chrono::DateTime;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use kiki_wit::types::Instant;

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
/// An action is dated to the start of its sweep, so an hourly limit counts it a little longer.
pub const LIMITED_HOUR: i64 = HOUR + 30 * SECOND;

/// A length of time, written like `90s` or `6h`. It shows its two largest units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(pub i64);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = self.0.max(0);
        let ((large, large_unit), (small, small_unit)) = match span {
            // People say "36h" and "3d".
            _ if span >= 3 * DAY => ((DAY, 'd'), (HOUR, 'h')),
            HOUR.. => ((HOUR, 'h'), (MINUTE, 'm')),
            MINUTE.. => ((MINUTE, 'm'), (SECOND, 's')),
            _ => return write!(f, "{}s", span / SECOND),
        };
        write!(f, "{}{large_unit}", span / large)?;
        match span % large / small {
            0 => Ok(()),
            rest => write!(f, " {rest}{small_unit}"),
        }
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const ALLOWED: std::ops::RangeInclusive<Duration> =
            Duration::from_secs(1)..=Duration::from_secs(365 * 24 * 3600);
        let typed = serde_json::Value::deserialize(deserializer)?;
        // In lower case, because humantime would take "30M" for thirty months.
        let parsed = typed.as_str().map(|text| humantime::parse_duration(&text.to_lowercase()));
        match parsed {
            Some(Ok(span)) if ALLOWED.contains(&span) => Ok(Span(span.as_millis() as i64)),
            _ => Err(de::Error::custom(format_args!(
                "{typed} is not a duration from 1s to 365d, written like 90s, 30m, 6h or 7d"
            ))),
        }
    }
}

impl JsonSchema for Span {
    fn schema_name() -> Cow<'static, str> {
        "Span".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

/// Back-off. Doubling stops at `most`, but never shortens a span that is longer to begin with.
pub fn doubled(span: i64, times: u32, most: i64) -> i64 {
    (span << times.min(20)).min(span.max(most))
}

/// `2026-03-09`, in UTC.
pub fn date(at: Instant) -> String {
    written(at, "%F")
}

/// `2026-03-09T14:05:00Z`, as routes give times.
pub fn iso(at: Instant) -> String {
    written(at, "%FT%TZ")
}

pub fn from_iso(text: &str) -> Option<Instant> {
    Some(DateTime::parse_from_rfc3339(text).ok()?.timestamp_millis())
}

/// `2026-03-09 14:05 UTC`, for sentences that must not change as time passes.
pub fn readable(at: Instant) -> String {
    written(at, "%F %R UTC")
}

fn written(at: Instant, format: &str) -> String {
    DateTime::from_timestamp_millis(at).unwrap_or_default().format(format).to_string()
}
