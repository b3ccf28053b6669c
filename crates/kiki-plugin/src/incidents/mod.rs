//! Tells people about incidents, in the activity log and in Slack, and takes their answers.

mod dismiss;
mod publish;

pub use dismiss::{acknowledge, on_reaction, poll, snooze};
use kiki_core::{
    incidents::{Book, Report, message},
    outcomes::{Kind, News},
    reaper::{Finding, Scene},
    settings::Mode,
};
use kiki_wit::{tracker, types::HostError};

use crate::{Failure, Session, failure::Attempt, store::Stored};

/// More new incidents than this share one line of the activity log.
const LINES_PER_SWEEP: usize = 10;
/// Without Slack the line is a person's only notice, so one in doubt is written again, sparingly.
const DOUBTFUL_LINES_PER_HOUR: u32 = 2;

pub fn tell(
    session: &Session,
    scene: &Scene,
    findings: &[Finding],
    reports: &[Report],
    news: &mut News,
) -> Result<(), Failure> {
    let mut book = Stored::<Book>::load()?;
    book.reconcile(scene, findings, reports);
    if scene.settings.mode != Mode::Act {
        return book.save();
    }
    let logged = log_new(scene, &mut book, reports, news);
    let published = publish::all(session, scene, &mut book, reports);
    logged.and(published).and(book.save())
}

/// The alert channel as the operator typed it, if Kiki may post at all.
fn alert_channel(session: &Session) -> Option<&str> {
    let acts = session.settings.reaper.as_ref().is_ok_and(|reaper| reaper.mode == Mode::Act);
    let slack = session.settings.slack.as_ref().ok().filter(|slack| acts && slack.bot_token)?;
    slack.alert_channel.as_deref()
}

fn log_new(
    scene: &Scene,
    book: &mut Stored<Book>,
    reports: &[Report],
    news: &mut News,
) -> Result<(), Failure> {
    if book.doubtful_lines.left(DOUBTFUL_LINES_PER_HOUR) == 0 {
        return Ok(());
    }
    let is_new = |report: &&Report| book.incidents.get(&report.id).is_some_and(|it| !it.logged);
    let new: Vec<&Report> = reports.iter().filter(is_new).collect();
    let batches = new.chunks(if new.len() > LINES_PER_SWEEP { new.len() } else { 1 });
    for batch in batches {
        let mark = |book: &mut Book, logged| {
            for report in batch {
                book.open_incident(&report.id).into_iter().for_each(|it| it.logged = logged);
            }
        };
        mark(book, true);
        book.save().inspect_err(|_| mark(book, false))?;
        let (issue, line) = match batch {
            [report] => (Some(report.lead.issue), message::log_line(scene, report)),
            many => (None, message::log_summary(many)),
        };
        let written = tracker::log_activity(issue.map(|issue| issue.id.as_str()), &line);
        if matches!(written, Err(HostError::OutcomeUnknown(_))) {
            book.doubtful_lines.spend(scene.now);
        }
        written.inspect_err(|_| mark(book, false)).could_not("write to the activity log")?;
        if let Some(issue) = issue {
            news.note(issue, Kind::Incident, format!("Reported: {line}"));
        }
    }
    Ok(())
}
