//! What Kiki remembers about Slack and about each message that it sends.

mod checks;
mod delivery;
mod memory;

pub use checks::{Knowledge, channel_check, checks};
pub use delivery::{Delivery, Sent};
pub use memory::{Joined, Memory};

use crate::{settings::Settings, text::fingerprint};

pub const TEST_MESSAGE: &str = "This is a test from Kiki. Slack is connected.";

/// The channels that Kiki posts to: each one's setting, and its value as typed.
pub fn channels_in_use(settings: &Settings) -> Vec<(&'static str, &str)> {
    let alerts = settings.slack.as_ref().ok().and_then(|slack| slack.alert_channel.as_deref());
    let proposals = settings.proposals.as_ref().ok().filter(|proposals| proposals.enabled);
    let proposals = proposals.and_then(|proposals| proposals.channel.as_deref());
    let named = [("slack.alertChannel", alerts), ("proposals.channel", proposals)];
    named.into_iter().filter_map(|(field, typed)| Some((field, typed?))).collect()
}

/// Changes when the settings have Kiki post or read somewhere else.
pub fn uses(settings: &Settings) -> u32 {
    let signals = settings.signals.as_ref().ok().filter(|signals| signals.enabled);
    let read = signals.map(|signals| &signals.channels);
    fingerprint(&serde_json::json!([channels_in_use(settings), read]).to_string())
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
