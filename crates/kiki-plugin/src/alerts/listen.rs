//! Reads the reactions and replies on an incident's message. Each has its effect once.

use kiki_core::{
    alerts::{Gesture, Noticeboard, answer_in},
    recovery::incidents::Attention,
    settings::Mode,
    slack::is_listed,
    text::one_line,
    time::HOUR,
};
use kiki_slack::{Error, Window};

use crate::{
    Failure, Session, failure::CouldNot, sentences::log_activity, slack::Gateway, store::Stored,
};

/// An older answer may no longer be what its writer wants, so they are asked to send it again.
const ANSWER_LAPSES: i64 = 6 * HOUR;

/// The alert channel as the operator typed it, if Kiki may post at all.
pub fn alert_channel(session: &Session) -> Option<&str> {
    let acts = session.settings.reaper.as_ref().is_ok_and(|reaper| reaper.mode == Mode::Act);
    let slack = session.settings.slack.as_ref().ok().filter(|slack| acts && slack.bot_token)?;
    slack.alert_channel.as_deref()
}

pub fn responders(session: &Session) -> &[String] {
    session.settings.slack.as_ref().map_or(&[], |slack| &slack.responders)
}

/// The name of a full member. If Slack cannot say who it is, the next poll asks again.
fn member(slack: &Gateway, user: &str) -> Result<Option<String>, Error> {
    Ok(slack.full_member(user)?.map(|member| one_line(member.display_name(), 60)))
}

/// Returns whether an incident was dismissed. What responders ask for waits on the board.
pub fn listen(
    session: &Session,
    slack: &Gateway,
    board: &mut Stored<Noticeboard>,
    key: &str,
) -> Result<bool, Failure> {
    // An answer comes first, lest a wrench restart the agent without it.
    read_replies(session, slack, board, key);
    let lines = read_reactions(session, slack, board, key);
    board.save()?;
    lines
        .iter()
        .try_for_each(|line| log_activity("", line))
        .could_not("write to the activity log")?;
    Ok(!lines.is_empty())
}

fn read_reactions(
    session: &Session,
    slack: &Gateway,
    board: &mut Noticeboard,
    key: &str,
) -> Vec<String> {
    let (now, mut lines) = (session.now, Vec::new());
    let shown = board
        .alert(key)
        .delivery
        .sent()
        .map(|sent| slack.client().reactions(&sent.channel, sent.ts));
    let Some(Ok(shown)) = shown else { return lines };
    for (mark, user, gesture) in board.alert(key).new_reactions(&shown) {
        let counts = gesture != Gesture::Fix || is_listed(user, responders(session));
        let Ok(name) = (if counts { member(slack, user) } else { Ok(None) }) else { continue };
        board.alert(key).reactions.push(mark);
        let Some(by) = name else { continue };
        match gesture {
            Gesture::Acknowledge => {
                lines.extend(board.dismiss(now, key, &Attention::Acknowledged { by }))
            }
            Gesture::Snooze => lines.extend(board.dismiss(now, key, &Attention::snooze(by, now))),
            Gesture::Fix => board.ask(key, format!("wrench-{key}-{user}-{now}"), by, None),
        }
    }
    lines
}

pub fn read_replies(
    session: &Session,
    slack: &Gateway,
    board: &mut Noticeboard,
    key: &str,
) -> Option<()> {
    let alert = board
        .alerts
        .get(key)
        .filter(|it| !it.story.is_summary && !responders(session).is_empty())?;
    let (parent, window) =
        (alert.delivery.sent()?, Window { oldest: alert.read_until, latest: None });
    let replies = slack.client().replies(&parent.channel, parent.ts, window, None).ok()?.items;
    for reply in replies.iter().filter(|reply| window.contains(reply.ts)) {
        if is_listed(&reply.user, responders(session))
            && let Some(text) = answer_in(reply, &slack.identity().ok()?.user_id)
            && let Some(by) = member(slack, &reply.user).ok()?
        {
            let id = format!("reply-{}", reply.ts);
            match session.now - reply.ts.millis() < ANSWER_LAPSES {
                true => board.ask(key, id, by, Some(text)),
                false => board.alert(key).say_too_late(id, &reply.user),
            }
        }
        board.alert(key).read_until = Some(reply.ts);
    }
    Some(())
}
