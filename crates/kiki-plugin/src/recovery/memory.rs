//! Recovery's stored documents, and the delivery of their news to the journal.

use std::mem;

use kiki_core::{
    recovery::{
        attempts::Attempts,
        fixes::Fixes,
        records::IssueRecords,
        results::{Archive, Journal, Outbox},
    },
    references,
    settings::Mode,
    time::Instant,
};
use kiki_wit::context;

use crate::{Failure, sentences::for_paperclip, store::Stored};

pub struct Memory {
    mode: Mode,
    pub records: Stored<IssueRecords>,
    pub attempts: Stored<Attempts>,
    pub fixes: Stored<Fixes>,
}

impl Memory {
    pub fn load(mode: Mode) -> Result<Self, Failure> {
        let mut records = Stored::<IssueRecords>::load_from(IssueRecords::key(mode))?;
        let mut attempts = Stored::<Attempts>::load_from(Attempts::key(mode))?;
        let inherited = mem::take(&mut records.inherited);
        if attempts.last_number == 0 {
            (attempts.last_number, attempts.list) = (inherited.len() as i64, inherited);
        }
        // A fix that was under way rests while Kiki only observes.
        Ok(Self { mode, records, attempts, fixes: Stored::load_from(Fixes::key(mode))? })
    }

    /// In this order: the records take the attempts, and a fix is judged by the records.
    pub fn save(&mut self) -> Result<(), Failure> {
        self.attempts.save()?;
        self.records.save()?;
        self.fixes.save()
    }

    /// The documents must have been saved since their news was added. A press comes before its wake.
    pub fn deliver(&mut self, now: Instant) -> Result<(), Failure> {
        let outboxes = [
            (Fixes::key(self.mode), &mut self.fixes.news),
            (IssueRecords::key(self.mode), &mut self.records.news),
            (Attempts::key(self.mode), &mut self.attempts.news),
        ];
        deliver(now, outboxes, self.mode != Mode::Act)
    }
}

/// Each outbox comes with the key of the saved document that holds it.
pub fn deliver<const N: usize>(
    now: Instant,
    outboxes: [(&str, &mut Outbox); N],
    observed: bool,
) -> Result<(), Failure> {
    if outboxes.iter().all(|(_, outbox)| outbox.is_empty()) {
        return Ok(());
    }
    let mut journal = Stored::<Journal>::load()?;
    let lines: Vec<_> =
        outboxes.iter().flat_map(|(key, it)| journal.take(key, it, observed)).collect();
    save_journal(now, &mut journal)?;
    outboxes.into_iter().for_each(|(_, outbox)| outbox.clear());
    let lines = lines.iter().map(|line| match line.subject.identifier.as_str() {
        "" => format!("{}\n", line.text),
        issue => format!("{}: {}\n", references::to(issue), line.text),
    });
    for_paperclip(&String::from_iter(lines)).unwrap_or_default().lines().for_each(context::log);
    Ok(())
}

/// What the journal gives up is in the archive first.
pub fn save_journal(now: Instant, journal: &mut Stored<Journal>) -> Result<(), Failure> {
    for (key, lines) in Archive::share_out(journal.overflow()) {
        let mut archive = Stored::<Archive>::load_or_replace_from(&key)?;
        archive.take(now, lines);
        archive.save()?;
    }
    journal.save()
}
