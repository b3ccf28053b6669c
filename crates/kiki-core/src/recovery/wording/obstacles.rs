//! Evidence and advice for the causes that no reminder can cure.

use kiki_wit::{
    agents::{Agent, Availability, Spending, Timer},
    tracker::{Issue, Party},
    types::{Run, RunState},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    failure::Kind,
    names::{self, name},
    recovery::{
        company::{Company, began_at},
        cost::Cost,
        diagnosis::{DeadBlocker, DeadEnd, Failing, Hold, Root, Stall, Wait, wait_of},
        records::{OUTAGE, RecentRuns},
    },
    text::{count, few},
    time::{DAY, SECOND, Span, readable},
};

const BLOCKERS_NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Mover {
    Person,
    Agent,
    Paperclip,
}

/// The evidence, whose move it is, and the advice.
pub(super) type Sentences = (String, Mover, String);

pub(super) fn person(evidence: impl Into<String>, advice: impl Into<String>) -> Sentences {
    (evidence.into(), Mover::Person, advice.into())
}

pub(super) fn on_hold(company: &Company, agent: &str, hold: Hold) -> Sentences {
    let (evidence, lift): (String, String) = match hold {
        Hold::Company => ("The company is paused.".into(), "Resume the company".into()),
        Hold::Project(_) => ("Its project is paused.".into(), "Resume the project".into()),
        Hold::Tree(hold) => {
            let root = company.issue(&hold.root).map_or("an issue above it".into(), names::issue);
            (format!("The work under {root} is paused."), "Release that pause".into())
        }
        Hold::DailyCap => {
            let advice = format!("Wait for midnight UTC, or raise {agent}'s daily cap.");
            return (
                format!("{agent} has reached its daily cap of runs."),
                Mover::Paperclip,
                advice,
            );
        }
        Hold::RunStopped(_) => ("A person stopped its last run.".into(), "Restart it".into()),
        Hold::BlockedByPerson(_) => ("A person moved it to blocked.".into(), "Restart it".into()),
    };
    person(evidence, format!("{lift} when the work should go on."))
}

pub(super) fn failing(
    company: &Company,
    agent: &str,
    failing: &Failing,
    stall: Option<&Stall>,
) -> Sentences {
    let whose = match failing.id == OUTAGE {
        true => "Several agents' runs".into(),
        false => format!("{agent}'s runs"),
    };
    let fault = failing.run.map(|run| company.fault(run));
    let with = fault.as_ref().map(|fault| fault.with_quote()).unwrap_or_default();
    let retry_at = stall.and_then(|stall| stall.issue.live_run.as_ref()?.due_at);
    let limit = match (
        failing.resets_at,
        retry_at.filter(|at| *at - company.now > company.stall_after()),
    ) {
        (Some(at), _) => format!(" The limit resets at {}.", readable(at)),
        (None, Some(at)) => format!(" Paperclip tries again at {}.", readable(at)),
        (None, None) => String::new(),
    };
    if failing.is_cured && stall.is_some_and(|stall| stall.wakeable) {
        let evidence = format!("{whose} failed{with}. Another run has succeeded since.{limit}");
        return (evidence, Mover::Agent, "Leave it. Kiki restarts the work in its turn.".into());
    }
    if failing.run.is_some_and(|run| company.is_empty(run)) {
        return person(
            format!("{whose} end at once, with no output and no tokens."),
            format!(
                "Check {agent}'s command, model and login with the environment test in its configuration."
            ),
        );
    }
    let exit = match stall {
        Some(stall) if stall.issue.awaits_reconciling => {
            "Then restart it from Kiki's page, which asks you what the stopped run did."
        }
        Some(stall) if stall.wakeable => "Kiki also tries again by itself.",
        Some(_) if failing.is_of_the_conversation() => "",
        Some(_) => "Then restart the work.",
        None => "Then run its heartbeat from its page.",
    };
    let cure = match (&fault, &failing.kinds[..]) {
        (Some(fault), kinds) if fault.meaning.kinds == kinds => fault.meaning.advice.as_str(),
        (_, [kind]) => kind.advice(),
        _ => Kind::Unknown.advice(),
    };
    person(format!("{whose} fail{with}.{limit}"), format!("{cure} {exit}").trim_end())
}

pub(super) fn unavailable(agent: &Agent) -> Sentences {
    let (state, cure) = match agent.availability {
        Availability::Terminated => {
            return person(format!("{} is terminated.", name(agent)), "Reassign its issues.");
        }
        Availability::Starting => {
            return person(
                format!("Paperclip has not finished preparing or resuming {}.", name(agent)),
                "See on the agent's page whether a step failed, and try it again there. Then restart its issues, or reassign them.",
            );
        }
        Availability::OverBudget => ("is over budget", "Raise the budget of"),
        Availability::PendingApproval => ("waits for the board to approve its hire", "Approve"),
        Availability::Paused | Availability::Available | Availability::Unknown => {
            ("is paused", "Resume")
        }
    };
    let agent = name(agent);
    person(
        format!("{agent} {state}."),
        format!("{cure} {agent} and restart its issues, or reassign them."),
    )
}

pub(super) fn hung(agent: &str, run: &Run) -> Sentences {
    let started = readable(began_at(run));
    let output = match run.last_output_at.map(readable).filter(|at| *at != started) {
        Some(at) => format!("no output since {at}"),
        None => "no output since".into(),
    };
    person(
        format!("A run of {agent} that started at {started} has shown {output}."),
        "Cancel the run and restart the work, from Kiki's page.",
    )
}

pub(super) fn runaway(company: &Company, agent: &str, run: &Run) -> Sentences {
    let tokens =
        (run.tokens > 0).then(|| format!(" It has used at least {}.", count(run.tokens, "token")));
    let tokens = tokens.unwrap_or_default();
    person(
        format!(
            "A run of {agent} has been live for over {}, since {}, and still shows output.{tokens}",
            company.settings.max_run,
            readable(began_at(run)),
        ),
        "Read the run's log: its program may only be retrying a provider that does not answer. If it gets nowhere, stop it from Kiki's page.",
    )
}

pub(super) fn runaway_stopped(agent: &str) -> Sentences {
    person(
        format!("The brake stopped a run of {agent} that would not end, and holds the issue."),
        "Clarify or split the issue, then release it.",
    )
}

/// What the runs cost, and a sentence about what started them.
fn cost_and_starter(runs: &RecentRuns) -> (String, String) {
    let starter = runs.starter.as_ref().map(|starter| format!(" {starter} started most of them."));
    (runs.cost.phrase().unwrap_or("many runs".into()), starter.unwrap_or_default())
}

pub(super) fn looping(company: &Company, runs: &RecentRuns) -> Sentences {
    let ((cost, starter), window) = (cost_and_starter(runs), company.settings.loop_window);
    person(
        format!("In the last {window} it has had {cost}, and made no progress.{starter}"),
        "Stop the issue with the brake, which spares its agents' other work, or tell the agent what to do instead.",
    )
}

pub(super) fn loop_stopped(runs: &RecentRuns) -> Sentences {
    let (cost, starter) = cost_and_starter(runs);
    person(
        format!("The brake has stopped its loop, after {cost}.{starter}"),
        "Read its last comments, then answer its agent, reassign it, or release it as it is.",
    )
}

pub(super) fn loop_goes_on(runs: &RecentRuns) -> Sentences {
    let (cost, starter) = cost_and_starter(runs);
    person(
        format!("The brake is on, but the runs go on, after {cost}.{starter}"),
        "Comments wake agents even on a blocked issue. Only a press on Kiki's page can cancel the runs.",
    )
}

pub(super) fn spending(company: &Company, agent: &str, spending: &Spending) -> Sentences {
    person(
        format!(
            "Within {}, {agent} had {}. They had no issue and wrote no comment.",
            company.settings.loop_window,
            Cost::from(spending).phrase().unwrap_or_default(),
        ),
        format!("Lengthen or switch off the heartbeat timer in {agent}'s configuration."),
    )
}

pub(super) fn idle_timer(agent: &str, timer: &Timer) -> Sentences {
    let (seen, every): (Cost, _) =
        (timer.idle_runs.iter().sum(), i64::from(timer.seconds) * SECOND);
    let day = seen.for_runs((DAY / every.max(1)) as u64).phrase();
    let day = day.map_or(String::new(), |it| format!(" At that rate, a day has {it}."));
    person(
        format!(
            "Its timer wakes {agent} every {}, and it has no work. Those runs left no comment and \
             no issue.{day}",
            Span(every)
        ),
        format!("Have Paperclip skip them while {agent} has no work, or lengthen the timer."),
    )
}

pub(super) fn dead_blockers(dead: &[DeadBlocker]) -> Sentences {
    let mut roots: Vec<Root> = Vec::new();
    for blocker in dead {
        if roots.len() <= BLOCKERS_NAMED && roots.iter().all(|root| root.id != blocker.root.id) {
            roots.push(blocker.root);
        }
    }
    let (states, advice): (Vec<_>, Vec<_>) = roots.iter().map(|root| dead_end(*root)).unzip();
    let states = few(states.into_iter(), roots.len(), BLOCKERS_NAMED, ", and on ");
    let advice: Vec<_> = advice.into_iter().take(BLOCKERS_NAMED).collect();
    person(format!("The work waits on {states}."), advice.join(" "))
}

fn dead_end(root: Root) -> (String, String) {
    let blocker = root.issue.map_or("an issue".into(), names::issue);
    let (state, advice) = match root.end {
        DeadEnd::Cancelled => {
            ("is cancelled", format!("Remove {blocker} as a blocker, or reopen it."))
        }
        DeadEnd::Unowned => ("has no owner", format!("Assign {blocker}.")),
        DeadEnd::Backlog => ("is in the backlog", format!("Move {blocker} to todo.")),
        DeadEnd::Hidden => ("is hidden", "Remove the hidden blocker.".into()),
        DeadEnd::Cycle => ("is in a cycle of blockers", format!("Remove a blocker of {blocker}.")),
        DeadEnd::Exempt => (
            "is exempt and has gone quiet",
            format!("Get {blocker} moving, or remove it as a blocker."),
        ),
        DeadEnd::Stuck => ("is itself stuck", format!("Get {blocker} moving first.")),
    };
    (format!("{blocker}, which {state}"), advice)
}

pub(super) fn waiting(company: &Company, agent: &str, wait: &Wait) -> Sentences {
    let leave = |evidence: String, mover| (evidence, mover, "Leave it.".into());
    let other_issue = |issue: &Issue, relation: &str| {
        let evidence = format!("The work waits on {relation} {}", names::issue(issue));
        match issue.assignee {
            Some(Party::Person(_)) => person(
                format!("{evidence}, which a person holds."),
                format!("Finish {} or hand it on.", names::issue(issue)),
            ),
            _ => leave(format!("{evidence}, which is under way."), Mover::Agent),
        }
    };
    match *wait {
        Wait::Approval => person("It waits for the board's approval.", "Decide the approval."),
        Wait::Answer(_) => person(
            "It waits for a person's answer.",
            "Answer in the question's own form on the issue. A comment makes the question expire.",
        ),
        Wait::UnaskedReview => person(
            format!(
                "{agent} gave it to a person in review, and Paperclip asks that person nothing."
            ),
            "Review it, or give it back to an agent.",
        ),
        Wait::PutOff(run) => leave(
            format!("Its run waits for {}.", wait_of(run).unwrap_or_default()),
            Mover::Paperclip,
        ),
        Wait::PrivateChild => leave("The work waits on a sub-issue.".into(), Mover::Paperclip),
        Wait::PersonsReview => person("It waits for a person's review.", "Review it."),
        Wait::AgentsReview { reviewer, can_run } => {
            let reviewer = company.agent(reviewer).map_or("another agent".into(), name);
            if !can_run {
                let evidence = format!("It waits for a review by {reviewer}, who cannot run.");
                return person(evidence, "Name another reviewer, or review it yourself.");
            }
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
        Wait::PrivateBlocker => leave("The work waits on a blocker.".into(), Mover::Paperclip),
        Wait::Child(child) => other_issue(child, "the sub-issue"),
    }
}
