//! Makes the report, and saves it for the paged reads.

use kiki_core::{
    alerts::Noticeboard,
    recovery::{Assessment, Company, incidents::IncidentRecords},
    report::{Index, LastSweep, Report},
    settings::Mode,
};

use super::{inquiry::Inquiry, privacy::out_of_sight, snapshot::Snapshot};
use crate::{
    Failure, Session,
    store::{self, Stored},
};

/// It stores nothing. If the incidents' document cannot be read, they all show as open.
pub fn current<'a>(inquiry: &Inquiry, company: &'a Company<'a>) -> Report {
    let board = Stored::<Noticeboard>::load();
    let mut records = board.map(|mut it| std::mem::take(&mut it.incidents)).unwrap_or_default();
    let assessment = inquiry.assess(company);
    records.open(company, &assessment.incidents);
    Report::new(company, &assessment, &records, &inquiry.memory.fixes)
}

/// Stands in for the report of a sweep that has not yet run in this mode.
pub fn afresh(session: &Session) -> Result<Report, Failure> {
    let snapshot = Snapshot::of_everything(session)?;
    let (inquiry, company) = Inquiry::open(&snapshot)?;
    Ok(current(&inquiry, &company))
}

/// The last sweep, with the figures of the present mode. Those of another mode would pass off
/// would-be wakes as sent, or sent ones as would-be.
pub fn last_sweep(session: &Session) -> Result<LastSweep, Failure> {
    let mut last = Stored::<LastSweep>::load_or_replace()?.clone();
    let mode = session.settings.reaper.as_ref().map_or(Mode::Off, |it| it.mode);
    if mode == Mode::Off || last.mode.is_some_and(|it| it != mode) {
        // The lists and the next sweep say why no report can be made.
        let report = (mode != Mode::Off).then(|| afresh(session).ok()).flatten();
        (last.counts, last.present) = Default::default();
        report.inspect(|report| last.take(report));
    }
    Ok(last)
}

/// Only a sweep ends an incident, since only it has read the histories. The board is not yet saved.
pub fn with_incidents_reconciled<'a>(
    inquiry: &Inquiry,
    company: &'a Company<'a>,
    assessment: &Assessment<'a>,
) -> (Report, Result<Stored<Noticeboard>, Failure>) {
    let Assessment { stalls, incidents, .. } = assessment;
    let board = Stored::<Noticeboard>::load().and_then(|mut board| {
        let unseen = out_of_sight(board.incidents.unlisted_issues(company))?;
        let renewals = board.incidents.open(company, incidents);
        board.incidents.close(company, &inquiry.memory.records, stalls, incidents, &unseen);
        board.tidy(company.now);
        if company.settings.mode == Mode::Act {
            board.renew(company.now, &renewals);
        }
        Ok(board)
    });
    let unknown = IncidentRecords::default();
    let records = board.as_ref().map_or(&unknown, |board| &board.incidents);
    (Report::new(company, assessment, records, &inquiry.memory.fixes), board)
}

/// The caller saves the report's counts.
pub fn save(company: &Company, report: &Report) -> Result<(), Failure> {
    let mut index = Stored::<Index>::load_or_replace()?;
    index.inspect(company.now, &|key| store::read(key).ok()?);
    for (key, text) in index.refill(report) {
        store::write(&key, &text)?;
    }
    index.save()
}

/// Makes what a person has just done show in the paged reads at once.
pub fn renew<'a>(inquiry: &Inquiry, company: &'a Company<'a>) -> Result<Report, Failure> {
    let report = current(inquiry, company);
    save(company, &report)?;
    let mut last = Stored::<LastSweep>::load_or_replace()?;
    last.take(&report);
    last.save().map(|()| report)
}

/// Like [`renew`], for a caller that has not looked at the company yet. It sends nothing.
pub fn refresh(session: &Session) -> Result<(), Failure> {
    if session.settings.reaper.as_ref()?.mode == Mode::Off {
        return Ok(());
    }
    let snapshot = Snapshot::of_everything(session)?;
    let (mut inquiry, mut company) = Inquiry::open(&snapshot)?;
    inquiry.judge(&mut company);
    renew(&inquiry, &company).map(drop)
}
