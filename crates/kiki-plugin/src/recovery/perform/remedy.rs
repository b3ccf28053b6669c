//! One issue's part of a remedy, and the brake.

use kiki_core::{
    names::name,
    recovery::{
        attempts::{Action, Outcome},
        diagnosis::Stall,
        mends::{Chores, Comment},
        plan::idle_brakes,
        results::EntryKind,
        wording::comments,
    },
    settings::Mode,
    text::markdown,
};
use kiki_wit::{
    people,
    tracker::{self, Brake, Party, Patch, Status},
    types::HostError,
};

use super::Hand;
use crate::{
    Failure,
    failure::Attempt,
    recovery::{survey::Survey, work::Work},
};

const BRAKES_REMOVED_PER_SWEEP: usize = 10;

impl Hand<'_> {
    pub(super) fn remedy(&mut self, action: Action) -> Result<(), Failure> {
        let memory = &mut self.work.memory;
        let Some(chores) = memory.mends.start(self.company, &memory.records, self.issue) else {
            return Ok(());
        };
        memory.mends.save()?;
        let what = match action.is_wake() {
            true => format!("a wake to {} for \"{}\"", name(chores.agent), chores.label),
            false => format!("\"{}\"", chores.label),
        };
        let outcome = self.attempt((action, chores.agent, what), None, |hand| {
            hand.do_chores(&chores).unwrap_or_else(Outcome::from)
        })?;
        if let Outcome::Refused { reason, transient: false } = outcome {
            self.work.memory.mends.refuse(self.company, self.issue, &reason);
        }
        self.work.memory.mends.save()
    }

    fn do_chores(&mut self, chores: &Chores) -> Result<Outcome, HostError> {
        let (id, agent) = (&self.issue.id, &chores.agent.id);
        if let Some(user) = chores.user.as_ref().filter(|_| chores.reassigns)
            && !people::may_assign(user, id, agent)?
        {
            return Ok(Outcome::refused("that person may not give this issue to that agent"));
        }
        if chores.brakes {
            self.put_brake_on()?;
        }
        if let Some(brake) = self.company.brake_on(self.issue).filter(|_| chores.releases) {
            take_off(brake)?;
        }
        chores.drops.iter().try_for_each(|blocker| tracker::remove_blocker(id, blocker))?;
        if chores.reassigns || chores.status.is_some() {
            let assignee = chores.reassigns.then(|| agent.clone());
            let updated = tracker::update(
                id,
                &Patch { status: chores.status, assignee, project: None, mark: None },
            )?;
            if updated.assignee != Some(Party::Agent(agent.clone())) {
                return Ok(Outcome::refused("the issue did not go to that agent"));
            }
        }
        match &chores.comment {
            Some(Comment::ByUser(user, body)) => tracker::comment_as(id, user, body)?,
            Some(Comment::ByKiki(body)) => drop(self.comment(body)),
            None => {}
        }
        Ok(chores
            .request
            .as_ref()
            .map_or(Outcome::Done(None), |it| self.wake("remedy", chores.agent, it)))
    }

    pub(super) fn brake(&mut self, stall: &Stall) -> Result<(), Failure> {
        let history = self.work.memory.records.history(&self.issue.id);
        let said = comments::braked(history.and_then(|history| history.recent_runs.as_ref()));
        let (what, would) =
            ("the braking of its loop".into(), Some("stop its loop with the brake.".into()));
        let braked = self.attempt((Action::Brake, stall.trouble.agent, what), would, |hand| {
            let answer = hand.put_brake_on();
            let failure = answer.clone().could_not(&format!("brake {}", hand.issue.identifier));
            hand.work.setbacks.extend(failure.err());
            if answer.is_ok() {
                hand.comment(&format!(
                    "Kiki, brake: {} A person can release it on Kiki's page.",
                    markdown(&said)
                ));
                hand.note(EntryKind::Mend, said);
            }
            Outcome::of_write(answer)
        });
        braked.map(drop)
    }

    /// An earlier try may have made the brake already.
    fn put_brake_on(&self) -> Result<(), HostError> {
        let made = self.company.listing.brakes.iter().find(|brake| brake.stops == self.issue.id);
        let (title, description) = comments::brake(self.issue);
        let brake = match made {
            Some(brake) => brake.id.clone(),
            None => tracker::create_brake(&self.issue.id, &title, &description)?,
        };
        tracker::add_blocker(&self.issue.id, &brake)
    }
}

/// A plugin cannot delete an issue, so the brake is cancelled once it blocks nothing.
fn take_off(brake: &Brake) -> Result<(), HostError> {
    match tracker::remove_blocker(&brake.stops, &brake.id) {
        Ok(()) | Err(HostError::NotFound) => {}
        Err(error) => return Err(error),
    }
    let cancelled =
        Patch { status: Some(Status::Cancelled), assignee: None, project: None, mark: None };
    tracker::update(&brake.id, &cancelled).map(drop)
}

/// Clears away the brakes that a person took off by hand, or whose issue has closed.
pub fn remove_idle_brakes(work: &mut Work, survey: &Survey) {
    if survey.settings.mode != Mode::Act || survey.listing.brakes.is_empty() {
        return;
    }
    let company = survey.company(&work.memory.mends);
    for brake in idle_brakes(&company, &work.memory.records, &work.memory.attempts)
        .take(BRAKES_REMOVED_PER_SWEEP)
    {
        work.setbacks.extend(take_off(brake).could_not("clear away a brake").err());
    }
}
