//! Keeps the alert channel in step with the incidents. Slack's failures are in the status already,
//! and whatever they hold up is tried again in the next sweep.

use kiki_core::{
    incidents::{Alert, Book, Digest, Report, message},
    outcomes::Journal,
    reaper::Scene,
    slack::Delivery,
};

use super::{alert_channel, dismiss};
use crate::{
    Failure, Session,
    slack::{Gateway, Outgoing},
    store::Stored,
};

/// Slack takes about one message a second in a channel, and a long sweep holds up every plugin.
const MESSAGES_PER_SWEEP: usize = 5;

pub fn all(
    session: &Session,
    scene: &Scene,
    book: &mut Stored<Book>,
    reports: &[Report],
) -> Result<(), Failure> {
    let typed = alert_channel(session);
    let digest = book.digest.take().filter(|it| it.due_at <= Digest::first(scene.now).due_at);
    let wants_digest = typed.is_some() && scene.settings.weekly_digest;
    book.digest = wants_digest.then(|| digest.unwrap_or(Digest::first(scene.now)));
    let Some(typed) = typed else { return Ok(()) };

    book.assign_alerts(scene.now);
    let outdated = message::outdated(scene, &session.settings, book, reports);
    let repeats = book.repeats_due(scene.now);
    let digest_due = book.digest.as_ref().is_some_and(|digest| digest.due_at <= scene.now);
    if outdated.is_empty() && repeats.is_empty() && !digest_due {
        return Ok(());
    }
    let Some(slack) = Gateway::open(session)? else { return Ok(()) };
    let Ok(channel) = slack.channel(typed) else { return Ok(()) };
    for (key, text) in outdated.iter().take(MESSAGES_PER_SWEEP) {
        let message = Outgoing { channel: &channel, thread: None, kind: "incident", key, text };
        let was_unsent = alert(book, key).delivery == Delivery::Unsent;
        let _ = slack.publish(book, |book| &mut alert(book, key).delivery, message)?;
        if was_unsent && alert(book, key).delivery != Delivery::Unsent {
            book.posts.spend(scene.now);
        }
    }
    for key in repeats.iter().take(MESSAGES_PER_SWEEP) {
        repeat(session, &slack, book, key)?;
    }
    if digest_due { send_digest(session, &slack, book, &channel) } else { Ok(()) }
}

fn alert<'a>(book: &'a mut Book, key: &str) -> &'a mut Alert {
    book.alerts.entry(key.to_owned()).or_default()
}

fn repeat(
    session: &Session,
    slack: &Gateway,
    book: &mut Stored<Book>,
    key: &str,
) -> Result<(), Failure> {
    // Someone may have reacted since the last poll.
    dismiss::read_reactions(session, slack, book, key)?;
    let still_due = book.repeats_due(session.now).iter().any(|due| due == key);
    let Alert { delivery, repeats, .. } = alert(book, key);
    let Some(parent) = delivery.sent().cloned().filter(|_| still_due) else { return Ok(()) };
    let message = Outgoing {
        channel: &parent.channel,
        thread: Some(parent.ts),
        kind: "incident_repeat",
        key: &format!("{key}-{repeats}"),
        text: &message::repeat(*repeats),
    };
    if slack.publish(book, |book| &mut alert(book, key).repeat, message)?.is_ok() {
        alert(book, key).finish_repeat(session.now);
        book.repeats.spend(session.now);
    }
    Ok(())
}

fn send_digest(
    session: &Session,
    slack: &Gateway,
    book: &mut Stored<Book>,
    channel: &str,
) -> Result<(), Failure> {
    let now = session.now;

    let Some(Digest { due_at, .. }) = book.digest else { return Ok(()) };
    let text = &Stored::<Journal>::load()?.digest(due_at);
    let message =
        Outgoing { channel, thread: None, kind: "digest", key: &due_at.to_string(), text };
    let sent = slack.publish(
        book,
        |it| &mut it.digest.get_or_insert(Digest::first(now)).delivery,
        message,
    )?;
    if sent.is_ok() {
        book.digest = book.digest.as_ref().map(|digest| digest.next(now));
    }
    Ok(())
}
