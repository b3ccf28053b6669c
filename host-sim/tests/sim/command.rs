//! `host-sim replay` as a user runs it.

use std::process::Command;

use serde_json::Value;

use crate::{COMPONENT, WASM, repository};

const STALLED: &str = r#"until = "40m"
hostRecovery = false
agents = [{ id = "ada" }]
issues = [{ id = "KIK-7", assignee = "ada" }]
steps = [
  { at = "30m", expect = { issue = "KIK-7", wakes = 1 } },
]
[config.reaper]
mode = "act"
"#;

pub struct Ran {
    pub code: i32,
    pub printed: String,
}

/// Runs in a folder that holds only this file.
pub fn host_sim(name: &str, content: impl AsRef<[u8]>, arguments: &[&str]) -> Ran {
    // Compiled here once, the component comes from the cache in every command.
    std::sync::LazyLock::force(&COMPONENT);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_host-sim"));
    let output = command
        .args(arguments)
        .current_dir(&folder)
        .env("KIKI_COMPONENT", &*WASM)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Ran { code: output.status.code().unwrap(), printed }
}

fn replay(content: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    host_sim("s.toml", content, &[&["replay", "s.toml"], options].concat())
}

impl Ran {
    #[track_caller]
    pub fn is(&self, code: i32, phrase: &str) {
        assert!(
            self.code == code && self.printed.contains(phrase),
            "{}: {}",
            self.code,
            self.printed
        );
    }
}

#[test]
fn the_manuals_example_passes() {
    let manual = std::fs::read_to_string(repository().join("docs/scenarios.md")).unwrap();
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    replay(example, &[]).is(0, "ok: 4 wakes");
}

#[test]
fn an_unmet_expectation_exits_1_with_its_line() {
    let ran = replay(STALLED.replace("wakes = 1", "wakes = { min = 2 }"), &[]);
    ran.is(1, "expected wakes = at least 2, found 1 (line 6)");
}

#[test]
fn a_file_saved_on_windows_gives_the_same_timeline() {
    let saved = format!("\u{feff}{}", STALLED.replace('\n', "\r\n"));
    replay(saved, &[]).is(0, &replay(STALLED, &[]).printed);
}

#[test]
fn a_bad_scenario_exits_2_with_file_line_and_cause() {
    for (good, bad, message) in [
        ("hostRecovery", "hostRecovry", "s.toml:2: unknown field `hostRecovry`"),
        ("assignee = \"ada\"", "assignee = \"bob\"", "s.toml:4: unknown agent `bob`"),
        ("issue = \"KIK-7\"", "issue = \"KIK-8\"", "s.toml:6: unknown issue `KIK-8`"),
        ("wakes = 1", "wakes = { most = 1 }", "s.toml:6: unknown field `most`"),
        ("wakes = 1", "status = \"open\"", "s.toml:6: unknown variant `open`"),
        ("\"30m\"", "\"soon\"", "s.toml:6: `soon` is not a duration"),
        ("\"30m\"", "\"41m\"", "s.toml:6: 41m is after `until`"),
        ("\"30m\"", "\"30m\", times = 2", "s.toml:6: `times` needs `every`"),
        ("\"30m\"", "\"1m\", every = \"1ms\"", "s.toml:6: more than the limit of 1000000 steps"),
        ("\"40m\"", "\"3000d\"", "s.toml:1: more than the limit of 1000000 ticks"),
        ("mode", "modus", "s.toml:9: unknown setting `reaper.modus`"),
        ("}]\nissues", "}, { id = \"ada\" }]\nissues", "s.toml:3: `ada` is listed twice"),
    ] {
        replay(STALLED.replace(good, bad), &[]).is(2, message);
    }
    replay(b"until = \"1h\"\nabout = \"caf\xe9\"", &[]).is(2, "s.toml:2: not UTF-8");
    let recording = "{\"until\":\"1h\"}\n\n{\"at\":\"1m\",\"comment\":{\"issue\":\"X\"}}\n";
    host_sim("r.jsonl", recording, &["replay", "r.jsonl"]).is(2, "r.jsonl:3: unknown issue `X`");
}

#[test]
fn set_overrides_the_scenario_and_refuses_a_mistake() {
    replay(STALLED, &["--set", "reaper.stallAfter=1h"]).is(1, "found 0");
    replay(STALLED, &["--set", "reaper.stalAfter=1h"]).is(2, "unknown setting `reaper.stalAfter`");
    replay(STALLED, &["--set", "reaper.limit=many"]).is(2, "reaper.limit");
}

#[test]
fn invalid_settings_are_named_in_the_last_line() {
    let invalid = STALLED.replace("wakes = 1", "wakes = 0") + "stallAfter = \"soon\"";
    let last_line =
        |options: &[&str]| replay(&invalid, options).printed.lines().last().unwrap().to_string();
    assert!(last_line(&[]).starts_with("INVALID SETTINGS at 0s: 0 wakes"), "{}", last_line(&[]));
    assert!(last_line(&[]).contains("reaper.stallAfter"));
    assert_eq!(last_line(&["--stats"]), "INVALID SETTINGS in s.toml");
}

#[test]
fn a_file_that_is_no_component_exits_2() {
    replay(STALLED, &["--component", "s.toml"]).is(2, "not Kiki's component");
}

#[test]
fn a_hook_that_runs_out_of_fuel_fails_the_replay_and_the_next_one_works() {
    let usage: Value = serde_json::from_str(&replay(STALLED, &["--json"]).printed).unwrap();
    let most = usage["replays"][0]["stats"]["hooks"]["heartbeat"]["mostFuel"].as_u64().unwrap();
    let ran = replay(STALLED, &["--fuel", &(most * 9 / 10).to_string()]);
    ran.is(1, "heartbeat traps: out of fuel");
    assert!(!ran.printed.contains("maintenance traps"), "{}", ran.printed);
}

#[test]
fn an_input_comes_before_the_sweep_of_its_instant_wherever_it_is_listed() {
    let comment = "{ at = \"30m\", comment = { issue = \"KIK-7\" } },\n]\n[config";
    replay(STALLED.replace("]\n[config", comment), &[]).is(1, "expected wakes = 1, found 0");
}

#[test]
fn json_holds_the_verdict_the_timeline_and_what_the_hooks_used() {
    let document: Value = serde_json::from_str(&replay(STALLED, &["--json"]).printed).unwrap();
    let replayed = &document["replays"][0];
    assert_eq!((&document["ok"], &replayed["totals"]["wakes"]), (&true.into(), &1.into()));
    assert_eq!(replayed["stats"]["hooks"]["heartbeat"]["count"], 41);
    let mut lines = replayed["timeline"].as_array().unwrap().iter();
    let wake = lines.find(|line| line["text"].as_str().unwrap().starts_with("wakes ada")).unwrap();
    assert_eq!((&wake["at"], &wake["issue"]), (&"30m".into(), &"KIK-7".into()));
}

#[test]
fn the_page_keeps_text_as_text_and_loads_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let hostile = STALLED.replace("KIK-7", "<script>x</script>").replace("ada", "\\\"><img>");
    replay(hostile, &["--html", path.to_str().unwrap()]).is(0, "ok");
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains("<summary><b>&lt;script&gt;x&lt;/script&gt;</b>"), "{page}");
    assert_eq!(page.matches("class=\"mark wake\" style").count(), 1);
    assert!(["<script", "<img", "<link", "url("].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn the_committed_recording_gives_each_reminder_that_kiki_gave_live() {
    let recording = std::fs::read(repository().join("tests/recordings/live.jsonl")).unwrap();
    let ran = host_sim("r.jsonl", &recording, &["replay", "r.jsonl", "--json"]);
    ran.is(0, "cannot react to wakes they never got");
    let document: Value = serde_json::from_str(&ran.printed).unwrap();
    let wakes = |who: &str, start: &str| {
        let lines = document["replays"][0]["timeline"].as_array().unwrap().iter();
        let lines =
            lines.filter(|it| it["who"] == who && it["text"].as_str().unwrap().starts_with(start));
        let mut wakes: Vec<_> =
            lines.map(|it| (it["issue"].to_string(), it["ms"].as_i64().unwrap())).collect();
        wakes.sort();
        wakes
    };
    let (live, replayed) = (wakes("live", "Kiki woke"), wakes("kiki", "wakes "));
    assert_eq!((live.len(), replayed.len()), (3, 3), "{}", ran.printed);
    for (live, replayed) in live.iter().zip(&replayed) {
        // The replay sweeps at other moments too, so it can be up to a heartbeat earlier.
        assert!(
            live.0 == replayed.0 && (0..60_000).contains(&(live.1 - replayed.1)),
            "{live:?} {replayed:?}"
        );
    }
    host_sim("r.jsonl", &recording, &["replay", "r.jsonl", "--set", "reaper.stallAfter=1h"])
        .is(0, "ok: 0 wakes");
}

#[test]
fn a_file_with_too_many_parts_is_refused_before_it_is_read() {
    let many = |part: &str| part.repeat(1_000_001);
    replay(format!("issues = [{}]", many("{id='a'},")), &[])
        .is(2, "s.toml:1: more than the limit of 300000 tables");
    replay(format!("files = [{}]", many("'a',")), &[])
        .is(2, "s.toml:1: more than the limit of 1000000 values");
    replay(format!("{{\"issues\":[{}]}}", many("{},")), &[])
        .is(2, "s.toml:1: more than the limit of 300000 tables");
    replay(format!("{{\"until\":\"1h\"}}\n{}", many("{}\n")), &[])
        .is(2, "s.toml:1000002: more than the limit of 1000000 steps");
}
