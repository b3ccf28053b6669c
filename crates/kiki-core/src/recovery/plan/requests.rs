//! The last checks before Kiki acts on an issue.

use kiki_wit::{
    agents::Availability,
    tracker::{Brake, Issue},
};

use super::budget::Budget;
use crate::{
    recovery::{
        attempts::{Action, Allowance, Attempts},
        company::{Company, has_blockers, is_open},
        records::IssueRecords,
        remedy::Remedy,
    },
    settings::Mode,
};

/// Whether someone or something touched the issue since it was listed. Their change wins.
pub fn has_changed(action: &Action, listed: &Issue, fresh: &Issue) -> bool {
    // A looping issue never holds still, so only a person or its closing stays the brake.
    if matches!(action, Action::Brake | Action::Remedy { remedy: Remedy::Brake, .. }) {
        return is_open(listed.status) != is_open(fresh.status)
            || listed.person_commented_at != fresh.person_commented_at;
    }
    let marks = |issue: &Issue| {
        let runs = [&issue.live_run, &issue.last_run].map(|run| Some(run.as_ref()?.created_at));
        let hindrances = (issue.approval_pending, issue.blocked_by.len(), issue.hold.is_some());
        (issue.updated_at, issue.status_version, hindrances, runs)
    };
    marks(listed) != marks(fresh) || listed.assignee != fresh.assignee
}

/// The brakes that stop nothing, but for one that Kiki is just putting on.
pub fn idle_brakes<'a>(
    company: &'a Company,
    records: &'a IssueRecords,
    attempts: &'a Attempts,
) -> impl Iterator<Item = &'a Brake> {
    company.listing.brakes.iter().filter(|brake| {
        let stopped = company.issue(&brake.stops).filter(|issue| is_open(issue.status));
        let is_on = stopped.is_some_and(|issue| issue.blocked_by.contains(&brake.id));
        let may_reopen = records.issues.get(&brake.stops).is_some_and(|it| it.may_reopen(company));
        let mut tried =
            attempts.list.iter().filter(|it| it.action.allowance() == Allowance::Changes);
        !(is_on
            || may_reopen
            || tried.any(|it| it.subject.issue_id == brake.stops && it.at == company.now))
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
        Some(_) if company.exemptions.0.contains_key(&issue.id) => Objection::Exempt,
        Some(agent) if agent.availability != Availability::Available => Objection::AgentCannotRun,
        Some(agent) if !agent.wakes_on_demand => Objection::AgentTakesNoWakes,
        Some(agent) if agent.daily_cap_reached || issue.hold.is_some() => Objection::OnHold,
        Some(_) if issue.live_run.is_some() => Objection::AlreadyRuns,
        Some(_) if has_blockers(issue) => Objection::Blocked,
        Some(_) if budget.hour_opens_at(Allowance::Wakes, false) > company.now => {
            Objection::OverBudget
        }
        Some(_) => return None,
    })
}
