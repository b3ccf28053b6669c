//! Durations as scenarios write them, and the simulated clock.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
const LONGEST_DAYS: i64 = 3650;

/// A length of time in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Value")]
pub struct Span(pub i64);

impl std::str::FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let duration = humantime::parse_duration(text.trim())
            .map_err(|_| format!("`{text}` is not a duration such as 90s, 30m, 6h or 7d"))?;
        match i64::try_from(duration.as_millis()) {
            Ok(millis) if millis <= LONGEST_DAYS * DAY => Ok(Span(millis)),
            _ => Err(format!("`{text}` is longer than the limit of {LONGEST_DAYS}d")),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        let mut rest = self.0.abs();
        for (unit, name) in [(DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s"), (1, "ms")] {
            if rest >= unit {
                text += &format!("{}{name}", rest / unit);
                rest %= unit;
            }
        }
        f.pad(if text.is_empty() { "0s" } else { &text })
    }
}

impl TryFrom<Value> for Span {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        value.as_str().ok_or("expected a duration in quotes, such as \"30m\"")?.parse()
    }
}

/// A move of the wall clock in milliseconds, written `+2h` or `-90m`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Jump(pub i64);

impl TryFrom<String> for Jump {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let sign = if text.starts_with('-') { -1 } else { 1 };
        Ok(Jump(sign * text.trim_start_matches(['+', '-']).parse::<Span>()?.0))
    }
}

/// Time since the start, which only grows, and the wall clock, which may jump.
#[derive(Default)]
pub struct Clock {
    pub elapsed: i64,
    wall_at_start: i64,
    jumped_forward: i64,
    /// Writes take time, so what a hook writes is dated after the `now` that it read.
    lag: i64,
}

impl Clock {
    pub fn starting_at(wall_at_start: i64) -> Self {
        Clock { wall_at_start, ..Clock::default() }
    }

    pub fn wall(&self) -> i64 {
        self.wall_at_start + self.elapsed + self.lag
    }

    /// Never runs slower than the wall clock, so no wait that Kiki kept looks short by it.
    pub fn fastest(&self) -> i64 {
        self.elapsed + self.jumped_forward
    }

    pub fn advance_to(&mut self, elapsed: i64) {
        self.lag = (self.lag - (elapsed - self.elapsed)).max(0);
        self.elapsed = elapsed;
    }

    pub fn spend_on_write(&mut self) {
        self.lag += 1;
    }

    pub fn jump(&mut self, Jump(millis): Jump) {
        self.wall_at_start += millis;
        self.jumped_forward += millis.max(0);
    }
}
