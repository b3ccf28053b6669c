//! Moves blocked issues back to work and wakes their agents.

use kiki_wit::agents::Availability;

use super::offer::{Fit, Offer, Target, can_go_on, hurry_retry, named, targets};
use crate::{
    names::name,
    recovery::{
        company::{Company, can_be_woken},
        diagnosis::{Evidence, Hold, Wait},
        incidents::Incident,
        requests::{AFTER_A_FAILURE, NAME_A_REVIEWER},
    },
};

/// No press can cure some things. The advice names the real fix, and the remedy only tries it.
const TRY_NOW: &str = "I fixed it: try now";

pub fn offer<'a>(company: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let (agent, evidence) = (incident.trouble.agent, incident.evidence());
    let fit = match evidence {
        Evidence::Failing(it) if it.is_of_the_conversation() => None,
        Evidence::OnHold(Hold::Tree(_)) => None,
        Evidence::AgentUnavailable => {
            let has_its_own =
                matches!(agent.availability, Availability::Paused | Availability::Terminated);
            (!has_its_own).then_some(Fit::Usual)
        }
        Evidence::NotAdmitted if !agent.wakes_on_demand => Some(Fit::Possible),
        Evidence::NoProgress
        | Evidence::Waiting(
            Wait::Approval | Wait::PersonsReview | Wait::AgentsReview { .. } | Wait::Child(_),
        ) => Some(Fit::Possible),
        Evidence::OnHold(_)
        | Evidence::Failing(_)
        | Evidence::NotAdmitted
        | Evidence::NoReviewer
        | Evidence::Parked(_)
        | Evidence::NeverStarted
        | Evidence::Silent => Some(Fit::Usual),
        _ => None,
    }?;
    let targets = targets(incident, |stall| {
        can_go_on(stall).then(|| Target::restart(stall.issue, hurry_retry(company, stall)))
    });
    let needs_fixing_first = match evidence {
        Evidence::Failing(failing) => !failing.is_cured,
        Evidence::OnHold(hold) => !matches!(hold, Hold::RunStopped(_) | Hold::BlockedByPerson(_)),
        _ => !can_be_woken(agent),
    };
    let label = match evidence {
        _ if needs_fixing_first => TRY_NOW.into(),
        Evidence::NoReviewer => {
            format!("Ask {} to name a reviewer for {}", name(agent), named(&targets))
        }
        _ => format!("Restart {}", named(&targets)),
    };
    let offer = Offer::new(fit, label, targets);
    Some(match evidence {
        Evidence::NoReviewer => Offer { request: |_| NAME_A_REVIEWER.into(), ..offer },
        Evidence::Failing(_) => Offer { request: |_| AFTER_A_FAILURE.into(), ..offer },
        _ => offer,
    })
}
