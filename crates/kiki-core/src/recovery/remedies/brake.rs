//! Stops a loop or a runaway, and keeps it stopped.
//!
//! A blocker holds back every wake but those by a comment. So a loop of comments ends only when the
//! issue also loses its assignee and its live runs, and a runaway when its tree is paused. Both need the page.

use super::offer::{Fit, Offer, Target, named, targets};
use crate::recovery::{
    company::Company,
    diagnosis::Evidence,
    incidents::Incident,
    steps::{Effect, PageStep, Step},
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let fit = match incident.evidence() {
        Evidence::Looping(_) | Evidence::LoopGoesOn(_) => Fit::Best,
        Evidence::Runaway(_) => Fit::Usual,
        _ => return None,
    };
    let targets = targets(incident, |stall| {
        let issue = stall.issue.id.clone();
        let steps = match stall.evidence() {
            Evidence::Runaway(run) if run.issue.as_ref() == Some(&issue) => {
                vec![Step::Page(PageStep::HoldTree { issue }), Step::Comment]
            }
            Evidence::Looping(runs) if !runs.is_fed_by_comments => vec![Step::Brake, Step::Comment],
            Evidence::Looping(_) | Evidence::LoopGoesOn(_) => {
                let unassign = Step::Page(PageStep::Unassign { issue: issue.clone() });
                let cancel = Step::Page(PageStep::FindLiveRuns { issue, rounds: 0 });
                vec![Step::Brake, unassign, cancel, Step::Comment]
            }
            _ => return None,
        };
        Some(Target { issue: stall.issue, steps, expects: Effect::Stop })
    });
    let label = match incident.evidence() {
        Evidence::LoopGoesOn(_) => {
            format!("Cancel the runs of {} and unassign it until it is released", named(&targets))
        }
        _ => format!("Stop {} until it is released", named(&targets)),
    };
    Some(Offer::new(fit, label, targets))
}
