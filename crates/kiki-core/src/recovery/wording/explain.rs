//! A diagnosis in plain sentences. They hold no age, so they change only when the facts do.

use kiki_wit::types::Run;

use super::{
    obstacles::{self, Mover, Sentences, person},
    reasons::grounds,
};
use crate::{
    failure::Kind,
    last_words::Gist,
    names::name,
    recovery::{
        company::{Company, failed_run},
        diagnosis::{DeadBlocker, Evidence, Hold, Parking, Stall, Trouble, Wait},
    },
    settings::Mode,
};

pub struct Explanation<'a> {
    pub evidence: String,
    pub whose_move: Mover,
    pub advice: String,
    pub run_id: Option<&'a str>,
    pub error: Option<String>,
    /// All that the error can mean. None if no run failed, and empty if the error is unknown.
    pub failure: Option<Vec<Kind>>,
    pub blocker_id: Option<&'a str>,
}

/// `stall` is none for an agent's runs that are tied to no issue.
pub fn explain<'a>(
    company: &Company,
    trouble: &Trouble<'a>,
    stall: Option<&Stall<'a>>,
) -> Explanation<'a> {
    let last_run = stall.and_then(|stall| stall.issue.last_run.as_ref());
    let run: Option<&Run> = match &trouble.evidence {
        Evidence::Failing(failing) => failing.run,
        Evidence::HungRun(run)
        | Evidence::Runaway(run)
        | Evidence::Waiting(Wait::Run(run) | Wait::PutOff(run))
        | Evidence::OnHold(Hold::RunStopped(run)) => Some(run),
        _ => last_run,
    };
    let fault = run.filter(|run| run.error.is_some()).map(|run| company.fault(run));
    let error = fault.as_ref().and_then(|fault| fault.error.clone());
    let (mut evidence, whose_move, advice) = sentences(company, trouble, stall);

    let cause = trouble.evidence.cause();
    let is_telling = cause.is_neglect()
        || matches!(trouble.evidence, Evidence::Looping(_) | Evidence::Parked(_));
    let has_failed = stall.and_then(|stall| failed_run(stall.issue)).is_some();
    if let Some(fault) = fault.as_ref().filter(|it| is_telling && has_failed && it.quote.is_some())
    {
        evidence += &format!(" The last run failed{}.", fault.with_quote());
    }
    let declined = stall.and_then(|stall| stall.reminders.as_ref()?.declined.as_ref());
    if let (Some(declined), Evidence::Parked(_)) = (declined, &trouble.evidence) {
        evidence += &format!(" Paperclip did not admit a wake: {}.", declined.reason);
    }
    let failure = match &trouble.evidence {
        Evidence::Failing(failing) => Some(failing.kinds.clone()),
        Evidence::Waiting(Wait::PutOff(_)) => None,
        _ => fault.filter(|_| has_failed).map(|fault| fault.meaning.kinds.clone()),
    };
    let blocker_id = match &trouble.evidence {
        Evidence::DeadBlockers(dead) => dead.first().map(|DeadBlocker { root, .. }| root.id),
        Evidence::Waiting(Wait::Blocker(blocker)) => Some(blocker.id.as_str()),
        _ => None,
    };
    let run_id = run.map(|run| run.id.as_str());
    Explanation { evidence, whose_move, advice, run_id, error, failure, blocker_id }
}

fn sentences(company: &Company, trouble: &Trouble, stall: Option<&Stall>) -> Sentences {
    let agent = name(trouble.agent);
    let reminders = stall.and_then(|stall| stall.reminders.as_ref());
    let evidence = match &trouble.evidence {
        Evidence::BeingFixed(fix) => {
            let evidence = format!("A remedy is at work: \"{}\".", fix.label);
            return (evidence, Mover::Agent, "Leave it. Its card will show whether it ran.".into());
        }
        Evidence::OnHold(hold) => return obstacles::on_hold(company, &agent, *hold),
        Evidence::Failing(failing) => return obstacles::failing(company, &agent, failing, stall),
        Evidence::AgentUnavailable => return obstacles::unavailable(trouble.agent),
        Evidence::HungRun(run) => return obstacles::hung(&agent, run),
        Evidence::Runaway(run) => return obstacles::runaway(company, &agent, run),
        Evidence::RunawayStopped(_) => return obstacles::runaway_stopped(&agent),
        Evidence::Looping(runs) => return obstacles::looping(company, runs),
        Evidence::LoopStopped(runs) => return obstacles::loop_stopped(runs),
        Evidence::LoopGoesOn(runs) => return obstacles::loop_goes_on(runs),
        Evidence::Spending(spending) => return obstacles::spending(company, &agent, spending),
        Evidence::IdleTimer(timer) => return obstacles::idle_timer(&agent, timer),
        Evidence::DeadBlockers(dead) => return obstacles::dead_blockers(dead),
        Evidence::Waiting(wait) => return obstacles::waiting(company, &agent, wait),
        Evidence::Unowned => {
            let evidence = format!("{agent} filed it or let it go, and nobody has it.");
            return person(evidence, "Give it to an agent or a person, or move it to the backlog.");
        }
        Evidence::Parked(Parking::BlockerDone) => {
            "What it was blocked on is done, and it is still blocked.".into()
        }
        Evidence::Parked(Parking::ByPaperclip) => {
            "Paperclip's own recovery blocked it, and no open issue blocks it.".into()
        }
        Evidence::Parked(Parking::ByAgent) => "It is blocked, but no open issue blocks it.".into(),
        Evidence::NotAdmitted => match reminders.and_then(|it| it.declined.as_ref()) {
            Some(declined) if trouble.agent.wakes_on_demand => {
                format!("Paperclip did not admit a wake of {agent}: {}.", declined.reason)
            }
            _ => format!("{agent}'s heartbeat policy declines wakes."),
        },
        Evidence::NoProgress => format!("{agent} answers, but the issue does not advance."),
        Evidence::NoReviewer => "It is in review, but nobody is asked to review it.".into(),
        Evidence::NeverStarted => format!("{agent} has not taken it up."),
        Evidence::Silent => format!("{agent} ran on it and then went quiet."),
    };
    if let Some(stall) = stall.filter(|stall| stall.is_curable()) {
        return match stall.issue.live_run {
            Some(_) => (
                format!("{agent} has been woken and has not answered yet."),
                Mover::Agent,
                "Leave it to that run.".into(),
            ),
            None => (evidence, Mover::Agent, format!("Leave it to the reminders to {agent}.")),
        };
    }
    let gist = stall.and_then(|stall| stall.said).map(|said| said.gist);
    let advice = match &trouble.evidence {
        _ if stall.is_some_and(|stall| stall.issue.awaits_reconciling) => RECONCILE.into(),
        Evidence::Parked(_) | Evidence::Silent | Evidence::NoProgress
            if gist == Some(Gist::Done) =>
        {
            format!(
                "Read what {agent} last wrote. Accept the work if it is done, or answer or restart it."
            )
        }
        Evidence::Parked(_) | Evidence::Silent | Evidence::NoProgress
            if gist == Some(Gist::Asks) =>
        {
            format!("Answer what {agent} last asked, or restart it.")
        }
        Evidence::Parked(_) => format!("Answer {agent} if it asked something, or restart it."),
        Evidence::NotAdmitted if !trouble.agent.wakes_on_demand => {
            format!(
                "Switch on \"Wake on demand\" in {agent}'s configuration, or reassign its issues."
            )
        }
        Evidence::NotAdmitted => "Restart it. If Paperclip declines again, reassign it.".into(),
        Evidence::NoReviewer => "Review it, or name a reviewer.".into(),
        _ => "Read its last run, then clarify, reassign or close it.".into(),
    };
    match reminders.filter(|reminders| reminders.is_escalated()) {
        Some(_) if company.settings.mode != Mode::Act => person(
            format!("{evidence} Kiki would have sent its reminders by now, and escalated it."),
            advice,
        ),
        Some(reminders) => {
            let grounds = grounds(company, trouble.agent, reminders);
            person(format!("{evidence} Kiki escalated it: {grounds}"), advice)
        }
        None => person(evidence, advice),
    }
}

const RECONCILE: &str = "Paperclip runs it again only after a person confirms what its stopped \
                         run did. Restart it from Kiki's page, which asks you.";
