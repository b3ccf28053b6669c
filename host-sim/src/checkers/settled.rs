//! Once the faults have healed, every stall ends recovered or reported, and every proposal posted.

use serde_json::Value;

use super::Promised;
use crate::bindings::tracker::Status;
use crate::journal::{Entry, Fact};
use crate::world::World;

/// Each issue that was left behind, and how.
pub fn check(world: &World, status: &Value, promised: &Promised) -> Vec<(String, String)> {
    let listed = |list: &str| status[list].as_array().cloned().unwrap_or_default();
    let (incidents, stalls) = (listed("incidents"), listed("stalls"));
    let is_posted = |entry: &Entry| matches!(&entry.fact, Fact::Posted(it) if it.thread.is_none());
    let has_told = world.journal.iter().any(|entry| {
        entry.hook_name == "heartbeat"
            && (is_posted(entry) || matches!(entry.fact, Fact::LoggedActivity { .. }))
    });
    let posts_proposals = world.settings.is_on("/proposals/enabled")
        && world.settings.string("/proposals/channel").is_some();

    let mut left = Vec::new();
    for (number, issue) in world.issues.all.iter().enumerate().filter(|(_, it)| !it.deleted) {
        let id = &issue.row.id;
        let waits_for_a_decision = issue.mark.is_some() && issue.row.status_version == 0;
        if waits_for_a_decision
            && posts_proposals
            && !world.journal.iter().any(|it| is_posted(it) && it.concerns(id))
        {
            left.push((id.clone(), "the proposal was never posted".into()));
        }
        if !promised.acts || !issue.is_open() || issue.agent().is_none() || was_exempted(world, id)
        {
            continue;
        }
        let names = |incident: &Value| {
            incident["issueIds"].as_array().is_some_and(|ids| ids.iter().any(|it| it == id))
        };
        let stall = stalls.iter().find(|stall| stall["issueId"] == *id);
        let cause = stall.and_then(|stall| stall["cause"].as_str());
        let rests =
            matches!(cause, None | Some("waiting")) && has_something_to_wait_for(world, number);
        let is_reported = has_told && incidents.iter().any(names);
        if !rests && !is_reported {
            let cause = cause.unwrap_or("none");
            left.push((
                id.clone(),
                format!("neither recovered nor reported; its cause is {cause}"),
            ));
        }
    }
    left
}

fn was_exempted(world: &World, id: &str) -> bool {
    world.journal.iter().any(|entry| {
        matches!(&entry.fact, Fact::Requested { route, body, .. } if route == "exempt" && body["issueId"] == id)
    })
}

/// A wait whose end is someone else's to bring about, and which is judged there.
fn has_something_to_wait_for(world: &World, number: usize) -> bool {
    let issue = &world.issues[number];
    let mut others = world.issues.all.iter();
    let shows_output = |run: &usize| world.run_row(*run).last_output_at == Some(world.clock.wall());
    let agents_runs = issue.agent().and_then(|id| world.agents.get(id)).map(|it| &it.live_runs);
    issue.row.next_check_at.is_some()
        || (issue.row.status == Status::InReview && issue.row.reviewer.is_some())
        || (!issue.live_runs.is_empty() && agents_runs.into_iter().flatten().any(shows_output))
        || world.issues.open_blockers(number).any(|blocker| world.issues[blocker].is_open())
        || others.any(|it| it.is_open() && it.row.parent.as_ref() == Some(&issue.row.id))
}
