//! Recovery's stored documents, and the delivery of their news to the journal.

use std::mem;

use kiki_core::{
    recovery::{
        attempts::Attempts,
        mends::Mends,
        records::IssueRecords,
        results::{Journal, Outbox},
    },
    settings::Mode,
    stored::Document,
};
use kiki_wit::context;

use crate::{Failure, store::Stored};

pub struct Memory {
    mode: Mode,
    pub records: Stored<IssueRecords>,
    pub attempts: Stored<Attempts>,
    pub mends: Stored<Mends>,
}

impl Memory {
    pub fn load(mode: Mode) -> Result<Self, Failure> {
        let mut records = Stored::<IssueRecords>::load_from(IssueRecords::key(mode))?;
        let mut attempts = Stored::<Attempts>::load_from(Attempts::key(mode))?;
        let inherited = mem::take(&mut records.inherited);
        if attempts.last_number == 0 {
            (attempts.last_number, attempts.list) = (inherited.len() as i64, inherited);
        }
        // A remedy that was under way rests while Kiki only observes.
        let mends = if mode == Mode::Act { Stored::load()? } else { Stored::blank() };
        Ok(Self { mode, records, attempts, mends })
    }

    /// The documents must have been saved since their news was added.
    pub fn deliver(&mut self) -> Result<(), Failure> {
        let outboxes = [
            (IssueRecords::key(self.mode), &mut self.records.news),
            (Attempts::key(self.mode), &mut self.attempts.news),
            (Mends::KEY, &mut self.mends.news),
        ];
        deliver(outboxes, self.mode != Mode::Act)
    }
}

/// Each outbox comes with the key of the saved document that holds it.
pub fn deliver<const N: usize>(
    outboxes: [(&str, &mut Outbox); N],
    observed: bool,
) -> Result<(), Failure> {
    if outboxes.iter().all(|(_, outbox)| outbox.is_empty()) {
        return Ok(());
    }
    let mut journal = Stored::<Journal>::load()?;
    let lines: Vec<_> =
        outboxes.iter().flat_map(|(key, it)| journal.take(key, it, observed)).collect();
    journal.save()?;
    outboxes.into_iter().for_each(|(_, outbox)| outbox.clear());
    for line in lines {
        context::log(&format!("{}: {}", line.subject.identifier, line.text));
    }
    Ok(())
}
