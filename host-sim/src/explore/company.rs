//! A seed's company: its pace, settings, agents and issues. Null stands for a field left out.

use serde_json::{Value, json};

use super::dice::Dice;
use crate::time::{HOUR, MINUTE, Span};

/// Every duration in a world is a few heartbeats, so a slow world covers months for the same work.
const HEARTBEATS: [i64; 7] =
    [MINUTE, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR, 12 * HOUR];
const TROUBLED_BEATS: i64 = 100;
const BEHAVIOURS: &str = "silent silent silent silent comments comments finishes fails hangs refuses \
    works reviews blocks requeues finishes fails empty passes finishes-and-fails";
pub const ADAPTERS: &str = "model claude-cli codex codex-cli cursor process";
/// The healed phase is long enough for this many heartbeats of waiting for the wake budget.
const LONGEST_QUEUE: i64 = 100;
pub const STATUSES: &str =
    "todo todo todo in_progress in_progress in_progress in_review blocked backlog done cancelled";
pub const ERRORS: [&str; 10] = [
    "acpx_turn_failed: ACP agent reported a terminal access failure.",
    "acpx_turn_failed: ACP agent reported a terminal limit failure.",
    "acpx_turn_failed: ACP agent reported a terminal service failure.",
    "acpx_turn_failed: Internal error: session limit reached, resets 3pm (UTC)",
    "provider_quota: usage limit reached",
    "claude_transient_upstream: overloaded",
    "adapter_engine_unavailable: the command is not installed",
    "workspace_validation_failed: not a git repository",
    "timeout: the run timed out",
    "adapter_failed: the bridge gave up",
];

/// Trouble that a remedy can cure.
#[derive(Clone)]
pub struct Story {
    pub plot: &'static str,
    /// The one in trouble, and a colleague.
    pub agents: [String; 2],
    pub issues: Vec<String>,
}

pub struct Company {
    pub dice: Dice,
    pub heartbeat: i64,
    pub agents: Vec<String>,
    pub issues: Vec<String>,
    pub proposals: Vec<String>,
    pub has_proposals: bool,
    pub has_guidance: bool,
    pub has_private_work: bool,
    pub has_holds: bool,
    pub has_responders: bool,
    pub stall_beats: i64,
    pub stories: Vec<Story>,
}

/// The scenario that this seed stands for.
pub fn generate(seed: u64) -> Value {
    let mut dice = Dice(seed);
    let (issues, agents) = match dice.between(1, 100) {
        1 => (dice.between(41, 200), dice.between(3, 20)),
        2..=10 => (dice.between(9, 40), dice.between(2, 8)),
        _ => (dice.between(1, 8), dice.between(1, 5)),
    };
    let mut company = Company {
        heartbeat: dice.pick(&HEARTBEATS),
        agents: (0..agents).map(|number| format!("agent{number}")).collect(),
        issues: (1..=issues).map(|number| format!("KIK-{number}")).collect(),
        proposals: Vec::new(),
        has_proposals: dice.percent(35),
        has_guidance: dice.percent(10),
        has_private_work: dice.percent(20),
        has_holds: dice.percent(25),
        has_responders: dice.percent(60),
        stall_beats: dice.between(1, 3),
        stories: Vec::new(),
        dice,
    };
    let stories = company.dice.pick(&[0, 1, 2, 2, 3]);
    company.stories = (0..stories).map(|number| company.cast(number)).collect();
    company.scenario(seed)
}

impl Company {
    fn scenario(&mut self, seed: u64) -> Value {
        let (stall_beats, warn_beats) = (self.stall_beats, self.dice.between(8, 30));
        let no_progress_limit = self.dice.between(2, 6);
        let mut config = self.config(stall_beats, warn_beats, no_progress_limit);
        let queue_beats = self.budget(&mut config["reaper"], no_progress_limit);
        // Long enough for an assignee and then a lead to use up their reminders, and for a warning.
        let reminding_beats = 2 * (no_progress_limit + 2) * (stall_beats + 1);
        let healing_beats = reminding_beats + queue_beats + warn_beats + 10;
        let troubled = TROUBLED_BEATS * self.heartbeat;
        let agents: Vec<_> = self.agents.clone().iter().map(|id| self.first_agent(id)).collect();
        let issues: Vec<_> = self.issues.clone().iter().map(|id| self.first_issue(id)).collect();
        let steps = self.steps(troubled);
        let job_beats = match (self.has_proposals, self.has_guidance) {
            (true, _) => 2,
            (_, true) => 10,
            _ => 100,
        };
        json!({
            "about": format!("Seed {seed}."),
            "until": span(troubled + healing_beats * self.heartbeat),
            "settlesAfter": span(troubled),
            "heartbeat": span(self.heartbeat),
            "jobInterval": span(job_beats * self.heartbeat),
            "hostRecovery": self.dice.percent(40),
            "hostCheckout": self.dice.percent(70),
            "issueWake": self.dice.maybe(5, |_| false),
            "files": self.has_proposals.then_some(["src/a.rs", "src/b.rs", "docs/c.md"]),
            "slack": {
                "users": [{ "id": "UGUEST", "kind": "guest" }, { "id": "UBOT", "kind": "bot" }],
                "channels": self.dice.maybe(10, |_| json!([{ "id": "alerts", "shared": true }])),
                "pageSize": self.dice.maybe(20, |_| 2),
            },
            "agents": agents,
            "issues": issues,
            "steps": steps,
            "config": config,
        })
    }

    /// Sets a wake budget that holds work back, and gives the heartbeats that its queue may take.
    fn budget(&mut self, reaper: &mut Value, no_progress_limit: i64) -> i64 {
        let wakes = (self.issues.len() as i64 + 2) * 2 * (no_progress_limit + 2);
        let per_sweep = self.dice.between(1, 5).max(2 * wakes / LONGEST_QUEUE + 1);
        let sweeps_per_hour = (HOUR / self.heartbeat).max(1);
        let least_per_hour = 2 * wakes * sweeps_per_hour / LONGEST_QUEUE + 1;
        let per_hour = least_per_hour * self.dice.pick(&[1, 2, 4, 8]);
        // In a slow world, a failure that never ends has a probe in every sweep.
        let probes = if self.heartbeat >= 2 * HOUR { self.agents.len() as i64 } else { 0 };
        reaper["wakesPerSweep"] = (per_sweep + probes).into();
        reaper["wakesPerHour"] = (per_hour + 2 * probes).into();
        // Up to half of the budget may be kept for new stalls and for people.
        2 * (wakes / per_sweep).max(wakes * sweeps_per_hour / per_hour)
    }

    fn config(&mut self, stall_beats: i64, warn_beats: i64, no_progress_limit: i64) -> Value {
        let proposals = self.has_proposals.then(|| {
            json!({
                "enabled": true,
                "poAgentId": "agent0",
                "projectId": "project",
                "channel": self.dice.maybe(90, |dice| dice.word("proposals proposals alerts")),
                "approvers": self.dice.pick(&[&["UANA", "UBEN"][..], &["UANA", "UGUEST"], &["*"]]),
                "every": self.beats(10, 60),
                "askBy": self.dice.maybe(40, |_| "issue"),
                "maxOpen": self.dice.between(1, 4),
                "assigneeAgentId": self.dice.percent(50).then(|| self.some_agent()),
            })
        });
        json!({
            "reaper": {
                "mode": self.dice.word("act act act act act act act act observe"),
                "stallAfter": span(stall_beats * self.heartbeat),
                "limit": self.dice.between(1, 3),
                "noProgressLimit": no_progress_limit,
                "cooldown": self.beats(4, 14),
                "stageWarnAfter": span(warn_beats * self.heartbeat),
                "reassignToLead": self.dice.maybe(20, |_| false),
                "leadAgentId": self.dice.percent(20).then(|| self.some_agent()),
                "resetToTodo": self.dice.maybe(30, |_| true),
                "recoverParked": self.dice.maybe(30, |_| true),
                "brake": self.dice.maybe(40, |_| true),
                "freshSession": self.dice.maybe(30, |_| true),
                "fallbacks": self.fallbacks(),
                "maxRun": self.beats(7, 16),
                "loopRuns": self.dice.between(4, 20),
                "loopWindow": self.beats(4, 14),
            },
            "slack": {
                "alertChannel": self.dice.maybe(70, |_| "alerts"),
                "responders": self.has_responders.then(|| [self.dice.word("UANA UANA *")]),
                "appToken": self.dice.maybe(40, |_| true),
            },
            "alerts": { "webhookUrl": self.dice.maybe(40, |_| "https://example.com") },
            "proposals": proposals,
            "signals": self.has_guidance.then(|| json!({ "enabled": true, "every": self.beats(5, 20) })),
            "guidance": self.has_guidance.then(|| json!({ "enabled": true })),
        })
    }

    fn first_agent(&mut self, id: &String) -> Value {
        let is_cast = self.stories.iter().any(|story| story.agents.contains(id));
        if is_cast { self.able_agent(id) } else { self.agent(id) }
    }

    /// A story's issues wait in the backlog until it begins.
    fn first_issue(&mut self, id: &String) -> Value {
        match self.stories.iter().find(|story| story.issues.contains(id)) {
            Some(story) => json!({ "id": id, "status": "backlog", "assignee": story.agents[0] }),
            None => self.issue(id),
        }
    }

    pub fn agent(&mut self, id: &str) -> Value {
        // Paperclip would re-run a chatty agent on a proposal's issue every 30 s for months.
        let endless =
            |does| does == "comments" && self.has_proposals && self.heartbeat > 5 * MINUTE;
        let does = Some(self.dice.word(BEHAVIOURS)).filter(|does| !endless(*does));
        json!({
            "id": id,
            "onWake": does.unwrap_or("works"),
            "error": (does == Some("fails")).then(|| self.dice.pick(&ERRORS)),
            "passesTo": (does == Some("passes")).then(|| self.some_agent()).filter(|to| to != id),
            "runLasts": (does == Some("passes")).then(|| span(self.heartbeat / 3)),
            "tokens": self.dice.maybe(50, |dice| dice.between(100, 90_000)),
            "models": self.spare_models(),
            "timer": self.dice.percent(3).then(|| self.beats(2, 9)),
            "protected": self.dice.maybe(10, |_| true),
            "reportsTo": self.dice.percent(60).then(|| self.some_agent()).filter(|lead| lead != id),
            "status": self.dice.maybe(15, |dice| dice.word("idle idle paused terminated over-budget error starting")),
            "wakeOnDemand": self.dice.maybe(6, |dice| dice.percent(50)),
            "adapter": self.dice.maybe(40, |dice| dice.word(ADAPTERS)),
            "costCents": self.dice.maybe(30, |dice| dice.between(1, 200)),
            "instructions": (self.has_guidance && self.dice.percent(60)).then_some("Be brief.\n"),
        })
    }

    pub fn issue(&mut self, id: &str) -> Value {
        json!({
            "id": id,
            "status": self.dice.word(STATUSES),
            "assignee": self.some_holder(),
            "idleFor": self.dice.percent(40).then(|| self.beats(1, 40)),
            "priority": self.dice.maybe(20, |dice| dice.word("critical high low")),
            "blockedBy": self.dice.percent(15).then(|| [self.some_issue()]),
            "parent": self.dice.percent(8).then(|| self.some_issue()).filter(|parent| parent != id),
            "reviewer": self.dice.percent(6).then(|| self.some_holder()),
            "approvalPending": self.dice.maybe(5, |_| true),
            "question": self.dice.maybe(5, |_| "May I drop the table?"),
            "sessionError": self.dice.maybe(3, |_| "adapter_failed: Prompt is too long"),
            "title": self.has_private_work.then(|| format!("Work {}", id.replace("KIK-", "item "))),
            "private": (self.has_private_work && self.dice.percent(20)).then_some(true),
            "project": (self.has_holds && self.dice.percent(40)).then_some("site"),
            "held": (self.has_holds && self.dice.percent(8)).then_some(true),
        })
    }

    pub fn beats(&mut self, low: i64, high: i64) -> String {
        span(self.dice.between(low, high) * self.heartbeat)
    }

    pub fn some_agent(&mut self) -> String {
        self.dice.pick(&self.agents)
    }

    pub fn some_issue(&mut self) -> String {
        self.dice.pick(&self.issues)
    }

    pub fn some_holder(&mut self) -> String {
        if self.dice.percent(88) { self.some_agent() } else { self.dice.word("person none").into() }
    }
}

pub fn span(millis: i64) -> String {
    Span(millis).to_string()
}
