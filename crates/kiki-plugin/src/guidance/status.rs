//! Signals' and guidance's part of the status.

use kiki_core::guidance::{Corrections, Progress, Reviews, checks, view};
use kiki_wit::context;

use super::{basis, editor};
use crate::{Failure, Session, reach, status::Status, store::Stored};

pub fn report_signals(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let settings = session.settings.signals.as_ref()?;
    let has_token = session.settings.slack.as_ref().is_ok_and(|slack| slack.bot_token);
    let progress = Stored::<Progress>::load()?;
    checks::signals(settings, has_token, &progress).into_iter().for_each(|it| status.check(it));
    if context::zone_spans(&settings.time_zone, session.now, session.now).is_none() {
        status.check(checks::time_zone(&settings.time_zone));
    }
    status.set("signals", &view::collection(&progress, Some(settings)));
    Ok(())
}

pub fn report_guidance(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let (issued, reviews) = (basis::current(session)?, Stored::<Reviews>::load()?);
    let (enabled, to_review) = (basis::is_enabled(session, &issued), issued.basis.candidates.len());
    let agents = view::agents(session.agents()?, &issued, &reviews, enabled);
    let mut checks = checks::guidance(enabled, &agents);
    checks.extend(checks::backlog(to_review));
    if let Ok(settings) = &session.settings.guidance {
        let corrections = Stored::<Corrections>::load()?;
        checks.push(checks::comments(settings, &corrections));
        if let Some(found) = editor::agent(session)? {
            let obstacle = found.as_ref().map_or(Ok(None), |agent| reach::obstacle(agent))?;
            checks.push(checks::editor(found, obstacle, settings, &corrections));
        }
    }
    checks.into_iter().for_each(|check| status.check(check));
    status.set("guidance", &agents);
    status.set("conventionsToReview", &to_review);
    Ok(())
}
