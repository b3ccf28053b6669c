//! Removes each dead blocker, and restarts what that frees.

use std::collections::BTreeSet;

use super::offer::{Fit, Offer, Target, and_restart, targets};
use crate::{
    names,
    recovery::{
        company::Company,
        diagnosis::{DeadEnd, Evidence, Stall, Wait},
        incidents::Incident,
        requests::CARRY_ON,
        steps::Step,
    },
    references::HIDDEN,
    text::few,
};

pub fn offer<'a>(company: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let (Evidence::DeadBlockers(_) | Evidence::Waiting(Wait::Blocker(_))) = incident.evidence()
    else {
        return None;
    };
    let targets = targets(incident, |stall| {
        let (issue, drops) = (stall.issue, droppable(stall));
        let is_then_free = drops.len() == issue.blocked_by.len() && !issue.privately_blocked;
        let steps = drops.iter().map(|id| Step::DropBlocker((*id).to_owned()));
        (!drops.is_empty()).then(|| Target::clear(issue, steps, is_then_free))
    });
    let dropped: BTreeSet<_> = incident.own().flat_map(droppable).collect();
    let names = dropped.iter().map(|id| company.issue(id).map_or(HIDDEN.into(), names::issue));
    let label = format!(
        "Remove {} as {}{}",
        few(names, dropped.len(), 3, ", "),
        if dropped.len() == 1 { "a blocker" } else { "blockers" },
        and_restart(&targets)
    );
    Some(Offer {
        request: |by| format!("{by} removed a blocker that would not move. {CARRY_ON}"),
        ..Offer::new(Fit::Usual, label, targets)
    })
}

/// Its own blockers that are dead ends themselves. A cycle is cut once, at its root.
fn droppable<'a>(stall: &Stall<'a>) -> Vec<&'a str> {
    match stall.evidence() {
        Evidence::Waiting(Wait::Blocker(blocker)) => vec![&blocker.id],
        Evidence::DeadBlockers(dead) => {
            let droppable = dead.iter().filter(|it| match it.root.end {
                DeadEnd::Stuck => false,
                DeadEnd::Cycle => it.root.id == stall.issue.id,
                _ => it.id == it.root.id,
            });
            droppable.map(|it| it.id).collect()
        }
        _ => Vec::new(),
    }
}
