//! Each error that real runs ended with gives a cause on one agent, and one incident on three.

use std::path::Path;

use host_sim::record::blank_error;
use host_sim::replay::{Options, replay};
use host_sim::scenario::ScenarioFile;
use serde_json::{Value, json};

use crate::{COMPONENT, repository};

const REPORTED: &str = "crates/kiki-core/tests/core/failure/reported.tsv";

/// Each row's kind, which is `any` if more than one is fair, and its error.
fn rows(path: &Path) -> Vec<(String, String)> {
    let table = std::fs::read_to_string(path).unwrap();
    let row =
        |line: &str| Some((line.split('\t').next()?.into(), line.rsplit('\t').next()?.into()));
    let rows: Vec<_> = table.lines().skip(1).filter_map(row).collect();
    assert!(!rows.is_empty());
    rows
}

/// The status ten minutes after these agents began to fail, with Paperclip's own retries.
fn status_when_failing(agents: usize, error: &str) -> Value {
    let agent = |n| json!({ "id": format!("agent{n}"), "onWake": "fails", "error": error });
    let issue = |n| json!({ "id": format!("KIK-{n}"), "assignee": format!("agent{n}") });
    let scenario = json!({
        "until": "10m",
        "jobInterval": "1h",
        "agents": Value::from_iter((0..agents).map(agent)),
        "issues": Value::from_iter((0..agents).map(issue)),
        "config": { "reaper": { "mode": "act" }, "slack": { "alertChannel": "alerts" } },
    });
    let file = ScenarioFile::parse("failing.jsonl", &scenario.to_string()).unwrap();
    let replayed = replay(&COMPONENT, &file, &Options::default());
    assert!(replayed.passed(), "{error}");
    replayed.status
}

fn check(path: &Path) {
    for (kind, error) in rows(path) {
        let stall = &status_when_failing(1, &error)["stalls"][0];
        assert_eq!(stall["cause"], "failing", "{error}");
        assert!(kind == "any" || stall["failure"] == kind, "{error}: {}", stall["failure"]);

        let incidents = status_when_failing(3, &error)["incidents"].take();
        assert_eq!(incidents.as_array().unwrap().len(), 1, "{error}");
        assert_eq!(incidents[0]["issueCount"], 3, "{error}");
    }
}

#[test]
fn each_reported_error_is_a_cause_on_one_agent_and_one_incident_on_three() {
    check(&repository().join(REPORTED));
}

#[test]
fn a_recording_keeps_enough_of_each_error_to_give_its_kind() {
    for (kind, error) in rows(&repository().join(REPORTED)) {
        let (code, message) = error.split_once(": ").unwrap_or(("", &error));
        let kept = blank_error(Some(code), message);
        let found = status_when_failing(1, &kept)["stalls"][0]["failure"].take();
        assert!(kind == "any" || found == kind, "{error} became {kept}, which is {found}");
    }
}
