//! What a scenario can expect.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Cause;
use crate::bindings::tracker::Status;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    pub issue: Option<String>,
    pub exists: Option<bool>,
    pub status: Option<Status>,
    pub assignee: Option<String>,
    /// The value `none` stands for a key that is not overridden.
    #[serde(default)]
    pub overrides: BTreeMap<String, String>,
    pub live_runs: Option<Count>,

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
    pub notices: Option<Count>,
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
    pub former_instructions: Option<String>,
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
    Notice,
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
#[serde(try_from = "Value")]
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

impl TryFrom<Value> for Count {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a number or a table with `min` or `max`")]
        struct Range {
            min: Option<u64>,
            max: Option<u64>,
        }
        let range = if value.is_number() { json!({ "min": value, "max": value }) } else { value };
        match serde_json::from_value(range).map_err(|error| error.to_string())? {
            Range { min: None, max: None } => Err("give `min`, `max` or both".into()),
            Range { min: Some(min), max: Some(max) } if min > max => {
                Err("`min` is above `max`".into())
            }
            Range { min, max } => Ok(Count { min, max }),
        }
    }
}
