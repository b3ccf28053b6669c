//! One issue's part of a fix.

use kiki_core::{
    names::name,
    recovery::{
        assigned_agent,
        attempts::{Action, Outcome},
        fixes::Order,
        plan::{Turn, is_winding_up},
        steps::{Step, Undo},
        wording::comments,
    },
};
use kiki_wit::{
    people,
    tracker::{self, Party, Patch, Status},
    types::HostError,
};

use super::{
    performer::Performer,
    put_back::{put_back, take_off},
};
use crate::Failure;

/// Paperclip drops an adapter's saved session for a wake with exactly this reason.
const NEW_SESSION: &str = "issue_assigned";

impl Performer<'_, '_> {
    pub(super) fn fix(&mut self, turn: &Turn) -> Result<(), Failure> {
        let (memory, now, id) = (&mut self.inquiry.memory, self.company.now, &self.issue.id);
        let Some(order) = memory.fixes.start(self.company, &memory.records, self.issue) else {
            return Ok(());
        };
        memory.fixes.save()?;
        let action = Action::Fix {
            wakes: order.steps.iter().any(Step::is_wake),
            by_person: turn.action.is_by_person(),
            setting: turn.rule.map(|rule| rule.setting.into()),
        };
        let would = Some(format!("apply \"{}\".", order.label));
        let what = match order.agent.filter(|_| action.is_wake()) {
            Some(agent) => format!("a wake to {} for \"{}\"", name(agent), order.label),
            None => format!("\"{}\"", order.label),
        };
        let agent = order.agent.map_or("", |agent| &agent.id);
        let outcome = self.attempt((action, agent, what), would, |performer| {
            performer.carry_out(&order).unwrap_or_else(Outcome::from)
        })?;
        let fixes = &mut self.inquiry.memory.fixes;
        match outcome {
            Outcome::Done(_) => fixes.carried_out(id),
            Outcome::Refused { reason, transient: false } => fixes.refused(now, id, &reason),
            Outcome::Observed => fixes.observed(now, id),
            Outcome::Refused { .. } if is_winding_up(self.company, self.issue) => {
                fixes.was_early(id)
            }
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
            if step.is_wake() {
                self.inquiry.memory.fixes.changed(id);
                if let Err(failure) = self.inquiry.memory.fixes.save() {
                    self.inquiry.setbacks.push(failure);
                    return Err(HostError::Unavailable("Kiki could not save its state".into()));
                }
            }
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
                (Step::Wake, Some(agent)) => {
                    let history = self.inquiry.history(id, &self.issue.identifier);
                    let so_far = order.stands_in_for.zip(history);
                    let so_far = so_far.map(|(agent, history)| comments::so_far(agent, history));
                    let request = [Some(order.request.clone()), so_far].into_iter().flatten();
                    return Ok(self.wake("remedy", agent, &Vec::from_iter(request).join(" ")));
                }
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
        let is_as_asked = |assignee: &Option<Party>, now: Status| {
            taker.is_none_or(|taker| *assignee == Some(Party::Agent(taker.clone())))
                && status.is_none_or(|status| now == status)
        };
        let shows_it = || {
            let issues = tracker::issues(std::slice::from_ref(&self.issue.id), self.company.now);
            issues.iter().flatten().any(|it| is_as_asked(&it.assignee, it.status))
        };
        match tracker::update(&self.issue.id, &patch) {
            Err(HostError::OutcomeUnknown(_)) if shows_it() => Ok(true),
            answer => answer.map(|updated| is_as_asked(&updated.assignee, updated.status)),
        }
    }

    pub(super) fn put_back(&mut self, wanted: fn(&Undo) -> bool) -> Result<(), HostError> {
        let fixes = &mut self.inquiry.memory.fixes;
        let mut undos = fixes.undo(&self.issue.id).into_iter().filter(wanted);
        undos.try_for_each(|undo| put_back(fixes, self.issue, &undo))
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
