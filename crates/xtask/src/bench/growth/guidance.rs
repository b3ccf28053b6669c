//! Rules, and the comments and Slack messages that candidates come from.
//!
//! Every agent's file holds every rule, so ten times both would be a hundred times the text. Rules
//! and agents therefore grow in separate companies.

use serde_json::{Value, json};

use super::prose::{remark, rule, rule_id, word, words};
use super::script::{MINUTE, Script};
use crate::bench::scenarios::id;

const COMMENTS: usize = 1000;
const COMMENTS_PER_JOB: usize = 1000;
/// The scenario's first day, counted from 1970.
const TODAY: usize = 20_458;
/// Kiki looks again at what is private in every fifth minute.
const RECHECK: u64 = 5 * MINUTE;
/// Where the numbers of each source's rules begin.
const COMMENTED: usize = 10_000;
const PUSHED: usize = 20_000;
const IN_SLACK: usize = 30_000;
const NEW: usize = 40_000;

struct Team {
    agents: usize,
    approved: usize,
    /// A multiple of the usual comments, messages and dismissals.
    talk: usize,
}

pub fn with_many_rules(size: usize) -> Script {
    let team = Team { agents: 20, approved: 9 * size, talk: size };
    let mut script = team.settled(format!("rules-{size}"));
    delivering(&mut script);
    reviewing(&mut script);
    learning(&mut script, size);
    script
}

pub fn with_many_agents(size: usize) -> Script {
    let team = Team { agents: 20 * size, approved: 30, talk: 1 };
    let mut script = team.settled(format!("agents-{size}"));
    delivering(&mut script);
    script
}

impl Team {
    /// Kiki has read everything, and given each agent its text.
    fn settled(&self, name: String) -> Script {
        let Self { agents, approved, talk } = *self;
        let (issues, comments, dismissed) = (100 * talk, COMMENTS * talk, 20 * talk);
        let issue = |n| json!({ "id": issue_id(n), "assignee": id("agent", n % agents) });
        let scenario = json!({
            "agents": (0..agents).map(agent).collect::<Value>(),
            "issues": (0..issues).map(issue).collect::<Value>(),
            "config": { "reaper": { "mode": "off" }, "signals": { "channels": ["eng"] } },
        });
        let candidates = comments * 2 / 5 + 100 * talk;
        let about = format!(
            "{agents} agents, {approved} rules, {dismissed} dismissed, {candidates} candidates and \
             {comments} comments"
        );
        let mut script = Script::new(name, about, MINUTE, scenario);
        let ask = |route, body| json!({ "request": { "route": route, "body": body } });
        for number in 0..dismissed + approved {
            script.step(ask("write-convention", json!({ "text": rule(number) })));
            if number < dismissed {
                script.step(ask("review-convention", review(number, "dismiss")));
            }
        }
        script.step(ask("patch-profile", patch(PUSHED, talk)));
        for number in 0..comments {
            // Two in five state a rule, and a few repeat an approved one.
            let stated = match number % 50 {
                0..20 => rule(COMMENTED + number),
                20 => rule(dismissed + number % approved),
                _ => String::new(),
            };
            script.step(comment(number % issues, format!("{} {stated}", remark(number))));
        }
        script.step(json!({ "message": { "channel": "eng", "text": remark(0), "ago": "1h" } }));
        script.pass(1);
        let on = json!({ "guidance": { "enabled": true, "learnFromComments": true } });
        script.step(json!({ "config": on }));
        script.pass(comments / COMMENTS_PER_JOB + 3);
        let read = json!({ "route": "summary", "answer": { "conventionsToReview": candidates } });
        script.step(json!({ "request": read }));
        script
    }
}

fn delivering(script: &mut Script) {
    script.wait_for(RECHECK);
    script.job("signals", "finds nothing new", "");
    script.pass(3);
    script.job("signals", "looks again at what is private", "");
    script.plain_requests(&["summary", "status", "checklist", "profile"]);
    script.request("profile", "brief", json!({ "query": { "brief": "true" } }));
    script.request("guidance", "", json!({ "by": id("agent", 0) }));
    script.event("guidance", "a new agent", json!({ "agent": agent(NEW) }), "instructions");
    script.request(
        "review-convention",
        "approves",
        json!({ "body": review(COMMENTED, "approve") }),
    );
    script.request("write-convention", "", json!({ "body": { "text": rule(NEW) }, "status": 201 }));
    script.request("review-habit", "", json!({ "body": { "id": "languages", "dismissed": true } }));
}

fn reviewing(script: &mut Script) {
    script.plain_requests(&["conventions", "comments"]);
    script.request("conventions", "approved", json!({ "query": { "list": "approved" } }));
    script.request("comments", "likeliest first", json!({ "query": { "order": "likeliest" } }));
    let ids = Vec::from_iter((1..=10).map(|number| format!("comment-{number}")));
    script.request(
        "dismiss-comments",
        "",
        json!({ "body": { "ids": ids }, "answer": { "ids": ids } }),
    );
    let dismissal = review(COMMENTED + 1, "dismiss");
    script.request("review-convention", "dismisses", json!({ "body": dismissal }));
}

fn learning(script: &mut Script, size: usize) {
    script.wait_for(RECHECK);
    script.step(comment(0, remark(NEW)));
    script.job("signals", "reads a comment", "");
    script.step(comment(0, rule(NEW + 1)));
    script.job("signals", "reads a comment with a rule", "");
    script.request("patch-profile", "", json!({ "body": patch(PUSHED + 5000, size) }));

    for number in 0..200 * size {
        let text = if number % 10 == 0 { rule(IN_SLACK + number) } else { remark(number) };
        let (user, ago) = (format!("U{}", number % 7), format!("{}m", 10 + number));
        let message = json!({ "channel": "eng", "user": user, "text": text, "ago": ago });
        script.step(json!({ "message": message }));
    }
    script.step(json!({ "config": { "signals": { "enabled": true } } }));
    script.job("signals", "reads Slack", "");

    script.wait_for(RECHECK);
    script.step(json!({ "config": { "guidance": { "editorAgentId": id("agent", 1) } } }));
    // A new editor gets every comment, so they are read again.
    script.pass(size);
    script.job("signals", "hands the editor its batch", "invokes");
    let latest = format!("comment-{}", COMMENTS * size + 2);
    let quotes = json!([{ "sourceId": latest, "text": "before the" }]);
    let body = json!({ "text": rule(NEW + 2), "quotes": quotes });
    let editor = id("agent", 1);
    script.request("suggest-convention", "", json!({ "by": editor, "body": body, "status": 201 }));
    script.request("editor-done", "", json!({ "by": editor }));
}

fn agent(number: usize) -> Value {
    let role = ["engineer", "pm", "qa", "general"][number % 4];
    json!({ "id": id("agent", number), "role": role, "instructions": words(number, 300) })
}

fn comment(issue: usize, text: String) -> Value {
    json!({ "comment": { "issue": issue_id(issue), "text": text } })
}

/// The editor is handed the issues in the order of their ids, and quotes a comment on the first.
fn issue_id(number: usize) -> String {
    if number == 0 { "0".repeat(32) } else { id("issue", number) }
}

fn review(number: usize, action: &str) -> Value {
    json!({ "id": rule_id(number), "action": action })
}

/// For each `size`, a channel with 100 days and 100 rules.
fn patch(first_rule: usize, size: usize) -> Value {
    let channel = |number: usize| {
        let day = json!({ "halfHours": [6, 9, 4], "marks": [19], "words": { word(number): 5 } });
        let days = (1..=100).map(|ago| ((TODAY - ago).to_string(), day.clone()));
        (
            format!("C{}", 100 + number),
            json!({ "name": word(number), "days": Value::from_iter(days) }),
        )
    };
    let said = |number: usize| {
        let (ts, text) = ((TODAY - 1) * 86_400 - number * 60, rule(first_rule + number));
        let (ts, channel, name) =
            (format!("{ts}.{first_rule:06}"), 100 + number % size, word(number % size));
        json!({ "ts": ts, "channel": format!("C{channel}"), "channelName": name, "text": text })
    };
    let (channels, rules) = ((0..size).map(channel), (0..100 * size).map(said));
    let (channels, rules) = (Value::from_iter(channels), Value::from_iter(rules));
    json!({ "patch": { "version": 2, "channels": channels, "conventions": rules } })
}
