//! What a sweep, a press and a read share: look at the company, learn, judge and assess.

use std::collections::BTreeMap;

use kiki_core::{
    recovery::{
        Assessment, Company,
        plan::{Budget, to_read},
    },
    references,
};
use kiki_wit::{
    tracker::{self, History, Issue},
    types::{HostError, Instant},
};

use super::{memory::Memory, snapshot::Snapshot};
use crate::{Failure, failure::CouldNot};

/// What one hook has learned of the company, beside what Kiki remembers.
pub struct Inquiry {
    pub memory: Memory,
    /// Failures that spoil one issue or one notice, and not the hook.
    pub setbacks: Vec<Failure>,
    /// Each history that this hook asked for. None if it did not come.
    histories: BTreeMap<String, Option<History>>,
}

impl Inquiry {
    pub fn new(memory: Memory) -> Self {
        Self { memory, setbacks: Vec::new(), histories: BTreeMap::new() }
    }

    /// Loads recovery's documents and brings them up to date, in memory only. It reads histories
    /// as a sweep does, so that what a person is shown is what their press acts on.
    pub fn open<'a>(snapshot: &'a Snapshot) -> Result<(Self, Company<'a>), Failure> {
        let mut inquiry = Self::new(Memory::load(snapshot.settings.mode)?);
        let company = inquiry.observe(snapshot);
        inquiry.read_due_histories(&company);
        Ok((inquiry, company))
    }

    pub fn observe<'a>(&mut self, snapshot: &'a Snapshot) -> Company<'a> {
        let Memory { records, attempts, fixes, .. } = &mut self.memory;
        let company = snapshot.company(fixes);
        attempts.catch_up(company.now);
        records.take_attempts(&company, attempts);
        records.observe(&company);
        company
    }

    /// Reads again the issues that Kiki has just acted on. A fix is not judged by how they were before.
    pub fn look_again<'a>(
        &mut self,
        snapshot: &'a mut Snapshot,
        touched: &[String],
    ) -> Company<'a> {
        let relisted = snapshot.relist(touched);
        let mut company = self.observe(snapshot);
        match relisted {
            Ok(()) => self.judge(&mut company),
            Err(failure) => self.setbacks.push(failure),
        }
        company
    }

    /// Asks at most once in a hook. No issue, or one that is out of sight, has an empty history.
    pub fn history(&mut self, id: &str, identifier: &str) -> Option<&History> {
        let answer =
            || if id.is_empty() { Err(HostError::NotFound) } else { tracker::read_history(id) };
        let read = || match answer() {
            Err(HostError::NotFound) => {
                Some(History { events: vec![], runs: vec![], comments: vec![], question: None })
            }
            answer => {
                let what = format!("read the history of {}", references::to(identifier));
                answer.could_not(&what).map_err(|failure| self.setbacks.push(failure)).ok()
            }
        };
        self.histories.entry(id.to_owned()).or_insert_with(read).as_ref()
    }

    /// Returns whether the history came.
    pub fn read_history(&mut self, company: &Company, issue: &Issue) -> bool {
        self.history(&issue.id, &issue.identifier);
        let history = self.histories.get(&issue.id).and_then(Option::as_ref);
        history.inspect(|history| self.memory.records.read(company, issue, history)).is_some()
    }

    /// The histories that are due, as many as one hook may read.
    pub fn read_due_histories(&mut self, company: &Company) {
        for issue in to_read(company, &self.memory.records) {
            self.read_history(company, issue);
        }
    }

    pub fn histories_read(&self) -> usize {
        self.histories.len()
    }

    /// Whether this hook tried to read the issue's history, and could not.
    pub fn could_not_read(&self, issue: &Issue) -> bool {
        matches!(self.histories.get(&issue.id), Some(None))
    }

    pub fn judge(&mut self, company: &mut Company) {
        let Memory { records, fixes, .. } = &mut self.memory;
        fixes.judge(company, records);
    }

    pub fn budget(&self, company: &Company) -> Budget {
        Budget::new(company.now, company.settings, &self.memory.attempts)
    }

    pub fn assess<'a>(&self, company: &'a Company<'a>) -> Assessment<'a> {
        let Memory { records, fixes, .. } = &self.memory;
        Assessment::of(company, records, fixes, self.budget(company), &|it| self.could_not_read(it))
    }

    /// Saves what Kiki has done, and gives the journal its lines.
    pub fn finish(&mut self, now: Instant) -> Result<(), Failure> {
        self.memory.attempts.save()?;
        self.memory.fixes.save()?;
        let delivered = self.memory.deliver(now);
        self.setbacks.extend(delivered.err());
        Ok(())
    }
}
