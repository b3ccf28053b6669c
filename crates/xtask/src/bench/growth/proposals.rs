//! Proposals that wait and proposals that were decided, each with its message in Slack.

use serde_json::{Value, json};

use super::prose::words;
use super::script::{MINUTE, Script};
use crate::bench::scenarios::id;

/// Kiki posts this many in a job.
const POSTS: usize = 5;
const PATHS: [&str; 3] = ["src/db.rs", "src/cache.rs", "src/queue.rs"];

pub fn company(size: usize) -> Script {
    let (each, agents) = (5 * size, 20 * size);
    let others = (0..agents).map(|number| json!({ "id": id("agent", number) }));
    let named = [json!({ "id": "po", "runLasts": "150s" }), json!({ "id": "ada" })];
    let scenario = json!({
        "agents": others.chain(named).collect::<Value>(),
        "files": PATHS,
        "config": {
            "reaper": { "mode": "off" },
            "slack": { "appToken": true },
            "proposals": {
                "enabled": true, "poAgentId": "po", "projectId": "shop", "assigneeAgentId": "ada",
                "channel": "proposals", "approvers": ["U1", "U2"], "maxOpen": 1000, "every": "3570s",
            },
        },
    });
    let about = format!("{each} waiting proposals, {each} decided ones and {agents} agents");
    let mut script = Script::new(format!("proposals-{size}"), about, MINUTE, scenario);
    let (decided, waiting, new) = (0..each, each..2 * each, 2 * each);
    script.pass(1);
    (0..new).for_each(|number| script.step(propose(number)));
    script.pass(new / POSTS);
    for number in decided {
        script.step(react(number, ["+1", "x"][number % 2]));
        let reason = words(number, 12);
        let reply = json!({ "issue": id("proposal", number), "user": "U1", "text": reason });
        script.step(json!({ "message": reply }));
    }
    script.pass(20);

    script.job("proposals", "reads reactions", "");
    script.job("maintenance", "is not due", "");
    script.plain_requests(&["proposals", "summary", "status", "checklist"]);
    script.requests(&["propose"], "", propose(new));
    script.job("proposals", "posts one", "posts");
    script.event("reaction", "approves", react(new, "+1"), "todo");

    for (number, decision) in waiting.clone().zip(["approve", "reject"]) {
        let body =
            json!({ "issueId": id("proposal", number), "decision": decision, "reason": "No." });
        script.request("decide-proposal", decision, json!({ "body": body }));
    }
    script.job("proposals", "edits two messages", "edits");
    // A job polls only 30 messages, so it finds at least one of two that lie far apart.
    for number in waiting.skip(2).step_by(each / 2) {
        let mut polled = react(number, "x");
        polled["react"]["events"] = 0.into();
        script.step(polled);
    }
    script.job("proposals", "finds rejections", "cancelled");

    script.wait_for(59 * MINUTE);
    script.job("maintenance", "asks the PO agent", "invokes");
    let filed = json!({
        "id": id("proposal", new + 1), "by": "po", "status": "backlog", "title": "Name the indexes",
        "description": format!("See `{}`. {}", PATHS[0], words(0, 80)),
    });
    script.step(json!({ "issue": filed }));
    script.job("proposals", "adopts an issue", "posts");
    script.pass(3);
    script.plain_requests(&["analyse-now"]);
    script
}

fn propose(number: usize) -> Value {
    json!({ "propose": {
        "id": id("proposal", number),
        "title": format!("Split the {}, part {number}", words(number, 4)),
        "rationale": words(number, 100),
        "paths": PATHS,
        "status": 201,
    } })
}

fn react(number: usize, emoji: &str) -> Value {
    json!({ "react": { "issue": id("proposal", number), "user": "U1", "emoji": emoji } })
}
