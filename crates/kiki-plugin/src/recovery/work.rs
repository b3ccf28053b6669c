//! The steps that a sweep and a pressed remedy share: look, decide, act, and look again.

use std::collections::BTreeMap;

use kiki_core::recovery::{
    Company,
    attempts::Action,
    diagnosis::{Stall, diagnose},
    plan::{Budget, Turn, has_changed, schedule, to_read},
};
use kiki_wit::{
    tracker::{self, History, Issue},
    types::HostError,
};

use super::{memory::Memory, survey::Survey};
use crate::{Failure, failure::Attempt};

/// A history can show that an issue needs nothing, which gives another its turn.
const ROUNDS_OF_READING: usize = 4;

pub struct Work {
    pub memory: Memory,
    /// Failures that spoil one issue or one notice, and not the hook.
    pub setbacks: Vec<Failure>,
    /// Each history that this hook asked for. None if it did not come.
    histories: BTreeMap<String, Option<History>>,
}

impl Work {
    pub fn new(memory: Memory) -> Self {
        Self { memory, setbacks: Vec::new(), histories: BTreeMap::new() }
    }

    /// Loads recovery's documents and brings them up to date, in memory only.
    pub fn open(survey: &Survey) -> Result<Self, Failure> {
        let mut work = Self::new(Memory::load(survey.settings.mode)?);
        work.observe(survey);
        Ok(work)
    }

    pub fn observe(&mut self, survey: &Survey) {
        let Memory { records, attempts, mends, .. } = &mut self.memory;
        let company = survey.company(mends);
        attempts.catch_up(company.now);
        records.take_attempts(&company, attempts);
        records.observe(&company);
    }

    /// Asks at most once in a hook. An issue that is out of sight has an empty history.
    pub fn history(&mut self, id: &str, identifier: &str) -> Option<&History> {
        let read = || match tracker::read_history(id) {
            Err(HostError::NotFound) => {
                Some(History { events: vec![], runs: vec![], comments: vec![], question: None })
            }
            answer => {
                let answer = answer.could_not(&format!("read the history of {identifier}"));
                answer.map_err(|failure| self.setbacks.push(failure)).ok()
            }
        };
        self.histories.entry(id.to_owned()).or_insert_with(read).as_ref()
    }

    pub fn read_history(&mut self, company: &Company, issue: &Issue) {
        self.history(&issue.id, &issue.identifier);
        if let Some(Some(history)) = self.histories.get(&issue.id) {
            self.memory.records.read(company, issue, history);
        }
    }

    /// The histories that are due, as many as one hook may read.
    pub fn read_due_histories(&mut self, survey: &Survey) {
        let company = survey.company(&self.memory.mends);
        for issue in to_read(&company, &self.memory.records) {
            self.read_history(&company, issue);
        }
    }

    pub fn budget(&self, company: &Company) -> Budget {
        Budget::new(company.now, company.settings, &self.memory.attempts)
    }

    pub fn schedule<'a>(&self, company: &'a Company<'a>, stalls: &'a [Stall<'a>]) -> Vec<Turn<'a>> {
        let is_unreadable = |issue: &Issue| matches!(self.histories.get(&issue.id), Some(None));
        schedule(company, &self.memory.records, stalls, self.budget(company), is_unreadable)
    }

    /// Reads the history of every issue whose turn it is, since Kiki acts on no first guess.
    pub fn prepare(&mut self, survey: &Survey, wanted: fn(&Action) -> bool) {
        for _ in 0..ROUNDS_OF_READING {
            self.review_mends(survey);
            let company = survey.company(&self.memory.mends);
            let stalls = diagnose(&company, &self.memory.records);
            let mut turns = self.schedule(&company, &stalls);
            turns.retain(|it| {
                it.is_now(company.now)
                    && wanted(&it.action)
                    && !self.histories.contains_key(&it.issue.id)
            });
            if turns.is_empty() {
                return;
            }
            turns.iter().for_each(|turn| self.read_history(&company, turn.issue));
        }
        self.review_mends(survey);
    }

    fn review_mends(&mut self, survey: &Survey) {
        let Memory { records, mends, .. } = &mut self.memory;
        if mends.list.iter().any(|mend| mend.is_watched()) {
            let company = survey.company(mends);
            mends.review(&company, records);
        }
    }

    /// Performs the turns whose time it is, each after a look at its issue as it is at that moment.
    pub fn take_turns<'a>(
        &mut self,
        survey: &Survey,
        turns: &[Turn<'a>],
        mut perform: impl FnMut(&mut Self, &Turn<'a>) -> Result<(), Failure>,
    ) -> Result<Touched, Failure> {
        let mut touched = Touched::default();
        for turn in turns.iter().filter(|turn| turn.is_now(survey.session.now)) {
            let is_checked = touched.issues.last() == Some(&turn.issue.id);
            if is_checked || self.is_as_listed(survey, turn) {
                perform(self, turn)?;
                touched.issues.push(turn.issue.id.clone());
                touched.brakes |= matches!(turn.action, Action::Brake | Action::Remedy { .. });
            }
        }
        Ok(touched)
    }

    fn is_as_listed(&mut self, survey: &Survey, turn: &Turn) -> bool {
        if !matches!(self.histories.get(&turn.issue.id), Some(Some(_))) {
            return false;
        }
        let fresh = survey.issue(&turn.issue.id).map_err(|failure| self.setbacks.push(failure));
        fresh.ok().flatten().is_some_and(|fresh| !has_changed(&turn.action, turn.issue, &fresh))
    }

    /// Takes in what Kiki has just done, and gives the journal its lines.
    pub fn finish(&mut self, survey: &mut Survey, touched: Touched) -> Result<(), Failure> {
        if !touched.issues.is_empty() {
            self.setbacks.extend(survey.relist(&touched.issues, touched.brakes).err());
            self.observe(survey);
            self.review_mends(survey);
        }
        self.memory.attempts.save()?;
        self.memory.mends.save()?;
        let delivered = self.memory.deliver();
        self.setbacks.extend(delivered.err());
        Ok(())
    }
}

/// What a hook has acted on.
#[derive(Default)]
pub struct Touched {
    issues: Vec<String>,
    /// A brake may have been put on or taken off.
    brakes: bool,
}
