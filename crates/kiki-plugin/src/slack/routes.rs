//! What the settings page asks of Slack. These are POSTs, which Paperclip keeps from viewers.

use kiki_core::{
    api::settings::{SlackChoice, SlackChoices, TestMessage},
    settings::{about, label},
    slack::{TEST_MESSAGE, channel_reference, channels_in_use},
};
use kiki_slack::{Error, Post};
use kiki_wit::hooks::Request;

use super::Gateway;
use crate::{
    Failure, Session,
    exchange::{Answer, Route, board_member, reply},
};

pub const ROUTES: &[Route] =
    &[("slack-channels", channels), ("slack-people", people), ("slack-test", send_test)];

/// Ten thousand people, within the 20 calls a minute that Slack allows.
const MOST_PAGES: usize = 10;

fn channels(session: &Session, request: &Request) -> Answer {
    let gateway = gateway(session, request)?;
    let channels = gateway.channels().map_err(failure)?.iter().map(|channel| SlackChoice {
        id: channel.id.clone(),
        name: channel.name.clone(),
        needs_invite: !channel.is_member,
    });
    by_name(channels.collect())
}

/// The full members: only their reactions and replies count.
fn people(session: &Session, request: &Request) -> Answer {
    let gateway = gateway(session, request)?;
    let bot = gateway.identity().map_err(failure)?;
    let (mut people, mut cursor) = (Vec::new(), None::<String>);
    for _ in 0..MOST_PAGES {
        let page = gateway.client().users(cursor.as_deref());
        // The page shows a failure, and no job repeats this call to see it end.
        gateway.memory.borrow_mut().forgive("users.list");
        let page = page.map_err(failure)?;
        let members = page.items.iter().filter(|user| user.is_full_member_of(&bot.team_id));
        people.extend(members.map(|user| SlackChoice {
            id: user.id.clone(),
            name: user.display_name().to_owned(),
            needs_invite: false,
        }));
        cursor = page.next;
        if cursor.is_none() {
            return by_name(people);
        }
    }
    Err(Failure::new(409, "The workspace has too many people to list. Type their ids."))
}

/// Posts once in each channel that the saved settings name.
fn send_test(session: &Session, request: &Request) -> Answer {
    let gateway = gateway(session, request)?;
    let mut reached: Vec<(String, String)> = Vec::new();
    for (field, typed) in channels_in_use(&session.settings) {
        let failed = |error| Failure::new(409, about(field, failure(error)));
        let channel = gateway.channel(typed).map_err(failed)?;
        if reached.iter().all(|(id, _)| *id != channel) {
            let post = Post { channel: &channel, text: TEST_MESSAGE, ..Post::default() };
            gateway.client().post(post).map_err(failed)?;
            let joined = gateway.memory.borrow().channels.get(typed).cloned().and_then(Result::ok);
            let name = joined.map_or_else(|| channel_reference(typed).into(), |it| it.name);
            reached.push((channel, name));
        }
    }
    if reached.is_empty() {
        let fix = format!("There is nowhere to post. Pick the {}.", label("slack.alertChannel"));
        return Err(Failure::new(409, fix));
    }
    reply(200, &TestMessage { channels: reached.into_iter().map(|(_, name)| name).collect() })
}

fn gateway(session: &Session, request: &Request) -> Result<Gateway, Failure> {
    board_member(request)?;
    session.settings.slack.as_ref()?;
    let no_token = || Failure::new(409, about("slack.botToken", "it is not set."));
    Gateway::open(session)?.ok_or_else(no_token)
}

fn failure(error: Error) -> Failure {
    Failure::new(409, error.to_string())
}

fn by_name(mut items: Vec<SlackChoice>) -> Answer {
    items.sort_by_cached_key(|choice| choice.name.to_lowercase());
    reply(200, &SlackChoices { items })
}
