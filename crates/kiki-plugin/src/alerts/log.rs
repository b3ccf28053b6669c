//! One line in Paperclip's activity log for each new incident, and one in the journal.

use kiki_core::{
    alerts::{Noticeboard, log},
    api::recovery::Incident,
    recovery::results::{EntryKind, News},
    time::Instant,
};
use kiki_wit::{tracker, types::HostError};

use crate::{Failure, failure::CouldNot, recovery::Swept, sentences::for_paperclip};

/// More new incidents than this share one line of the activity log.
const LINES_PER_SWEEP: usize = 10;
/// Without Slack the line is a person's only notice, so one in doubt is written again, sparingly.
const DOUBTFUL_LINES_PER_HOUR: u32 = 2;

pub fn new_incidents(
    now: Instant,
    Swept { board, incidents, .. }: &mut Swept,
) -> Result<(), Failure> {
    if board.doubtful_lines.left(DOUBTFUL_LINES_PER_HOUR) == 0 {
        return Ok(());
    }
    let is_new =
        |it: &&Incident| board.incidents.0.get(&it.id).is_some_and(|record| !record.logged);
    let new: Vec<&Incident> = incidents.iter().filter(is_new).collect();
    for batch in new.chunks(if new.len() > LINES_PER_SWEEP { new.len() } else { 1 }) {
        let (issue, line) = match batch {
            [incident] => (incident.issue_ids.first(), log::line(incident)),
            many => (None, log::summary(many)),
        };
        // A crash between the save and the write loses the line, so no other call comes between them.
        let line = for_paperclip(&line).could_not("write to the activity log")?;
        let mark = |board: &mut Noticeboard, logged| {
            for incident in batch {
                board
                    .incidents
                    .open_incident(&incident.id)
                    .into_iter()
                    .for_each(|it| it.logged = logged);
            }
        };
        let without_lines = board.news.clone();
        let undo = |board: &mut Noticeboard| {
            mark(board, false);
            board.news = without_lines.clone();
        };
        let mut news = News::new(now);
        for incident in batch {
            let subject = board.incidents.0[&incident.id].subject();
            let text = format!("Reported: {}", log::line(incident));
            news.note_for_all(subject, incident.issue_ids.clone(), EntryKind::Incident, text);
        }
        board.news.push(news);
        mark(board, true);
        board.save().inspect_err(|_| undo(board))?;

        let written = tracker::log_activity(issue.map(String::as_str), &line);
        if matches!(written, Err(HostError::OutcomeUnknown(_))) {
            board.doubtful_lines.spend(now);
        }
        written.inspect_err(|_| undo(board)).could_not("write to the activity log")?;
    }
    Ok(())
}
