//! Gives each issue that is not moving its one cause. Nothing here knows the budget or the mode.

mod agents;
mod batches;
mod blockers;
mod examine;
mod left_behind;
mod stall;

use std::rc::Rc;

pub use agents::troubles_without_issue;
pub use batches::PARKED_ALIKE;
use blockers::Walk;
pub use blockers::{DeadBlocker, DeadEnd, Root};
use examine::WatchedIssue;
use kiki_wit::tracker::{Issue, Party};
pub use stall::{Evidence, Failing, Hold, Parking, Stall, Trouble, Wait, wait_of};

use super::{
    cause::Cause,
    company::{Company, has_blockers, is_active},
    records::IssueRecords,
};

/// The records must have observed the company's issues.
pub fn diagnose<'a>(company: &'a Company<'a>, records: &IssueRecords) -> Vec<Rc<Stall<'a>>> {
    let issues = company.issues();
    let watched: Vec<_> = issues.iter().map(|it| WatchedIssue::new(company, records, it)).collect();
    let examine = |at: usize, elsewhere| watched[at].as_ref()?.examine(elsewhere).map(Box::new);
    let mut stalls: Vec<_> = (0..issues.len()).map(|at| examine(at, None)).collect();

    for (parent, child) in parents_of_healthy_children(company, &stalls) {
        stalls[parent] = examine(parent, Some(Evidence::Waiting(Wait::Child(child))));
    }

    let dead_end = |(issue, stall): (&Issue, &Option<Box<Stall>>)| match stall {
        Some(stall) => stall.cause().is_stuck().then_some(DeadEnd::Stuck),
        None => is_exempt_and_quiet(company, issue).then_some(DeadEnd::Exempt),
    };
    let dead_ends: Vec<_> = issues.iter().zip(&stalls).map(dead_end).collect();
    let mut walk = Walk::new(company, &dead_ends);
    for (at, issue) in issues.iter().enumerate() {
        if watched[at].is_some() && has_blockers(issue) {
            let dead = walk.dead_blockers(issue);
            let evidence = match dead.is_empty() {
                true => Evidence::Waiting(awaited_blocker(company, issue)),
                false => Evidence::DeadBlockers(dead),
            };
            stalls[at] = examine(at, Some(evidence));
        }
    }
    let mut stalls: Vec<_> = stalls.into_iter().flatten().map(|stall| *stall).collect();
    batches::mark(company, records, &mut stalls);
    stalls.extend(left_behind::stalls(company, records, &stalls));
    stalls.into_iter().map(Rc::new).collect()
}

/// A child that reminders may still cure counts as healthy: waking its parent too is a waste.
fn parents_of_healthy_children<'a>(
    company: &Company<'a>,
    stalls: &[Option<Box<Stall>>],
) -> Vec<(usize, &'a Issue)> {
    let pairs = company.issues().iter().zip(stalls).filter_map(|(child, stall)| {
        let parent = company.position(child.parent.as_deref()?)?;
        let under_way = is_active(child.status) && child.assignee.is_some() && !has_blockers(child);
        let healthy =
            stall.as_ref().is_none_or(|it| it.cause() == Cause::Waiting || it.is_curable());
        (under_way && healthy).then_some((parent, child))
    });
    pairs.collect()
}

/// An exemption silences its own issue, and not the work that waits on it.
fn is_exempt_and_quiet(company: &Company, issue: &Issue) -> bool {
    let is_quiet = || match issue.live_run {
        Some(_) => company.run_in_the_way(issue, Company::never_ends).is_some(),
        None => company.is_long_ago(issue.updated_at),
    };
    // Its own long wait for a person goes untold too.
    let waits_for_a_person = || {
        company.now - issue.updated_at >= company.settings.stage_warn_after.0
            && matches!(awaited_blocker(company, issue), Wait::Blocker(it) if is_a_persons(it))
    };
    company.is_exempt(issue)
        && company.assignee(issue).is_some()
        && (!has_blockers(issue) || waits_for_a_person())
        && is_quiet()
}

/// A person's blocker comes first, since no diagnosis of its own will ever report it.
fn awaited_blocker<'a>(company: &Company<'a>, issue: &Issue) -> Wait<'a> {
    let blockers = issue.blocked_by.iter().filter_map(|id| company.issue(id));
    let awaited = blockers.min_by_key(|blocker| !is_a_persons(blocker));
    awaited.map_or(Wait::PrivateBlocker, Wait::Blocker)
}

fn is_a_persons(issue: &Issue) -> bool {
    matches!(issue.assignee, Some(Party::Person(_)))
}
