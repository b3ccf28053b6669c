//! One sweep: learn, decide, save, act, report, and tell people what is left.

use kiki_core::{
    alerts::Noticeboard,
    api::recovery::Incident,
    recovery::{
        Company,
        attempts::Stage,
        diagnosis::{diagnose, troubles_without_issue},
        incidents::group,
        mends::Mends,
        verify,
    },
    report::LastSweep,
    settings::Mode,
};
use kiki_wit::{
    context,
    tracker::{self, Issue},
};

use super::{
    memory::Memory,
    perform::{perform, remove_idle_brakes},
    report,
    survey::{Survey, read_ahead},
    work::Work,
};
use crate::{Failure, Session, failure::Attempt, store::Stored};

/// What a sweep leaves for people to hear.
pub struct Swept {
    pub board: Stored<Noticeboard>,
    /// Ranked.
    pub incidents: Vec<Incident>,
    pub mends: Stored<Mends>,
}

type Tell = fn(&Session, Swept) -> Result<(), Failure>;

pub fn heartbeat(session: &Session, tell: Tell) -> Result<(), Failure> {
    let is_on = match &session.settings.reaper {
        Ok(settings) => settings.mode != Mode::Off,
        // The job serves every company, so one's mistake does not fail it.
        Err(invalid) => {
            context::log(&format!("Recovery does nothing: {invalid}"));
            false
        }
    };
    let mut last = Stored::<LastSweep>::load_or_replace()?;
    last.was_off = !is_on && last.swept_at.is_some();
    if !is_on {
        last.failure = None;
        return last.save();
    }
    let outcome = sweep(session, &mut last, tell).and_then(|setbacks| {
        last.swept_at = Some(session.now);
        setbacks.into_iter().next().map_or(Ok(()), Err)
    });
    last.failure = outcome.as_ref().err().map(|failure| failure.message.clone());
    outcome.and(last.save())
}

/// An error means that the issues or Kiki's documents could not be had. Otherwise, the setbacks.
fn sweep(session: &Session, last: &mut LastSweep, tell: Tell) -> Result<Vec<Failure>, Failure> {
    let settings = session.settings.reaper.as_ref()?;
    read_ahead(session, settings);
    let mut work = Work::new(Memory::load(settings.mode)?);
    let mut survey = Survey::of_everything(session)?;
    // What an earlier hook saved and could not deliver.
    let delivered = work.memory.deliver();
    work.setbacks.extend(delivered.err());

    work.observe(&survey);
    let closed = learn(&mut work, &survey);
    work.prepare(&survey, |_| true);

    let company = survey.company(&work.memory.mends);
    let stalls = diagnose(&company, &work.memory.records);
    let turns = work.schedule(&company, &stalls);
    let records = &mut work.memory.records;
    verify::remember(&company, records, &stalls, &closed);
    if company.settings.mode == Mode::Act {
        let incidents = group(&company, &stalls, troubles_without_issue(&company, records));
        let told = incidents.iter().flat_map(|incident| &incident.held);
        told.for_each(|stall| verify::mark_helped(records, &stall.issue.id));
    }
    work.memory.attempts.save()?;
    work.memory.records.save()?;
    work.memory.attempts.forget_the_old(session.now, work.memory.records.last_attempt);

    let touched =
        work.take_turns(&survey, &turns, |work, turn| perform(work, &survey, &company, turn))?;
    work.finish(&mut survey, touched)?;
    remove_idle_brakes(&mut work, &survey);

    let (report, board) = report::with_incidents_reconciled(&survey, &work);
    last.counts = report.counts.clone();
    work.setbacks.extend(report::save(&survey, &report).err());
    let swept =
        board.map(|board| Swept { board, incidents: report.incidents, mends: work.memory.mends });
    work.setbacks.extend(swept.and_then(|swept| tell(session, swept)).err());
    Ok(work.setbacks)
}

/// Reads histories, and counts what came of earlier wakes. Returns the issues that have closed.
fn learn(work: &mut Work, survey: &Survey) -> Vec<Issue> {
    work.read_due_histories(survey);
    let company = survey.company(&work.memory.mends);
    let awaited = verify::awaiting_their_fate(&company, &work.memory.records);
    let closed = match survey.issues(&awaited) {
        Ok(closed) => closed,
        Err(failure) => {
            work.setbacks.push(failure);
            return Vec::new();
        }
    };
    for id in &awaited {
        match closed.iter().find(|issue| issue.id == *id) {
            Some(issue) => work.read_history(&company, issue),
            None => drop(work.memory.records.issues.shift_remove(id)),
        }
    }
    settle_wakes(work, &company);
    closed
}

fn settle_wakes(work: &mut Work, company: &Company) {
    for ripe in verify::ripe_wakes(company, &work.memory.records, &work.memory.attempts) {
        let wake = work.memory.attempts.list[ripe.0].clone();
        let Some(mut history) =
            work.history(&wake.subject.issue_id, &wake.subject.identifier).cloned()
        else {
            continue;
        };
        // A plain wake's run is tied to no issue.
        if let (Stage::Done(Some(run)), None) = (&wake.stage, verify::own_run(&wake, &history.runs))
        {
            match tracker::runs(std::slice::from_ref(run)).could_not("read a run that it started") {
                Ok(runs) => history.runs = runs,
                Err(failure) => {
                    work.setbacks.push(failure);
                    continue;
                }
            }
        }
        let Memory { records, attempts, .. } = &mut work.memory;
        verify::settle_wake(company, records, attempts, ripe, &history);
    }
}
