//! Slack's lines in the checklist, from memory alone: the status never calls Slack.

use kiki_wit::slack::Connection;

use super::{Memory, channels_in_use};
use crate::{
    health::{Check, Feature, Health},
    settings::Settings,
    text::one_line,
    time::Instant,
};

const NOT_YET: &str = "Kiki checks this within a minute.";

/// `memory` is none without a bot token, and `socket` when Socket Mode is not wanted.
pub fn checks(
    settings: &Settings,
    memory: Option<&Memory>,
    socket: Option<&Connection>,
    now: Instant,
) -> Vec<Check> {
    let check = |name, (state, detail): (Health, String)| Feature::Slack.check(name, state, detail);
    let Ok(slack) = &settings.slack else {
        return vec![check("Token", (Health::Off, "Slack's settings are not valid.".into()))];
    };
    let Some(memory) = memory else {
        let line = match channels_in_use(settings).first() {
            Some((field, _)) => (Health::Broken, format!("slack.botToken: {field} needs it.")),
            None => (Health::Off, "No bot token is set.".into()),
        };
        return vec![check("Token", line)];
    };
    let mut checks = vec![check("Token", token(memory))];
    for (method, mend) in memory.method_faults(now) {
        checks.push(check("Scopes and calls", (Health::Broken, format!("{method}: {mend}"))));
    }
    if checks.len() == 1 && memory.scopes_checked {
        let detail = "The read scopes are granted. A missing chat:write shows at the first post.";
        checks.push(check("Scopes and calls", (Health::Working, detail.into())));
    }
    for (method, seconds) in memory.waiting(now) {
        let detail = format!("Slack limits {method}: Kiki waits {seconds} s more, then goes on.");
        checks.push(check("Rate limit", (Health::Warning, detail)));
    }
    if let Some(typed) = &slack.alert_channel {
        checks.push(check("Alert channel", channel_check("slack.alertChannel", typed, memory)));
    }
    checks.push(check("Socket Mode", socket_mode(socket)));
    checks
}

pub fn channel_check(field: &str, typed: &str, memory: &Memory) -> (Health, String) {
    match memory.channels.get(typed) {
        Some(Ok(joined)) => (Health::Working, format!("#{} ({})", joined.name, joined.id)),
        Some(Err(mend)) => (Health::Broken, format!("{field}: {:?}: {mend}", one_line(typed, 80))),
        None => (Health::Off, "Not found yet: Kiki looks for it once Slack answers.".into()),
    }
}

fn token(memory: &Memory) -> (Health, String) {
    match (memory.connection_fault(), &memory.identity) {
        (Some(mend), _) => (Health::Broken, mend.into()),
        (None, Some(bot)) => (Health::Working, format!("Signed in to {}.", bot.team)),
        (None, None) => (Health::Off, NOT_YET.into()),
    }
}

fn socket_mode(connection: Option<&Connection>) -> (Health, String) {
    match connection {
        None => (Health::Off, "Reactions are polled every minute.".into()),
        Some(Connection::Open) => (Health::Working, "Reactions count at once.".into()),
        Some(Connection::Closed | Connection::Connecting) => (Health::Off, "Connecting.".into()),
        Some(Connection::Failed(why)) => {
            let detail = format!(
                "slack.appToken: Socket Mode cannot connect ({why}). It needs an app-level token \
                 with connections:write. Reactions are still polled every minute."
            );
            (Health::Warning, detail)
        }
    }
}
