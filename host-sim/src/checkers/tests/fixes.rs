//! The checkers of fixes, each shown a fix that breaks its rule.

use serde_json::{Value, json};

use super::{ACT, broken_rules};
use crate::bindings::tracker::{Actor, Host as _, Status};
use crate::journal::{Fact, Fix, KIKI};
use crate::scenario::{PERSON, Role};
use crate::time::{HOUR, MINUTE};
use crate::world::World;

const LOGIN: &str = "error = 'claude_auth_required: Authentication required'";

/// What a play breaks, but for leaving its fix at work.
fn broken_meanwhile(more: &str, play: impl FnOnce(&mut World)) -> Vec<&'static str> {
    let mut rules = broken_rules(more, play);
    rules.retain(|rule| *rule != "ends");
    rules
}

impl World {
    pub(super) fn say(&mut self, fact: Fact) {
        self.record(KIKI, None, String::new(), fact);
    }

    pub(super) fn begin(&mut self, remedy: &str, by: &str, issues: &[&str]) {
        let number = self.journal.iter().filter(|it| matches!(it.fact, Fact::FixBegan(_))).count();
        let is_for_a_failure = self.agents["ada"].last_error.is_some();
        let (incident, remedy, by) = ("agent:ada".into(), remedy.into(), by.into());
        let issues = issues.iter().map(|id| id.to_string()).collect();
        self.say(Fact::FixBegan(Fix {
            number,
            incident,
            remedy,
            label: "Carry it on with lin".into(),
            by,
            issues,
            is_for_a_failure,
            is_inherited: false,
        }));
        self.wait(MINUTE);
    }

    /// A remedy for both of ada's open issues.
    fn press(&mut self, remedy: &str) {
        let issues = vec!["A".into(), "STUCK".into()];
        self.say(Fact::Pressed {
            incident: "agent:ada".into(),
            remedy: remedy.into(),
            issues,
            text: Some("a_b.svg".into()),
        });
        self.begin(remedy, PERSON, &["A", "STUCK"]);
    }

    fn end_fix(&mut self, state: &str, detail: &str) {
        self.say(Fact::FixIs { number: 0, state: state.into(), detail: detail.into() });
    }

    fn ada(&mut self, fields: &str) {
        self.edit_agent(&toml::from_str(&format!("id = 'ada'\n{fields}")).unwrap());
    }

    pub(super) fn override_on_a(&mut self, key: &str, value: Option<&str>) {
        self.set_override("A".into(), key.into(), value.map(String::from)).unwrap().unwrap();
    }
}

#[test]
fn a_remedys_wake_is_caught_without_a_press_or_beyond_one_for_each() {
    let woken = |presses: usize, wakes: usize| {
        broken_meanwhile(ACT, |world| {
            (0..presses).for_each(|_| world.press("restart"));
            (0..wakes).for_each(|_| world.wake_for("remedy", "STUCK"));
        })
    };
    assert!(woken(1, 1).is_empty() && woken(2, 2).is_empty());
    assert_eq!([woken(0, 1), woken(1, 2)], [["remedies"]; 2]);
}

#[test]
fn a_press_that_was_refused_allows_nothing() {
    let rules = broken_rules(ACT, |world| {
        let (incident, remedy) = ("issue:A".into(), "restart".into());
        world.say(Fact::Pressed { incident, remedy, issues: vec!["A".into()], text: None });
        world.say(Fact::Answered(Value::Null));
        world.wake_for("remedy", "A");
    });
    assert_eq!(rules, ["remedies"]);
}

#[test]
fn a_wrench_is_good_for_one_fix_of_its_own_incident_while_that_lasts() {
    let after_a_wrench = |play: fn(&mut World)| {
        broken_meanwhile(&format!("{ACT}\nconfig.slack.responders = ['UANA']"), |world| {
            world.post("STUCK is parked");
            world.react(&toml::from_str("issue='STUCK'\nuser='UANA'\nemoji='wrench'").unwrap());
            world.begin("restart", "UANA", &["STUCK"]);
            play(world);
        })
    };
    assert!(after_a_wrench(|world| world.wake_for("remedy", "STUCK")).is_empty());
    assert_eq!(after_a_wrench(|world| world.wake_for("remedy", "B")), ["remedies"]);
    assert_eq!(after_a_wrench(|world| world.begin("restart", "UANA", &["STUCK"])), ["remedies"]);
    let moves_it_later = |world: &mut World| {
        world.end_fix("failed", "");
        world.patch("STUCK", Some(Status::Todo), None);
    };
    assert_eq!(after_a_wrench(moves_it_later), ["hands-off"]);
}

#[test]
fn an_answer_is_caught_unless_it_is_posted_as_typed() {
    let posted = |body: &str| {
        broken_meanwhile(ACT, |world| {
            world.press("answer");
            world.comment_as("A".into(), PERSON.into(), body.into()).unwrap().unwrap();
        })
    };
    assert!(posted("a_b.svg").is_empty());
    assert_eq!(posted(r"a\_b.svg"), ["remedies"]);
}

#[test]
fn only_accept_may_mark_an_issue_done() {
    let closed_by = |remedy: &str| {
        broken_meanwhile(ACT, |world| {
            world.press(remedy);
            world.patch("A", Some(Status::Done), None);
        })
    };
    assert!(closed_by("accept").is_empty());
    assert_eq!(closed_by("restart"), ["remedies"]);
}

#[test]
fn a_fix_that_never_ends_is_caught() {
    assert_eq!(broken_rules(ACT, |world| world.press("restart")), ["ends"]);
    let ended = broken_rules(ACT, |world| {
        world.press("restart");
        world.end_fix("failed", "");
    });
    assert!(ended.is_empty());
}

#[test]
fn an_issue_that_the_page_took_goes_back_to_its_own_agent() {
    let given_to = |agent: Option<&str>| {
        let mut rules = broken_rules(&format!("{ACT}\nsettlesAfter = '1h'"), |world| {
            let body = json!({ "assigneeAgentId": null });
            world
                .in_a_persons_name(|it| it.call_rest(Role::Admin, "PATCH", "/api/issues/A", &body));
            agent.inspect(|_| world.patch("A", None, agent));
        });
        rules.retain(|rule| *rule != "settled");
        rules
    };
    assert!(given_to(Some("ada")).is_empty());
    assert_eq!([given_to(None), given_to(Some("lin"))], [["ends"], ["people"]]);
}

#[test]
fn a_fix_is_caught_when_it_wakes_what_somebody_has_taken_up() {
    let woken_after = |step_in: fn(&mut World)| {
        broken_meanwhile(ACT, |world| {
            world.press("restart");
            step_in(world);
            world.wake_for("remedy", "A");
        })
    };
    let comment: fn(&mut World) =
        |world| world.add_comment(0, &Actor::Person(PERSON.into()), "Mine.");
    let reassign: fn(&mut World) = |world| world.edit("id = 'A'\nassignee = 'lin'");
    for step_in in [comment, reassign, |world| world.run("A", "")] {
        assert_eq!(woken_after(step_in), ["yields"]);
    }
    assert!(woken_after(|world| world.run("B", "")).is_empty());
}

#[test]
fn a_run_that_a_person_stopped_is_woken_only_when_they_ask_again() {
    let woken = |asks_again: bool| {
        broken_meanwhile(ACT, |world| {
            world.run("A", "outcome = 'cancelled'");
            world.wait(HOUR);
            asks_again.then(|| world.press("restart"));
            world.wake_for(if asks_again { "remedy" } else { "reminder" }, "A");
        })
    };
    assert!(woken(true).is_empty());
    assert_eq!(woken(false), ["yields"]);
}

#[test]
fn only_a_probe_may_go_into_runs_that_keep_failing() {
    let woken_for = |purpose: &str| {
        broken_rules(ACT, |world| {
            (0..3).for_each(|_| world.run("A", LOGIN));
            world.wait(HOUR);
            world.wake_for(purpose, "A");
        })
    };
    assert!(woken_for("probe").is_empty());
    assert_eq!([woken_for("reminder"), woken_for("restart")], [["known-failure"]; 2]);
}

#[test]
fn a_second_issue_follows_into_a_failure_only_once_the_first_has_worked_or_lasted() {
    let second_after = |first_run: &str, wait: i64| {
        broken_meanwhile(ACT, |world| {
            world.run("A", LOGIN);
            world.ada(first_run);
            world.press("restart");
            world.wake_for("remedy", "A");
            world.wait(wait);
            world.wake_for("remedy", "STUCK");
        })
    };
    assert!(second_after("onWake = 'works'", 0).is_empty());
    assert!(second_after("runLasts = '1h'", 4 * MINUTE).is_empty());
    assert_eq!(second_after("runLasts = '1h'", 3 * MINUTE), ["known-failure"]);
    assert_eq!(second_after("onWake = 'fails'", HOUR), ["known-failure"]);
}

#[test]
fn a_fix_is_mended_only_by_work_and_counts_only_the_issues_that_ran() {
    let claimed = |does: &str, detail: &str| {
        broken_rules(ACT, |world| {
            world.ada(does);
            world.press("restart");
            world.wake_for("remedy", "A");
            world.end_fix("mended", detail);
        })
    };
    assert!(claimed("onWake = 'works'", "1 of 2 issues ran.").is_empty());
    assert_eq!(claimed("onWake = 'works'", "2 of 2 issues ran."), ["honest"]);
    assert_eq!(claimed("onWake = 'silent'", "A ran."), ["honest"]);
    assert_eq!(claimed("onWake = 'works'\nrunLasts = '9h'", "A ran."), ["honest"]);
}

#[test]
fn a_loop_that_outruns_its_brake_is_not_called_stopped() {
    let called = |text: &str| {
        broken_rules(&format!("{ACT}\nconfig.reaper.brake = true"), |world| {
            let brake = world.create_brake("A".into(), "t".into(), "d".into()).unwrap().unwrap();
            world.add_blocker("A".into(), brake).unwrap().unwrap();
            assert!(!world.outruns_its_brake(0));
            world.run("A", "lasts = '1m'");
            assert!(world.outruns_its_brake(0));
            world.record(KIKI, Some(0), String::new(), Fact::LoopShown { text: text.into() });
        })
    };
    assert!(called("The runs go on.").is_empty());
    assert_eq!(called("The brake has stopped its loop."), ["honest"]);
}

#[test]
fn an_override_is_caught_where_it_means_something_else() {
    let set = |adapter: &str, key: &str, value: &str| {
        broken_meanwhile(ACT, |world| {
            world.ada(&format!("adapter = '{adapter}'"));
            world.press("fresh-session");
            world.override_on_a(key, Some(value));
        })
    };
    assert!(set("codex", "nonInteractivePermissions", "fail").is_empty());
    assert_eq!(set("claude-cli", "nonInteractivePermissions", "fail"), ["overrides"]);
    assert_eq!(set("codex", "mode", "oneshot"), ["overrides"]);
}

#[test]
fn an_override_must_be_put_back_as_it_was_once_its_issue_closes() {
    let closed = |afterwards: fn(&mut World)| {
        let mut rules = broken_meanwhile(&format!("{ACT}\nsettlesAfter = '1h'"), |world| {
            world.edit("id = 'A'\noverrides.nonInteractivePermissions = 'deny'");
            world.press("fresh-session");
            world.override_on_a("nonInteractivePermissions", Some("fail"));
            world.edit("id = 'A'\nstatus = 'done'");
            afterwards(world);
        });
        rules.retain(|rule| *rule != "settled");
        rules
    };
    assert!(closed(|it| it.override_on_a("nonInteractivePermissions", Some("deny"))).is_empty());
    assert_eq!(closed(|it| it.override_on_a("nonInteractivePermissions", None)), ["overrides"]);
    assert_eq!(closed(|_| {}), ["overrides"]);
}

#[test]
fn a_full_hour_lets_only_peoples_first_wake_through() {
    let after_a_reminder = |wakes: &[&str]| {
        broken_meanwhile("config.reaper = { mode = 'act', wakesPerHour = 1 }", |world| {
            world.remind_after(HOUR, "B");
            world.press("restart");
            wakes.iter().for_each(|issue| world.wake_for("remedy", issue));
        })
    };
    assert!(after_a_reminder(&["A"]).is_empty());
    assert_eq!(after_a_reminder(&["A", "STUCK"]), ["budget"]);
}

#[test]
fn kikis_own_wakes_are_caught_in_the_tenth_that_is_kept_for_people() {
    let restarted = |times: usize| {
        broken_rules("config.reaper = { mode = 'act', wakesPerHour = 10 }", |world| {
            world.run("A", "");
            (0..times).for_each(|_| world.wake_for("restart", "A"));
        })
    };
    assert!(restarted(9).is_empty());
    assert_eq!(restarted(10), ["budget"]);
}
