//! What earlier calls taught Kiki about Slack. It changes only when Slack's answers do.

use std::collections::BTreeMap;

use kiki_slack::{Error, Identity};
use serde::{Deserialize, Serialize};

use crate::{
    quote::Readers,
    settings::about,
    stored::Document,
    time::{DAY, HOUR, Instant, SECOND},
};

/// The key of a fault that is not particular to one method.
const CONNECTION: &str = "connection";
const SIGN_IN: &str = "auth.test";
/// A call that nothing repeats cannot be seen to work again, so its fault lapses.
const FAULT_LAPSES: i64 = HOUR;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Memory {
    /// The [`setup`](super::setup) that all of this was learned with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<u32>,
    pub identity: Option<Identity>,
    /// Slack has not accepted the token since the setup changed, so `identity` may be another's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unconfirmed: bool,
    pub scopes_checked: bool,
    /// What each channel setting, as typed, resolved to, or why Kiki cannot post there.
    pub channels: BTreeMap<String, Result<Joined, String>>,
    /// What Slack calls each id in the settings. None if it knows no such channel or person.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, Option<String>>,
    pub socket_failure: Option<String>,
    /// By method, as Slack's limits are.
    waits: BTreeMap<String, Wait>,
    faults: BTreeMap<String, Fault>,
}

impl Document for Memory {
    const KEY: &'static str = "slack";
    const VERSION: u32 = 2;
}

/// A channel that the bot is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Joined {
    pub id: String,
    pub name: String,
    /// Whether another organisation is in it or invited to it. None until Slack has said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_shared: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wait {
    from: Instant,
    until: Instant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fault {
    at: Instant,
    message: String,
}

impl Memory {
    /// The seconds left of a `Retry-After`. A clock that was set back does not lengthen it.
    pub fn wait(&self, method: &str, now: Instant) -> Option<u32> {
        let wait = self.waits.get(method).filter(|wait| (wait.from..wait.until).contains(&now))?;
        Some(((wait.until - now + SECOND - 1) / SECOND) as u32)
    }

    pub fn waiting(&self, now: Instant) -> impl Iterator<Item = (&str, u32)> {
        self.waits.keys().filter_map(move |method| Some((&**method, self.wait(method, now)?)))
    }

    /// Who reads the channel with this id.
    pub fn readers(&self, channel: &str) -> Readers {
        let mut known = self.channels.values().flatten().filter(|it| it.id == channel).peekable();
        match known.peek().is_some() && known.all(|it| it.is_shared == Some(false)) {
            true => Readers::Colleagues,
            false => Readers::Outsiders,
        }
    }

    pub fn connection_fault(&self) -> Option<&str> {
        self.faults.get(CONNECTION).map(|fault| &*fault.message)
    }

    /// Why Kiki is not signed in, if Slack's answers say.
    pub fn sign_in_fault(&self) -> Option<String> {
        let unconfirmed = |fault: &Fault| {
            about("slack.botToken", format!("it is not confirmed. {}", fault.message))
        };
        let connection = self.connection_fault().map(String::from);
        connection.or_else(|| self.faults.get(SIGN_IN).map(unconfirmed))
    }

    /// The bot, if Slack accepted the present token when it was last asked.
    pub fn signed_in(&self) -> Option<&Identity> {
        self.identity.as_ref().filter(|_| !self.is_unconfirmed && self.sign_in_fault().is_none())
    }

    /// `#name` for a channel's id, a person's name for theirs, and anything else as it was typed.
    pub fn name<'a>(&'a self, typed: &'a str) -> &'a str {
        self.names.get(typed).and_then(Option::as_deref).unwrap_or(typed)
    }

    /// Each method whose latest call failed, and what to fix.
    pub fn method_faults(&self, now: Instant) -> impl Iterator<Item = (&str, &str)> {
        self.faults
            .iter()
            .filter(move |(key, fault)| *key != CONNECTION && (now - fault.at).abs() < FAULT_LAPSES)
            .map(|(method, fault)| (&**method, &*fault.message))
    }

    /// Learns from how a call ended. `channel` is its argument of that name.
    pub fn record(&mut self, method: &str, channel: &str, failure: Option<&Error>, now: Instant) {
        self.waits.remove(method);
        self.is_unconfirmed &= method != SIGN_IN || failure.is_some();
        match failure {
            // The host's reason names its setting.
            Some(Error::NoToken(why)) => return self.blame(CONNECTION, why.clone(), now),
            Some(error @ Error::BadToken(_)) => {
                return self.blame(CONNECTION, about("slack.botToken", error), now);
            }
            Some(error @ Error::Unreachable(_)) => {
                return self.blame(CONNECTION, about("slack.apiUrl", error), now);
            }
            Some(Error::NoAnswer(_)) => {}
            _ => drop(self.faults.remove(CONNECTION)),
        }
        match failure {
            Some(Error::RateLimited { seconds }) => {
                let until = now + (i64::from(*seconds) * SECOND).min(DAY);
                self.waits.insert(method.to_owned(), Wait { from: now, until });
            }
            Some(error) if error.is_about_channel() => {
                for found in self.channels.values_mut() {
                    if found.as_ref().is_ok_and(|joined| joined.id == channel) {
                        *found = Err(error.to_string());
                    }
                }
                self.faults.remove(method);
            }
            None | Some(Error::Gone(_)) => self.forgive(method),
            Some(error) => self.blame(method, error.to_string(), now),
        }
    }

    /// Drops a method's fault, when there is nothing for an operator to fix.
    pub fn forgive(&mut self, method: &str) {
        self.faults.remove(method);
    }

    /// Forgets the faults from before `now`. One that still matters comes back with the next call.
    pub fn start_over(&mut self, now: Instant) {
        self.faults.retain(|_, fault| fault.at >= now);
        self.names.clear();
        (self.is_unconfirmed, self.scopes_checked) = (true, false);
    }

    fn blame(&mut self, key: &str, message: String, now: Instant) {
        let known = self.faults.get(key).is_some_and(|fault| {
            fault.message == message && (now - fault.at).abs() < FAULT_LAPSES / 2
        });
        if !known {
            self.faults.insert(key.to_owned(), Fault { at: now, message });
        }
    }
}
