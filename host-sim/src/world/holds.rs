//! Decisions that keep Paperclip from running work: pauses, holds on a tree, and daily caps.

use std::collections::BTreeSet;

use super::{Ending, World};
use crate::bindings::tracker::{Hold, TreeHold};
use crate::scenario::{Activity, PERSON};
use crate::time::DAY;

#[derive(Default)]
pub struct Holds {
    company: bool,
    projects: BTreeSet<String>,
    /// Numbers the holds on trees.
    placed: u32,
}

impl World {
    pub fn hold_on(&self, number: usize) -> Option<Hold> {
        if self.holds.company {
            return Some(Hold::Company);
        }
        let project = self.issues[number].project.as_ref();
        let paused = project.filter(|id| self.holds.projects.contains(*id));
        paused.cloned().map(Hold::Project).or_else(|| self.tree_hold_on(number).map(Hold::Tree))
    }

    fn tree_hold_on(&self, number: usize) -> Option<TreeHold> {
        let mut lineage = self.issues.lineage(number).map(|it| &self.issues[it]);
        lineage.find_map(|it| Some(TreeHold { id: it.hold.clone()?, root: it.row.id.clone() }))
    }

    pub fn is_paused(&self) -> bool {
        self.holds.company
    }

    pub fn set_company(&mut self, status: Activity) {
        self.holds.company = status == Activity::Paused;
        self.note(PERSON, None, format!("{} the company", status.verb()));
        self.expect_recovery();
    }

    pub fn set_project(&mut self, id: &str, status: Activity) {
        match status {
            Activity::Paused => self.holds.projects.insert(id.into()),
            Activity::Active => self.holds.projects.remove(id),
        };
        self.note(PERSON, None, format!("{} project {id}", status.verb()));
        self.expect_recovery();
    }

    /// A new hold stops the runs in its tree.
    pub(super) fn hold_tree(&mut self, root: usize, held: bool) {
        if self.issues[root].hold.is_some() == held {
            return;
        }
        self.holds.placed += u32::from(held);
        self.issues[root].hold = held.then(|| format!("hold-{}", self.holds.placed));
        self.issues[root].is_held_by_the_page = held && self.by_proxy;
        for number in self.issues.tree(root).into_iter().filter(|_| held) {
            self.cancel_runs(number, &Ending::STOPPED_BY_PERSON);
        }
        self.expect_recovery();
    }

    pub fn is_capped(&self, id: &str) -> bool {
        let Some(agent) = self.agents.get(id) else { return false };
        let today = self.clock.wall().div_euclid(DAY);
        let started = agent.runs_by_day.get(&today).copied().unwrap_or(0);
        agent.max_daily_runs.is_some_and(|most| started >= most)
    }
}
