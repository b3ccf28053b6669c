//! Gives the issues to the agent that a person picks, and restarts them.

use super::offer::{Fit, Needs, Offer, Target, can_go_on, if_running, named, release, targets};
use crate::recovery::{
    company::Company,
    diagnosis::{Evidence, Hold, Wait},
    incidents::Incident,
    records::OUTAGE,
    requests::TAKE_OVER,
    steps::{PageStep, Step},
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let fit = match incident.evidence() {
        Evidence::Failing(failing) if failing.id == OUTAGE => return None,
        Evidence::NotAdmitted if !incident.trouble.agent.wakes_on_demand => Fit::Usual,
        Evidence::NoProgress => Fit::Usual,
        Evidence::OnHold(Hold::RunStopped(_) | Hold::BlockedByPerson(_))
        | Evidence::Failing(_)
        | Evidence::AgentUnavailable
        | Evidence::HungRun(_)
        | Evidence::Looping(_)
        | Evidence::LoopStopped(_)
        | Evidence::Waiting(Wait::Run(_) | Wait::PutOff(_) | Wait::UnaskedReview)
        | Evidence::NotAdmitted
        | Evidence::Parked(_)
        | Evidence::NeverStarted
        | Evidence::Silent
        | Evidence::Unowned => Fit::Possible,
        _ => return None,
    };
    let targets = targets(incident, |stall| {
        let reassign = |issue| PageStep::Reassign { issue };
        let by_page = match stall.evidence() {
            // A run in the queue starts as soon as the hung one is out of its way.
            Evidence::HungRun(_) => Some(Step::Page(reassign(stall.issue.id.clone()))),
            _ => if_running(stall.issue, reassign),
        };
        Some(Target::clear(
            stall.issue,
            release(stall).into_iter().chain(by_page),
            can_go_on(stall),
        ))
    });
    let give = if incident.evidence().is_braked() { "Release the brake and give" } else { "Give" };
    let label = format!("{give} {} to another agent", named(&targets));
    Some(Offer {
        request: |by| format!("{by} gave it to you. {TAKE_OVER}"),
        needs: Needs::Agent,
        ..Offer::new(fit, label, targets)
    })
}
