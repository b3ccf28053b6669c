//! The agent that words rules: what waits for it, and the batch that it was last handed.
//!
//! | From | When | To |
//! |---|---|---|
//! | any | a day has passed, there is new material, and this is saved before the call | unconfirmed |
//! | unconfirmed | the host names a run | running |
//! | unconfirmed | the host says that nothing started | not started, which is retried sooner |
//! | running | the run ends | finished or failed |
//!
//! A batch that was not started, or whose run failed without an answer, waits again.

mod batch;
mod prompt;

use std::{cmp::Reverse, collections::BTreeSet};

use kiki_signals::scrub_comment;
use serde::{Deserialize, Serialize};

use super::{catalog::Catalog, statement::Origin};
use crate::{
    text::one_line,
    time::{DAY, Instant, MINUTE},
};
use batch::Material;
pub use batch::{Batch, Stage};

const MAX_WAITING: usize = 500;
const MAX_MATERIAL_CHARS: usize = 600;
/// "ok", "thanks" and "LGTM" are worth no run.
const MIN_MATERIAL_CHARS: usize = 8;
const RETRY_AFTER: i64 = 15 * MINUTE;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Editor {
    /// What looks like a rule first, then the newest.
    waiting: Vec<Material>,
    /// The ids of the candidates from Slack that were put there once.
    offered: BTreeSet<String>,
    pub batch: Option<Batch>,
}

impl Editor {
    /// Takes a comment, or a reason for a rejection.
    pub(super) fn receive(
        &mut self,
        markdown: &str,
        at: Instant,
        origin: &Origin,
        is_likely: bool,
    ) {
        let text = one_line(&scrub_comment(markdown), MAX_MATERIAL_CHARS);
        if text.chars().count() >= MIN_MATERIAL_CHARS {
            let id = origin.key().to_owned();
            self.queue([Material { id, text, at, origin: origin.clone(), is_likely }]);
        }
    }

    /// Whether one of these candidates has not been looked at for the editor.
    pub fn has_not_seen(&self, candidates: &[String]) -> bool {
        candidates.iter().any(|id| !self.offered.contains(id))
    }

    /// Takes the new candidates from Slack. One from a comment came with its comment.
    pub fn receive_candidates(&mut self, catalog: &Catalog) {
        let known = std::mem::take(&mut self.offered);
        self.offered.extend(catalog.awaiting_review().map(|entry| entry.id.clone()));
        let new = catalog.awaiting_review().filter(|it| !it.suggested && !known.contains(&it.id));
        self.queue(new.filter_map(|entry| {
            let said = entry.review.sources.iter().rfind(|it| it.origin.channel().is_some())?;
            let (text, origin) = (said.text.clone(), said.origin.clone());
            Some(Material { id: entry.id.clone(), text, at: said.at, origin, is_likely: true })
        }));
    }

    fn queue(&mut self, new: impl IntoIterator<Item = Material>) {
        for material in new {
            let rank = |it: &Material| Reverse((it.is_likely, it.at));
            if self.waiting.iter().all(|known| known.id != material.id) {
                let place = self.waiting.partition_point(|better| rank(better) <= rank(&material));
                self.waiting.insert(place, material);
                self.waiting.truncate(MAX_WAITING);
            }
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// A clock that was set back makes the wait one period, and not the length of the jump.
    pub fn may_run(&mut self, now: Instant) -> bool {
        let Some(batch) = &mut self.batch else { return true };
        batch.at = batch.at.min(now);
        now >= batch.at
            + if matches!(batch.stage, Stage::NotStarted(_)) { RETRY_AFTER } else { DAY }
    }

    /// Begins a batch of as much as fits a prompt, and gives the prompt. None with nothing new.
    pub fn hand_over(
        &mut self,
        company: &str,
        agent: &str,
        roles: &[String],
        now: Instant,
    ) -> Option<String> {
        let (prompt, taken) = prompt::write(company, roles, &self.waiting);
        let materials = Vec::from_iter(self.waiting.drain(..taken));
        (taken > 0).then(|| self.batch = Some(Batch::new(agent, materials, now))).map(|()| prompt)
    }

    pub fn record(&mut self, stage: Stage) {
        let Some(batch) = &mut self.batch else { return };
        let is_unread =
            matches!(stage, Stage::NotStarted(_) | Stage::Failed(_)) && !batch.is_answered;
        batch.stage = stage;
        if is_unread {
            let materials = std::mem::take(&mut batch.materials);
            self.queue(materials);
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Origin) -> bool) {
        self.waiting.retain(|material| keep(&material.origin));
        if let Some(batch) = &mut self.batch {
            batch.materials.retain(|material| keep(&material.origin));
        }
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = &Origin> {
        let handed = self.batch.iter().flat_map(|batch| &batch.materials);
        self.waiting.iter().chain(handed).map(|material| &material.origin)
    }
}
