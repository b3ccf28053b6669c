//! Makes the report, and saves it for the paged reads.

use kiki_core::{
    alerts::Noticeboard,
    recovery::{
        Company,
        diagnosis::{Stall, diagnose, troubles_without_issue},
        incidents::{Incident, IncidentRecords, group},
    },
    report::{Index, LastSweep, Report},
    settings::Mode,
};

use super::{privacy::out_of_sight, survey::Survey, work::Work};
use crate::{
    Failure, Session,
    store::{self, Stored},
};

/// Calls `then` with the company's stalls and incidents as they are now.
pub fn with_diagnosis<T>(
    survey: &Survey,
    work: &Work,
    then: impl for<'a> FnOnce(&'a Company<'a>, &'a [Stall<'a>], &[Incident<'a>]) -> T,
) -> T {
    let (company, records) = (survey.company(&work.memory.mends), &work.memory.records);
    let stalls = diagnose(&company, records);
    let incidents = group(&company, &stalls, troubles_without_issue(&company, records));
    then(&company, &stalls, &incidents)
}

fn of<'a>(
    work: &Work,
    company: &'a Company<'a>,
    stalls: &'a [Stall<'a>],
    incidents: &[Incident<'a>],
    records: &IncidentRecords,
) -> Report {
    let (turns, budget) = (work.schedule(company, stalls), work.budget(company));
    Report::new(company, (stalls, &turns, &budget), (incidents, records, &work.memory.mends))
}

/// It stores nothing. If the incidents' document cannot be read, they all show as open.
pub fn current(survey: &Survey, work: &Work) -> Report {
    let board = Stored::<Noticeboard>::load();
    let mut records = board.map(|mut it| std::mem::take(&mut it.incidents)).unwrap_or_default();
    with_diagnosis(survey, work, |company, stalls, incidents| {
        records.open(company, incidents);
        of(work, company, stalls, incidents, &records)
    })
}

/// Only a sweep ends an incident, since only it has read the histories. The board is not yet saved.
pub fn with_incidents_reconciled(
    survey: &Survey,
    work: &Work,
) -> (Report, Result<Stored<Noticeboard>, Failure>) {
    with_diagnosis(survey, work, |company, stalls, incidents| {
        let board = Stored::<Noticeboard>::load().and_then(|mut board| {
            let unseen = out_of_sight(board.incidents.unlisted_issues(company))?;
            let renewals = board.incidents.open(company, incidents);
            board.incidents.close(company, &work.memory.records, stalls, incidents, &unseen);
            board.tidy(company.now);
            if company.settings.mode == Mode::Act {
                board.renew(company.now, &renewals);
            }
            Ok(board)
        });
        let unknown = IncidentRecords::default();
        let records = board.as_ref().map_or(&unknown, |board| &board.incidents);
        (of(work, company, stalls, incidents, records), board)
    })
}

/// The caller saves the report's counts.
pub fn save(survey: &Survey, report: &Report) -> Result<(), Failure> {
    let mut index = Stored::<Index>::load_or_replace()?;
    index.inspect(survey.session.now, &|key| store::read(key).ok()?);
    for (key, text) in index.refill(survey.settings.mode, report) {
        store::write(&key, &text)?;
    }
    index.save()
}

/// Makes what a person has just done show in the paged reads at once.
pub fn renew(survey: &Survey, work: &Work) -> Result<Report, Failure> {
    let report = current(survey, work);
    save(survey, &report)?;
    let mut last = Stored::<LastSweep>::load_or_replace()?;
    last.counts = report.counts.clone();
    last.save().map(|()| report)
}

/// Like [`renew`], for a caller that has not looked at the company yet.
pub fn refresh(session: &Session) -> Result<(), Failure> {
    let survey = Survey::of_everything(session)?;
    renew(&survey, &Work::open(&survey)?).map(drop)
}

/// Like [`refresh`], with the histories of the first issues read. It sends nothing.
pub fn look_again(session: &Session) -> Result<(), Failure> {
    if session.settings.reaper.as_ref()?.mode == Mode::Off {
        return Ok(());
    }
    let survey = Survey::of_everything(session)?;
    let mut work = Work::open(&survey)?;
    work.read_due_histories(&survey);
    renew(&survey, &work).map(drop)
}
