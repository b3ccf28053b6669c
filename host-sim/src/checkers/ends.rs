//! Every fix ends, but for a brake that holds and for work that is still within `maxRun`. It has
//! had its time once the world has settled, or once nothing has happened to it for hours.

use super::Promised;
use super::mandates::Mandate;
use crate::bindings::types::RunState;
use crate::journal::{Entry, Fact};
use crate::scenario::Scenario;
use crate::time::{DAY, HOUR};
use crate::world::World;

pub fn check(world: &World, promised: &Promised, scenario: &Scenario) -> Vec<String> {
    let heartbeat = scenario.heartbeat.0;
    // Long enough for the hourly budget, and for three tries with a pause that doubles.
    let patience = 2 * HOUR + 8 * (promised.stall_after + heartbeat);
    let has_had_its_time = |fix: &Mandate| {
        let mut lately =
            world.journal.iter().rev().take_while(|it| scenario.until.0 - it.at < patience);
        scenario.settles_after.is_some() || !lately.any(|entry| may_delay(entry, fix))
    };
    let is_young = |run: &usize| {
        let run = &world.runs[*run].row;
        let age = world.clock.wall() - run.started_at.unwrap_or_default();
        run.state == RunState::Running && age <= promised.max_run + heartbeat
    };
    // Kiki cannot tell that a private issue's run hangs, so what is queued behind it has a day.
    let may_wait_behind = |fix: &Mandate, run: usize| {
        world.runs[run].row.state == RunState::Running
            && !world.is_visible_run(run)
            && world.clock.wall() - fix.began_at < DAY + patience
    };
    let keeps_it_at_work = |fix: &Mandate, id: &String| {
        // A fix whose issue is out of sight may be left out of the results.
        let Ok(number) = world.visible_issue(id) else { return true };
        let (issue, standing) = (&world.issues[number], world.standing(number));
        let agents =
            issue.live_runs.iter().filter_map(|it| world.agents.get(&world.runs[*it].row.agent));
        match fix.remedy.as_str() {
            "brake" => standing.is_braked || issue.hold.is_some(),
            _ => agents
                .flat_map(|agent| &agent.live_runs)
                .chain(&issue.live_runs)
                .any(|run| is_young(run) || may_wait_behind(fix, *run)),
        }
    };
    let at_work = promised.mandates.all.iter().filter(|it| it.is_open && it.fix.is_some());
    let kept = (0..world.issues.all.len()).filter(|_| scenario.settles_after.is_some());
    let kept = kept.filter(|it| !world.issues[*it].deleted).map(|it| world.standing(it));
    let can_take_it_back = |agent: &String| world.check_assignable(agent).is_ok();
    let kept = kept
        .filter(|it| it.taken_from.as_ref().is_some_and(can_take_it_back))
        .filter(|it| promised.acts && !it.is_braked && !it.is_private);
    at_work
        .filter(|fix| promised.acts && !fix.issues.iter().any(|id| keeps_it_at_work(fix, id)))
        .filter(|fix| has_had_its_time(fix))
        .map(|fix| format!("{} of {} is still at work", fix.remedy, fix.incident))
        .chain(
            kept.map(|it| format!("the brake is off {}, but its agent never got it back", it.id)),
        )
        .collect()
}

fn may_delay(entry: &Entry, fix: &Mandate) -> bool {
    match entry.fact {
        Fact::FaultStruck { .. } | Fact::Settings(_) | Fact::FixBegan(_) | Fact::Woke { .. } => {
            true
        }
        Fact::RunStarted { .. } | Fact::RunEnded { .. } => {
            entry.issue_id().is_some_and(|id| fix.covers(id))
        }
        _ => false,
    }
}
