//! Fixed seeds hold, and bugs that are put in on purpose do not.

use host_sim::explore::Explorer;
use host_sim::scenario::Sabotage;

use crate::COMPONENT;
use crate::command::host_sim;

/// Under a minute of two cores.
const WORLDS: u64 = 250;

#[test]
fn every_invariant_holds_in_the_fixed_worlds() {
    let explorer = Explorer { component: &COMPONENT, sabotage: None };
    let found = explorer.explore(0, WORLDS, 2, |_| {});
    if let Some((seed, failure)) = found.failures.first() {
        panic!(
            "{} failures. The first:\n{}",
            found.failures.len(),
            explorer.shrunk(*seed, failure)
        );
    }
    assert!(
        found.faults > 10 * WORLDS && found.wakes > 5 * WORLDS && found.approvals > WORLDS / 20
    );
    assert!(found.presses > WORLDS && found.mends > WORLDS / 3 && found.fallbacks > WORLDS / 5);
}

/// Finds the bug in the worlds that mention `subject`, and checks that the printed scenario fails
/// with it and passes without it.
fn is_caught(bug: Sabotage, subject: &str, rule: &str) {
    let explorer = Explorer { component: &COMPONENT, sabotage: Some(bug) };
    let seeds = (0..2 * WORLDS).filter(|seed| explorer.scenario(*seed).contains(subject));
    let mut failures = seeds.flat_map(|seed| explorer.explore(seed, 1, 1, |_| {}).failures);
    let (seed, failure) = failures.find(|(_, failure)| failure.rule == rule).expect("not caught");
    let shrunk = explorer.shrunk(seed, &failure);
    assert!(shrunk.len() < explorer.scenario(seed).len() / 2, "{shrunk}");

    host_sim("s.toml", &shrunk, &["replay", "s.toml"]).is(1, &format!("invariant {rule}"));
    let mended = shrunk.replace(&format!("sabotage = \"{bug}\""), "");
    host_sim("s.toml", mended, &["replay", "s.toml"]).is(0, "ok");
}

#[test]
fn waking_before_saving_is_caught_and_shrunk() {
    is_caught(Sabotage::WakeBeforeSave, "reaper", "limits");
}

#[test]
fn recording_an_approval_before_confirming_it_is_caught_and_shrunk() {
    is_caught(Sabotage::RecordBeforeConfirm, "propose =", "approvals");
}

#[test]
fn a_seed_gives_the_same_timeline_every_time() {
    let world = host_sim("none", "", &["explore", "--seed", "7", "--print"]).printed;
    let replay = || host_sim("s.toml", &world, &["replay", "s.toml", "--full"]);
    replay().is(0, &replay().printed);
}
