//! Moves a dead blocker to `todo` and starts it. Paperclip wakes the rest when it is done.

use super::offer::{Fit, Needs, Offer, Target};
use crate::{
    names,
    recovery::{
        company::{Company, assigned_agent, has_blockers},
        diagnosis::{DeadEnd, Evidence},
        incidents::Incident,
        requests::CARRY_ON,
        steps::{Effect, Step},
    },
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let Evidence::DeadBlockers(dead) = incident.evidence() else { return None };
    let root = dead.first()?.root;
    let fit = match root.end {
        DeadEnd::Backlog | DeadEnd::Unowned => Fit::Best,
        DeadEnd::Cancelled => Fit::Usual,
        _ => return None,
    };
    let issue = root.issue?;
    let target = match has_blockers(issue) {
        true => {
            Target { issue, steps: vec![Step::PutToWork, Step::Comment], expects: Effect::Change }
        }
        false => Target::restart(issue, None),
    };
    let label = format!("Move {} to todo and start it", names::issue(issue));
    Some(Offer {
        request: |by| format!("Other work waits on it, so {by} started it. {CARRY_ON}"),
        needs: if assigned_agent(issue).is_some() { Needs::Nothing } else { Needs::Agent },
        ..Offer::new(fit, label, vec![target])
    })
}
