//! Resumes a paused agent and restarts its issues.

use kiki_wit::agents::Availability;

use super::offer::{Fit, Needs, Offer, and_restart, restarts};
use crate::{
    names::name,
    recovery::{company::Company, diagnosis::Evidence, incidents::Incident, steps::PageStep},
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let agent = incident.trouble.agent;
    let (Evidence::AgentUnavailable, Availability::Paused) =
        (incident.evidence(), agent.availability)
    else {
        return None;
    };
    let targets = restarts(incident);
    let label = format!("Resume {}{}", name(agent), and_restart(&targets));
    Some(Offer {
        // A plugin could resume the agent, but that call ignores the person's rights.
        first_step: Some(PageStep::Resume { agent: agent.id.clone() }),
        needs: Needs::Admin,
        ..Offer::new(Fit::Usual, label, targets)
    })
}
