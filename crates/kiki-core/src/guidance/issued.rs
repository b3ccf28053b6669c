//! Each agent's guidance as it was last made, and what became of it.

use std::collections::BTreeMap;

use kiki_signals::Summary;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    catalog::Catalog,
    lines::{Line, lines},
    listing::Listing,
};
use crate::{
    api::guidance::ConventionList,
    stored::Document,
    time::{Instant, MINUTE},
};

/// What seldom changes is looked at on every fifth minute. Keeping no time of the last look saves a write.
const RECHECK_MINUTES: i64 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Issued {
    pub basis: Basis,
    /// Saved before anything that the basis rests on, so that a crash leaves no stale basis.
    #[serde(alias = "profileChanged")]
    pub sources_changed: bool,
    /// `guidance.enabled`, as the agents' entries reflect it.
    pub enabled: bool,
    /// Saved before the first block is written. It stays set, as an editor that is still open can
    /// save a block back at any time.
    pub blocks_written: bool,
    pub agents: BTreeMap<String, Given>,
    /// It rests on what the basis rests on.
    #[serde(default)]
    pub listing: Listing,
    /// The issues that reviews cite, and that were private when the basis was made.
    #[serde(default)]
    pub concealed: Vec<String>,
}

impl Document for Issued {
    const KEY: &'static str = "guidance";
    const VERSION: u32 = 3;

    /// Version 1 worded habits otherwise, and forgot that it had written blocks once they were gone.
    /// Version 2 had no listing.
    fn migrate(_: u32, data: Value) -> serde_json::Result<Value> {
        let mut issued: Self = serde_json::from_value(data)?;
        issued.sources_changed = true;
        issued.blocks_written |= !issued.agents.is_empty();
        serde_json::to_value(issued)
    }
}

/// What guidance needs of the profile and the catalog, which are too large to read in every hook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Basis {
    /// The setting that the lines were made with. Empty until there is anything.
    pub time_zone: String,
    pub lines: Vec<Line>,
    /// The ids of the conventions that await review.
    pub candidates: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub text: String,
    pub delivery: Delivery,
    /// Since when the agent has had its guidance without a break, whatever the text was.
    #[serde(default)]
    pub since: Option<Instant>,
    /// The files that were its instructions, the present one last.
    #[serde(default)]
    pub files: Vec<String>,
    /// Why a block is still in one of the others.
    #[serde(default)]
    pub leftover: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Delivery {
    /// The file holds no block, and should not.
    Nothing,
    /// The text was read back from what the agent gets, first at this time.
    Delivered(Instant),
    NoFile,
    /// The file holds the text, but it is not known to be what the agent gets.
    Unconfirmed,
    /// The file is also that of the agent with this name, and holds that agent's block.
    SharedWith(String),
    /// Why the file could not be brought up to date, as the end of a sentence.
    Failed(String),
}

impl Basis {
    pub fn of(summary: &Summary, catalog: &Catalog, time_zone: &str, zone_is_known: bool) -> Self {
        let zone = zone_is_known.then_some(time_zone);
        Self {
            time_zone: time_zone.to_owned(),
            lines: summary.patterns.iter().flat_map(|pattern| lines(pattern, zone)).collect(),
            candidates: catalog
                .list(ConventionList::Review)
                .iter()
                .map(|entry| entry.id.clone())
                .collect(),
        }
    }
}

impl Given {
    pub fn holds(&self, text: &str) -> bool {
        matches!(self.delivery, Delivery::Delivered(_)) && self.text == text
    }
}

pub fn is_time_to_recheck(now: Instant) -> bool {
    (now / MINUTE) % RECHECK_MINUTES == 0
}

impl Issued {
    pub fn is_stale(&self, time_zone: &str) -> bool {
        let has_basis = !self.basis.time_zone.is_empty();
        self.sources_changed || has_basis && self.basis.time_zone != time_zone
    }

    /// Whether the job should make and deliver every agent's text now. Paperclip sends no event for
    /// a hire, or for a file that an open editor saves back, so that is every minute.
    pub fn is_due(&self, time_zone: &str, enabled: bool, now: Instant) -> bool {
        self.is_stale(time_zone)
            || self.enabled != enabled
            || self.blocks_written && (enabled || is_time_to_recheck(now))
    }
}
