//! One issue's part of a fix, and the putting back of what a fix changed.

use kiki_core::{
    names::name,
    recovery::{
        Assessment, Company, assigned_agent,
        attempts::{Action, Outcome},
        fixes::Order,
        plan::{Rule, idle_brakes},
        steps::{Step, Undo},
        wording::comments,
    },
    settings::Mode,
};
use kiki_wit::{
    people,
    tracker::{self, Brake, Issue, Party, Patch, Status},
    types::HostError,
};

use super::performer::Performer;
use crate::{
    Failure,
    failure::CouldNot,
    recovery::{inquiry::Inquiry, snapshot::Snapshot},
};

const TIDIED_PER_SWEEP: usize = 10;
/// Paperclip drops an adapter's saved session for a wake with exactly this reason.
const NEW_SESSION: &str = "issue_assigned";

impl<'a> Performer<'a, '_> {
    /// Begins the fix that a setting asks for, if its incident offers that.
    pub(super) fn begin(&mut self, rule: &Rule, assessment: &Assessment<'a>) -> Option<()> {
        let mut incidents = assessment.incidents.iter();
        let incident =
            incidents.find(|it| it.own().any(|stall| stall.issue.id == self.issue.id))?;
        let offer = rule.remedy.offer(self.company, incident)?;
        let comment = comments::fix_by_setting(self.company, self.stall?, &offer.label);
        let fixes = &mut self.inquiry.memory.fixes;
        fixes.begin_by_setting(self.company, incident, (rule.setting, rule.remedy, offer), comment);
        Some(())
    }

    pub(super) fn fix(&mut self, action: Action, would: Option<&str>) -> Result<(), Failure> {
        let (memory, now, id) = (&mut self.inquiry.memory, self.company.now, &self.issue.id);
        let Some(order) = memory.fixes.start(self.company, &memory.records, self.issue) else {
            return Ok(());
        };
        memory.fixes.save()?;
        let what = match order.agent.filter(|_| action.is_wake()) {
            Some(agent) => format!("a wake to {} for \"{}\"", name(agent), order.label),
            None => format!("\"{}\"", order.label),
        };
        let agent = order.agent.map_or("", |agent| &agent.id);
        let outcome = self.attempt((action, agent, what), would.map(Into::into), |performer| {
            performer.carry_out(&order).unwrap_or_else(Outcome::from)
        })?;
        let fixes = &mut self.inquiry.memory.fixes;
        match outcome {
            Outcome::Done(_) => fixes.carried_out(id),
            Outcome::Refused { reason, transient: false } => fixes.refused(now, id, &reason),
            Outcome::Observed => fixes.observed(now, id),
            Outcome::Refused { .. } | Outcome::Unconfirmed => {}
        }
        fixes.save()
    }

    fn carry_out(&mut self, order: &Order) -> Result<Outcome, HostError> {
        let id = &self.issue.id;
        let holder = self.company.assignee(self.issue).map(|agent| &agent.id);
        let taker = order.agent.map(|agent| &agent.id).filter(|it| Some(*it) != holder);
        if let (Some(user), Some(taker)) = (&order.user, taker)
            && !people::may_assign(user, id, taker)?
        {
            return Ok(Outcome::refused("that person may not give this issue to that agent"));
        }
        for step in &order.steps {
            match (step, order.agent) {
                (Step::Brake, _) => self.put_brake_on()?,
                (Step::Release, _) => {
                    self.put_back(|undo| matches!(undo, Undo::Assign(_)))?;
                    self.company.brake_on(self.issue).map_or(Ok(()), take_off)?;
                }
                (Step::DropBlocker(blocker), _) => tracker::remove_blocker(id, blocker)?,
                (Step::Override(change), _) => {
                    tracker::set_override(id, &change.key, change.to.as_deref())?;
                }
                (Step::Assign | Step::PutToWork | Step::Finish, _) => {
                    let status = match step {
                        Step::PutToWork => self.working_status(),
                        _ => (*step == Step::Finish).then_some(Status::Done),
                    };
                    if !self.update(taker, status)? {
                        return Ok(Outcome::refused("the issue did not change as asked"));
                    }
                }
                (Step::Comment, _) => match &order.user {
                    Some(user) if order.is_answer => tracker::comment_as(id, user, &order.comment)?,
                    _ => drop(self.comment(&order.comment)),
                },
                (Step::Wake, Some(agent)) => return Ok(self.wake("remedy", agent, &order.request)),
                (Step::WakeAfresh, _) => {
                    return Ok(Outcome::of_wake(tracker::wake(id, NEW_SESSION)));
                }
                (Step::Page(_), _) | (Step::Wake, None) => {}
            }
        }
        Ok(Outcome::Done(None))
    }

    /// Where the issue must move for its agent to work on it.
    fn working_status(&self) -> Option<Status> {
        match self.issue.status {
            Status::Blocked if self.inquiry.memory.records.was_parked_in_review(&self.issue.id) => {
                Some(Status::InReview)
            }
            Status::InReview if assigned_agent(self.issue).is_none() => Some(Status::Todo),
            Status::Todo | Status::InProgress | Status::InReview => None,
            _ => Some(Status::Todo),
        }
    }

    /// Returns whether the issue is now as asked.
    fn update(
        &mut self,
        taker: Option<&String>,
        status: Option<Status>,
    ) -> Result<bool, HostError> {
        if taker.is_some() {
            self.put_back(|undo| matches!(undo, Undo::Override(_)))?;
        } else if status.is_none() {
            return Ok(true);
        }
        let patch = Patch { status, assignee: taker.cloned(), project: None, mark: None };
        let updated = tracker::update(&self.issue.id, &patch)?;
        Ok(taker.is_none_or(|taker| updated.assignee == Some(Party::Agent(taker.clone())))
            && status.is_none_or(|status| updated.status == status))
    }

    pub(super) fn put_back(&mut self, wanted: fn(&Undo) -> bool) -> Result<(), HostError> {
        let undos = self.inquiry.memory.fixes.undo(&self.issue.id).into_iter().filter(wanted);
        Vec::from_iter(undos).iter().try_for_each(|undo| put_back(self.inquiry, self.issue, undo))
    }

    /// An earlier try may have made the brake already.
    fn put_brake_on(&self) -> Result<(), HostError> {
        let made = self.company.listing.brakes.iter().find(|brake| brake.stops == self.issue.id);
        let (title, description) = comments::brake(self.issue);
        let brake = match made {
            Some(brake) if self.issue.blocked_by.contains(&brake.id) => return Ok(()),
            Some(brake) => brake.id.clone(),
            None => tracker::create_brake(&self.issue.id, &title, &description)?,
        };
        tracker::add_blocker(&self.issue.id, &brake)
    }
}

fn put_back(inquiry: &mut Inquiry, issue: &Issue, undo: &Undo) -> Result<(), HostError> {
    let answer = match undo {
        _ if !undo.applies_to(issue) => Ok(()),
        Undo::Override(it) => tracker::set_override(&issue.id, &it.key, it.to.as_deref()),
        Undo::Assign(agent) => {
            let patch =
                Patch { status: None, assignee: Some(agent.clone()), project: None, mark: None };
            match tracker::update(&issue.id, &patch) {
                // Paperclip gives no work to an agent that was terminated meanwhile.
                Err(HostError::Refused(why)) if why.contains("terminated") => Ok(()),
                answer => answer.map(drop),
            }
        }
    };
    answer.map(|()| inquiry.memory.fixes.was_put_back(&issue.id, undo))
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

/// Clears away the brakes that are no longer wanted, and puts back what has served its time.
pub fn tidy(inquiry: &mut Inquiry, snapshot: &Snapshot, company: &Company) {
    if snapshot.settings.mode != Mode::Act {
        return;
    }
    for brake in idle_brakes(company, &inquiry.memory.records).take(TIDIED_PER_SWEEP) {
        inquiry.setbacks.extend(take_off(brake).could_not("clear away a brake").err());
    }
    let spent = inquiry.memory.fixes.to_put_back(company);
    let ids = Vec::from_iter(spent.iter().map(|(issue, _)| issue.clone()));
    let Ok(issues) = snapshot.issues(&ids).map_err(|failure| inquiry.setbacks.push(failure)) else {
        return;
    };
    for (id, undo) in &spent {
        let Some(issue) = issues.iter().find(|issue| issue.id == *id) else {
            inquiry.memory.fixes.lost_sight_of(company.now, id);
            continue;
        };
        let done = put_back(inquiry, issue, undo)
            .could_not(&format!("undo a change of {}", issue.identifier));
        inquiry.setbacks.extend(done.err());
    }
}
