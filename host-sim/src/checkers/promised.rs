//! What Kiki may do: the settings, read independently of the component with the manual's defaults,
//! and the remedies that people have asked for.

use std::collections::HashSet;

use serde_json::Value;

use super::mandates::Mandates;
use crate::journal::Entry;
use crate::time::{DAY, HOUR, MINUTE, Span};

pub struct Promised {
    pub acts: bool,
    pub wakes_per_sweep: usize,
    pub wakes_per_hour: usize,
    pub reassigns: bool,
    pub resets_to_todo: bool,
    pub recovers_parked: bool,
    pub brakes: bool,
    /// The remedies that a setting has let Kiki start so far.
    pub unasked_remedies: HashSet<&'static str>,
    fallbacks: Value,
    pub max_run: i64,
    pub loop_runs: usize,
    pub loop_window: i64,
    pub mandates: Mandates,
    /// A wait or a count may have begun under earlier settings, so these are the loosest so far.
    pub stall_after: i64,
    pub cooldown: i64,
    /// How long Kiki remembers an issue that it no longer sees.
    pub memory: i64,
    pub limit: usize,
    pub no_progress_limit: usize,
    approvers: Vec<String>,
    responders: Vec<String>,
}

impl Default for Promised {
    fn default() -> Self {
        Promised {
            acts: false,
            wakes_per_sweep: 0,
            wakes_per_hour: 0,
            reassigns: false,
            resets_to_todo: false,
            recovers_parked: false,
            brakes: false,
            unasked_remedies: HashSet::new(),
            fallbacks: Value::Null,
            max_run: 0,
            loop_runs: 0,
            loop_window: 0,
            mandates: Mandates::default(),
            stall_after: i64::MAX,
            cooldown: i64::MAX,
            memory: DAY,
            limit: 0,
            no_progress_limit: 0,
            approvers: Vec::new(),
            responders: Vec::new(),
        }
    }
}

impl Promised {
    pub fn update(&mut self, settings: &Value) {
        let reaper = &settings["reaper"];
        let count = |key: &str, default| reaper[key].as_u64().map_or(default, |it| it as usize);
        let span = |key: &str, default| {
            let text = reaper[key].as_str().filter(|text| !text.trim().is_empty());
            text.map_or(default, |text| text.parse().map_or(0, |Span(millis)| millis))
        };
        self.acts = reaper["mode"].as_str().map(str::trim) == Some("act");
        self.wakes_per_sweep = count("wakesPerSweep", 5);
        self.wakes_per_hour = count("wakesPerHour", 20);
        self.reassigns = reaper["reassignToLead"] != false;
        self.resets_to_todo = reaper["resetToTodo"] == true;
        self.recovers_parked = reaper["recoverParked"] == true;
        self.brakes = reaper["brake"] == true;
        self.fallbacks = reaper["fallbacks"].clone();
        let switches = [
            ("brake", self.brakes),
            ("fresh-session", reaper["freshSession"] == true),
            ("fall-back", self.fallbacks.get(0).is_some()),
        ];
        self.unasked_remedies.extend(switches.into_iter().filter(|it| it.1).map(|it| it.0));
        self.max_run = span("maxRun", 4 * HOUR);
        self.loop_runs = count("loopRuns", 20);
        self.loop_window = span("loopWindow", 6 * HOUR);
        self.stall_after = self.stall_after.min(span("stallAfter", 30 * MINUTE));
        self.cooldown = self.cooldown.min(span("cooldown", 6 * HOUR));
        self.memory = self.memory.min(self.loop_window);
        self.limit = self.limit.max(count("limit", 3));
        self.no_progress_limit = self.no_progress_limit.max(count("noProgressLimit", 6));

        self.approvers.extend(users(&settings["proposals"]["approvers"]));
        self.responders.extend(users(&settings["slack"]["responders"]));
    }

    /// Whether an entry gives the agent this model or stand-in. A scenario's agents are named by id.
    pub fn allows(&self, agent: &str, spare: &str) -> bool {
        let is = |it: &Value, name: &str| {
            it.as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case(name))
        };
        self.fallbacks.as_array().into_iter().flatten().any(|it| {
            (is(&it["agentId"], agent) || is(&it["agentId"], "*"))
                && (is(&it["model"], spare) || is(&it["standInId"], spare))
        })
    }

    pub fn names_approver(&self, user: &str) -> bool {
        lists(&self.approvers, user)
    }

    pub fn follow_mandates(&mut self, entry: &Entry) {
        self.mandates.follow(entry, |user| lists(&self.responders, user));
    }
}

fn users(setting: &Value) -> impl Iterator<Item = String> {
    let entries = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
    let words = entries.iter().filter_map(Value::as_str).flat_map(|it| it.split([',', ' ', '\n']));
    words.map(|word| word.trim_matches(['<', '@', '>']).to_uppercase())
}

fn lists(users: &[String], user: &str) -> bool {
    users.iter().any(|listed| listed == "*" || listed.eq_ignore_ascii_case(user))
}
