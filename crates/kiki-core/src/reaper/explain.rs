//! A finding in plain sentences. They hold no age, so they change only when the facts do.

use kiki_wit::{
    agents::Availability,
    tracker::{Issue, Party, Status},
    types::{Run, RunState},
};
use serde::Serialize;

use super::{
    DeadEnd, Finding, Root, Scene, Wait, Why,
    wording::{grounds, name},
};
use crate::{
    text::{count, dollars, one_line},
    time::readable,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mover {
    Person,
    Agent,
    Paperclip,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation<'a> {
    pub evidence: String,
    pub whose_move: Mover,
    pub advice: String,
    pub run_id: Option<&'a str>,
    pub error: Option<String>,
    pub blocker_id: Option<&'a str>,
}

type Sentences = (String, Mover, String);

pub fn explain<'a>(scene: &Scene, finding: &Finding<'a>) -> Explanation<'a> {
    let run = match finding.why {
        Why::ProviderOutage => finding.agent.latest_runs.first(),
        Why::HungRun(run) | Why::Waiting(Wait::Run(run)) => Some(run),
        _ => finding.issue.last_run.as_ref(),
    };
    let error = run.and_then(|run| run.error.as_ref()).map(|error| one_line(error, 160));
    let (mut evidence, whose_move, advice) = sentences(scene, finding);
    let own_failure = matches!(finding.why, Why::ProviderOutage | Why::Looping(_))
        || finding.cause() >= super::Cause::Parked;
    if let Some(error) = error.as_ref().filter(|_| own_failure) {
        evidence += &format!(" The last run failed with \"{error}\".");
    }
    let blocker_id = match finding.why {
        Why::DeadBlocker(root) => Some(root.id),
        Why::Waiting(Wait::Blocker(blocker)) => Some(blocker.id.as_str()),
        _ => None,
    };
    let run_id = run.map(|run| run.id.as_str());
    Explanation { evidence, whose_move, advice, run_id, error, blocker_id }
}

fn person(evidence: impl Into<String>, advice: impl Into<String>) -> Sentences {
    (evidence.into(), Mover::Person, advice.into())
}

fn sentences(scene: &Scene, finding: &Finding) -> Sentences {
    let agent = name(finding.agent);
    let evidence = match finding.why {
        Why::ProviderOutage => {
            return person(
                "Several agents' runs fail on quota, rate limit or authentication.",
                "Check the provider's quota and credentials; one successful run ends the outage.",
            );
        }
        Why::AgentUnavailable => return unavailable(&agent, finding),
        Why::HungRun(run) => return hung(&agent, run),
        Why::Looping(runs) => {
            let (count, cost) = (count(runs.count, "run"), dollars(runs.cost_cents));
            return person(
                format!(
                    "{count} within {} cost {cost} and made no progress.",
                    scene.settings.loop_window
                ),
                format!("Pause {agent} or change the issue, so that the runs stop."),
            );
        }
        Why::DeadBlocker(root) => return dead_blocker(root),
        Why::Waiting(wait) => return waiting(scene, wait),
        Why::Parked { by_paperclip: true } => {
            "Paperclip's own recovery blocked it, and no open issue blocks it.".into()
        }
        Why::Parked { by_paperclip: false } => "It is blocked, but no open issue blocks it.".into(),
        Why::NotAdmitted => match finding.tally.as_ref().and_then(|it| it.declined.as_ref()) {
            Some(declined) if finding.agent.wakes_on_demand => {
                format!("Paperclip did not admit a wake of {agent}: {}.", declined.reason)
            }
            _ => format!("{agent}'s heartbeat policy declines wakes."),
        },
        Why::NoProgress => format!("{agent} answers, but the issue does not advance."),
        Why::NoReviewer => "It is in review, but nobody is asked to review it.".into(),
        Why::NeverStarted => format!("{agent} has never run on it."),
        Why::Silent => format!("{agent} ran on it and then went quiet."),
    };
    if finding.is_curable() && finding.issue.live_run.is_some() {
        return (
            format!("{agent} has been woken and has not answered yet."),
            Mover::Agent,
            "Leave it to that run.".into(),
        );
    }
    if finding.is_curable() {
        return (evidence, Mover::Agent, format!("Leave it to the reminders to {agent}."));
    }
    let declined = finding.tally.as_ref().is_some_and(|tally| tally.declined.is_some());
    let advice = match finding.why {
        Why::Parked { by_paperclip: true } if declined || ended_badly(finding.issue) => {
            "Resolve the stopped run on the issue's page, and move it back to todo.".into()
        }
        Why::Parked { .. } => "Name what blocks it, or move it back to todo.".into(),
        Why::NotAdmitted => {
            format!(
                "Check {agent}'s wake-on-demand setting and resolve any stopped run on the issue."
            )
        }
        Why::NoReviewer => "Review it, or name a reviewer.".into(),
        _ => "Read its last run, then clarify, reassign or close it.".into(),
    };
    match finding.tally.as_ref().filter(|tally| tally.is_escalated()) {
        Some(tally) => person(
            format!("{evidence} Kiki escalated it: {}", grounds(scene, finding.agent, tally)),
            advice,
        ),
        None => person(evidence, advice),
    }
}

/// After such a run Paperclip may decline every wake, whatever the issue's status becomes.
fn ended_badly(issue: &Issue) -> bool {
    issue.last_run.as_ref().is_some_and(|run| run.state != RunState::Succeeded)
}

fn unavailable(agent: &str, finding: &Finding) -> Sentences {
    let (state, cure) = match finding.agent.availability {
        Availability::Terminated => {
            return person(format!("{agent} is terminated."), "Reassign its issues.");
        }
        Availability::OverBudget => ("is over budget", "Raise the budget of"),
        Availability::PendingApproval => ("waits for the board to approve its hire", "Approve"),
        Availability::Paused | Availability::Available | Availability::Unknown => {
            ("is paused", "Resume")
        }
    };
    // Paperclip blocks such an agent's issues, and does not unblock them when it is back.
    let parked = finding.issue.status == Status::Blocked && finding.issue.blocked_by.is_empty();
    let unblock = if parked { " and move its blocked issues back to todo" } else { "" };
    person(format!("{agent} {state}."), format!("{cure} {agent}{unblock}, or reassign its issues."))
}

fn hung(agent: &str, run: &Run) -> Sentences {
    let started = readable(run.started_at.unwrap_or(run.created_at));
    let output = match run.last_output_at.map(readable).filter(|at| *at != started) {
        Some(at) => format!("no output since {at}"),
        None => "no output since".into(),
    };
    person(
        format!("A run of {agent} that started at {started} has shown {output}."),
        "Cancel the run, then resolve it on the issue's page.",
    )
}

fn dead_blocker(root: Root) -> Sentences {
    let blocker = root.issue.map_or("an issue", |issue| &issue.identifier);
    let (state, advice) = match root.end {
        DeadEnd::Cancelled => {
            ("is cancelled", format!("Remove {blocker} as a blocker, or reopen it."))
        }
        DeadEnd::Unowned => ("has no owner", format!("Assign {blocker}.")),
        DeadEnd::Backlog => ("is in the backlog", format!("Move {blocker} to todo.")),
        DeadEnd::Hidden => ("is hidden", "Remove the hidden blocker.".into()),
        DeadEnd::Cycle => ("is in a cycle of blockers", format!("Remove a blocker of {blocker}.")),
        DeadEnd::Stuck => ("is itself stuck", format!("Get {blocker} moving first.")),
    };
    person(format!("The work waits on {blocker}, which {state}."), advice)
}

fn waiting(scene: &Scene, wait: Wait) -> Sentences {
    let leave = |evidence: String, mover| (evidence, mover, "Leave it.".into());
    let other_issue = |issue: &Issue, relation: &str| {
        let evidence = format!("The work waits on {relation} {}", issue.identifier);
        match issue.assignee {
            Some(Party::Person(_)) => person(
                format!("{evidence}, which a person holds."),
                format!("Finish {} or hand it on.", issue.identifier),
            ),
            _ => leave(format!("{evidence}, which is under way."), Mover::Agent),
        }
    };
    match wait {
        Wait::Approval => person("It waits for the board's approval.", "Decide the approval."),
        Wait::Answer => person("It waits for a person's answer.", "Answer the question on it."),
        Wait::PersonsReview => person("It waits for a person's review.", "Review it."),
        Wait::AgentsReview(id) => {
            let reviewer = scene.agent(id).map_or("another agent".into(), name);
            let advice = format!("If it takes too long, wake {reviewer} or name another reviewer.");
            (format!("It waits for a review by {reviewer}."), Mover::Agent, advice)
        }
        Wait::Run(run) if run.state == RunState::Scheduled => {
            leave("Paperclip has scheduled a retry.".into(), Mover::Paperclip)
        }
        Wait::Run(_) => {
            let advice = "If it takes too long, see what else the agent is running.";
            ("Its run is in the queue.".into(), Mover::Paperclip, advice.into())
        }
        Wait::Monitor(at) => {
            leave(format!("A monitor checks it at {}.", readable(at)), Mover::Paperclip)
        }
        Wait::Blocker(blocker) => other_issue(blocker, "the blocker"),
        Wait::Child(child) => other_issue(child, "the sub-issue"),
    }
}
