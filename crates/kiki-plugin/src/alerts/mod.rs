//! Tells people about incidents, in the activity log, by webhook and in Slack, and takes their answers.

mod listen;
mod log;
mod publish;
mod threads;
pub mod webhook;

use kiki_core::{alerts::Noticeboard, settings::Mode, stored::Document};
pub use threads::{on_reaction, poll};

use crate::{
    Failure, Session,
    recovery::{Swept, deliver},
};

pub fn tell(session: &Session, mut swept: Swept) -> Result<(), Failure> {
    let told = match session.settings.reaper.as_ref()?.mode {
        Mode::Act => {
            // Slack comes last, because it alone can keep a sweep waiting.
            log::new_incidents(session.now, &mut swept)
                .and(webhook::send_owed(session, &mut swept))
                .and(publish::all(session, &mut swept))
        }
        Mode::Observe | Mode::Off => Ok(()),
    };
    let board = &mut swept.board;
    let delivered = board
        .save()
        .and_then(|()| deliver(session.now, [(Noticeboard::KEY, &mut board.news)], false));
    told.and(delivered).and_then(|()| board.save())
}
