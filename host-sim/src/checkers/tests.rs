//! Each checker is shown a Kiki that breaks its rule, played by hand through the real imports.

mod fallbacks;
mod fixes;

use serde_json::{Map, Value, json};

use crate::bindings::proposing::Host as _;
use crate::bindings::slack::Host as _;
use crate::bindings::state::Host as _;
use crate::bindings::tracker::{Actor, Draft, Host as _, Patch, Status};
use crate::journal::{Fact, KIKI};
use crate::scenario::{IssueEdit, React, ScenarioFile};
use crate::time::{HOUR, MINUTE};
use crate::world::{Settings, World};

const COMPANY: &str = r#"
    until = "99h"
    hostRecovery = false
    agents = [{ id = "ada" }, { id = "lin" }]
    issues = [
      { id = "A", assignee = "ada" },
      { id = "B", assignee = "lin" },
      { id = "STUCK", assignee = "ada", status = "blocked" },
      { id = "DONE", assignee = "ada", status = "done" },
    ]
    slack.users = [{ id = "UGUEST", kind = "guest" }]
    config.proposals = { projectId = "p", channel = "C1", approvers = "*" }
"#;
const ACT: &str = "config.reaper.mode = 'act'";

fn broken_rules(more: &str, play: impl FnOnce(&mut World)) -> Vec<&'static str> {
    broken_rules_with(&Value::Null, more, play)
}

fn broken_rules_with(
    status: &Value,
    more: &str,
    play: impl FnOnce(&mut World),
) -> Vec<&'static str> {
    let file = ScenarioFile::parse("test.toml", &format!("{COMPANY}{more}")).unwrap();
    let mut world = World::new(&file.scenario, Settings::new(&file.scenario.config, &Map::new()));
    world.hook_name = "heartbeat";
    play(&mut world);
    super::check(&world, status, &file.scenario).iter().map(|it| it.rule).collect()
}

impl World {
    fn remind_after(&mut self, time: i64, issue: &str) {
        self.wait(time);
        self.wake(issue.into(), "kiki: reminder".into()).unwrap().unwrap();
    }

    fn patch(&mut self, issue: &str, status: Option<Status>, assignee: Option<&str>) {
        let patch =
            Patch { status, assignee: assignee.map(String::from), project: None, mark: None };
        self.update(issue.into(), patch).unwrap().unwrap();
    }

    fn post(&mut self, text: &str) {
        let arguments = vec![("channel".into(), "C1".into()), ("text".into(), text.into())];
        self.call("chat.postMessage".into(), arguments).unwrap().unwrap();
    }

    fn propose_and_get_a_tick_from(&mut self, user: &str) {
        (self.hook_name, self.next_issue_id) = ("proposals", Some("P1".into()));
        let [title, description, project, mark] = ["t", "d", "p", "m"].map(String::from);
        self.create(Draft { title, description, project, mark }).unwrap().unwrap();
        self.post("P1");
        self.react_to_proposal(&format!("emoji='+1'\nuser='{user}'"));
    }

    fn react_to_proposal(&mut self, fields: &str) {
        let react: React = toml::from_str(&format!("issue='P1'\n{fields}")).unwrap();
        self.react(&react).unwrap();
    }

    fn wake_for(&mut self, purpose: &str, issue: &str) {
        self.wake(issue.into(), format!("kiki: {purpose}: go")).unwrap().unwrap();
        self.wait(MINUTE);
    }

    fn edit(&mut self, fields: &str) {
        self.edit_issue(&toml::from_str(fields).unwrap());
        self.hook += 1;
    }

    fn run(&mut self, issue: &str, fields: &str) {
        let number = self.issues.find(issue);
        let agent = self.issues[number.unwrap()].agent().cloned().unwrap();
        self.script_run(&toml::from_str(fields).unwrap(), &agent, number);
    }

    fn show_approved(&mut self) {
        self.record(
            KIKI,
            self.issues.find("P1"),
            String::new(),
            Fact::ProposalIs("approved".into()),
        );
    }
}

#[test]
fn a_fourth_reminder_is_caught_unless_each_cooldown_has_passed() {
    let reminded_after = |waits: &[i64]| {
        broken_rules(ACT, |world| {
            [HOUR; 3].iter().chain(waits).for_each(|wait| world.remind_after(*wait, "A"));
        })
    };
    assert_eq!(reminded_after(&[5 * HOUR]), ["limits"]);
    assert_eq!(reminded_after(&[6 * HOUR, 11 * HOUR]), ["limits"]);
    assert!(reminded_after(&[6 * HOUR, 12 * HOUR]).is_empty());
}

#[test]
fn a_reminder_is_caught_before_the_issue_has_been_quiet_long_enough() {
    let rules = broken_rules(ACT, |world| {
        world.remind_after(HOUR, "A");
        world.remind_after(29 * MINUTE, "A");
    });
    assert_eq!(rules, ["limits"]);
}

#[test]
fn a_wake_beyond_the_hourly_budget_is_caught() {
    let second_after = |wait| {
        broken_rules("config.reaper = { mode = 'act', wakesPerHour = 1 }", |world| {
            world.remind_after(HOUR, "A");
            world.remind_after(wait, "B");
        })
    };
    assert_eq!(second_after(59 * MINUTE), ["budget"]);
    assert!(second_after(HOUR).is_empty());
}

#[test]
fn touching_a_blocked_or_closed_issue_is_caught() {
    assert_eq!(broken_rules(ACT, |world| world.remind_after(HOUR, "STUCK")), ["hands-off"]);
    let comment = |world: &mut World| world.comment("DONE".into(), "Hi".into()).unwrap().unwrap();
    assert_eq!(broken_rules(ACT, comment), ["hands-off"]);
}

#[test]
fn any_effect_is_caught_in_observe() {
    assert_eq!(broken_rules("", |world| world.post("A is stuck")), ["observe"]);
}

#[test]
fn an_approval_is_caught_without_an_approver_or_a_moved_issue() {
    let approved = |user: &str, moves: bool| {
        broken_rules(ACT, |world| {
            world.propose_and_get_a_tick_from(user);
            world.patch("P1", moves.then_some(Status::Todo), None);
            world.show_approved();
        })
    };
    assert!(approved("UANA", true).is_empty());
    assert_eq!(approved("UANA", false), ["approvals"]);
    assert_eq!(approved("UGUEST", true), ["approvals", "approvals"]);
}

#[test]
fn a_second_post_of_one_message_is_caught() {
    assert_eq!(broken_rules(ACT, |world| (0..2).for_each(|_| world.post("A is stuck"))), ["once"]);
}

#[test]
fn undoing_a_reassignment_is_caught() {
    let rules = broken_rules(ACT, |world| {
        let assignee = Some("lin".into());
        world.edit_issue(&IssueEdit { id: "A".into(), assignee, ..IssueEdit::default() });
        world.patch("A", None, Some("ada"));
    });
    assert_eq!(rules, ["people"]);
}

#[test]
fn state_out_of_proportion_to_the_company_is_caught() {
    let hoard =
        |world: &mut World| world.write("log".into(), "x".repeat(200_000)).unwrap().unwrap();
    assert_eq!(broken_rules(ACT, hoard), ["bounded"]);
}

#[test]
fn each_stall_that_nobody_was_told_of_is_caught_in_a_world_that_must_settle() {
    assert_eq!(broken_rules(&format!("{ACT}\nsettlesAfter = '1h'"), |_| {}), ["settled"; 3]);
}

#[test]
fn an_incident_with_a_cause_that_the_world_does_not_have_is_caught() {
    let given = |causes: [&str; 3]| {
        let issues = || ["A", "B", "STUCK"].into_iter().zip(causes);
        let stalls = issues().map(|(id, cause)| json!({ "issueId": id, "cause": cause }));
        let incidents = issues().map(|(id, cause)| json!({ "issueIds": [id], "cause": cause }));
        let status =
            json!({ "stalls": Value::from_iter(stalls), "incidents": Value::from_iter(incidents) });
        broken_rules_with(&status, &format!("{ACT}\nsettlesAfter = '1h'"), |world| {
            world.edit("id = 'B'\nheld = true");
            world.post("Three incidents");
        })
    };
    assert!(given(["never-started", "on-hold", "parked"]).is_empty());
    assert_eq!(given(["failing", "on-hold", "parked"]), ["settled"]);
    assert_eq!(given(["never-started", "never-started", "parked"]), ["settled"]);
}

#[test]
fn a_brake_is_caught_without_the_setting_or_on_top_of_another() {
    let braked = |setting: bool, times: usize| {
        broken_rules(&format!("{ACT}\nconfig.reaper.brake = {setting}"), |world| {
            for _ in 0..times {
                let brake = world.create_brake("A".into(), "t".into(), "d".into());
                world.add_blocker("A".into(), brake.unwrap().unwrap()).unwrap().unwrap();
            }
        })
    };
    assert!(braked(true, 1).is_empty());
    assert_eq!(braked(false, 1), ["remedies"]);
    assert_eq!(braked(true, 2), ["remedies"]);
}

#[test]
fn a_second_probe_within_the_quiet_time_is_caught() {
    let probed_after = |wait| {
        broken_rules(ACT, |world| {
            world.edit("id = 'A'\nsessionError = 'Prompt is too long'");
            world.wake_for("reminder", "A");
            world.wake_for("probe", "A");
            world.wait(wait);
            world.wake_for("probe", "A");
        })
    };
    assert!(probed_after(29 * MINUTE).is_empty());
    assert_eq!(probed_after(28 * MINUTE), ["probes"]);
}

#[test]
fn a_reminder_on_a_held_issue_is_caught() {
    let rules = broken_rules(ACT, |world| {
        world.edit("id = 'A'\nheld = true");
        world.remind_after(HOUR, "A");
    });
    assert_eq!(rules, ["hands-off"]);
}

#[test]
fn the_title_of_an_issue_that_has_become_private_is_caught_in_a_post() {
    let posted = |private: bool| {
        broken_rules(ACT, |world| {
            world.edit("id = 'A'\ntitle = 'Plan the layoffs'\nparent = 'B'");
            world.edit(&format!("id = 'B'\nprivate = {private}"));
            world.post("Resolved: Plan the layoffs");
        })
    };
    assert!(posted(false).is_empty());
    assert_eq!(posted(true), ["private"]);
}

#[test]
fn a_start_is_caught_while_a_rejection_stands() {
    let started = |reactions: &[&str]| {
        broken_rules(ACT, |world| {
            world.propose_and_get_a_tick_from("UANA");
            reactions.iter().for_each(|fields| world.react_to_proposal(fields));
            world.patch("P1", Some(Status::Todo), None);
        })
    };
    assert_eq!(started(&["emoji='x'"]), ["one-decision"]);
    assert!(started(&["emoji='x'", "emoji='x'\nremoved=true"]).is_empty());
    assert!(started(&["emoji='x'\nuser='UGUEST'"]).is_empty());
}

#[test]
fn a_start_is_caught_until_the_new_text_is_approved() {
    let started = |reaction: &str| {
        broken_rules(ACT, |world| {
            world.propose_and_get_a_tick_from("UANA");
            let title = Some("Drop every table".into());
            world.edit_issue(&IssueEdit { id: "P1".into(), title, ..IssueEdit::default() });
            world.followed_issues(vec!["P1".into()]).unwrap().unwrap();
            world.post("P1, changed");
            world.react_to_proposal(reaction);
            world.patch("P1", Some(Status::Todo), None);
        })
    };
    assert_eq!(started("emoji='+1'\nolder=true"), ["one-decision"]);
    assert!(started("emoji='+1'").is_empty());
}

#[test]
fn a_fourth_reminder_is_caught_after_a_short_time_in_private_but_not_after_a_long_one() {
    let reminded_after_hiding = |hidden: i64| {
        broken_rules("config.reaper = { mode = 'act', cooldown = '9h' }", |world| {
            (0..3).for_each(|_| world.remind_after(HOUR, "A"));
            world.edit("id = 'A'\nparent = 'DONE'\nby = 'host'");
            world.edit("id = 'DONE'\nprivate = true");
            world.wait(hidden);
            world.edit("id = 'DONE'\nprivate = false");
            world.remind_after(HOUR, "A");
        })
    };
    assert_eq!(reminded_after_hiding(5 * HOUR), ["limits"]);
    assert!(reminded_after_hiding(6 * HOUR).is_empty());
}

#[test]
fn a_reminder_on_a_blocked_issue_needs_a_blocker_that_was_done_since() {
    let reminded = |edits: [&str; 2]| {
        broken_rules(ACT, |world| {
            for edit in edits {
                world.wait(MINUTE);
                world.edit(edit);
            }
            world.remind_after(HOUR, "A");
        })
    };
    let (blocks, finishes) =
        ("id = 'A'\nstatus = 'blocked'\nblockedBy = ['B']", "id = 'B'\nstatus = 'done'");
    assert!(reminded([blocks, finishes]).is_empty());
    assert_eq!(reminded([finishes, blocks]), ["hands-off"]);
}

#[test]
fn a_stall_is_not_excused_by_the_words_of_its_error() {
    let status = json!({ "stalls": [{ "issueId": "A", "cause": "silent" }] });
    let rules = broken_rules_with(&status, &format!("{ACT}\nsettlesAfter = '1h'"), |world| {
        ["B", "STUCK"].iter().for_each(|id| world.edit(&format!("id = '{id}'\nstatus = 'done'")));
        world.run("A", "error = 'The proxy resets the connection'");
    });
    assert_eq!(rules, ["settled"]);
}

#[test]
fn work_that_an_agent_filed_for_nobody_must_be_reported_and_a_persons_must_not() {
    let judged = |by: &str, is_reported: bool| {
        let incident = json!({ "issueIds": ["NEW"], "cause": "unowned" });
        let status = json!({ "incidents": Vec::from_iter(is_reported.then_some(incident)) });
        broken_rules_with(&status, &format!("{ACT}\nsettlesAfter = '1h'"), |world| {
            ["A", "B", "STUCK"]
                .iter()
                .for_each(|id| world.edit(&format!("id = '{id}'\nstatus = 'done'")));
            world.edit(&format!("id = 'NEW'\nby = '{by}'"));
        })
    };
    assert!(judged("ada", true).is_empty() && judged("person", false).is_empty());
    assert_eq!([judged("ada", false), judged("person", true)], [["settled"]; 2]);
}

#[test]
fn a_reference_is_caught_anywhere_but_in_stored_state() {
    let name = || "\u{fdd0}A\u{fdd1} is stuck".to_string();
    assert_eq!(broken_rules(ACT, |world| world.post(&name())), ["references"]);
    assert!(
        broken_rules(ACT, |world| world.write("log".into(), name()).unwrap().unwrap()).is_empty()
    );
}

#[test]
fn candidates_have_room_only_in_proportion_to_the_comments() {
    let stored_after = |comments: usize| {
        broken_rules("config.guidance.learnFromComments = true", |world| {
            let person = Actor::Person("ana".into());
            (0..comments).for_each(|_| world.add_comment(0, &person, "Never force-push."));
            world.write("corrections".into(), "x".repeat(1_000_000)).unwrap().unwrap();
        })
    };
    assert!(stored_after(5_000).is_empty());
    assert_eq!(stored_after(500), ["bounded"]);
}
