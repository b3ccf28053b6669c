//! Slack's lines in the checklist, from memory alone: reading them never calls Slack.

use kiki_wit::slack::Connection;

use super::{Memory, channels_in_use};
use crate::{
    health::{Check, Feature, Health, why_nothing_is_posted},
    settings::{Settings, about, label},
    text::{few, one_line},
    time::Instant,
};

const NOT_YET: &str = "Not checked yet. Kiki checks it within a minute.";
const CONNECTING: &str = "Connecting.";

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
    if memory.signed_in().is_none() {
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
    let alerts = alert_channel(slack.alert_channel.as_deref(), settings, knowledge);
    checks.push(check(label("slack.alertChannel"), alerts));
    if !slack.responders.is_empty() {
        checks.push(check(label("slack.responders"), responders(&slack.responders, memory)));
    }
    checks.push(check("Socket Mode", socket_mode(socket, slack.app_token)));
    checks
}

/// Whether the line will change as soon as Slack has answered.
pub fn is_awaited(check: &Check) -> bool {
    check.feature == Feature::Slack && [NOT_YET, CONNECTING].contains(&check.detail.as_str())
}

fn alert_channel(
    typed: Option<&str>,
    settings: &Settings,
    knowledge: &Knowledge,
) -> (Health, String) {
    let Some(typed) = typed else {
        return (Health::Off, "None is set, so no incident will be posted in Slack.".into());
    };
    match (channel_check("slack.alertChannel", typed, knowledge), why_nothing_is_posted(settings)) {
        ((Health::Working, name), Some(why)) => {
            (Health::Off, format!("{name} is ready, but {why}."))
        }
        (line, _) => line,
    }
}

fn responders(listed: &[String], memory: &Memory) -> (Health, String) {
    if let Some(id) = listed.iter().find(|id| memory.names.get(*id) == Some(&None)) {
        let complaint = format!("Slack knows nobody with the id {}.", one_line(id, 40));
        return (Health::Warning, about("slack.responders", complaint));
    }
    let name = |id: &String| match id.as_str() {
        "*" => "Any full member".into(),
        id => one_line(memory.name(id), 60),
    };
    (Health::Working, few(listed.iter().map(name), listed.len(), 10, ", "))
}

pub fn channel_check(field: &str, typed: &str, knowledge: &Knowledge) -> (Health, String) {
    let found = match knowledge {
        Knowledge::Current(memory) if memory.signed_in().is_some() => {
            memory.channels.get(typed).map(|found| (found, memory.name(typed)))
        }
        _ => None,
    };
    match found {
        Some((Ok(joined), _)) => (Health::Working, format!("#{}", joined.name)),
        Some((Err(fix), name)) => {
            (Health::Broken, about(field, format!("{:?}: {fix}", one_line(name, 80))))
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
    match (memory.sign_in_fault(), memory.signed_in()) {
        (Some(fix), _) => (Health::Broken, fix),
        (None, Some(bot)) => (Health::Working, format!("Signed in to {}.", bot.team)),
        (None, None) => (Health::Off, NOT_YET.into()),
    }
}

fn socket_mode(connection: Option<&Connection>, has_token: bool) -> (Health, String) {
    match connection {
        None if has_token => {
            (Health::Off, about("slack.appToken", "Kiki tries it once a channel is set."))
        }
        None => (Health::Off, "Reactions are polled every minute.".into()),
        Some(Connection::Open) => (Health::Working, "Reactions count at once.".into()),
        Some(Connection::Closed | Connection::Connecting) => (Health::Off, CONNECTING.into()),
        Some(Connection::Failed(why)) => {
            let complaint = format!(
                "Socket Mode cannot connect ({why}). It needs an app-level token with \
                 connections:write. Reactions are still polled every minute."
            );
            (Health::Warning, about("slack.appToken", complaint))
        }
    }
}
