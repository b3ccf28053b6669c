//! Each agent's guidance as it was last made, and what became of it.

use std::collections::BTreeMap;

use kiki_signals::Summary;
use serde::{Deserialize, Serialize};

use super::{Line, lines::lines};
use crate::{
    stored::Document,
    time::{Instant, MINUTE},
};

/// Agents and their files are looked at on every fifth minute. Keeping no time of the last look
/// saves a write.
const RECHECK_MINUTES: i64 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Issued {
    pub basis: Basis,
    /// Saved before the profile is, so that a crash between the two leaves no stale basis.
    pub profile_changed: bool,
    /// `guidance.enabled`, as the agents' entries reflect it.
    pub enabled: bool,
    /// Saved before any block is written, and cleared once every block is gone.
    pub blocks_written: bool,
    pub agents: BTreeMap<String, Given>,
}

impl Document for Issued {
    const KEY: &'static str = "guidance";
}

/// What guidance needs of the profile, which is too large to read for every agent and hook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Basis {
    /// The setting that the lines were made with. Empty until there is a profile.
    pub time_zone: String,
    pub lines: Vec<Line>,
    /// The ids of the candidate conventions.
    pub candidates: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub text: String,
    pub delivery: Delivery,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Delivery {
    /// The file holds no block, and should not.
    Nothing,
    /// The file was seen to hold the text, first at this time.
    Delivered(Instant),
    NoFile,
    /// The file is also that of the agent with this name, and holds that agent's block.
    SharedWith(String),
    /// Why the file could not be brought up to date, as the end of a sentence.
    Failed(String),
}

impl Basis {
    pub fn of(summary: &Summary, time_zone: &str, zone_is_known: bool) -> Self {
        let zone = zone_is_known.then_some(time_zone);
        Self {
            time_zone: time_zone.to_owned(),
            lines: summary.patterns.iter().flat_map(|pattern| lines(pattern, zone)).collect(),
            candidates: summary.conventions.iter().map(|it| it.id.clone()).collect(),
        }
    }
}

impl Issued {
    pub fn is_stale(&self, time_zone: &str) -> bool {
        let has_profile = !self.basis.time_zone.is_empty();
        self.profile_changed || has_profile && self.basis.time_zone != time_zone
    }

    /// Whether the job should make and deliver every agent's text now.
    pub fn is_due(&self, time_zone: &str, enabled: bool, now: Instant) -> bool {
        let in_use = enabled || self.blocks_written || !self.agents.is_empty();
        self.is_stale(time_zone)
            || self.enabled != enabled
            || in_use && (now / MINUTE) % RECHECK_MINUTES == 0
    }
}
