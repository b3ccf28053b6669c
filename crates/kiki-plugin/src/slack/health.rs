//! The job tries the token, channels and scopes, so that the checklist can answer from memory.

use std::collections::BTreeMap;

use kiki_core::{
    health::Health,
    settings::Settings,
    slack::{self as known, Knowledge, channels_in_use, ids_to_name, is_user_id, wants_socket},
    text::one_line,
    time::MINUTE,
};
use kiki_slack::{Error, Ts, Window};
use kiki_wit::slack::{self, Connection};

use super::Gateway;
use crate::{Failure, Session, failure::describe, status::Status};

/// What works is tried again on each quarter hour. Keeping no time of the last try saves a write.
const RECHECK_MINUTES: i64 = 15;
const NAMES_PER_HOOK: usize = 15;
/// Slack checks a scope before it looks for the message, so scopes are tried on one that cannot exist.
const LONG_AGO: i64 = 1_000_000_000_000;

/// Opens or closes Socket Mode, and tries whatever is new, has changed or was failing.
pub fn keep_watch(session: &Session, gateway: Option<&Gateway>, manual: bool) {
    if let Some(gateway) = gateway {
        let is_due = manual || (session.now / MINUTE) % RECHECK_MINUTES == 0;
        gateway.probe(session, is_due);
    }
    let connection = slack::listen(wants_socket(&session.settings));
    let Some(gateway) = gateway else { return };
    match connection {
        Connection::Failed(why) => gateway.memory.borrow_mut().socket_failure = Some(why),
        Connection::Open | Connection::Closed => gateway.memory.borrow_mut().socket_failure = None,
        Connection::Connecting => {}
    }
}

/// Tries everything anew, because a person asked.
pub fn check_again(session: &Session) -> Result<(), Failure> {
    let gateway = Gateway::open(session)?;
    gateway.iter().for_each(|gateway| gateway.memory.borrow_mut().setup = None);
    keep_watch(session, gateway.as_ref(), true);
    gateway.iter().for_each(Gateway::try_writing);
    Ok(())
}

/// Whether the checklist speaks of the settings and secrets as they are now.
pub fn is_current(session: &Session) -> bool {
    let gateway = Gateway::open(session).ok().flatten();
    gateway.is_none_or(|gateway| !matches!(gateway.knowledge(false), Knowledge::Outdated))
}

/// What Slack calls the channels and people that the settings give by id.
pub fn names(session: &Session) -> BTreeMap<String, String> {
    let gateway = Gateway::open(session).ok().flatten();
    let names = gateway.map(|it| it.memory.borrow().names.clone()).unwrap_or_default();
    names.into_iter().filter_map(|(id, name)| Some((id, name?))).collect()
}

/// It reads the secrets again, so that a replaced or deleted one shows at once.
pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let gateway = Gateway::open(session)?;
    let knowledge = gateway.map_or(Knowledge::NoToken, |gateway| gateway.knowledge(true));
    let socket = match &knowledge {
        Knowledge::Current(memory) if wants_socket(&session.settings) => {
            // Asking about a connection that failed would retry it as often as the page is refreshed.
            let failure = memory.socket_failure.clone();
            Some(failure.map_or_else(|| slack::listen(true), Connection::Failed))
        }
        _ => None,
    };
    for check in known::checks(&session.settings, &knowledge, socket.as_ref(), session.now) {
        status.check(check);
    }
    Ok(())
}

impl Gateway {
    /// The checklist's line for a channel setting.
    pub fn channel_check(&self, field: &str, typed: &str) -> (Health, String) {
        known::channel_check(field, typed, &self.knowledge(false))
    }

    fn knowledge(&self, reread_secrets: bool) -> Knowledge {
        let memory = self.memory.borrow();
        match self.setup(reread_secrets) {
            Ok(setup) if memory.setup == Some(setup) => Knowledge::Current(memory.clone().into()),
            Ok(_) => Knowledge::Outdated,
            Err(why) => Knowledge::Unusable(why),
        }
    }

    fn setup(&self, reread_secrets: bool) -> Result<u32, String> {
        let access = slack::fingerprint(reread_secrets);
        let access = access.map_err(|error| format!("{}.", describe(&error)))?;
        Ok(known::setup(self.uses, &access))
    }

    fn probe(&self, session: &Session, is_due: bool) {
        // The checklist asks the host itself why it has no token to send.
        let Ok(setup) = self.setup(is_due) else { return };
        let has_changed = self.memory.borrow().setup != Some(setup);
        if has_changed {
            let mut memory = self.memory.borrow_mut();
            memory.start_over(session.now);
            (memory.setup, memory.socket_failure) = (Some(setup), None);
        }
        // The memory has noted any failure.
        let _ = self.try_token_and_channels(&session.settings, is_due || has_changed);
    }

    fn try_token_and_channels(&self, settings: &Settings, recheck: bool) -> Result<(), Error> {
        let in_use = channels_in_use(settings);
        let failing = {
            let mut memory = self.memory.borrow_mut();
            memory.channels.retain(|known, _| in_use.iter().any(|(_, typed)| typed == known));
            memory.signed_in().is_none()
        };
        let bot = if recheck || failing { self.fresh_identity() } else { self.identity() }?;
        let mut usable = None;
        for (_, typed) in in_use {
            let known = self.memory.borrow().channels.get(typed).cloned();
            let found = match known {
                Some(Ok(joined)) if recheck => {
                    self.remember(typed, self.client().channel(&joined.id))
                }
                _ => self.channel(typed),
            };
            usable = found.ok().or(usable);
        }
        if let Some(channel) = usable.filter(|_| !self.memory.borrow().scopes_checked) {
            self.memory.borrow_mut().scopes_checked = self.may_read(&channel, &bot.user_id);
        }
        self.learn_names(&ids_to_name(settings))
    }

    /// A viewer may not have Kiki call Slack, so the names are remembered.
    fn learn_names(&self, ids: &[&str]) -> Result<(), Error> {
        let unknown = ids.iter().filter(|id| !self.memory.borrow().names.contains_key(**id));
        for id in unknown.take(NAMES_PER_HOOK) {
            let name = match is_user_id(id) {
                true => self.client().user(id).map(|user| user.display_name().to_owned()),
                false => self.client().channel(id).map(|channel| format!("#{}", channel.name)),
            };
            let name = match name {
                Err(Error::Gone(_) | Error::ChannelNotFound) => None,
                name => Some(one_line(&name?, 80)),
            };
            self.memory.borrow_mut().names.insert((*id).to_owned(), name);
        }
        Ok(())
    }

    fn may_read(&self, channel: &str, bot: &str) -> bool {
        let (client, long_ago) = (self.client(), Ts::from_millis(LONG_AGO));
        let tries = [
            client.user(bot).err(),
            client.reactions(channel, long_ago).err(),
            client.history(channel, Window { oldest: None, latest: Some(long_ago) }, None).err(),
        ];
        tries.iter().flatten().all(|error| matches!(error, Error::Gone(_)))
    }

    /// Only on request: left to itself, Kiki sends Slack no write that it does not mean.
    fn try_writing(&self) {
        let joined = self.memory.borrow().channels.values().flatten().next().cloned();
        let Some(channel) = joined else { return };
        let tried = self.client().update(&channel.id, Ts::from_millis(LONG_AGO), "Kiki");
        if !matches!(tried, Err(Error::MissingScope(_))) {
            self.memory.borrow_mut().forgive("chat.update");
        }
    }
}
