//! `host-sim record` against a stand-in for what no Paperclip that can be run here shows: private
//! work, and logs and lists that are longer than a page.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use chrono::{DateTime, TimeDelta, Utc};
use host_sim::record::{Paperclip, Recording, record};
use host_sim::scenario::{Adapter, AgentStatus, ScenarioFile};
use host_sim::time::{DAY, HOUR, Span};
use serde_json::{Value, json};

fn ago(hours: i64) -> Value {
    json!(DateTime::<Utc>::from(std::time::SystemTime::now()) - TimeDelta::hours(hours))
}

fn issue(number: usize, more: Value) -> Value {
    let mut issue = json!({
        "id": format!("i{number}"), "issueNumber": number, "status": "todo", "priority": "medium",
        "assigneeAgentId": "a", "createdAt": ago(9), "updatedAt": ago(9), "visibility": "open",
    });
    more.as_object().unwrap().iter().for_each(|(key, value)| issue[key] = value.clone());
    issue
}

fn entry(action: &str, hours_ago: i64) -> Value {
    json!({
        "action": action, "actorType": "user", "actorId": "u", "entityId": "a",
        "createdAt": ago(hours_ago),
    })
}

/// Records a company with one agent. A path that `answer` leaves alone is an empty list, and a
/// number is an HTTP status.
fn recorded(answer: impl Fn(&str) -> Option<Value> + Send + 'static) -> Recording {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let body = answer(path).unwrap_or_else(|| match path {
                "/api/companies/c" => json!({ "status": "active", "createdAt": ago(20) }),
                "/api/companies/c/agents" => {
                    json!([{ "id": "a", "name": "Ada", "status": "idle", "createdAt": ago(20) }])
                }
                _ if path.contains("/plugins/") => json!(404),
                _ => json!([]),
            });
            let status = body.as_u64().unwrap_or(200);
            write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}").unwrap();
        }
    });
    let recording = record(&Paperclip::at(&url, None, false).unwrap(), "c", Span(DAY), |_| {});
    let recording = recording.unwrap();
    ScenarioFile::parse("r.jsonl", &recording.json_lines).unwrap();
    recording
}

#[test]
fn private_work_and_its_runs_are_left_out() {
    let recording = recorded(|path| match path {
        _ if path.contains("c/issues?") => Some(json!([
            issue(1, json!({ "blockedBy": [{ "id": "i2" }], "projectId": "open" })),
            issue(2, json!({ "visibility": "private" })),
            issue(3, json!({ "privacyParentIssueId": "i2" })),
            issue(4, json!({ "privacyParentIssueId": "i3" })),
            issue(5, json!({ "privacyRootIssueId": "unseen" })),
            issue(6, json!({ "projectId": "secret" })),
            issue(7, json!({ "projectId": "unseen" })),
            issue(8, json!({ "visibility": "something new" })),
        ])),
        _ if path.contains("/projects") => Some(json!([
            { "id": "open", "visibility": "open" },
            { "id": "secret", "visibility": "private", "pausedAt": ago(1) },
        ])),
        _ if path.contains("/heartbeat-runs") => Some(json!([{
            "id": "r", "agentId": "a", "status": "failed", "createdAt": ago(2),
            "contextSnapshot": { "issueId": "i2" },
        }])),
        _ => None,
    });
    let text = &recording.json_lines;
    assert_eq!((recording.issues, recording.steps), (1, 1), "{text}");
    assert_eq!((text.matches("ISSUE-1").count(), text.matches("ISSUE-").count()), (1, 1), "{text}");
}

fn with_a_long_log(may_audit: bool) -> Recording {
    recorded(move |path| match path {
        _ if path.contains("entityType=agent") => Some(json!(vec![entry("agent.updated", 1); 500])),
        _ if !path.contains("/audit/") => None,
        _ if !may_audit => Some(json!(403)),
        _ if !path.contains("agent.paused") => Some(json!({ "items": [] })),
        _ if !path.contains("cursor=more") => Some(json!({ "items": [], "nextCursor": "more" })),
        _ => Some(json!({ "items": [entry("agent.paused", 5)] })),
    })
}

#[test]
fn a_pause_beyond_the_end_of_the_activity_list_is_read_from_the_audit_log() {
    let recording = with_a_long_log(true);
    assert!(recording.json_lines.contains(r#""status":"paused""#), "{}", recording.json_lines);
    assert_eq!(recording.gaps, Vec::<String>::new());
}

#[test]
fn a_log_that_cannot_be_read_to_its_start_is_named_in_the_recording() {
    let recording = with_a_long_log(false);
    assert!(recording.gaps[0].starts_with("Changes of agent status before"));
    assert!(recording.json_lines.lines().next().unwrap().contains(&recording.gaps[0]));
}

#[test]
fn an_issue_that_slips_between_two_pages_is_found() {
    let reads = std::sync::atomic::AtomicUsize::new(0);
    let recording = recorded(move |path| {
        let offset: usize = path.split_once("c/issues?")?.1.rsplit('=').next()?.parse().ok()?;
        // After the first page was read, the only open issue moves from the end to the front.
        let mut all: Vec<_> = (0..=1001).collect();
        all.rotate_right(reads.fetch_add(1, std::sync::atomic::Ordering::Relaxed).min(1));
        let closed = json!({ "status": "done", "updatedAt": ago(99) });
        let row = |n: &usize| issue(*n, if *n == 1001 { json!({}) } else { closed.clone() });
        Some(all.iter().skip(offset).take(1000).map(row).collect())
    });
    assert!(recording.json_lines.contains("ISSUE-1001") && recording.gaps.is_empty());
}

#[test]
fn an_issue_whose_history_has_gone_is_counted() {
    let recording = recorded(|path| match path {
        _ if path.contains("c/issues?") => Some(json!([issue(1, json!({}))])),
        _ => path.ends_with("/comments").then(|| json!(404)),
    });
    assert!(recording.gaps[0].starts_with("The history of 1 issue is missing"));
}

/// `at` sends nothing, so no request can leave this machine whatever it answers.
#[test]
fn a_key_for_another_machine_needs_https_or_a_trusted_network() {
    let at = |url, key: Option<&str>, trust| Paperclip::at(url, key.map(String::from), trust).err();
    let refusal = at("http://paperclip.invalid", Some("key"), false).unwrap();
    assert!(refusal.0.contains("--trust-network"), "{refusal}");
    assert!(at("http://paperclip.invalid", Some("key"), true).is_none());
    assert!(at("http://paperclip.invalid", None, false).is_none());
    assert!(at("https://paperclip.invalid", Some("key"), false).is_none());
    let help =
        Command::new(env!("CARGO_BIN_EXE_host-sim")).args(["record", "-h"]).output().unwrap();
    assert!(String::from_utf8_lossy(&help.stdout).contains("--trust-network"));
}

#[test]
fn adapters_put_off_runs_retries_and_who_filed_an_issue_are_recorded() {
    let recording = recorded(|path| match path {
        "/api/companies/c/agents" => Some(json!([{
            "id": "a", "name": "Ada", "status": "paused", "lifecycleState": "verifying", "createdAt": ago(20),
            "adapterType": "codex_local", "adapterConfig": { "engine": "cli" },
        }])),
        _ if path.contains("c/issues?") => {
            Some(json!([issue(1, json!({ "createdByAgentId": "a" }))]))
        }
        _ if path.contains("/heartbeat-runs") => Some(json!([
            {
                "id": "r", "agentId": "a", "status": "cancelled", "errorCode": "provider_limit_wait",
                "createdAt": ago(2), "startedAt": ago(2), "finishedAt": ago(2),
            },
            { "id": "s", "agentId": "a", "status": "scheduled_retry", "createdAt": ago(2), "scheduledRetryAt": ago(-3) },
        ])),
        _ => None,
    });
    let scenario = ScenarioFile::parse("r.jsonl", &recording.json_lines).unwrap().scenario;
    let agent = &scenario.agents[0];
    assert_eq!(
        (agent.adapter, agent.status),
        (Some(Adapter::CodexCli), Some(AgentStatus::Starting))
    );
    let filed = scenario.steps.iter().find_map(|step| step.issue.as_ref()?.filed_by.as_ref());
    assert_eq!(filed, Some(&agent.id));
    let runs: Vec<_> = scenario.steps.iter().flat_map(|step| &step.run).collect();
    assert_eq!((runs[0].executes, runs[1].scheduled), (Some(false), true));
    assert_eq!(runs[1].queued_for.unwrap().0 / HOUR, 5);
}
