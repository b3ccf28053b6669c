//! Puts back what a fix changed, once that has served its time.

use kiki_core::{
    names,
    recovery::{Company, fixes::Fixes, plan::idle_brakes, steps::Undo},
    settings::Mode,
    time::Instant,
};
use kiki_wit::{
    context,
    tracker::{self, Brake, Issue, Patch, Status},
    types::HostError,
};

use crate::{Failure, Session, failure::CouldNot, recovery::inquiry::Inquiry, store::Stored};

const BRAKES_PER_SWEEP: usize = 10;

/// Clears away the brakes that are no longer wanted too.
pub fn tidy(inquiry: &mut Inquiry, company: &Company) {
    if company.settings.mode != Mode::Act {
        return;
    }
    for brake in idle_brakes(company, &inquiry.memory.records).take(BRAKES_PER_SWEEP) {
        inquiry.setbacks.extend(take_off(brake).could_not("clear away a brake").err());
    }
    let fixes = &mut inquiry.memory.fixes;
    let spent = fixes.to_put_back(company);
    inquiry.setbacks.extend(put_all_back(fixes, company.now, &spent).err());
}

/// A fallback spends on a model or an agent that the operator allowed only for `act`.
pub fn withdraw_fallbacks(session: &Session) -> Result<(), Failure> {
    let mut fixes = Stored::<Fixes>::load()?;
    let changed = fixes.on_a_spare();
    if changed.is_empty() {
        return Ok(());
    }
    fixes.withdraw(session.now, &read(&changed, session.now)?);
    let spent = fixes.ended_stays();
    put_all_back(&mut fixes, session.now, &spent).and(fixes.save())
}

fn read(ids: &[String], now: Instant) -> Result<Vec<Issue>, Failure> {
    tracker::issues(ids, now).could_not("read an issue")
}

/// One that fails stops no other, and is tried again in the next sweep.
fn put_all_back(
    fixes: &mut Stored<Fixes>,
    now: Instant,
    spent: &[(String, Undo)],
) -> Result<(), Failure> {
    if spent.is_empty() {
        return Ok(());
    }
    // After a crash, Kiki's own undoing must not pass for a person's.
    fixes.save()?;
    let issues = read(&Vec::from_iter(spent.iter().map(|(issue, _)| issue.clone())), now)?;
    let mut outcome = Ok(());
    for (id, undo) in spent {
        match issues.iter().find(|issue| issue.id == *id) {
            // Two fixes can have the same thing to put back.
            Some(_) if !fixes.undo(id).contains(undo) => {}
            Some(issue) => {
                let what = format!("undo a change of {}", names::issue(issue));
                outcome = outcome.and(put_back(fixes, issue, undo).could_not(&what));
            }
            None => fixes.lost_sight_of(now, id),
        }
    }
    outcome
}

pub(super) fn put_back(fixes: &mut Fixes, issue: &Issue, undo: &Undo) -> Result<(), HostError> {
    let has_changed_it = match undo {
        _ if !undo.is_still_due(issue) => false,
        Undo::Override(it) => {
            tracker::set_override(&issue.id, &it.key, it.to.as_deref()).map(|()| true)?
        }
        Undo::Assign(agent) | Undo::Return { agent, .. } => {
            let patch =
                Patch { status: None, assignee: Some(agent.clone()), project: None, mark: None };
            match tracker::update(&issue.id, &patch) {
                // Paperclip gives a terminated agent no work. What has no other agent stays set aside.
                Err(HostError::Refused(why)) if why.contains("terminated") => match undo {
                    Undo::Assign(_) => return Ok(()),
                    _ => false,
                },
                answer => answer.map(|_| true)?,
            }
        }
    };
    // A run that has started since this hook began still has the spare.
    fixes.was_put_back(context::now(), &issue.id, undo, has_changed_it);
    Ok(())
}

/// A plugin cannot delete an issue, so the brake is cancelled once it blocks nothing.
pub(super) fn take_off(brake: &Brake) -> Result<(), HostError> {
    match tracker::remove_blocker(&brake.stops, &brake.id) {
        Ok(()) | Err(HostError::NotFound) => {}
        Err(error) => return Err(error),
    }
    let cancelled =
        Patch { status: Some(Status::Cancelled), assignee: None, project: None, mark: None };
    tracker::update(&brake.id, &cancelled).map(drop)
}
