//! What Kiki remembers about Slack and about each message that it sends.

mod checks;
mod delivery;
mod memory;

pub use checks::{Knowledge, channel_check, checks, is_awaited};
pub use delivery::{Delivery, Sent};
pub use memory::{Joined, Memory};

use kiki_slack::is_channel_id;

use crate::{settings::Settings, text::fingerprint};

const MOST_NAMES: usize = 200;

pub const TEST_MESSAGE: &str = "This is a test from Kiki. Slack is connected.";

/// The channels that Kiki posts to: each one's setting, and its value as typed.
pub fn channels_in_use(settings: &Settings) -> Vec<(&'static str, &str)> {
    let alerts = settings.slack.as_ref().ok().and_then(|slack| slack.alert_channel.as_deref());
    let proposals = settings.proposals.as_ref().ok().filter(|proposals| proposals.enabled);
    let proposals = proposals.and_then(|proposals| proposals.channel.as_deref());
    let named = [("slack.alertChannel", alerts), ("proposals.channel", proposals)];
    named.into_iter().filter_map(|(field, typed)| Some((field, typed?))).collect()
}

/// The ids of channels and people in the settings, which tell a reader nothing.
pub fn ids_to_name(settings: &Settings) -> Vec<&str> {
    let (slack, proposals) = (settings.slack.iter(), settings.proposals.iter());
    let channels = (slack.clone().flat_map(|it| &it.alert_channel))
        .chain(proposals.clone().flat_map(|it| &it.channel))
        .chain(settings.signals.iter().flat_map(|it| &it.channels));
    let people = slack.flat_map(|it| &it.responders).chain(proposals.flat_map(|it| &it.approvers));
    let (channels, people) = (channels.map(String::as_str), people.map(String::as_str));
    let ids = people.filter(|it| is_user_id(it)).chain(channels.filter(|it| is_channel_id(it)));
    ids.take(MOST_NAMES).collect()
}

pub fn is_user_id(text: &str) -> bool {
    text.starts_with(['U', 'W'])
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Changes when the settings have Kiki post or read somewhere else, or name somebody else.
pub fn uses(settings: &Settings) -> u32 {
    let signals = settings.signals.as_ref().ok().filter(|signals| signals.enabled);
    let read = signals.map(|signals| &signals.channels);
    fingerprint(
        &serde_json::json!([channels_in_use(settings), read, ids_to_name(settings)]).to_string(),
    )
}

/// Changes with Kiki's [`uses`] of Slack, and with the host's fingerprint of its access.
pub fn setup(uses: u32, access: &str) -> u32 {
    fingerprint(&format!("{uses} {access}"))
}

/// Socket Mode is worth a connection only while some reaction could mean something.
pub fn wants_socket(settings: &Settings) -> bool {
    settings.slack.as_ref().is_ok_and(|slack| slack.bot_token && slack.app_token)
        && !channels_in_use(settings).is_empty()
}

/// The name or id in `#name`, or in a link copied from Slack.
pub fn channel_reference(typed: &str) -> &str {
    match typed.split_once("/archives/") {
        Some((_, path)) => path.split(['/', '?']).next().unwrap_or(path),
        None => typed.trim_start_matches('#'),
    }
}

/// Whether a setting's list of Slack users names this one. An id may be pasted as a mention.
pub fn is_listed(user: &str, list: &[String]) -> bool {
    list.iter()
        .any(|entry| entry == "*" || entry.trim_matches(['<', '@', '>']).eq_ignore_ascii_case(user))
}
