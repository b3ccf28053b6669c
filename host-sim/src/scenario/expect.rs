//! What a scenario can expect.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor, value::MapAccessDeserializer};

use super::Cause;
use crate::bindings::tracker::Status;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    pub issue: Option<String>,
    pub exists: Option<bool>,
    pub status: Option<Status>,
    pub assignee: Option<String>,

    pub cause: Option<Cause>,
    pub non_responses: Option<Count>,
    pub proposal: Option<String>,
    pub incidents: Option<Count>,
    pub problems: Option<Count>,

    pub wakes: Option<Count>,
    pub comments: Option<Count>,
    pub posts: Option<Count>,
    pub replies: Option<Count>,
    pub edits: Option<Count>,
    pub activity: Option<Count>,
    pub updates: Option<Count>,
    pub created: Option<Count>,
    pub invokes: Option<Count>,
    pub runs: Option<Count>,
    pub instruction_writes: Option<Count>,
    pub slack_calls: Option<Count>,
    pub failed_hooks: Option<Count>,

    pub agent: Option<String>,
    pub instructions: Option<String>,
    #[serde(default)]
    pub stored: BTreeMap<String, String>,
    #[serde(default)]
    pub says: BTreeMap<Medium, Phrases>,
    #[serde(default)]
    pub never_says: BTreeMap<Medium, Phrases>,
}

/// Where Kiki's words end up.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Comment,
    Wake,
    Post,
    Reply,
    Activity,
    Prompt,
    Description,
    Instructions,
    Problem,
    Log,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum Phrases {
    One(String),
    Many(Vec<String>),
}

impl Phrases {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Phrases::One(phrase) => std::slice::from_ref(phrase),
            Phrases::Many(phrases) => phrases,
        }
    }
}

/// A number, or `{ min, max }` with either bound left out.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Count {
    min: Option<u64>,
    max: Option<u64>,
}

impl Count {
    pub fn admits(self, number: u64) -> bool {
        (self.min.unwrap_or(0)..=self.max.unwrap_or(u64::MAX)).contains(&number)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "{min}"),
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (min, None) => write!(f, "at least {}", min.unwrap_or(0)),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberOrRange)
    }
}

struct NumberOrRange;

impl<'de> Visitor<'de> for NumberOrRange {
    type Value = Count;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or { min, max }")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Count, E> {
        Ok(Count { min: Some(number), max: Some(number) })
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Count, E> {
        self.visit_u64(number.try_into().map_err(|_| E::custom("a total cannot be negative"))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Count, A::Error> {
        match Count::deserialize(MapAccessDeserializer::new(map))? {
            Count { min: None, max: None } => Err(Error::custom("give `min`, `max` or both")),
            Count { min: Some(min), max: Some(max) } if min > max => {
                Err(Error::custom("`min` is above `max`"))
            }
            range => Ok(range),
        }
    }
}
