//! What the hooks used.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::component::{Hook, Usage};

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
    /// Every hook, if the options ask for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<Vec<Used>>,
}

#[derive(Serialize)]
pub struct Used {
    ms: i64,
    hook: &'static str,
    route: Option<String>,
    #[serde(flatten)]
    usage: Usage,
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
    pub(super) fn add(&mut self, ms: i64, hook: &Hook, usage: Usage) {
        self.hooks.entry(hook.name()).or_default().add(usage);
        if let Some(each) = &mut self.each {
            let route = if let Hook::Request(it) = hook { Some(it.route.clone()) } else { None };
            each.push(Used { ms, hook: hook.name(), route, usage });
        }
    }

    pub(super) fn add_quiet_sweep(&mut self, usage: Usage, issues: usize) {
        self.quiet_sweeps.add(usage);
        self.issues_swept_quietly += issues as u64;
    }
}

impl Tally {
    fn add(&mut self, Usage { fuel, memory, calls, .. }: Usage) {
        self.count += 1;
        self.total_fuel += fuel;
        self.most_fuel = self.most_fuel.max(fuel);
        self.total_calls += calls;
        self.most_calls = self.most_calls.max(calls);
        self.most_memory = self.most_memory.max(memory);
    }
}
