//! The checker of fallbacks, shown one that breaks each of its rules.

use super::broken_rules;
use crate::journal::Fact;
use crate::time::MINUTE;
use crate::world::World;

const ENTRIES: &str = "config.reaper = { mode = 'act', fallbacks = [{ agentId = 'ada', model = 'spare' }, { agentId = '*', standInId = 'lin' }] }";

/// Whether the checker objects, by the end of a world that settles.
fn objects(play: impl FnOnce(&mut World)) -> bool {
    broken_rules(&format!("{ENTRIES}\nsettlesAfter = '1m'"), play).contains(&"fallbacks")
}

impl World {
    fn ada_runs(&mut self, fields: &str) {
        self.script_run(&toml::from_str(fields).unwrap(), "ada", None);
        self.wait(MINUTE);
    }

    fn fall_back(&mut self) {
        self.ada_runs("error = 'provider_quota: usage limit reached'");
        self.begin("fall-back", "Kiki", &["A"]);
    }
}

#[test]
fn a_model_needs_a_failure_and_an_entry_and_gets_one_try() {
    let after_a_failure = |models: &[Option<&str>]| {
        objects(|world| {
            world.fall_back();
            models.iter().for_each(|model| world.override_on_a("model", *model));
        })
    };
    assert!(!after_a_failure(&[Some("spare")]));
    assert!(after_a_failure(&[Some("dearer")]));
    assert!(after_a_failure(&[Some("spare"), None, Some("spare")]));
    assert!(objects(|world| world.override_on_a("model", Some("spare"))));
}

#[test]
fn a_model_is_caught_that_outlasts_its_failure_or_the_mode() {
    let afterwards = |end: fn(&mut World), puts_back: bool| {
        objects(|world| {
            world.fall_back();
            world.override_on_a("model", Some("spare"));
            end(world);
            puts_back.then(|| world.override_on_a("model", None));
        })
    };
    let ends: [fn(&mut World); 2] = [
        |world| world.ada_runs(""),
        |world| world.say(Fact::Settings(serde_json::json!({ "reaper": { "mode": "off" } }))),
    ];
    for end in ends {
        assert_eq!([afterwards(end, true), afterwards(end, false)], [false, true]);
    }
}

#[test]
fn a_stand_in_is_caught_that_keeps_what_it_never_began() {
    let gives_back = |does: bool| {
        objects(|world| {
            world.fall_back();
            world.patch("A", None, Some("lin"));
            world.ada_runs("");
            does.then(|| world.patch("A", None, Some("ada")));
        })
    };
    assert_eq!([gives_back(true), gives_back(false)], [false, true]);
}
