//! All that recovery remembers. `act` and `observe` keep one ledger each.

use serde::{Deserialize, Serialize};

use super::{ById, Cause, Tally, outage::Outage, ration::Ration};
use crate::{outcomes::FollowedWake, settings::Mode, stored::Document, time::Instant};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ledger {
    /// By id. A memo goes when its issue leaves the open statuses.
    pub issues: ById<String, Memo>,
    pub wakes: Ration,
    pub warnings: Ration,
    pub escalations: Ration,
    pub outage: Option<Outage>,
    /// Failures before this belong to an outage that is over.
    pub outage_ended_at: Instant,
    pub followed: Vec<FollowedWake>,
}

impl Document for Ledger {
    const KEY: &'static str = "reaper";
}

impl Ledger {
    pub const OBSERVED_KEY: &'static str = "reaper-observed";

    pub fn key(mode: Mode) -> &'static str {
        if mode == Mode::Act { Self::KEY } else { Self::OBSERVED_KEY }
    }
}

/// For a healthy issue this is two numbers, since every sweep reads all memos.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Memo {
    /// The issue's status version.
    pub stage: u32,
    /// When that stage began. Paperclip does not record it.
    pub since: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<Warning>,
    /// The last sweep's verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall: Option<Stall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub episode: Option<Episode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<Box<Case>>,
}

/// This stage's warning comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Warning {
    Given,
    FailedAt(Instant),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stall {
    pub cause: Cause,
    pub since: Instant,
}

/// From noticing a stall until progress, however often the issue stirs in between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Episode {
    pub noticed_at: Instant,
    /// Kiki woke an agent or told a person, so it may count the recovery.
    pub helped: bool,
}

/// What the issue's own history showed, and what Kiki did about it. A time of zero is never.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Case {
    pub read_at: Instant,
    /// The issue's last update and its last run's end at that reading.
    pub read_through: (Instant, Instant),
    pub life_at: Instant,
    pub person_at: Instant,
    /// The first arrival in review since `person_at`.
    #[serde(skip_serializing_if = "is_unset")]
    pub review_at: Instant,
    pub progress_at: Instant,
    #[serde(skip_serializing_if = "is_unset")]
    pub response_at: Instant,
    /// Kiki's latest wake of any kind. Progress does not clear it.
    #[serde(skip_serializing_if = "is_unset")]
    pub woken_at: Instant,
    #[serde(skip_serializing_if = "is_unset")]
    pub question_pending: bool,
    #[serde(skip_serializing_if = "is_unset")]
    pub parked: Option<Parked>,
    /// The lead who was given the issue. Progress does not clear it.
    #[serde(skip_serializing_if = "is_unset")]
    pub handed_to: Option<String>,
    /// What all runs since the last progress cost.
    #[serde(skip_serializing_if = "is_unset")]
    pub cost_cents: u64,
    #[serde(skip_serializing_if = "is_unset")]
    pub recent_runs: Option<RecentRuns>,
    #[serde(skip_serializing_if = "is_unset")]
    pub tallies: Vec<Tally>,
}

fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Paperclip's own recovery blocked the issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Parked {
    FromWork,
    FromReview,
}

/// The runs within `loopWindow` that came after the last progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecentRuns {
    pub count: u32,
    pub cost_cents: u64,
    pub since: Instant,
}

impl Memo {
    pub fn tally(&self, agent: &str) -> Option<&Tally> {
        self.case.as_ref()?.tallies.iter().find(|tally| tally.agent == agent)
    }
}

impl Case {
    const TALLIES: usize = 16;

    pub(super) fn tally_mut(&mut self, agent: &str) -> &mut Tally {
        let known = self.tallies.iter().position(|tally| tally.agent == agent);
        let index = known.unwrap_or_else(|| {
            if self.tallies.len() == Self::TALLIES {
                self.tallies.remove(0);
            }
            self.tallies.push(Tally { agent: agent.to_owned(), ..Tally::default() });
            self.tallies.len() - 1
        });
        &mut self.tallies[index]
    }
}
