//! The agent that reads for rules: what waits for it, and the batch that it was last handed.
//!
//! A batch goes out on an [`Errand`]. When that is over, the batch is settled:
//!
//! | The editor | The batch | The next one is due |
//! |---|---|---|
//! | answered, or finished on its issue | is done, and its Slack text is forgotten | at once if some did not fit, or else a day later |
//! | was invoked, and finished in silence | waits again | at once, through an issue |
//! | did not start, or failed | waits again | in 15 minutes, and twice as late each time |
//! | may have started | waits again | a day later |

mod batch;
mod check;
mod material;
pub mod prompt;

use std::{cmp::Reverse, collections::BTreeSet};

use serde::{Deserialize, Serialize};

use super::{catalog::Catalog, statement::Origin};
use crate::{
    api::guidance::ConventionList,
    errand::{Errand, Phase},
    time::{DAY, Instant, MINUTE},
};
pub use batch::Batch;
pub use check::SETTING;
pub use material::Material;

pub const MAX_WAITING: usize = 2000;
pub const MAX_RUNS_A_DAY: usize = 30;
const RETRY_AFTER: i64 = 15 * MINUTE;
/// So the longest wait after a failure is four hours.
const MOST_DOUBLINGS: u32 = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Editor {
    waiting: Vec<Material>,
    /// The ids of the candidates from Slack that were put there once.
    offered: BTreeSet<String>,
    pub batch: Option<Batch>,
    /// Those of the last day.
    runs: Vec<Run>,
    /// Batches in a row that it did not read.
    setbacks: u32,
    /// The agent that was invoked and did not answer, and is asked through an issue since.
    pub silent_agent: Option<String>,
    /// When something last had to be dropped for lack of room.
    pub overflowed_at: Option<Instant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    at: Instant,
    pub characters: usize,
    pub tokens: u64,
}

impl Editor {
    /// A newer text of something that waits takes its place.
    pub fn receive(&mut self, new: Vec<Material>, now: Instant) {
        self.waiting.splice(..0, new);
        let mut seen = BTreeSet::new();
        self.waiting.retain(|material| seen.insert(material.id.clone()));
        if self.waiting.len() > MAX_WAITING {
            self.waiting.sort_by_key(|it| Reverse((it.at > now - 2 * DAY, it.is_likely, it.at)));
            let mut dropped = self.waiting.drain(MAX_WAITING..);
            // A first reading of 90 days may well not fit, and that is no trouble.
            self.overflowed_at =
                dropped.any(|it| it.at > now - 2 * DAY).then_some(now).or(self.overflowed_at);
        }
    }

    /// Whether one of these candidates has not been looked at for the editor.
    pub fn has_not_seen(&self, candidates: &[String]) -> bool {
        candidates.iter().any(|id| !self.offered.contains(id))
    }

    /// Takes the new candidates from Slack, but for those that come with their whole message.
    pub fn receive_candidates(&mut self, catalog: &Catalog, now: Instant) {
        let (known, candidates) =
            (std::mem::take(&mut self.offered), catalog.list(ConventionList::Review));
        self.offered.extend(candidates.iter().map(|entry| entry.id.clone()));
        let whole = BTreeSet::from_iter(self.waiting.iter().map(|it| it.origin.key()));
        let new = candidates.iter().filter(|it| !it.suggested && !known.contains(&it.id));
        let new = new.filter_map(|entry| {
            let said = entry.review.sources.iter().rfind(|it| it.origin.channel().is_some())?;
            let material =
                Material::new(entry.id.clone(), &said.text, said.at, said.origin.clone());
            material.filter(|it| !whole.contains(it.origin.key()))
        });
        self.receive(new.collect(), now);
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn runs_of_the_last_day(&self, now: Instant) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| (now - run.at).abs() < DAY)
    }

    /// A clock that was set back makes the wait one period, and not the length of the jump.
    pub fn may_run(&mut self, now: Instant) -> bool {
        let has_room = self.runs_of_the_last_day(now).count() < MAX_RUNS_A_DAY;
        let Some(batch) = &mut self.batch else { return true };
        // The time is part of the mark by which an issue that is being made is found.
        if !matches!(batch.errand.phase, Phase::Creating(_)) {
            batch.errand.at = batch.errand.at.min(now);
        }
        let wait = match (batch.was_read(), &batch.errand.phase) {
            (true, _) if batch.left_some => 0,
            (true, _) | (false, Phase::Unconfirmed) => DAY,
            (false, Phase::Finished) => 0,
            (false, _) => RETRY_AFTER << self.setbacks.saturating_sub(1).min(MOST_DOUBLINGS),
        };
        batch.is_settled && has_room && now >= batch.errand.at + wait
    }

    /// What waits, in the order in which it is handed over: the latest day first, and each
    /// conversation of a day from its start.
    pub fn in_turn(&mut self) -> &[Material] {
        self.waiting
            .sort_by(|a, b| (b.at / DAY, a.place(), a.at).cmp(&(a.at / DAY, b.place(), b.at)));
        &self.waiting
    }

    /// Makes a batch of the first `taken` that wait, which a prompt of so many characters holds.
    pub fn hand_over(&mut self, agent: &str, errand: Errand, (taken, characters): (usize, usize)) {
        self.runs = self.runs_of_the_last_day(errand.at).cloned().collect();
        self.runs.push(Run { at: errand.at, characters, tokens: 0 });
        self.batch = Some(Batch {
            agent: agent.to_owned(),
            errand,
            is_answered: false,
            materials: self.waiting.drain(..taken).collect(),
            suggestions: BTreeSet::new(),
            left_some: !self.waiting.is_empty(),
            is_settled: false,
            refusal: None,
        });
    }

    /// Call it once the batch [is over](Batch::is_over), with what its runs used.
    pub fn settle(&mut self, tokens: u64, now: Instant) {
        let Some(batch) = &mut self.batch else { return };
        batch.is_settled = true;
        match (&batch.errand.phase, self.runs.last_mut()) {
            (Phase::NotStarted(_), _) => drop(self.runs.pop()),
            (_, Some(run)) => run.tokens = tokens,
            (_, None) => {}
        }
        if batch.was_read() {
            self.setbacks = 0;
            return;
        }
        if batch.errand.phase == Phase::Finished {
            self.silent_agent = Some(batch.agent.clone());
        }
        self.setbacks += 1;
        let unread = batch.materials.clone();
        self.receive(unread, now);
    }

    /// A call of the editor's has come. If it is late, the batch need not be handed over again.
    pub fn hear_from(&mut self, agent: &str) -> Option<&mut Batch> {
        let batch = self.batch.as_mut().filter(|batch| batch.agent == agent)?;
        if batch.is_settled && !batch.was_read() {
            self.waiting.retain(|it| batch.materials.iter().all(|handed| handed.id != it.id));
            self.setbacks = 0;
        }
        (batch.is_answered, self.silent_agent) = (true, None);
        Some(batch)
    }

    /// Forgets the Slack text that the editor has had.
    pub fn forget_what_was_read(&mut self) {
        if let Some(batch) = self.batch.as_mut().filter(|it| it.is_settled && it.was_read()) {
            batch.materials.retain(|material| material.origin.channel().is_none());
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Material) -> bool) {
        self.waiting.retain(&keep);
        self.batch.iter_mut().for_each(|batch| batch.materials.retain(&keep));
    }

    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        let handed = self.batch.iter().flat_map(|batch| &batch.materials);
        self.waiting.iter().chain(handed).map(|material| &material.origin)
    }
}
