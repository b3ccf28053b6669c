//! Rehearses an hour of `act`, in memory only.

use kiki_core::{
    recovery::verify,
    report::Rehearsal,
    settings::{Mode, Reaper, Settings},
};
use kiki_wit::hooks::Request;

use super::{inquiry::Inquiry, memory::Memory, snapshot::Snapshot};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, optional_query, reply},
};

/// After so many, the rehearsal goes by what the listing shows of an issue.
const HISTORIES_READ: usize = 120;

pub fn preview(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let settings = Reaper { mode: Mode::Act, ..settings_to_try(session, request)? };
    let mut snapshot = Snapshot::of_everything(session)?;
    snapshot.settings = &settings;
    let mut inquiry = Inquiry::new(Memory::load(Mode::Act)?);
    let mut rehearsal = Rehearsal::new(session.now);
    while let Some(next) = sweep(&mut rehearsal, &mut inquiry, &snapshot) {
        rehearsal.change(snapshot.now, &mut snapshot.listing);
        snapshot.now = next;
    }
    reply(200, &rehearsal.preview())
}

/// The saved ones, unless the query has others that are yet to be saved.
fn settings_to_try(session: &Session, request: &Request) -> Result<Reaper, Failure> {
    match optional_query(request, "settings") {
        None => Ok(session.settings.reaper.as_ref()?.clone()),
        Some(json) => Settings::parse(json)
            .and_then(|settings| settings.reaper)
            .map_err(|invalid| Failure::new(400, invalid.to_string())),
    }
}

fn sweep(rehearsal: &mut Rehearsal, inquiry: &mut Inquiry, snapshot: &Snapshot) -> Option<i64> {
    let mut company = inquiry.observe(snapshot);
    if inquiry.histories_read() < HISTORIES_READ {
        inquiry.read_due_histories(&company);
    }
    // Later on, the judge would miss the runs that were never started.
    if snapshot.now == snapshot.session.now {
        inquiry.judge(&mut company);
    }
    let assessment = inquiry.assess(&company);
    let Memory { records, attempts, fixes, .. } = &mut inquiry.memory;
    verify::remember(&company, records, &assessment.stalls, &[]);
    rehearsal.sweep(&company, &assessment, attempts, fixes)
}
