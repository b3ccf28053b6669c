//! Signals' and guidance's part of the status.

use kiki_core::{
    guidance::{Corrections, Progress, Reviews, checks, view},
    health::{Feature, Health},
};
use kiki_wit::context;

use super::{basis, deliver, editor};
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
    let (mut issued, reviews) = (basis::current(session)?, Stored::<Reviews>::load()?);
    deliver::doubt_changed_files(&mut issued);
    let (ways, to_review) = (basis::ways(session, &issued), issued.basis.candidates.len());
    let agents = view::agents(session.agents()?, &issued, &reviews, ways);
    let mut checks = checks::guidance(ways, &agents);
    checks.extend(checks::backlog(to_review));
    if let Ok(settings) = &session.settings.guidance {
        let corrections = Stored::<Corrections>::load()?;
        checks.push(checks::comments(settings, &corrections));
        let none = Default::default();
        let editor = corrections.editor.as_ref().unwrap_or(&none);
        checks.extend(match editor::agent(session)? {
            Some(Ok(agent)) => {
                Some(editor.check(agent, reach::obstacle(agent)?, settings, session.now))
            }
            Some(Err(why)) => Some(Feature::Guidance.check("Editor", Health::Broken, why)),
            None => None,
        });
    }
    checks.into_iter().for_each(|check| status.check(check));
    status.set("guidance", &agents);
    status.set("conventionsToReview", &to_review);
    Ok(())
}
