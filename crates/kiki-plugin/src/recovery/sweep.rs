//! One sweep: learn, decide, save, act, report, and tell people what is left.

use kiki_core::{
    alerts::Noticeboard,
    api::recovery::Incident,
    recovery::{Assessment, Company, attempts::Stage, fixes::Fixes, verify},
    report::LastSweep,
    settings::Mode,
};
use kiki_wit::{
    context,
    tracker::{self, Issue},
};

use super::{
    inquiry::Inquiry,
    memory::Memory,
    perform::{take_turns, tidy, withdraw_fallbacks},
    report,
    snapshot::{Snapshot, read_ahead},
};
use crate::{Failure, Session, failure::CouldNot, store::Stored};

/// What a sweep leaves for people to hear.
pub struct Swept {
    pub board: Stored<Noticeboard>,
    /// Ranked.
    pub incidents: Vec<Incident>,
    pub fixes: Stored<Fixes>,
}

type Tell = fn(&Session, Swept) -> Result<(), Failure>;

pub fn heartbeat(session: &Session, tell: Tell) -> Result<(), Failure> {
    let acts = session.settings.reaper.as_ref().is_ok_and(|it| it.mode == Mode::Act);
    let withdrawn = if acts { Ok(()) } else { withdraw_fallbacks(session) };
    sweep_if_on(session, tell).and(withdrawn)
}

fn sweep_if_on(session: &Session, tell: Tell) -> Result<(), Failure> {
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
    let mut inquiry = Inquiry::new(Memory::load(settings.mode)?);
    let mut snapshot = Snapshot::of_everything(session)?;
    // What an earlier hook saved and could not deliver.
    let delivered = inquiry.memory.deliver(session.now);
    inquiry.setbacks.extend(delivered.err());

    let touched = {
        let mut company = inquiry.observe(&snapshot);
        let closed = learn(&mut inquiry, &snapshot, &company);
        inquiry.judge(&mut company);
        let assessment = inquiry.assess(&company);
        verify::remember(&company, &mut inquiry.memory.records, &assessment.stalls, &closed);
        inquiry.memory.save()?;
        inquiry.memory.attempts.forget_the_old(session.now, inquiry.memory.records.last_attempt);
        let touched = take_turns(&mut inquiry, &snapshot, &company, &assessment)?;
        if touched.is_empty() {
            return conclude(inquiry, session, (&company, &assessment), last, tell);
        }
        touched
    };
    // What Kiki has just done changes what people must be told.
    let company = inquiry.look_again(&mut snapshot, &touched);
    let assessment = inquiry.assess(&company);
    conclude(inquiry, session, (&company, &assessment), last, tell)
}

fn conclude<'a>(
    mut inquiry: Inquiry,
    session: &Session,
    (company, assessment): (&'a Company<'a>, &Assessment<'a>),
    last: &mut LastSweep,
    tell: Tell,
) -> Result<Vec<Failure>, Failure> {
    tidy(&mut inquiry, company);
    inquiry.finish(company.now)?;
    let (report, board) = report::with_incidents_reconciled(&inquiry, company, assessment);
    last.take(&report);
    inquiry.setbacks.extend(report::save(company, &report).err());
    let swept = board.map(|board| Swept {
        board,
        incidents: report.incidents,
        fixes: inquiry.memory.fixes,
    });
    inquiry.setbacks.extend(swept.and_then(|swept| tell(session, swept)).err());
    Ok(inquiry.setbacks)
}

/// Reads histories, and counts what came of earlier wakes. Returns the issues that have closed.
fn learn(inquiry: &mut Inquiry, snapshot: &Snapshot, company: &Company) -> Vec<Issue> {
    inquiry.read_due_histories(company);
    let awaited = verify::awaiting_their_fate(company, &inquiry.memory.records);
    let closed = match snapshot.issues(&awaited) {
        Ok(closed) => closed,
        Err(failure) => {
            inquiry.setbacks.push(failure);
            return Vec::new();
        }
    };
    for id in &awaited {
        match closed.iter().find(|issue| issue.id == *id) {
            Some(issue) => drop(inquiry.read_history(company, issue)),
            None => drop(inquiry.memory.records.issues.shift_remove(id)),
        }
    }
    settle_wakes(inquiry, company);
    closed
}

fn settle_wakes(inquiry: &mut Inquiry, company: &Company) {
    for ripe in verify::ripe_wakes(company, &inquiry.memory.records, &inquiry.memory.attempts) {
        let wake = inquiry.memory.attempts.list[ripe.0].clone();
        let Some(mut history) =
            inquiry.history(&wake.subject.issue_id, &wake.subject.identifier).cloned()
        else {
            continue;
        };
        // A plain wake's run is tied to no issue.
        if let (Stage::Done(Some(run)), None) = (&wake.stage, verify::own_run(&wake, &history.runs))
        {
            match tracker::runs(std::slice::from_ref(run)).could_not("read a run that it started") {
                Ok(runs) => history.runs = runs,
                Err(failure) => {
                    inquiry.setbacks.push(failure);
                    continue;
                }
            }
        }
        let Memory { records, attempts, .. } = &mut inquiry.memory;
        verify::settle_wake(company, records, attempts, ripe, &history);
    }
}
