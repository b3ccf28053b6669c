//! A message's `ts`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MICROS: i64 = 1_000_000;

/// A message's id within its channel, which is also its time. It is never held as a float, and
/// always written with six decimals: given seven, Slack returns nothing and no error.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ts(i64);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a Slack timestamp looks like 1700000000.000200")]
pub struct BadTs;

impl Ts {
    /// Times before 1970 become zero.
    pub fn from_micros(micros: i64) -> Self {
        Self(micros.max(0))
    }

    pub fn from_millis(millis: i64) -> Self {
        Self::from_micros(millis.saturating_mul(1000))
    }

    pub fn micros(self) -> i64 {
        self.0
    }

    pub fn millis(self) -> i64 {
        self.0 / 1000
    }

    pub fn seconds(self) -> i64 {
        self.0 / MICROS
    }
}

impl FromStr for Ts {
    type Err = BadTs;

    fn from_str(text: &str) -> Result<Self, BadTs> {
        let (seconds, decimals) = text.split_once('.').unwrap_or((text, ""));
        let digits = || seconds.bytes().chain(decimals.bytes());
        // Eleven digits reach the year 5138, and cannot overflow.
        if !(1..=11).contains(&seconds.len()) || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(BadTs);
        }
        let padded = digits().chain(std::iter::repeat(b'0')).take(seconds.len() + 6);
        Ok(Self(padded.fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))))
    }
}

impl fmt::Display for Ts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:06}", self.0 / MICROS, self.0 % MICROS)
    }
}

impl Serialize for Ts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Ts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(TsVisitor)?.ok_or_else(|| de::Error::custom(BadTs))
    }
}

/// Reads `null` and `""` as none.
pub(crate) fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Ts>, D::Error> {
    deserializer.deserialize_any(TsVisitor)
}

struct TsVisitor;

impl de::Visitor<'_> for TsVisitor {
    type Value = Option<Ts>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a Slack timestamp such as \"1700000000.000200\"")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        (!text.is_empty()).then(|| text.parse().map_err(E::custom)).transpose()
    }
}
