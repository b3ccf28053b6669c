//! What every decision of one sweep shares.

use std::collections::BTreeMap;

use kiki_wit::{
    agents::Agent,
    tracker::{Issue, Party, Status},
};
use serde::{Deserialize, Serialize};

use super::ById;
use crate::{settings::Reaper, stored::Document, time::Instant};

/// Issues that a board member told Kiki to leave alone, by id. They hold in every mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exemptions(pub BTreeMap<String, Exemption>);

impl Document for Exemptions {
    const KEY: &'static str = "exemptions";
}

impl Exemptions {
    pub const LIMIT: usize = 1000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exemption {
    pub identifier: String,
    pub by: String,
    pub at: Instant,
}

pub struct Scene<'a> {
    pub now: Instant,
    pub settings: &'a Reaper,
    pub agents: &'a [Agent],
    pub exemptions: &'a Exemptions,
    by_id: ById<&'a str, &'a Agent>,
}

impl<'a> Scene<'a> {
    pub fn new(
        now: Instant,
        settings: &'a Reaper,
        agents: &'a [Agent],
        exemptions: &'a Exemptions,
    ) -> Self {
        let by_id = agents.iter().map(|agent| (agent.id.as_str(), agent)).collect();
        Self { now, settings, agents, exemptions, by_id }
    }

    pub fn agent(&self, id: &str) -> Option<&'a Agent> {
        self.by_id.get(id).copied()
    }

    /// The assignee, if this is an open issue of an agent and nobody exempted it.
    pub fn watched(&self, issue: &Issue) -> Option<&'a Agent> {
        let open = is_active(issue.status) || issue.status == Status::Blocked;
        let agent = assigned_agent(issue).filter(|_| open)?;
        self.agent(agent).filter(|_| !self.exemptions.0.contains_key(&issue.id))
    }

    pub fn stall_after(&self) -> i64 {
        self.settings.stall_after.0
    }

    /// Whether `stallAfter` has passed since then.
    pub fn is_long_ago(&self, at: Instant) -> bool {
        self.now - at >= self.stall_after()
    }
}

pub(super) fn is_active(status: Status) -> bool {
    matches!(status, Status::Todo | Status::InProgress | Status::InReview)
}

pub(super) fn assigned_agent(issue: &Issue) -> Option<&str> {
    match &issue.assignee {
        Some(Party::Agent(id)) => Some(id),
        _ => None,
    }
}
