//! A model provider that fails the whole fleet.

use std::collections::BTreeMap;

use kiki_wit::{
    agents::{Agent, Availability},
    types::{Run, RunState},
};
use serde::{Deserialize, Serialize};

use super::{Ledger, Scene};
use crate::time::Instant;

const AGENTS_THAT_MAKE_AN_OUTAGE: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outage {
    pub since: Instant,
    /// When each agent's run first failed in it.
    pub agents: BTreeMap<String, Instant>,
    /// The latest probe, or when the outage was noticed.
    pub probed_at: Instant,
    pub probes: u32,
}

impl Ledger {
    pub fn is_in_outage(&self, agent: &Agent) -> bool {
        self.outage.as_ref().is_some_and(|outage| outage.agents.contains_key(&agent.id))
    }

    pub(super) fn follow_outage(&mut self, scene: &Scene) {
        let employed = |agent: &&Agent| agent.availability != Availability::Terminated;
        if let Some(outage) = &mut self.outage {
            outage.probed_at = outage.probed_at.min(scene.now);
            outage.agents.retain(|id, _| scene.agent(id).filter(employed).is_some());
            let recovered_at = outage.agents.iter().filter_map(|(id, failed_at)| {
                scene.agent(id)?.last_success_at.filter(|at| at > failed_at)
            });
            let abandoned_at = outage.agents.is_empty().then_some(scene.now);
            if let Some(ended_at) = recovered_at.max().or(abandoned_at) {
                self.outage = None;
                self.outage_ended_at = ended_at;
            }
        }

        let failures = scene.agents.iter().filter(employed).filter_map(|agent| {
            let run = agent.latest_runs.first().filter(|run| failed_on_provider(run))?;
            Some((&agent.id, run.ended_at.filter(|at| *at > self.outage_ended_at)?))
        });
        let failures: Vec<_> = failures.collect();
        if self.outage.is_none() && failures.len() >= AGENTS_THAT_MAKE_AN_OUTAGE {
            let since = failures.iter().map(|(_, at)| *at).min().unwrap_or(scene.now);
            let agents = BTreeMap::new();
            self.outage = Some(Outage { since, agents, probed_at: scene.now, probes: 0 });
        }
        if let Some(outage) = &mut self.outage {
            for (agent, failed_at) in failures {
                outage.agents.entry(agent.clone()).or_insert(failed_at);
            }
        }
    }
}

/// Quota, rate limit or authentication. Adapters share no error codes, so this reads the words.
pub(super) fn failed_on_provider(run: &Run) -> bool {
    const SIGNS: &[&str] = &[
        " quota ",
        " rate limit",
        " ratelimit",
        " too many requests ",
        " usage limit",
        " hit your limit ",
        " credit balance ",
        " resource exhausted ",
        " auth ",
        " authenticat",
        " unauthenticated ",
        " unauthorized ",
        " api key ",
        " not logged in ",
        " 401 ",
        " 429 ",
    ];
    let Some(error) = run.error.as_ref().filter(|_| run.state == RunState::Failed) else {
        return false;
    };
    let words = format!(" {error} ").to_ascii_lowercase();
    let words = words.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    SIGNS.iter().any(|sign| words.contains(sign)) && !words.contains(" disk quota ")
}
