//! The `heartbeat` job, and the routes about stalls.

mod act;
mod board;
mod status;
mod survey;
mod sweep;

pub use board::record_request;
use kiki_core::{
    outcomes::{Journal, News, Pulse},
    settings::Mode,
};
use kiki_wit::context;
pub use status::{report, report_results};
pub use survey::Survey;

use crate::{Failure, Session, exchange::Route, store::Stored};

pub const ROUTES: &[Route] = &[
    ("issue-history", status::issue_history),
    ("exempt", board::exempt),
    ("wake-now", board::wake_now),
    ("acknowledge", crate::incidents::acknowledge),
    ("snooze", crate::incidents::snooze),
];

pub fn heartbeat(session: &Session) -> Result<(), Failure> {
    let settings = match &session.settings.reaper {
        Ok(settings) if settings.mode != Mode::Off => settings,
        Ok(_) => return Ok(()),
        // The job serves every company, so one's mistake does not fail it.
        Err(invalid) => {
            context::log(&format!("Recovery does nothing: {invalid}"));
            return Ok(());
        }
    };
    let mut pulse = Stored::<Pulse>::load()?;
    let mut news = News::new(session.now, settings.mode == Mode::Observe);
    let swept = sweep::run(session, &mut news);
    let outcome = swept.and_then(|setbacks| {
        pulse.swept_at = Some(session.now);
        setbacks.into_iter().next().map_or(Ok(()), Err)
    });
    let outcome = outcome.and(write_journal(news));
    pulse.failure = outcome.as_ref().err().map(|failure| failure.message.clone());
    outcome.and(pulse.save())
}

pub fn write_journal(news: News) -> Result<(), Failure> {
    if news.is_empty() {
        return Ok(());
    }
    for entry in &news.entries {
        context::log(&format!("{}: {}", entry.identifier, entry.text));
    }
    let mut journal = Stored::<Journal>::load()?;
    journal.add(news);
    journal.save()
}
