//! One company in a simulated Paperclip, with its Slack workspace.

mod agents;
mod blockers;
mod ending;
mod faults;
mod files;
mod holds;
mod issue_edits;
mod issues;
mod mentions;
mod recovery;
mod rest;
mod rows;
mod run_endings;
mod runs;
mod sabotage;
mod secrets;
mod sessions;
mod settings;
pub mod slack;
#[cfg(test)]
mod tests;
mod timers;
mod wakes;

use std::collections::{BTreeMap, BTreeSet};

pub use self::agents::Agent;
pub use self::sessions::FRESH_SESSION_REASON;
use self::slack::Slack;
use self::{ending::Ending, holds::Holds};
pub use self::{
    faults::*, files::WORKSPACE, issues::*, runs::Cause, runs::PUT_OFF_CODES, settings::Settings,
};
use self::{files::Files, runs::Run};
use crate::bindings::tracker::Actor;
use crate::journal::{Entry, Fact, KIKI, Standing};
use crate::scenario::{HOST, IssueEdit, PERSON, Scenario};
use crate::time::Clock;

pub const COMPANY: &str = "company";

/// Monday 5 January 2026, 09:00 UTC.
const DEFAULT_START: i64 = 1_767_603_600_000;

#[derive(Default)]
pub struct World {
    pub clock: Clock,
    pub settings: Settings,
    pub issues: Issues,
    pub agents: BTreeMap<String, Agent>,
    pub runs: Vec<Run>,
    /// Each with the agent that commented last before it, if one did.
    pub people_comments: Vec<crate::bindings::comments::Comment>,
    /// By the id of each of those, the comment before it on its issue.
    pub said_before: BTreeMap<String, String>,
    holds: Holds,
    secrets: Vec<String>,
    pub files: Files,
    pub slack: Slack,
    /// The latest batch for the webhook, which the worker forgets when it dies.
    pub webhook_batch: Option<(i64, crate::bindings::webhook::Progress)>,
    pub store: BTreeMap<String, String>,
    pub faults: Faults,
    pub journal: Vec<Entry>,
    pub host: HostKind,
    /// The running hook's number, and how many imports it has called.
    pub hook: u64,
    pub hook_name: &'static str,
    pub calls: u64,
    /// The bytes of stored documents that this hook has read or written.
    pub state_bytes: usize,
    /// Kiki or its page is acting in a person's name.
    pub by_proxy: bool,
    /// Calls so far that can change something.
    pub writes: u64,
    /// The name that a `propose` step gave to the issue that Kiki may now create.
    pub next_issue_id: Option<String>,
    pub slack_calls: u64,
    pub most_stored: usize,
    /// How many issues the latest listing held.
    pub last_listed: usize,
    pub most_listed: usize,
    saboteur: sabotage::Saboteur,
    /// Edits that wait for Kiki to be about to act.
    pub racing: Vec<IssueEdit>,
    timers: BTreeSet<(i64, Timer)>,
}

#[derive(Default)]
pub struct HostKind {
    pub recovers: bool,
    pub checks_out: bool,
    pub has_issue_wake: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Timer {
    Mention(usize),
    EndRun(usize),
    StartRun(usize),
    Monitor(usize),
    Resume,
    Heartbeats,
    RecoverySweep,
}

impl World {
    pub fn new(scenario: &Scenario, settings: Settings) -> Self {
        let start = scenario.start.map_or(DEFAULT_START, |start| start.timestamp_millis());
        let mut world = World {
            clock: Clock::starting_at(start),
            settings,
            files: Files::of(scenario),
            host: HostKind {
                recovers: scenario.host_recovery,
                checks_out: scenario.host_checkout.unwrap_or(scenario.host_recovery),
                has_issue_wake: scenario.issue_wake,
            },
            ..World::default()
        };
        world.saboteur.bug = scenario.sabotage;
        world.slack.edit(&scenario.slack);
        for step in &scenario.steps {
            world.slack.learn_names(step);
        }
        world.settings_changed(String::new());
        for agent in &scenario.agents {
            world.edit_agent(agent);
        }
        world.journal.retain(|entry| entry.text.is_empty());
        for issue in &scenario.issues {
            world.edit_issue(issue);
        }
        world
    }

    pub fn settings_changed(&mut self, text: String) {
        for channel in self.settings.channels() {
            self.slack.add_channel(channel);
        }
        let lists = ["/proposals/approvers", "/slack/responders"];
        let lists = lists.iter().filter_map(|key| self.settings.value().pointer(key)?.as_array());
        for user in lists.flatten() {
            user.as_str().filter(|id| *id != "*").inspect(|id| self.slack.add_user(id));
        }
        self.record(PERSON, None, text, Fact::Settings(self.settings.value().clone()));
    }

    pub fn record(&mut self, who: &str, issue: Option<usize>, text: String, fact: Fact) {
        self.record_standing(who, issue.map(|issue| self.standing(issue)), text, fact);
    }

    pub fn record_standing(
        &mut self,
        who: &str,
        issue: Option<Standing>,
        text: String,
        fact: Fact,
    ) {
        self.journal.push(Entry {
            at: self.clock.elapsed,
            clock: self.clock.fastest(),
            wall: self.clock.wall(),
            by_proxy: self.by_proxy,
            hook: self.hook,
            hook_name: self.hook_name,
            who: who.into(),
            issue,
            text,
            fact,
        });
    }

    pub fn note(&mut self, who: &str, issue: Option<usize>, text: impl Into<String>) {
        self.record(who, issue, text.into(), Fact::Note);
    }

    pub fn in_a_persons_name<T>(&mut self, act: impl FnOnce(&mut World) -> T) -> T {
        self.by_proxy = true;
        let outcome = act(self);
        self.by_proxy = false;
        outcome
    }

    pub fn has_proposals(&self) -> bool {
        self.issues.all.iter().any(|issue| issue.mark.is_some())
    }

    /// When the host next does something by itself.
    pub fn next_timer(&self) -> Option<i64> {
        self.timers.first().map(|(at, _)| *at)
    }

    pub fn fire_timers(&mut self) {
        while self.next_timer().is_some_and(|at| at <= self.clock.elapsed) {
            match self.timers.pop_first() {
                Some((_, Timer::EndRun(run))) => self.finish_run(run),
                Some((_, Timer::Mention(run))) => self.mention(run),
                Some((_, Timer::Resume)) => self.finish_resuming(),
                Some((_, Timer::Heartbeats)) => self.fire_heartbeat_timers(),
                Some((_, Timer::StartRun(run))) => self.release_run(run),
                Some((_, Timer::Monitor(issue))) => self.fire_monitor(issue),
                Some((_, Timer::RecoverySweep)) => self.recovery_sweep(),
                None => {}
            }
        }
    }

    fn set_timer(&mut self, after: i64, timer: Timer) {
        self.timers.insert((self.clock.elapsed + after, timer));
    }
}

/// Who a step's `by` names.
pub fn actor_named(name: Option<&str>) -> Actor {
    match name.unwrap_or(PERSON) {
        PERSON => Actor::Person(PERSON.into()),
        HOST => Actor::Host,
        agent => Actor::Agent(agent.into()),
    }
}

pub fn name_of(actor: &Actor) -> &str {
    match actor {
        Actor::Person(name) | Actor::Agent(name) => name,
        Actor::Kiki => KIKI,
        Actor::Host => HOST,
    }
}
