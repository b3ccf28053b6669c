//! Two bugs that can be put in on purpose, to show that the checkers catch them.
//!
//! The component has no such switch. The host holds one of its effects back, answers as if it were
//! done, and performs it after the next: the world then sees what a component with those two
//! statements swapped would do.

use super::World;
use crate::bindings::state::Host as _;
use crate::bindings::tracker::{Host as _, Party, Patch, Updated};
use crate::scenario::Sabotage;

#[derive(Default)]
pub struct Saboteur {
    pub bug: Option<Sabotage>,
    saves: Vec<(String, String)>,
    moves: Vec<(String, Patch)>,
}

impl World {
    /// True if the save will happen later instead.
    pub fn hold_save(&mut self, key: &str, document: &str) -> bool {
        let holds =
            self.saboteur.bug == Some(Sabotage::WakeBeforeSave) && self.hook_name == "heartbeat";
        self.saboteur.saves.extend(holds.then(|| (key.into(), document.into())));
        holds
    }

    /// The answer to give if the move will happen later instead.
    pub fn hold_move(&mut self, id: &str, patch: &Patch) -> Option<Updated> {
        if self.saboteur.bug != Some(Sabotage::RecordBeforeConfirm) || self.hook_name == "heartbeat"
        {
            return None;
        }
        let proposal = Some(&self.issues[self.issues.find(id)?]).filter(|it| it.mark.is_some())?;
        let (row, status) = (&proposal.row, patch.status?);
        let assignee = patch.assignee.clone().map(Party::Agent).or(row.assignee.clone());
        let answer = Updated { status, status_version: row.status_version + 1, assignee };
        self.saboteur.moves.push((id.into(), patch.clone()));
        Some(answer)
    }

    /// Performs what was held back, through the same faults as any call.
    pub fn release_held(&mut self) -> wasmtime::Result<()> {
        let Saboteur { bug, saves, moves } = std::mem::take(&mut self.saboteur);
        let mut saves =
            saves.into_iter().map(|(key, document)| self.write(key, document).map(drop));
        let result = saves.try_for_each(std::convert::identity).and_then(|()| {
            moves.into_iter().try_for_each(|(id, patch)| self.update(id, patch).map(drop))
        });
        self.saboteur.bug = bug;
        result
    }

    /// What a dead hook had not yet done is never done.
    pub fn forget_held(&mut self) {
        self.saboteur = Saboteur { bug: self.saboteur.bug, ..Saboteur::default() };
    }
}
