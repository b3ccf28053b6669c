//! Marks the issue done, for a person who has read its agent's last words.

use super::offer::{Fit, Offer, Target};
use crate::{
    last_words::Gist,
    names,
    recovery::{
        company::Company,
        diagnosis::{Evidence, Wait},
        incidents::Incident,
        steps::{Effect, Step},
    },
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let [stall] = Vec::from_iter(incident.own())[..] else { return None };
    let fit = match stall.evidence() {
        Evidence::Waiting(Wait::UnaskedReview) => Fit::Usual,
        Evidence::Parked(_) | Evidence::Silent | Evidence::NoProgress | Evidence::NoReviewer => {
            if stall.said?.gist == Gist::Done {
                Fit::Best
            } else {
                Fit::Possible
            }
        }
        _ => return None,
    };
    let steps = vec![Step::Comment, Step::Finish];
    let target = Target { issue: stall.issue, steps, expects: Effect::Done };
    let label = format!("Accept the work and mark {} done", names::issue(stall.issue));
    Some(Offer::new(fit, label, vec![target]))
}
