//! The routes that speak of every feature at once: the status and the summary.

use kiki_core::{
    api::recovery::Summary,
    health::{Check, Feature, Health, logins_check, problems, settings_checks},
    recovery::results::Journal,
    report,
    settings::Mode,
    time::iso,
};
use kiki_wit::{context, hooks::Request};

use crate::{
    Failure, Session, alerts, documents,
    exchange::{Answer, Route, board_member, reply},
    guidance, proposals, recovery, slack,
    status::Status,
    store::Stored,
};

pub const ROUTES: &[Route] = &[("status", status), ("summary", summary), ("refresh", refresh)];

type Reporter = fn(&Session, &mut Status) -> Result<(), Failure>;

/// A reporter that fails becomes a broken check, and the others still report.
const REPORTERS: &[(Feature, Reporter)] = &[
    (Feature::Settings, report_settings),
    (Feature::Recovery, recovery::report),
    (Feature::Recovery, recovery::report_results),
    (Feature::Slack, slack::report),
    (Feature::Webhook, alerts::webhook::report),
    (Feature::Proposals, proposals::report),
    (Feature::Signals, guidance::report_signals),
    (Feature::Guidance, guidance::report_guidance),
];

fn status(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let mut status = gather(session, false);
    let checks = std::mem::take(&mut status.checks);
    status.set("problems", &problems(&checks));
    status.set("checks", &checks);
    reply(200, &status.fields)
}

pub fn checks(session: &Session) -> Vec<Check> {
    gather(session, true).checks
}

fn gather(session: &Session, wants_only_checks: bool) -> Status {
    let mut status = Status { wants_only_checks, ..Status::default() };
    // Callers rely on these even when their feature cannot report.
    status.set("lastSweepAt", &());
    for list in ["stalls", "incidents", "proposals"] {
        status.set(list, &[(); 0]);
    }
    for (feature, report) in REPORTERS {
        if let Err(failure) = report(session, &mut status) {
            status.check(feature.check("Status", Health::Broken, failure.message));
        }
    }
    let mut damaged = documents::checks();
    damaged.retain(|it| status.checks.iter().all(|known| known.detail != it.detail));
    status.checks.extend(damaged);
    status
}

fn report_settings(session: &Session, status: &mut Status) -> Result<(), Failure> {
    status.set("now", &iso(session.now));
    status.set("settingsSaved", &session.settings_saved);
    status.checks.extend(settings_checks(&session.settings, session.settings_saved));
    status.checks.extend(logins_check(context::has_logins()));
    Ok(())
}

fn summary(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let (last, reaper) = (recovery::last_sweep(session)?, session.settings.reaper.as_ref().ok());
    let sweep =
        reaper.map(|it| report::sweep_check(session.now, it, session.settings_saved, &last));
    let problems = session.settings.errors().iter().map(ToString::to_string);
    let problems =
        problems.chain(sweep.filter(|it| it.state == Health::Broken).map(|it| it.detail));
    let mut last_day = Vec::new();
    if reaper.is_some_and(|reaper| reaper.mode == Mode::Act) && last.swept_at.is_some() {
        // The checklist says what is wrong with a journal that cannot be read.
        let journal = Stored::<Journal>::load().ok();
        last_day.extend(journal.map(|it| report::morning::last_day(&it, session.now)));
        last_day.extend(last.present.iter().cloned());
    }
    let summary = Summary {
        last_day,
        now: iso(session.now),
        settings_saved: session.settings_saved,
        mode: reaper.map(|reaper| reaper.mode),
        reaper: reaper.cloned(),
        last_sweep_at: last.swept_at.map(iso),
        problems: problems.collect(),
        counts: last.counts,
        // Their own pages say what is wrong with them.
        proposals_to_decide: proposals::to_decide(session).unwrap_or(0),
        conventions_to_review: guidance::to_review(session).unwrap_or(0),
    };
    reply(200, &summary)
}

fn refresh(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    recovery::refresh(session)?;
    summary(session, request)
}
