//! The last checks before Kiki acts on an issue.

use kiki_wit::{
    agents::Availability,
    tracker::{Brake, Issue},
    types::Run,
};

use super::{
    budget::{Budget, Share},
    schedule::Turn,
};
use crate::{
    recovery::{
        attempts::Allowance,
        company::{Company, ended_at, has_blockers, is_open, running},
        records::IssueRecords,
    },
    settings::Mode,
    time::SECOND,
};

/// Whether someone or something touched the issue since it was listed. Their change wins.
pub fn has_changed(turn: &Turn, fresh: &Issue) -> bool {
    let listed = turn.issue;
    // A looping issue never holds still, so only a person or its closing stays the brake.
    if turn.stops {
        return is_open(listed.status) != is_open(fresh.status)
            || listed.person_commented_at != fresh.person_commented_at;
    }
    let marks = |issue: &Issue| {
        let runs = [&issue.live_run, &issue.last_run].map(|run| Some(run.as_ref()?.created_at));
        let hindrances = (issue.approval_pending, issue.blocked_by.len(), issue.hold.is_some());
        let runs = (runs, running(issue).is_some());
        (issue.updated_at, issue.status_version, hindrances, runs)
    };
    marks(listed) != marks(fresh) || listed.assignee != fresh.assignee
}

/// Paperclip declines wakes for a moment after a run, while its program shuts down.
pub fn is_winding_up(company: &Company, issue: &Issue) -> bool {
    let has_just_ended = |run: &Run| company.now - ended_at(run) < 30 * SECOND;
    !issue.awaits_reconciling && issue.last_run.as_ref().is_some_and(has_just_ended)
}

/// The brakes that stop nothing, or whose issue Kiki no longer shows and so could not release. One
/// that a fix is just putting on is not among them.
pub fn idle_brakes<'a>(
    company: &'a Company,
    records: &'a IssueRecords,
) -> impl Iterator<Item = &'a Brake> {
    company.listing.brakes.iter().filter(|brake| {
        let is_on = company.issue(&brake.stops).is_some_and(|issue| {
            let is_shown = company.assignee(issue).is_some() && !company.is_exempt(issue);
            is_open(issue.status) && is_shown && issue.blocked_by.contains(&brake.id)
        });
        let may_reopen = records.issues.get(&brake.stops).is_some_and(|it| it.may_reopen(company));
        !(is_on || may_reopen || company.is_being_fixed(&brake.stops))
    })
}

/// Why the wake that a board member asks for cannot help or may not be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    NotActing,
    NotAnAgentsIssue,
    Exempt,
    AgentCannotRun,
    AgentTakesNoWakes,
    OnHold,
    AlreadyRuns,
    Blocked,
    OverBudget,
}

pub fn objection_to_wake(company: &Company, budget: &Budget, issue: &Issue) -> Option<Objection> {
    Some(match company.assignee(issue).filter(|_| is_open(issue.status)) {
        _ if company.settings.mode != Mode::Act => Objection::NotActing,
        None => Objection::NotAnAgentsIssue,
        Some(_) if company.is_exempt(issue) => Objection::Exempt,
        Some(agent) if agent.availability != Availability::Available => Objection::AgentCannotRun,
        Some(agent) if !agent.wakes_on_demand => Objection::AgentTakesNoWakes,
        Some(agent) if agent.daily_cap_reached || issue.hold.is_some() => Objection::OnHold,
        Some(_) if issue.live_run.is_some() => Objection::AlreadyRuns,
        Some(_) if has_blockers(issue) => Objection::Blocked,
        Some(_) if budget.hour_opens_at(Allowance::Wakes, Share::People) > company.now => {
            Objection::OverBudget
        }
        Some(_) => return None,
    })
}
