//! Once the faults have healed, each stall has ended or is in an incident with its true cause, and
//! every proposal is posted.

use serde_json::Value;

use super::truth::Truth;
use super::{Promised, first};
use crate::bindings::tracker::{Actor, Event, Party, Status};
use crate::journal::{Entry, Fact};
use crate::scenario::{Cause, Scenario};
use crate::world::{Issue, World};

/// A chain of blockers that is longer than this is a ring.
const LONGEST_CHAIN: usize = 12;

/// Each issue that was left behind, and how.
pub fn check(
    world: &World,
    status: &Value,
    promised: &Promised,
    scenario: &Scenario,
) -> Vec<(String, String)> {
    let is_posted = |entry: &Entry| matches!(&entry.fact, Fact::Posted(it) if it.thread.is_none());
    let has_told = world.journal.iter().any(|entry| {
        entry.hook_name == "heartbeat"
            && (is_posted(entry) || matches!(entry.fact, Fact::LoggedActivity { .. }))
    });
    let posts_proposals = world.settings.is_on("/proposals/enabled")
        && world.settings.string("/proposals/channel").is_some();
    let heartbeat = scenario.heartbeat.0;
    let healed_for = scenario.until.0 - scenario.settles_after.unwrap_or_default().0;

    let mut left = Vec::new();
    for (number, issue) in world.issues.all.iter().enumerate() {
        let id = &issue.row.id;
        if world.visible_issue(id).is_err() {
            continue;
        }
        let waits_for_a_decision = issue.mark.is_some() && issue.row.status_version == 0;
        if waits_for_a_decision
            && posts_proposals
            && !world.journal.iter().any(|it| is_posted(it) && it.concerns(id))
        {
            left.push((id.clone(), "the proposal was never posted".into()));
        }
        if issue.row.is_analysis {
            let purpose = |mark: &str| mark.split(':').next().map(str::to_owned);
            let mut later = world.issues.all[number + 1..].iter().filter(|it| it.row.is_analysis);
            let is_superseded =
                later.any(|it| purpose(&it.analysis_mark) == purpose(&issue.analysis_mark));
            if is_superseded && issue.is_open() {
                left.push((id.clone(), "an earlier analysis was left open".into()));
            }
            continue;
        }
        if !promised.acts || !issue.is_open() || was_exempted(world, id) {
            continue;
        }
        if issue.row.assignee.is_none() && world.hold_on(number).is_none() {
            left.extend(
                misjudged_without_owner(issue, status).map(|text| (id.clone(), text.into())),
            );
        }
        if let Some(agent) = issue.agent().and_then(|id| world.agents.get(id)) {
            let truth = Truth { world, promised, heartbeat, healed_for, number, issue, agent };
            left.extend(misjudged(&truth, status, has_told).map(|text| (id.clone(), text)));
        }
    }
    left
}

fn misjudged(truth: &Truth, status: &Value, has_told: bool) -> Option<String> {
    let id = &truth.issue.row.id;
    let listed = |list: &str| status[list].as_array().into_iter().flatten();
    let cause_of = |it: &Value| serde_json::from_value(it["cause"].clone()).unwrap_or(Cause::None);
    let cause = listed("stalls").find(|it| it["issueId"] == *id).map_or(Cause::None, cause_of);
    let incidents: Vec<_> = listed("incidents").filter(|it| holds(it, id)).map(cause_of).collect();
    let is_reported = |id: &str| listed("incidents").any(|it| holds(it, id));

    // A fix shows the cause for which it began, and `ends` judges how long it may wait for its run.
    let mut fixes = truth.promised.mandates.restarting(id);
    if !truth.issue.live_runs.is_empty() && fixes.any(|(_, it)| it.fix.is_some()) {
        return None;
    }
    if let Some(certain) = truth.certain_cause().filter(|certain| *certain < cause) {
        return Some(format!("its cause is given as {cause}, but is {certain}"));
    }
    if !truth.fits(cause) {
        return Some(format!("its cause is given as {cause}, which the world does not have"));
    }
    let waits = matches!(cause, Cause::None | Cause::Waiting);
    if incidents.is_empty() || !has_told {
        let is_held_up = || is_under_way(truth, truth.number, 0, &is_reported);
        let chain = || truth.world.issues.with_blockers(vec![truth.number]).into_iter();
        let rests = (waits && (truth.has_open_child() || truth.runs_by_itself() || is_held_up()))
            || (cause == Cause::DeadBlocker && chain().any(|it| truth.waits_its_turn(it)))
            || truth.waits_its_turn(truth.number);
        return (!rests).then(|| format!("neither recovered nor reported; its cause is {cause}"));
    }
    // What waits for another issue is in that issue's incident.
    let is_named = waits || cause == Cause::DeadBlocker || incidents.contains(&cause);
    // An agent or an issue has one incident, named for its worst trouble.
    let is_named = is_named
        || (matches!(cause, Cause::NotAdmitted | Cause::Looping | Cause::Parked)
            && matches!(incidents[0], Cause::HungRun | Cause::Runaway));
    (!is_named).then(|| format!("its cause is {cause}, but its incident's is {}", incidents[0]))
}

/// Work that an agent filed and nobody has touched is reported, and a person's own never as unowned.
fn misjudged_without_owner(issue: &Issue, status: &Value) -> Option<&'static str> {
    let incidents = status["incidents"].as_array().into_iter().flatten();
    let id = &issue.row.id;
    let mut incidents =
        incidents.filter(|it| it["rootIssue"]["issueId"] == *id || holds(it, id)).peekable();
    let by_an_agent = |event: &Event| matches!(event.by, Actor::Agent(_));
    let is_plainly_lost = issue.row.filed_by.is_some()
        && issue.row.status == Status::Todo
        && issue.blockers.is_empty()
        && issue.events.iter().all(|event| by_an_agent(event) || event.by == Actor::Kiki);
    first([
        (
            is_plainly_lost && incidents.peek().is_none(),
            "an agent filed it for nobody, and it was never reported",
        ),
        (
            !issue.events.iter().any(by_an_agent) && incidents.any(|it| it["cause"] == "unowned"),
            "it is called unowned, though no agent filed it or let it go",
        ),
    ])
}

fn holds(incident: &Value, issue: &str) -> bool {
    incident["issueIds"].as_array().is_some_and(|ids| ids.iter().any(|it| it == issue))
}

fn was_exempted(world: &World, id: &str) -> bool {
    world.journal.iter().any(|entry| {
        matches!(&entry.fact, Fact::Requested { route, body, .. } if route == "exempt" && body["issueId"] == id)
    })
}

/// It has a run with output or a monitor ahead, or waits for work that has, that Kiki cannot see
/// or that it has reported.
fn is_under_way(
    truth: &Truth,
    number: usize,
    depth: usize,
    is_reported: &dyn Fn(&str) -> bool,
) -> bool {
    let world = truth.world;
    let issue = &world.issues[number];
    let shows_output = |run: &usize| world.shows_output(*run);
    let agents =
        issue.live_runs.iter().filter_map(|it| world.agents.get(&world.runs[*it].row.agent));
    let is_parent =
        |child: &Issue| child.is_open() && child.row.parent.as_ref() == Some(&issue.row.id);
    let is_an_agents = matches!(issue.row.assignee, Some(Party::Agent(_)));
    world.issues.is_private(number)
        || (depth > 0 && is_reported(&issue.row.id))
        || issue.row.next_check_at.is_some()
        || agents.flat_map(|agent| &agent.live_runs).any(shows_output)
        || issue.live_runs.iter().any(|run| world.runs[*run].is_scheduled())
        || (is_an_agents && world.issues.all.iter().any(is_parent))
        || (depth < LONGEST_CHAIN
            && world
                .issues
                .open_blockers(number)
                .any(|it| is_under_way(truth, it, depth + 1, is_reported)))
}
