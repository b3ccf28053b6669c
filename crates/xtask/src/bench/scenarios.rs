//! Large companies, in the scenario format. Ids are as long and as unordered as Paperclip's UUIDs.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

const AGENTS: usize = 20;

#[derive(Clone, Copy)]
pub enum Past {
    /// Never due, so Kiki has never read its history.
    Healthy,
    /// It waited for an approval, so Kiki read its history and remembers it. Then work went on.
    WasDue,
    /// It still waits.
    Waiting,
}

#[derive(Clone, Copy)]
pub enum Blockers {
    /// The last one is cancelled.
    Chain,
    Cycle,
}

/// By this minute, a [`backlog`] of 1,000 is as its `past` says.
pub const SETTLED: u32 = 40;

/// Issues on which Kiki has nothing to do.
pub fn backlog(size: usize, past: Past, minutes: u32) -> Value {
    let was_healthy = matches!(past, Past::Healthy);
    let issues = (0..size).map(|number| {
        let idle_for = if was_healthy { "0s" } else { "1h" };
        issue(number, json!({ "idleFor": idle_for, "approvalPending": !was_healthy }))
    });
    let steps = (0..size).flat_map(|number| match past {
        Past::Healthy => vec![work(number, 0)],
        Past::WasDue => {
            let approved = json!({ "id": id("issue", number), "approvalPending": false });
            vec![json!({ "at": "30m", "issue": approved }), work(number, 30)]
        }
        Past::Waiting => Vec::new(),
    });
    company(&format!("{minutes}m"), issues.collect(), steps.collect())
}

/// Stalled issues that each wait on the next.
pub fn blocked(size: usize, shape: Blockers) -> Value {
    let waiter = |number: usize| {
        let blocker = match shape {
            Blockers::Chain => number + 1,
            Blockers::Cycle => (number + 1) % size,
        };
        issue(number, json!({ "idleFor": "1h", "blockedBy": [id("issue", blocker)] }))
    };
    let end = matches!(shape, Blockers::Chain).then(|| issue(size, json!({"status": "cancelled"})));
    company("2m", (0..size).map(waiter).chain(end).collect(), Vec::new())
}

/// Of 100 issues, some stall and stay open incidents. The rest have a run and a comment every hour.
pub fn week(stalled: usize) -> Value {
    let issues = (0..100).map(|number| issue(number, json!({})));
    let steps = (stalled..100).map(|number| work(number, number % 10));
    let mut week = company("7d", issues.collect(), steps.collect());
    // As in a recording, which holds nothing for the other jobs to do.
    week["jobInterval"] = "1d".into();
    week
}

fn company(until: &str, issues: Vec<Value>, steps: Vec<Value>) -> Value {
    let agents = (0..AGENTS).map(|number| json!({ "id": id("agent", number) }));
    json!({
        "until": until,
        "hostRecovery": false,
        "config": { "reaper": { "mode": "act" }, "slack": { "alertChannel": "alerts" } },
        "agents": agents.collect::<Value>(),
        "issues": issues,
        "steps": steps,
    })
}

fn issue(number: usize, more: Value) -> Value {
    let mut issue = json!({
        "id": id("issue", number),
        "title": format!("Move the billing export to the new queue, part {number}"),
        "status": "in_progress",
        "assignee": id("agent", number % AGENTS),
    });
    more.as_object().into_iter().flatten().for_each(|(key, value)| issue[key] = value.clone());
    issue
}

/// Every hour, a comment and a run that leaves the issue quiet for less than `stallAfter`.
fn work(number: usize, from_minute: usize) -> Value {
    let (issue, agent) = (id("issue", number), id("agent", number % AGENTS));
    json!({
        "at": format!("{from_minute}m"),
        "every": "1h",
        "run": { "issue": issue, "lasts": "45m" },
        "comment": { "issue": issue, "by": agent, "text": "What I found, and what comes next." },
    })
}

pub fn id(kind: &str, number: usize) -> String {
    let hex = [0, 1].map(|half| format!("{:016x}", scatter((kind, number, half)))).concat();
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// A number that looks random, and is the same in every run.
pub fn scatter(seed: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish()
}
