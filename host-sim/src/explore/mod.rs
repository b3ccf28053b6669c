//! Seeded random worlds with faults. Each is an ordinary scenario, so any failure can be replayed.

mod company;
mod decisions;
mod dice;
mod fallbacks;
mod fixes;
mod print;
mod shrink;
mod trouble;

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;

use crate::component::Component;
use crate::journal::Fact;
use crate::replay::{Options, Replayed, replay};
use crate::scenario::{BadInput, Sabotage, ScenarioFile};

pub struct Explorer<'a> {
    pub component: &'a Component,
    pub sabotage: Option<Sabotage>,
}

#[derive(Clone)]
pub struct Failure {
    /// The invariant, or `panic`.
    pub rule: &'static str,
    pub at: i64,
    pub text: String,
}

/// How much was tried, so that a pass cannot come from worlds where nothing happens.
#[derive(Default)]
pub struct Findings {
    pub worlds: u64,
    pub simulated: i64,
    pub hooks: u64,
    pub faults: u64,
    pub wakes: u64,
    pub posts: u64,
    pub approvals: u64,
    pub presses: u64,
    /// The fixes that began, whoever asked.
    pub fixes: u64,
    /// Those of them that were fallbacks, and those that ended as `mended`.
    pub fallbacks: u64,
    pub mends: u64,
    /// Each failing seed with its first failure of each rule, in order of seed and time.
    pub failures: Vec<(u64, Failure)>,
}

impl Explorer<'_> {
    /// Runs `worlds` seeds from `first` on, on `threads` threads.
    pub fn explore(
        &self,
        first: u64,
        worlds: u64,
        threads: usize,
        each: impl Fn(&Findings) + Sync,
    ) -> Findings {
        let (taken, findings) = (AtomicU64::new(0), Mutex::new(Findings::default()));
        let work = || {
            let offsets = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            for seed in offsets.take_while(|it| *it < worlds).map(|it| first.wrapping_add(it)) {
                let tried = attempt(self.component, &self.world(seed));
                let (failures, replayed) =
                    tried.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                let mut findings = findings.lock().expect("no thread panics");
                findings.add(&replayed);
                let mut rules = HashSet::new();
                let firsts = failures.into_iter().filter(|failure| rules.insert(failure.rule));
                findings.failures.extend(firsts.map(|failure| (seed, failure)));
                each(&findings);
            }
        };
        std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
        let mut findings = findings.into_inner().expect("no thread panics");
        findings.failures.sort_by_key(|(seed, _)| *seed);
        findings
    }

    /// The seed's whole scenario, as TOML.
    pub fn scenario(&self, seed: u64) -> String {
        print::to_toml(&self.world(seed))
    }

    /// A small scenario that fails as the seed does, as TOML.
    pub fn shrunk(&self, seed: u64, failure: &Failure) -> String {
        let (mut scenario, failure) =
            shrink::shrink(self.component, self.world(seed), failure.clone());
        scenario["about"] =
            format!("Seed {seed}, shrunk. {}: {}", failure.rule, failure.text).into();
        print::to_toml(&scenario)
    }

    fn world(&self, seed: u64) -> Value {
        let mut scenario = company::generate(seed);
        scenario["sabotage"] = self.sabotage.map(|bug| bug.to_string()).into();
        scenario
    }
}

/// The failures, earliest first.
fn attempt(component: &Component, scenario: &Value) -> Result<(Vec<Failure>, Replayed), BadInput> {
    let file = ScenarioFile::parse("generated.toml", &print::to_toml(scenario))?;
    let replayed = replay(component, &file, &Options::default());
    let panics =
        replayed.failures().map(|it| Failure { rule: "panic", at: it.at, text: it.text.clone() });
    let broken = replayed.violations.iter().map(|it| {
        let issue = it.issue.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        Failure { rule: it.rule, at: it.at, text: format!("{}{issue}", it.text) }
    });
    let mut failures: Vec<_> = panics.chain(broken).collect();
    failures.sort_by_key(|failure| failure.at);
    Ok((failures, replayed))
}

impl Findings {
    fn add(&mut self, replayed: &Replayed) {
        self.worlds += 1;
        self.simulated += replayed.simulated;
        self.hooks += replayed.stats.hooks.values().map(|tally| tally.count).sum::<u64>();
        for entry in &replayed.journal {
            match &entry.fact {
                Fact::FaultStruck { .. } => self.faults += 1,
                Fact::Woke { .. } => self.wakes += 1,
                Fact::FixBegan(fix) => {
                    self.fixes += 1;
                    self.fallbacks += u64::from(fix.remedy == "fall-back");
                }
                Fact::FixIs { state, .. } if state == "mended" => self.mends += 1,
                Fact::Pressed { .. } => self.presses += 1,
                Fact::Posted(_) => self.posts += 1,
                Fact::ProposalIs(state) if state == "approved" => self.approvals += 1,
                _ => {}
            }
        }
    }
}
