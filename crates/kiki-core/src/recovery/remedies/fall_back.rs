//! Carries the work on with another model or a stand-in, until its agent's failure is over.

use kiki_wit::tracker::Status;

use super::offer::{Fit, Needs, Offer, Target, can_go_on, hurry_retry, named, targets};
use crate::{
    failure::Kind,
    recovery::{
        company::{Company, is_a_script, may_work, overridden, running},
        diagnosis::{Evidence, Stall},
        fallback::Spare,
        incidents::Incident,
        requests::CARRY_ON,
        steps::{Override, Step},
    },
};

const KEY: &str = "model";

/// As it is shown, before the person has picked a spare.
pub fn offer<'a>(company: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let target = |it: &Stall<'a>| fits(company, it).then(|| Target::restart(it.issue, None));
    let targets = targets(incident, target);
    let spare = match incident.own().all(|stall| is_a_login(stall) || !fits(company, stall)) {
        true => "a stand-in",
        false => "another model or a stand-in",
    };
    let label = format!("Carry {} on with {spare}", named(&targets));
    Some(Offer { needs: Needs::Spare, ..Offer::new(Fit::Possible, label, targets) })
}

pub fn with<'a>(company: &Company<'a>, incident: &Incident<'a>, spare: Spare) -> Offer<'a> {
    // Kiki cannot take an issue from under a running run.
    let can_move = |it: &Stall| spare.stand_in().is_none() || running(it.issue).is_none();
    let targets = targets(incident, |it| target(company, it, &spare).filter(|_| can_move(it)));
    let label = format!("Carry {} on with {}", named(&targets), spare.name(company.agents));
    let request = match spare {
        Spare::Model(_) => |_: &str| {
            format!(
                "Earlier runs failed, which was not your doing, so it now runs on another model. \
                 Read the issue's comments. {CARRY_ON}"
            )
        },
        Spare::StandIn(_) => |_: &str| {
            format!(
                "You stand in for an agent whose runs fail. Read the issue's comments and \
                 documents, and look for unfinished changes in its workspace. {CARRY_ON}"
            )
        },
    };
    Offer { request, spare: Some(spare), ..Offer::new(Fit::Possible, label, targets) }
}

/// A limit, a login or a provider holds it up, and nothing else. A pause, a cap or a budget is a
/// decision, which no spare may get around.
pub fn fits(company: &Company, stall: &Stall) -> bool {
    matches!(stall.evidence(), Evidence::Failing(it) if it.is_of_the_account && !it.is_cured)
        && can_go_on(stall)
        && may_work(stall.trouble.agent)
        && !company.fallbacks.of_issue(&stall.issue.id).any(|it| it.stay.is_in_force())
}

/// None if this spare is no cure for it.
pub fn target<'a>(company: &Company, stall: &Stall<'a>, spare: &Spare) -> Option<Target<'a>> {
    let (issue, from) = (stall.issue, overridden(stall.issue, KEY).map(str::to_owned));
    match spare {
        _ if !fits(company, stall) => None,
        Spare::Model(model) => {
            let change = Override { key: KEY.into(), from, to: Some(model.clone()) };
            let takes_it = !is_a_script(stall.trouble.agent);
            (takes_it && !is_a_login(stall) && change.from != change.to).then(|| {
                let steps = [Step::Override(change)].into_iter().chain(hurry_retry(company, stall));
                Target::restart(issue, steps)
            })
        }
        // The model that a person chose for the issue would follow it to another provider.
        Spare::StandIn(id) => {
            let is_a_review = issue.status == Status::InReview || stall.was_in_review;
            (from.is_none() && !is_a_review && *id != stall.trouble.agent.id)
                .then(|| Target::restart(issue, None))
        }
    }
}

fn is_a_login(stall: &Stall) -> bool {
    matches!(stall.evidence(), Evidence::Failing(it) if it.kinds == [Kind::Login])
}
