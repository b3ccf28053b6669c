//! What came of reading an export or live Slack.

use kiki_signals::{Collection, Collector, MAX_CANDIDATES, Sighting};
use kiki_slack::User;
use schemars::JsonSchema;
use serde::Serialize;

pub struct Reading {
    pub collection: Collection,
    /// What should have been read and was not. Any of these makes the reading incomplete.
    pub problems: Vec<Problem>,
    /// What was left out on purpose, or is worth knowing.
    pub notes: Vec<String>,
}

impl Reading {
    pub fn new(collection: Collection, problems: Vec<Problem>, mut notes: Vec<String>) -> Self {
        if collection.patch.strong_ids().len() >= MAX_CANDIDATES {
            notes.push(format!(
                "Only the newest {MAX_CANDIDATES} candidate conventions are kept. To get older \
                 ones, review these and read fewer channels at a time."
            ));
        }
        Self { collection, problems, notes }
    }

    /// Newest first.
    pub fn strong_conventions(&self) -> impl Iterator<Item = &Sighting> {
        self.collection.patch.sightings().iter().filter(|sighting| !sighting.weak)
    }
}

/// A file or a channel that could not be read in full.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Problem {
    pub source: String,
    pub reason: String,
}

impl Problem {
    pub fn new(source: impl Into<String>, reason: impl ToString) -> Self {
        Self { source: source.into(), reason: reason.to_string() }
    }

    pub fn in_channel(name: &str, reason: impl ToString) -> Self {
        Self::new(format!("#{name}"), reason)
    }
}

/// A collector that knows which of `users` are bots, and keeps their names out of topics.
pub fn collector_knowing(users: &[User]) -> Collector {
    let mut collector = Collector::default();
    users.iter().for_each(|user| collector.know_user(user));
    collector
}

pub fn now_millis() -> i64 {
    let since_epoch = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    i64::try_from(since_epoch.as_millis()).unwrap_or(i64::MAX)
}
