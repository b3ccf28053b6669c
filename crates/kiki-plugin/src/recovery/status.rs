//! Recovery's part of the status. It diagnoses afresh and writes nothing.

use kiki_core::{
    api::recovery::Counts, recovery::results::Journal, report, settings::Mode, time::iso,
};

use super::{
    inquiry::Inquiry,
    reads::{add_last_words, latest_entries},
    snapshot::Snapshot,
};
use crate::{Failure, Session, status::Status, store::Stored};

pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let settings = session.settings.reaper.as_ref()?;
    status.set("reaper", settings);
    let last = super::last_sweep(session)?;
    status.set("lastSweepAt", &last.swept_at.map(iso));
    status.check(report::sweep_check(session.now, settings, session.settings_saved, &last));
    if settings.mode == Mode::Off {
        return Ok(());
    }
    let agents = session.agents()?;
    let checks = [report::lead_check(settings, agents), report::fallbacks_check(settings, agents)];
    checks.into_iter().flatten().for_each(|check| status.check(check));

    let wants_only_checks = status.wants_only_checks;
    let mut check = |counts: &Counts| {
        let checks =
            [report::budget_check(session.now, counts), report::unknown_values_check(counts)];
        checks.into_iter().flatten().for_each(|check| status.check(check));
    };
    if wants_only_checks {
        check(&last.counts);
        return Ok(());
    }
    let snapshot = Snapshot::of_everything(session)?;
    let (inquiry, company) = Inquiry::open(&snapshot)?;
    let mut current = super::report::current(&inquiry, &company);
    check(&current.counts);
    let worded = add_last_words(&mut current.stalls, &mut current.incidents);
    status.set("stalls", &current.stalls);
    status.set("incidents", &current.incidents);
    status.set("exempt", &current.exempt);
    status.set("watched", &current.counts.watched);
    status.set("wakesLastHour", &current.counts.wakes_last_hour);
    status.set("heldBack", &current.counts.held_back);
    worded
}

pub fn report_results(_: &Session, status: &mut Status) -> Result<(), Failure> {
    let journal = Stored::<Journal>::load()?;
    status.set("results", &report::figures(&journal));
    status.set("journal", &latest_entries(&journal)?);
    Ok(())
}
