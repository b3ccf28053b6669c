//! Runs a scenario: at each instant the inputs, then the hooks, then the expectations.

mod agenda;
mod expect;
mod hooks;
mod inputs;
mod page;
mod requests;
mod stats;
mod watch;

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value};

use self::agenda::Agenda;
pub use self::stats::{Stats, Tally};
use self::watch::Watch;
use crate::bindings::hooks::{Caller, Job, Request};
use crate::checkers::{self, Violation};
use crate::component::{Component, Ending, Hook};
use crate::journal::{Entry, Fact};
use crate::scenario::{PERSON, Scenario, ScenarioFile, Step, is_read_route};
use crate::time::Span;
use crate::world::{Settings, World};

/// A component that keeps trapping has shown all that it will.
const MOST_TRAPS: u32 = 5;

#[derive(Clone, Default)]
pub struct Options {
    /// Settings that hold throughout, whatever the scenario says.
    pub settings: Map<String, Value>,
    /// The stats list each hook, beside their totals.
    pub lists_hooks: bool,
}

impl Options {
    /// The component's complaint about one of these settings, if it has one.
    pub fn invalid_setting(&self, component: &Component) -> Option<String> {
        let errors = settings_errors(component, Settings::new(&Map::new(), &self.settings).value());
        errors
            .into_iter()
            .find(|error| self.settings.keys().any(|key| error.contains(&format!("({key})"))))
    }
}

fn settings_errors(component: &Component, settings: &Value) -> Vec<String> {
    let request = Request {
        route: "check-settings".into(),
        caller: Caller::Board(PERSON.into()),
        query: Vec::new(),
        body: settings.to_string(),
    };
    let (ending, _) = component.run(&mut World::default(), &Hook::Request(request));
    let Ending::Answered(response) = ending else { return Vec::new() };
    let answer: Value = serde_json::from_str(&response.body).unwrap_or_default();
    items(&answer, "errors").filter_map(Value::as_str).map(String::from).collect()
}

fn first_invalid_settings(component: &Component, journal: &[Entry]) -> Option<(i64, String)> {
    let mut seen = HashSet::new();
    journal.iter().find_map(|entry| match &entry.fact {
        Fact::Settings(settings) if seen.insert(settings) => {
            Some((entry.at, settings_errors(component, settings).into_iter().next()?))
        }
        _ => None,
    })
}

pub struct Replayed {
    pub journal: Vec<Entry>,
    pub violations: Vec<Violation>,
    pub stats: Stats,
    pub simulated: i64,
    /// What the status route answered at the end.
    pub status: Value,
    /// When the settings were first invalid, and why.
    pub invalid_settings: Option<(i64, String)>,
}

impl Replayed {
    pub fn failures(&self) -> impl Iterator<Item = &Entry> {
        self.journal.iter().filter(|entry| matches!(entry.fact, Fact::Failure))
    }

    pub fn passed(&self) -> bool {
        self.violations.is_empty() && self.failures().next().is_none()
    }
}

struct Replay<'a> {
    component: &'a Component,
    file: &'a ScenarioFile,
    world: World,
    stats: Stats,
    /// Hooks that events will cause, by time since the start.
    events: Vec<(i64, Hook)>,
    proposal_states: BTreeMap<String, String>,
    watch: Watch,
    traps: u32,
}

pub fn replay(component: &Component, file: &ScenarioFile, options: &Options) -> Replayed {
    let scenario = &file.scenario;
    let world = World::new(scenario, Settings::new(&scenario.config, &options.settings));
    let mut replay = Replay {
        component,
        file,
        world,
        stats: Stats { each: options.lists_hooks.then(Vec::new), ..Stats::default() },
        events: Vec::new(),
        proposal_states: BTreeMap::new(),
        watch: Watch::default(),
        traps: 0,
    };
    replay.run(scenario);
    let status = replay.status();
    replay.note_shown(&status);
    let Replay { world, mut stats, .. } = replay;
    stats.most_stored = world.most_stored;
    let violations = checkers::check(&world, &status, scenario);
    let invalid_settings = first_invalid_settings(component, &world.journal);
    Replayed {
        journal: world.journal,
        invalid_settings,
        violations,
        stats,
        simulated: world.clock.elapsed,
        status,
    }
}

impl Replay<'_> {
    fn run(&mut self, scenario: &Scenario) {
        let mut agenda = Agenda::of(scenario);
        let mut now = 0;
        while now <= scenario.until.0 && self.traps < MOST_TRAPS {
            self.world.clock.advance_to(now);
            if scenario.settles_after.is_some_and(|healed| now >= healed.0) {
                self.world.heal();
            }
            self.instant(scenario, &agenda.take_due(now));

            let next_multiple = |Span(period)| (now / period + 1) * period;
            let ticks = [scenario.heartbeat, scenario.job_interval].map(next_multiple);
            let end = Some(scenario.until.0).filter(|until| *until > now);
            let others = [agenda.next_time(), self.world.next_timer(), end].into_iter().flatten();
            let events = self.events.iter().map(|(at, _)| *at);
            now = others.chain(events).fold(ticks[0].min(ticks[1]), i64::min);
        }
    }

    fn instant(&mut self, scenario: &Scenario, steps: &[(usize, &Step)]) {
        let now = self.world.clock.elapsed;
        self.world.fire_timers();
        for (_, step) in steps {
            self.apply_inputs(step);
        }
        self.world.fire_timers();

        for (index, step) in steps {
            self.run_hooks(*index, step);
        }
        while let Some(due) = self.events.iter().position(|(at, _)| *at <= now) {
            let (_, hook) = self.events.remove(due);
            self.call(&hook);
        }
        if now % scenario.heartbeat.0 == 0 {
            self.call(&Hook::Heartbeat);
        }
        if now % scenario.job_interval.0 == 0 {
            for job in [Job::Proposals, Job::Maintenance, Job::Signals] {
                self.call(&Hook::Schedule { job, manual: false });
            }
        }
        self.world.let_people_race();
        self.world.fire_timers();

        for (index, step) in steps {
            if let Some(request) = step.request.as_ref().filter(|it| is_read_route(&it.route)) {
                self.request(*index, request);
            }
            if let Some(expect) = &step.expect {
                self.expect(*index, expect);
            }
        }
    }

    /// Records what became of a step's checks, with the step's line if one failed.
    fn judge(&mut self, step: usize, issue: Option<&str>, met: String, unmet: Vec<String>) {
        let issue = issue.and_then(|id| self.world.issues.find(id));
        if unmet.is_empty() {
            self.world.record("expect", issue, met, Fact::Met);
        }
        for miss in unmet {
            let text = format!("{miss} (line {})", self.line_of_step(step));
            self.world.record("FAILED", issue, text, Fact::Failure);
        }
    }

    fn line_of_step(&self, step: usize) -> usize {
        self.file.line_of(&format!("steps.{step}"))
    }
}

fn items<'a>(value: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[list].as_array().into_iter().flatten()
}
