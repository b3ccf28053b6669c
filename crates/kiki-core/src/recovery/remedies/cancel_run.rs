//! Stops a run that hangs or runs away, and restarts the work that it held up.

use super::offer::{Fit, Offer, Target, and_restart, can_go_on, if_running, targets};
use crate::{
    names::name,
    recovery::{company::Company, diagnosis::Evidence, incidents::Incident, steps::PageStep},
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let (Evidence::HungRun(run) | Evidence::Runaway(run)) = incident.evidence() else {
        return None;
    };
    let targets = targets(incident, |stall| {
        let interrupt = if_running(stall.issue, |issue| PageStep::Interrupt { issue });
        can_go_on(stall).then(|| Target::restart(stall.issue, interrupt))
    });
    let is_interrupted = targets.iter().any(|it| run.issue.as_ref() == Some(&it.issue.id));
    let label = format!("Cancel {}'s run{}", name(incident.trouble.agent), and_restart(&targets));
    Some(Offer {
        first_step: (!is_interrupted).then(|| PageStep::CancelRun { run: run.id.clone() }),
        ..Offer::new(Fit::Usual, label, targets)
    })
}
