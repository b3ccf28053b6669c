//! Has Paperclip skip an agent's timer runs while it has no work.

use super::offer::{Fit, Needs, Offer};
use crate::{
    names::name,
    recovery::{company::Company, diagnosis::Evidence, incidents::Incident, steps::PageStep},
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let Evidence::IdleTimer(_) = incident.evidence() else { return None };
    let agent = incident.trouble.agent;
    let label = format!("Skip the timer runs of {} while it has no work", name(agent));
    Some(Offer {
        first_step: Some(PageStep::ReadPolicy { agent: agent.id.clone() }),
        needs: Needs::Admin,
        ..Offer::new(Fit::Best, label, Vec::new())
    })
}
