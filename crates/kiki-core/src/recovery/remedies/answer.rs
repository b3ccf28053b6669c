//! Posts a person's text as a comment, puts it in the wake, and restarts the issue.

use super::offer::{Fit, Needs, Offer, and_restart, restarts};
use crate::{
    last_words::Gist,
    names::name,
    recovery::{
        company::{Company, can_be_woken},
        diagnosis::{Evidence, Hold, Wait},
        incidents::Incident,
    },
};

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    // The answer is posted with the wake, so it would be lost.
    let said = incident.lead().filter(|_| can_be_woken(incident.trouble.agent))?.said;
    let asks = said.is_some_and(|said| said.gist == Gist::Asks);
    let fit = match incident.evidence() {
        // Runs must be stopped first.
        Evidence::Looping(_) => Fit::Usual,
        Evidence::OnHold(Hold::RunStopped(_) | Hold::BlockedByPerson(_))
        | Evidence::LoopStopped(_)
        | Evidence::NoReviewer
        | Evidence::Parked(_)
        | Evidence::NeverStarted
        | Evidence::Silent
        | Evidence::NoProgress
        // A comment makes Paperclip's own question expire, so that wait is not among these.
        | Evidence::Waiting(
            Wait::Approval | Wait::PersonsReview | Wait::AgentsReview { .. } | Wait::Child(_),
        ) => if asks { Fit::Best } else { Fit::Usual },
        _ => return None,
    };
    let targets = restarts(incident);
    // One answer serves several issues only if their agents said the same.
    let is_shared = said.is_some_and(|said| said.likeness.is_some())
        && incident.own().all(|stall| stall.said == said);
    let whom = match targets.len() {
        1 => name(incident.trouble.agent),
        _ if is_shared => "them all".into(),
        _ => return None,
    };
    let release = if incident.evidence().is_braked() { ", release the brake" } else { "" };
    let label = format!("Answer {whom}{release}{}", and_restart(&targets));
    Some(Offer {
        request: |by| format!("{by} has answered you."),
        needs: Needs::Text,
        ..Offer::new(fit, label, targets)
    })
}
