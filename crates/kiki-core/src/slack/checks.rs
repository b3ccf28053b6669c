//! Slack's lines in the checklist, from memory alone: reading them never calls Slack.

use kiki_wit::slack::Connection;

use super::{Memory, channels_in_use};
use crate::{
    health::{Check, Feature, Health},
    settings::{Settings, about, label},
    text::one_line,
    time::Instant,
};

const NOT_YET: &str = "Not checked yet. Kiki checks it within a minute.";

/// What is known about the present token and settings.
pub enum Knowledge {
    NoToken,
    /// The host will not use the token, for this reason.
    Unusable(String),
    /// The memory is of other settings or another token.
    Outdated,
    Current(Box<Memory>),
}

/// `socket` is none when Socket Mode is not wanted.
pub fn checks(
    settings: &Settings,
    knowledge: &Knowledge,
    socket: Option<&Connection>,
    now: Instant,
) -> Vec<Check> {
    let check = |name, (state, detail): (Health, String)| Feature::Slack.check(name, state, detail);
    let token_check = |line| check(label("slack.botToken"), line);
    let Ok(slack) = &settings.slack else {
        return vec![token_check((Health::Off, "Slack's settings are not valid.".into()))];
    };
    let memory = match knowledge {
        Knowledge::NoToken => return vec![token_check(without_token(settings))],
        Knowledge::Unusable(why) => return vec![token_check((Health::Broken, why.clone()))],
        Knowledge::Outdated => return vec![token_check((Health::Off, NOT_YET.into()))],
        Knowledge::Current(memory) => memory,
    };
    let mut checks = vec![token_check(token(memory))];
    if memory.connection_fault().is_some() {
        return checks;
    }
    for (method, fix) in memory.method_faults(now) {
        checks.push(check("Scopes and calls", (Health::Broken, format!("{method}: {fix}"))));
    }
    if checks.len() == 1 && memory.scopes_checked {
        checks.push(check("Scopes and calls", (Health::Working, "No call is refused.".into())));
    }
    for (method, seconds) in memory.waiting(now) {
        let detail = format!("Slack limits {method}: Kiki waits {seconds} s more, then goes on.");
        checks.push(check("Rate limit", (Health::Warning, detail)));
    }
    if let Some(typed) = &slack.alert_channel {
        let field = "slack.alertChannel";
        checks.push(check(label(field), channel_check(field, typed, knowledge)));
    }
    checks.push(check("Socket Mode", socket_mode(socket)));
    checks
}

pub fn channel_check(field: &str, typed: &str, knowledge: &Knowledge) -> (Health, String) {
    let found = match knowledge {
        Knowledge::Current(memory) if memory.connection_fault().is_none() => {
            memory.channels.get(typed)
        }
        _ => None,
    };
    match found {
        Some(Ok(joined)) => (Health::Working, format!("#{} ({})", joined.name, joined.id)),
        Some(Err(fix)) => {
            (Health::Broken, about(field, format!("{:?}: {fix}", one_line(typed, 80))))
        }
        None => (Health::Off, "Kiki looks for it once Slack answers.".into()),
    }
}

fn without_token(settings: &Settings) -> (Health, String) {
    match channels_in_use(settings).first() {
        Some((field, _)) => {
            (Health::Broken, about("slack.botToken", format!("\"{}\" needs it.", label(field))))
        }
        None => (Health::Off, "No bot token is set.".into()),
    }
}

fn token(memory: &Memory) -> (Health, String) {
    match (memory.connection_fault(), &memory.identity) {
        (Some(fix), _) => (Health::Broken, fix.into()),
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
            let complaint = format!(
                "Socket Mode cannot connect ({why}). It needs an app-level token with \
                 connections:write. Reactions are still polled every minute."
            );
            (Health::Warning, about("slack.appToken", complaint))
        }
    }
}
