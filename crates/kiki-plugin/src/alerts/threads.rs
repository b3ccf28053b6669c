//! The conversation under an incident's message: what people ask for there, and Kiki's replies.

use kiki_core::{alerts::Noticeboard, recovery::fixes::Fixes, stored::Document};
use kiki_wit::hooks::Reaction;

use super::listen::{alert_channel, listen, responders};
use crate::{
    Failure, Session, recovery,
    slack::{Gateway, Outgoing},
    store::Stored,
};

/// Slack takes about one message a second in a channel, and a long hook holds up every plugin.
pub const MESSAGES_PER_HOOK: usize = 5;

/// An event only makes Kiki read that message sooner.
pub fn on_reaction(session: &Session, reaction: &Reaction) -> Result<(), Failure> {
    attend(session, |board| {
        let alerts = board.alerts.iter();
        let named = alerts.filter(|(_, alert)| alert.delivery.is(&reaction.channel, &reaction.ts));
        named.map(|(key, _)| key.clone()).collect()
    })
}

pub fn poll(session: &Session) -> Result<(), Failure> {
    attend(session, |board| board.to_poll(session.now, !responders(session).is_empty()))
}

fn attend(session: &Session, keys: impl Fn(&Noticeboard) -> Vec<String>) -> Result<(), Failure> {
    if alert_channel(session).is_none() {
        return Ok(());
    }
    let mut board = Stored::<Noticeboard>::load()?;
    let keys = keys(&board);
    if keys.is_empty() && board.asks.is_empty() {
        return Ok(());
    }
    let Some(slack) = Gateway::open(session)? else { return Ok(()) };
    let mut dismissed = false;
    for key in &keys {
        dismissed |= listen(session, &slack, &mut board, key)?;
    }
    if dismissed {
        recovery::deliver(session.now, [(Noticeboard::KEY, &mut board.news)], false)?;
        recovery::refresh(session)?;
    }
    press_asks(session, &mut board)?;
    post_notes(&slack, &mut board)
}

/// An ask leaves the board only once its remedy is saved or refused, and its id prevents a double.
fn press_asks(session: &Session, board: &mut Stored<Noticeboard>) -> Result<(), Failure> {
    while let Some(ask) = board.asks.first().cloned() {
        match recovery::press(session, ask.press()) {
            Ok(_) => board.tell_of_fixes(&*Stored::<Fixes>::load()?),
            Err(failure) if failure.status >= 500 => return Err(failure),
            Err(refusal) => board.alert(&ask.alert).decline(&ask.id, &ask.by, &refusal.message),
        }
        board.asks.remove(0);
        board.save()?;
    }
    Ok(())
}

pub fn post_notes(slack: &Gateway, board: &mut Stored<Noticeboard>) -> Result<(), Failure> {
    for _ in 0..MESSAGES_PER_HOOK {
        let Some((key, parent, note)) = board.next_note() else { break };
        let message = Outgoing {
            channel: &parent.channel,
            thread: Some(parent.ts),
            kind: "incident_note",
            key: &format!("{key}-{}", note.key),
            text: &note.text,
        };
        let sent =
            slack.publish(board, |board| &mut board.alert(&key).notes[0].delivery, message)?;
        match sent {
            // A channel that is gone must not hold up the replies in another.
            Err(error) if !error.is_about_channel() => break,
            _ => drop(board.alert(&key).notes.remove(0)),
        }
    }
    board.save()
}
