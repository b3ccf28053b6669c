//! Incidents in Slack and at a webhook: a backlog that shares one summary, and others with a message each.

use serde_json::{Value, json};

use super::prose::words;
use super::script::{MINUTE, Script};
use crate::bench::scenarios::id;

/// Three new incidents in each sweep stay within the hour's ten posts.
const PERIOD: u64 = 21 * MINUTE;
const AT_ONCE: usize = 3;
const HISTORIES_PER_SWEEP: usize = 40;

pub fn company(size: usize) -> Script {
    let (alone, together, agents) = (6 * size, 40 * size, 20 * size);
    let scenario = json!({
        "agents": (0..agents).map(|number| json!({ "id": id("agent", number) })).collect::<Value>(),
        "config": {
            "reaper": { "mode": "act", "stageWarnAfter": "30d" },
            "slack": { "alertChannel": "alerts", "responders": ["U1"], "appToken": true },
            "alerts": { "webhookUrl": true },
        },
    });
    let about = format!(
        "{alone} incidents with a message each, {together} in a summary and {agents} agents"
    );
    let mut script = Script::new(format!("alerts-{size}"), about, PERIOD, scenario);
    script.pass(1);
    let backlog = 1000..1000 + together;
    backlog.clone().for_each(|number| dead_blocker(&mut script, number, agents));
    script.job("heartbeat", "posts the summary", "posts");
    script.pass(together / HISTORIES_PER_SWEEP);
    for number in 0..alone {
        dead_blocker(&mut script, number, agents);
        script.pass(usize::from(number % AT_ONCE == AT_ONCE - 1));
    }
    // Until every message has had both of its repeats.
    script.pass(50);
    let open = json!({ "route": "summary", "answer": { "openIncidents": alone + together } });
    script.step(json!({ "request": open }));

    posting(&mut script, agents);
    listening(&mut script);
    pressing(&mut script);
    script.plain_requests(&["summary", "incidents", "stalls", "exemptions", "results", "preview"]);
    script.request("issue-history", "", json!({ "query": { "issueId": id("issue", 0) } }));
    script.plain_requests(&["status", "refresh", "checklist", "check-again"]);
    script.plain_requests(&["slack-channels", "slack-people", "slack-test", "webhook-test"]);
    let draft = json!({ "settings": { "reaper": { "mode": "act" } } });
    script.request("check-draft", "", json!({ "body": draft }));
    script.request(
        "reset-state",
        "refuses",
        json!({ "body": { "key": "incidents" }, "status": 409 }),
    );
    script
}

fn posting(script: &mut Script, agents: usize) {
    script.job("heartbeat", "has nothing to tell", "");
    dead_blocker(script, 500, agents);
    script.job("heartbeat", "posts an incident", "posts");
    script.step(waiter(501, 500, agents));
    script.job("heartbeat", "edits its message", "edits");
    script.step(json!({ "issue": { "id": id("issue", 1000), "status": "done" } }));
    script.job("heartbeat", "edits the summary", "edits");
    // The repeat is due after four hours.
    script.pass(9);
    script.job("heartbeat", "repeats an incident", "still open");
}

fn listening(script: &mut Script) {
    let react = |number, emoji| json!({ "react": { "issue": id("issue", number), "user": "U1", "emoji": emoji } });
    script.job("proposals", "reads reactions and replies", "");
    script.event("reaction", "acknowledges", react(0, "eyes"), "Acknowledged");
    script.event("reaction", "applies a remedy", react(1, "wrench"), "pressed");
    script.step(json!({ "issue": {
        "id": id("issue", 600), "status": "blocked", "assignee": id("agent", 0), "idleFor": "2h",
    } }));
    script.pass(2);
    let answer =
        json!({ "issue": id("issue", 600), "user": "U1", "text": "<@U0KIKI> Use Postgres." });
    script.step(json!({ "message": answer }));
    script.event("reaction", "finds an answer", react(600, "+1"), "pressed");
}

fn pressing(script: &mut Script) {
    script.step(json!({ "agent": { "id": "cleo", "status": "paused" } }));
    script
        .step(json!({ "issue": { "id": id("issue", 700), "assignee": "cleo", "idleFor": "2h" } }));
    script.pass(1);
    for route in ["acknowledge", "snooze", "reopen"] {
        script.request(route, "", json!({ "body": { "incidentId": "agent:cleo" } }));
    }
    let press = json!({ "press": { "issue": id("issue", 700), "status": 200 } });
    script.requests(&["mend", "mend-page"], "", press);
    script.request("exempt", "", json!({ "body": { "issueId": id("issue", 2) } }));
    script.step(json!({ "issue": { "id": id("issue", 800), "assignee": id("agent", 1) } }));
    script.request("wake-now", "", json!({ "body": { "issueId": id("issue", 800) } }));
}

/// An issue that waits for a cancelled one is an incident of its own, and gets no reminder.
fn dead_blocker(script: &mut Script, number: usize, agents: usize) {
    script.step(json!({ "issue": { "id": id("blocker", number), "status": "cancelled" } }));
    script.step(waiter(number, number, agents));
}

fn waiter(number: usize, blocker: usize, agents: usize) -> Value {
    json!({ "issue": {
        "id": id("issue", number),
        "title": format!("Move the {}", words(number, 6)),
        "status": "in_progress",
        "assignee": id("agent", number % agents),
        "idleFor": "2h",
        "blockedBy": [id("blocker", blocker)],
    } })
}
