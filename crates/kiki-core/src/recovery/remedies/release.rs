//! Takes off the brake, or a pause on the issue's tree, and restarts the work.

use super::offer::{Fit, Offer, Target, and_restart, can_go_on, release, restarts, targets};
use crate::recovery::{
    company::{Company, may_work},
    diagnosis::{Evidence, Hold},
    incidents::Incident,
    requests::CARRY_ON,
    steps::PageStep,
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let (what, hold) = match *incident.evidence() {
        Evidence::OnHold(Hold::Tree(hold)) => ("pause", hold),
        Evidence::RunawayStopped(hold) => ("brake", hold),
        Evidence::LoopStopped(_) | Evidence::LoopGoesOn(_) => return Some(of_a_loop(incident)),
        _ => return None,
    };
    let targets = restarts(incident);
    let label = format!("Release the {what}{}", and_restart(&targets));
    Some(Offer {
        first_step: Some(PageStep::ReleaseTree { root: hold.root.clone(), hold: hold.id.clone() }),
        ..Offer::new(Fit::Usual, label, targets)
    })
}

fn of_a_loop<'a>(incident: &Incident<'a>) -> Offer<'a> {
    let targets = targets(incident, |stall| {
        // The brake comes off although nothing can run yet.
        let (issue, agent) = (stall.issue, stall.trouble.agent);
        let can_run = may_work(agent) && issue.hold.is_none();
        Some(Target::clear(issue, [release(stall)?], can_run && can_go_on(stall)))
    });
    let label = format!("Release the brake{}", and_restart(&targets));
    Offer {
        request: |by| {
            format!(
                "It was stopped because runs went on without progress, and {by} released it. Read \
                 its comments and do not repeat those runs. {CARRY_ON}"
            )
        },
        ..Offer::new(Fit::Usual, label, targets)
    }
}
