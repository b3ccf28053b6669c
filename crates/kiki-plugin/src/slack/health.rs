//! The job tries the token, channels and scopes, so that the status can answer from memory.

use kiki_core::{
    health::Health,
    slack::{self as known, channels_in_use, wants_socket},
    time::MINUTE,
};
use kiki_slack::{Error, Ts, Window};
use kiki_wit::slack::{self, Connection};

use super::Gateway;
use crate::{Failure, Session, status::Status};

/// What works is tried again on each quarter hour. Keeping no time of the last try saves a write.
const RECHECK_MINUTES: i64 = 15;

/// Opens or closes Socket Mode, and tries whatever is new or was failing.
pub fn keep_watch(session: &Session, gateway: Option<&Gateway>, manual: bool) {
    let connection = slack::listen(wants_socket(&session.settings));
    let Some(gateway) = gateway else { return };
    match connection {
        Connection::Failed(why) => gateway.memory.borrow_mut().socket_failure = Some(why),
        Connection::Open | Connection::Closed => gateway.memory.borrow_mut().socket_failure = None,
        Connection::Connecting => {}
    }
    let recheck = manual || (session.now / MINUTE) % RECHECK_MINUTES == 0;
    // The gateway has noted any failure for the status.
    let _ = gateway.probe(session, recheck);
}

impl Gateway {
    fn probe(&self, session: &Session, recheck: bool) -> Result<(), Error> {
        let in_use = channels_in_use(&session.settings);
        let failing = {
            let mut memory = self.memory.borrow_mut();
            memory.channels.retain(|known, _| in_use.iter().any(|(_, typed)| typed == known));
            memory.connection_fault().is_some()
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
        Ok(())
    }

    /// Slack checks a scope before it looks for the message, so these ask about one that cannot exist.
    fn may_read(&self, channel: &str, bot: &str) -> bool {
        let (client, long_ago) = (self.client(), Ts::from_millis(1_000_000_000_000));
        let tries = [
            client.user(bot).err(),
            client.reactions(channel, long_ago).err(),
            client.history(channel, Window { oldest: None, latest: Some(long_ago) }, None).err(),
        ];
        tries.iter().flatten().all(|error| matches!(error, Error::Gone(_)))
    }

    /// The checklist's line for a channel setting.
    pub fn channel_check(&self, field: &str, typed: &str) -> (Health, String) {
        known::channel_check(field, typed, &self.memory.borrow())
    }
}

pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let gateway = Gateway::open(session)?;
    let memory = gateway.as_ref().map(|gateway| gateway.memory.borrow().clone());
    // Asking about a connection that failed would retry it as often as the page is refreshed.
    let failure = memory.as_ref().and_then(|memory| memory.socket_failure.clone());
    let socket = wants_socket(&session.settings)
        .then(|| failure.map_or_else(|| slack::listen(true), Connection::Failed));
    for check in known::checks(&session.settings, memory.as_ref(), socket.as_ref(), session.now) {
        status.check(check);
    }
    Ok(())
}
