//! The simulated Paperclip does what the real one was seen to do.

use serde_json::{Map, Value};

use super::{FRESH_SESSION_REASON, Settings, World};
use crate::bindings::agents::Availability;
use crate::bindings::tracker::{Host as _, Status};
use crate::bindings::types::RunState;
use crate::scenario::{PERSON, Role, ScenarioFile};
use crate::time::{HOUR, MINUTE, SECOND};

fn world(agents: &str, issues: &str) -> World {
    let text =
        format!("until = '9h'\nhostRecovery = false\nagents = [{agents}]\nissues = [{issues}]");
    let file = ScenarioFile::parse("test.toml", &text).unwrap();
    World::new(&file.scenario, Settings::new(&file.scenario.config, &Map::new()))
}

fn with_a_full_session(adapter: &str) -> World {
    let agent = format!("{{ id = 'ada', adapter = '{adapter}' }}");
    world(&agent, "{ id = 'A', assignee = 'ada', sessionError = 'Prompt is too long' }")
}

impl World {
    pub fn wait(&mut self, time: i64) {
        let until = self.clock.elapsed + time;
        self.fire_timers();
        while let Some(next) = self.next_timer().filter(|next| *next <= until) {
            self.clock.advance_to(next);
            self.fire_timers();
        }
        self.clock.advance_to(until);
        self.hook += 1;
    }

    fn a_run_succeeds(&mut self, reason: &str) -> bool {
        self.wake("A".into(), reason.into()).unwrap().unwrap();
        self.wait(MINUTE);
        self.runs.last().unwrap().row.state == RunState::Succeeded
    }

    fn rest(&mut self, method: &str, path: &str) -> (u16, Value) {
        let answer = self.call_rest(Role::Admin, method, path, &Value::Null);
        self.fire_timers();
        answer
    }
}

#[test]
fn on_the_default_engine_the_old_session_returns_with_the_old_configuration() {
    for (key, value) in [("mode", "oneshot"), ("nonInteractivePermissions", "fail")] {
        let mut world = with_a_full_session("model");
        assert!(!world.a_run_succeeds(FRESH_SESSION_REASON));
        world.change_override(0, PERSON, key, Some(value));
        assert!(world.a_run_succeeds("go") && world.a_run_succeeds("go"));
        world.change_override(0, PERSON, key, None);
        assert!(!world.a_run_succeeds("go"));
    }
}

#[test]
fn codex_fails_its_second_oneshot_run() {
    let mut world = with_a_full_session("codex");
    world.change_override(0, PERSON, "mode", Some("oneshot"));
    assert!(world.a_run_succeeds("go") && !world.a_run_succeeds("go"));
}

#[test]
fn other_adapters_drop_their_session_only_for_the_exact_reason() {
    for adapter in ["claude-cli", "cursor"] {
        let mut world = with_a_full_session(adapter);
        world.change_override(0, PERSON, "mode", Some("oneshot"));
        assert!(!world.a_run_succeeds("issue_assigned, please"));
        assert!(world.a_run_succeeds(FRESH_SESSION_REASON) && world.a_run_succeeds("go"));
    }
}

#[test]
fn mentions_pass_a_blocker_and_end_when_no_live_run_is_left() {
    let mut world = world(
        "{ id = 'ada', onWake = 'mentions', passesTo = 'bo', runLasts = '1m' }, \
         { id = 'bo', onWake = 'mentions', passesTo = 'ada', runLasts = '1m' }",
        "{ id = 'A', assignee = 'ada' }, { id = 'B', status = 'backlog' }",
    );
    world.wake("A".into(), "go".into()).unwrap().unwrap();
    world.fire_timers();
    world.add_blocker("A".into(), "B".into()).unwrap().unwrap();
    world.wait(9 * MINUTE + 45 * SECOND);
    assert_eq!(world.runs.len(), 10);
    let mut cancelled = 0;
    while let Some(id) = world.rest("GET", "/api/issues/A/live-runs").1[0]["id"].as_str() {
        world.rest("POST", &format!("/api/heartbeat-runs/{id}/cancel"));
        cancelled += 1;
    }
    world.wait(HOUR);
    assert_eq!((cancelled, world.runs.len()), (2, 11));
}

#[test]
fn a_put_off_run_is_no_last_run_and_its_retry_has_a_time() {
    let mut world = world(
        "{ id = 'ada', putOff = 'provider_limit_wait', retryIn = '1h' }",
        "{ id = 'A', assignee = 'ada' }",
    );
    world.host.recovers = true;
    world.wake("A".into(), "go".into()).unwrap().unwrap();
    world.wait(MINUTE);
    let row = world.issue_row(0, 0);
    let (put_off, retry) = (row.put_off.unwrap(), row.live_run.unwrap());
    assert_eq!(put_off.error_code.as_deref(), Some("provider_limit_wait"));
    assert_eq!(retry.due_at, Some(put_off.ended_at.unwrap() + HOUR));
    assert!(row.last_run.is_none() && row.recent_runs == 0);
}

#[test]
fn a_run_that_fails_after_finishing_says_when_its_issue_was_done() {
    let mut world =
        world("{ id = 'ada', onWake = 'finishes-and-fails' }", "{ id = 'A', assignee = 'ada' }");
    assert!(!world.a_run_succeeds("go"));
    let run = world.run_row(0);
    assert_eq!((world.issues[0].row.status, run.issue_done_at), (Status::Done, run.ended_at));
}

#[test]
fn a_resume_shows_late_and_is_refused_while_the_agent_is_starting() {
    let mut world = world(
        "{ id = 'ada', status = 'paused', resumeTakes = '90s' }, { id = 'bo', status = 'starting' }",
        "",
    );
    assert_eq!(world.rest("POST", "/api/agents/bo/resume").0, 409);
    assert_eq!(world.rest("POST", "/api/agents/ada/resume").0, 200);
    world.wait(MINUTE);
    assert_eq!(world.agents["ada"].row.availability, Availability::Paused);
    world.wait(MINUTE);
    assert!(world.agents["ada"].is_available());
}

#[test]
fn sparse_output_keeps_the_time_of_its_last_piece() {
    let mut world = world(
        "{ id = 'ada', runLasts = '1h', outputEvery = '5m' }",
        "{ id = 'A', assignee = 'ada' }",
    );
    world.wake("A".into(), "go".into()).unwrap().unwrap();
    world.wait(14 * MINUTE);
    let run = world.run_row(0);
    assert_eq!(run.last_output_at, Some(run.started_at.unwrap() + 10 * MINUTE));
}
