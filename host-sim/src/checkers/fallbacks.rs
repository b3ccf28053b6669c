//! Work goes to another model or a stand-in only while its agent fails, only as allowed and only
//! once. Afterwards all is put back.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Checker, Promised, first};
use crate::bindings::tracker::{Change, Status};
use crate::bindings::types::RunState;
use crate::journal::{Entry, Fact, KIKI, Standing};
use crate::world::World;

const ISSUES_PER_STAND_IN: usize = 3;

#[derive(Default)]
pub struct Fallbacks {
    /// Agents that have had a run on their own model which did not work.
    have_failed: HashSet<String>,
    /// The spares that each issue has had since it was done, or any agent worked on its own model.
    tried: HashMap<String, HashSet<String>>,
    /// On the wall clock. Once that is set back, this success can seem to end a later failure.
    worked_at: i64,
    /// By issue.
    changes: BTreeMap<String, Changed>,
}

struct Changed {
    owner: String,
    spare: Spare,
    was_pressed: bool,
    /// Its agent's own model has worked since.
    is_over: bool,
    /// The issue has been closed or hidden since, and so takes no room on a stand-in.
    has_left: bool,
}

enum Spare {
    Model { name: String, before: Option<String> },
    StandIn { id: String, has_begun: bool },
}

impl Checker for Fallbacks {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        self.follow(entry);
        let issue = entry.issue.as_ref()?;
        let spare = match &entry.fact {
            Fact::Overrode { key, before, value, .. } if key == "model" => {
                let change = self.take_if(&issue.id, |it| matches!(it, Spare::Model { .. }));
                match (change.map(|it| it.spare), value) {
                    _ if entry.who != KIKI => return None,
                    (Some(Spare::Model { before, .. }), _) => {
                        return (before != *value).then(|| "did not put its model back".into());
                    }
                    (_, Some(name)) => Spare::Model { name: name.clone(), before: before.clone() },
                    (_, None) => return Some("removed a model that it had not set".into()),
                }
            }
            Fact::Updated { assignee: Some(id), .. } if promised.mandates.falls_back(entry) => {
                Spare::StandIn { id: id.clone(), has_begun: false }
            }
            _ => return None,
        };
        self.judge(issue, spare, promised).map(|it| format!("fell back {it}"))
    }

    fn settle(&self, world: &World, promised: &Promised) -> Vec<(String, String)> {
        let complaint = |id: &str, change: &Changed| {
            let issue = &world.issues[world.visible_issue(id).ok()?];
            let is_allowed =
                change.was_pressed || promised.allows(&change.owner, change.spare.name());
            let is_spent = change.is_over || !promised.acts || !is_allowed;
            match change.spare {
                Spare::Model { .. } => {
                    let has_moved_on = !issue.is_open() || issue.agent() != Some(&change.owner);
                    (is_spent || has_moved_on).then_some("the fallback's model was never taken off")
                }
                Spare::StandIn { has_begun, .. } => {
                    let can_go_back = world.check_assignable(&change.owner).is_ok()
                        && !matches!(issue.row.status, Status::Done | Status::InReview);
                    (is_spent && !has_begun && can_go_back)
                        .then_some("the stand-in never began it, and never gave it back")
                }
            }
        };
        let left = self
            .changes
            .iter()
            .filter_map(|(id, it)| Some((id.clone(), complaint(id, it)?.into())));
        left.collect()
    }
}

impl Fallbacks {
    fn follow(&mut self, entry: &Entry) {
        let id = entry.issue_id().unwrap_or_default();
        if entry.wall < self.worked_at {
            self.tried.clear();
        }
        // Work that a person has stopped stays where it is.
        if entry.is_persons_stop() {
            self.take_if(id, |it| matches!(it, Spare::StandIn { .. }));
        }
        if let Some(change) = self.changes.get_mut(id) {
            change.has_left |= matches!(
                entry.fact,
                Fact::StatusIs(Status::Done | Status::Cancelled | Status::Backlog)
                    | Fact::PrivacyIs(true)
            );
        }
        match &entry.fact {
            Fact::StateReplaced => *self = Self::default(),
            Fact::RunEnded { on_spare_model: false, state, executed: true, is_empty, .. } => {
                if *state == RunState::Failed || *is_empty {
                    self.have_failed.insert(entry.who.clone());
                }
                let is_done = entry.issue.as_ref().is_some_and(|it| it.status == Status::Done);
                let works = *state == RunState::Succeeded && !is_empty;
                if works || is_done {
                    self.tried.clear();
                    self.worked_at = self.worked_at.max(entry.wall);
                }
                let is_seen = entry.issue.as_ref().is_none_or(|it| !it.is_private);
                for change in self.changes.values_mut().filter(|it| it.owner == entry.who) {
                    change.is_over = works && is_seen;
                }
            }
            Fact::Deleted => drop(self.changes.remove(id)),
            Fact::StatusIs(Status::Done) => drop(self.tried.remove(id)),
            Fact::RunStarted { agent, .. } => {
                if let Some(Spare::StandIn { id, has_begun }) =
                    self.changes.get_mut(id).map(|it| &mut it.spare)
                {
                    *has_begun |= id == agent;
                }
            }
            Fact::Changed { change: Change::Assignee(Some(from)), .. } => {
                self.take_if(id, |it| matches!(it, Spare::StandIn { id, .. } if id == from));
            }
            _ => {}
        }
    }

    fn take_if(&mut self, issue: &str, test: impl Fn(&Spare) -> bool) -> Option<Changed> {
        self.changes.get(issue).filter(|it| test(&it.spare))?;
        self.changes.remove(issue)
    }

    fn judge(
        &mut self,
        issue: &Standing,
        spare: Spare,
        promised: &Promised,
    ) -> Option<&'static str> {
        let (owner, name) = (issue.agent()?.to_owned(), spare.name().to_owned());
        let mandate =
            promised.mandates.on(&issue.id).filter(|(_, it)| it.remedy == "fall-back").last();
        let was_pressed = mandate.is_some_and(|(_, it)| it.is_asked_for);
        let stands_in = matches!(spare, Spare::StandIn { .. });
        let waits_with_it = |it: &&Changed| {
            !it.has_left
                && matches!(&it.spare, Spare::StandIn { id, has_begun: false } if *id == name)
        };
        let is_full = self.changes.values().filter(waits_with_it).count() >= ISSUES_PER_STAND_IN;
        let is_new = self.tried.entry(issue.id.clone()).or_default().insert(name.clone());
        let complaint = first([
            (!promised.acts, "while the mode was not `act`"),
            (!was_pressed && !promised.allows(&owner, &name), "with no press and no such entry"),
            (!self.have_failed.contains(&owner), "though no run of its agent has failed"),
            (issue.is_held, "around a hold or a cap"),
            (!was_pressed && !is_new, "on the same spare twice in one failure"),
            (stands_in && issue.status == Status::InReview, "with a review"),
            (stands_in && issue.has_spare_model, "to a stand-in with the spare model still on"),
            (stands_in && is_full, "on a stand-in that is full"),
        ]);
        self.changes.insert(
            issue.id.clone(),
            Changed { owner, spare, was_pressed, is_over: false, has_left: false },
        );
        complaint
    }
}

impl Spare {
    fn name(&self) -> &str {
        match self {
            Self::Model { name, .. } | Self::StandIn { id: name, .. } => name,
        }
    }
}
