//! Keeps the alert channel in step with the incidents. Slack's failures are in the status already,
//! and whatever they hold up is tried again in the next sweep.

use kiki_core::{
    alerts::{
        Noticeboard,
        digest::{self, Digest},
        message::{self, Draft},
    },
    api::recovery::Incident,
    recovery::results::Journal,
    report::LastWords,
    slack::Delivery,
};

use super::{
    listen::{alert_channel, listen, read_replies, responders},
    threads::{MESSAGES_PER_HOOK, post_notes},
};
use crate::{
    Failure, Session,
    recovery::{Swept, last_words},
    slack::{Gateway, Outgoing},
    store::Stored,
};

pub fn all(
    session: &Session,
    Swept { board, incidents, fixes }: &mut Swept,
) -> Result<(), Failure> {
    let (now, typed) = (session.now, alert_channel(session));
    let digest = board.digest.take().filter(|it| it.due_at <= Digest::first(now).due_at);
    let wants_digest = typed.is_some() && session.settings.reaper.as_ref()?.weekly_digest;
    board.digest = wants_digest.then(|| digest.unwrap_or(Digest::first(now)));
    let Some(typed) = typed else { return Ok(()) };

    follow_the_channel(session, board, typed)?;
    board.assign_alerts(now);
    board.tell_of_fixes(fixes);
    let alone = incidents.iter().filter(|it| board.has_own_message(&it.id));
    let (words, was_read) = match last_words(alone.filter_map(|it| it.issue_ids.first())) {
        Ok(words) => (words, Ok(())),
        Err(failure) => (LastWords::default(), Err(failure)),
    };

    let digest_due = board.digest.as_ref().is_some_and(|digest| digest.due_at <= now);
    if board.alerts.is_empty() && !digest_due {
        return was_read;
    }
    let Some(slack) = Gateway::open(session)? else { return Ok(()) };
    let outdated = |board: &Noticeboard, channel: &str| {
        let readers = |id: Option<&str>| slack.readers(id.unwrap_or(channel));
        message::outdated(&session.settings, board, incidents, &words, &readers)
    };
    // With nothing to send, Slack is not even asked for the channel.
    let drafts = outdated(board, "");
    let repeats = board.repeats_due(now);
    if drafts.is_empty() && repeats.is_empty() && board.next_note().is_none() && !digest_due {
        return was_read;
    }
    let Ok(channel) = slack.channel(typed) else { return Ok(()) };
    for draft in outdated(board, &channel).into_iter().take(MESSAGES_PER_HOOK) {
        show(session, &slack, board, &channel, draft)?;
    }
    post_notes(&slack, board)?;
    for key in repeats.iter().take(MESSAGES_PER_HOOK) {
        repeat(session, &slack, board, key)?;
    }
    if digest_due {
        send_digest(session, &slack, board, &channel, incidents)?;
    }
    was_read
}

/// The setting may have been changed to another channel, or only to another name for the same.
fn follow_the_channel(
    session: &Session,
    board: &mut Noticeboard,
    typed: &str,
) -> Result<(), Failure> {
    if board.alerts.is_empty() {
        board.channel = Some(typed.to_owned());
    } else if board.channel.as_deref() != Some(typed)
        && let Some(slack) = Gateway::open(session)?
        && let Ok(id) = slack.channel(typed)
    {
        board.move_to(typed, &id);
    }
    Ok(())
}

fn show(
    session: &Session,
    slack: &Gateway,
    board: &mut Stored<Noticeboard>,
    channel: &str,
    draft: Draft,
) -> Result<(), Failure> {
    let Draft { key, text, named } = draft;
    let shown = &board.alert(&key).named;
    if *shown != named && !responders(session).is_empty() {
        if named.situation.is_some() {
            // A wrench that is there already means what the message says before this edit.
            listen(session, slack, board, &key)?;
        } else if shown.situation.is_some() {
            // Nobody reads the thread of a closed message, and an answer there deserves a reply.
            read_replies(session, slack, board, &key);
        }
    }
    let was_unsent = board.alert(&key).delivery == Delivery::Unsent;
    let message = Outgoing { channel, thread: None, kind: "incident", key: &key, text: &text };
    if slack.publish(board, |board| &mut board.alert(&key).delivery, message)?.is_ok() {
        board.alert(&key).named = named;
    }
    if was_unsent && board.alert(&key).delivery != Delivery::Unsent {
        board.posts.spend(session.now);
    }
    Ok(())
}

fn repeat(
    session: &Session,
    slack: &Gateway,
    board: &mut Stored<Noticeboard>,
    key: &str,
) -> Result<(), Failure> {
    // Someone may have reacted since the last poll.
    listen(session, slack, board, key)?;
    let still_due = board.repeats_due(session.now).iter().any(|due| due == key);
    let alert = board.alert(key);
    let Some(parent) = alert.delivery.sent().cloned().filter(|_| still_due) else { return Ok(()) };
    let message = Outgoing {
        channel: &parent.channel,
        thread: Some(parent.ts),
        kind: "incident_repeat",
        key: &format!("{key}-{}", alert.story.repeats),
        text: &message::repeat(alert),
    };
    if slack.publish(board, |board| &mut board.alert(key).repeat, message)?.is_ok() {
        board.alert(key).finish_repeat(session.now);
        board.repeats.spend(session.now);
    }
    Ok(())
}

fn send_digest(
    session: &Session,
    slack: &Gateway,
    board: &mut Stored<Noticeboard>,
    channel: &str,
    incidents: &[Incident],
) -> Result<(), Failure> {
    let now = session.now;
    let Some(Digest { due_at, .. }) = board.digest else { return Ok(()) };
    let text =
        &digest::text(&*Stored::<Journal>::load()?, due_at, incidents, slack.readers(channel));
    let message =
        Outgoing { channel, thread: None, kind: "digest", key: &due_at.to_string(), text };
    let sent = slack.publish(
        board,
        |it| &mut it.digest.get_or_insert(Digest::first(now)).delivery,
        message,
    )?;
    if sent.is_ok() {
        board.digest = board.digest.as_ref().map(|digest| digest.next(now));
    }
    Ok(())
}
