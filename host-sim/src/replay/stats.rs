//! What the hooks used.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::component::Usage;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub hooks: BTreeMap<&'static str, Tally>,
    /// Heartbeats that had no effect but on Kiki's own state.
    pub quiet_sweeps: Tally,
    /// The issues that those sweeps listed, added up.
    pub issues_swept_quietly: u64,
    /// The most bytes ever stored at once.
    pub most_stored: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub count: u64,
    pub total_fuel: u64,
    pub most_fuel: u64,
    pub total_calls: u64,
    pub most_calls: u64,
    pub most_memory: usize,
}

impl Stats {
    pub(super) fn add(&mut self, hook: &'static str, usage: Usage) {
        self.hooks.entry(hook).or_default().add(usage);
    }

    pub(super) fn add_quiet_sweep(&mut self, usage: Usage, issues: usize) {
        self.quiet_sweeps.add(usage);
        self.issues_swept_quietly += issues as u64;
    }
}

impl Tally {
    fn add(&mut self, Usage { fuel, memory, calls }: Usage) {
        self.count += 1;
        self.total_fuel += fuel;
        self.most_fuel = self.most_fuel.max(fuel);
        self.total_calls += calls;
        self.most_calls = self.most_calls.max(calls);
        self.most_memory = self.most_memory.max(memory);
    }
}
