//! The one way to Slack. It remembers every `Retry-After` and failure for later hooks and the status.

mod channels;
mod health;
mod publish;
mod routes;

use std::cell::{OnceCell, RefCell};

use kiki_core::slack::{Memory, uses};
use kiki_slack::{Channel, Client, Error, Identity, Reply, Transport, User};
use kiki_wit::{context, slack, types::HostError};

pub use health::{check_again, is_current, keep_watch, names, report};
pub use publish::Outgoing;
pub use routes::ROUTES;

use crate::{Failure, Session, failure::describe, store::Stored};

/// Once it has given up on this many methods, a hook stops calling Slack altogether.
const MOST_GIVEN_UP: usize = 2;

/// Keep one open at a time: each saves what it learned when it is dropped.
pub struct Gateway {
    memory: RefCell<Stored<Memory>>,
    /// What the settings have Kiki do in Slack.
    uses: u32,
    /// Methods that got no answer in this hook, or were refused the token.
    given_up: RefCell<Vec<(String, Error)>>,
    /// The `channel` argument of the call under way. None if the call was held back.
    in_flight: RefCell<Option<String>>,
    listing: OnceCell<Result<Vec<Channel>, Error>>,
}

impl Gateway {
    /// None without a bot token or with invalid Slack settings, which the status reports.
    pub fn open(session: &Session) -> Result<Option<Self>, Failure> {
        if !session.settings.slack.as_ref().is_ok_and(|slack| slack.bot_token) {
            return Ok(None);
        }
        Ok(Some(Self {
            memory: RefCell::new(Stored::load()?),
            uses: uses(&session.settings),
            given_up: RefCell::default(),
            in_flight: RefCell::default(),
            listing: OnceCell::new(),
        }))
    }

    /// While a method must wait, its calls fail at once and do not reach Slack.
    pub fn client(&self) -> Client<'_> {
        Client::new(self)
    }

    /// The bot and its workspace, from memory if Slack has been asked before.
    pub fn identity(&self) -> Result<Identity, Error> {
        let known = self.memory.borrow().identity.clone();
        known.map_or_else(|| self.fresh_identity(), Ok)
    }

    /// For permalinks. It never calls Slack.
    pub fn workspace_url(&self) -> Option<String> {
        self.memory.borrow().identity.as_ref().map(|bot| bot.url.clone())
    }

    fn fresh_identity(&self) -> Result<Identity, Error> {
        let identity = self.client().identity()?;
        let mut memory = self.memory.borrow_mut();
        if memory.identity.replace(identity.clone()).is_some_and(|known| known != identity) {
            memory.channels.clear();
            memory.scopes_checked = false;
        }
        Ok(identity)
    }

    /// The user, if they are a person with a full account: no bot, guest or outsider.
    pub fn full_member(&self, user: &str) -> Result<Option<User>, Error> {
        let bot = self.identity()?;
        if user == bot.user_id {
            return Ok(None);
        }
        match self.client().user(user) {
            Ok(user) => Ok(user.is_full_member_of(&bot.team_id).then_some(user)),
            Err(Error::Gone(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Fails if a call of this method would be held back.
    fn may_call(&self, method: &str) -> Result<(), Error> {
        if let Some(seconds) = self.memory.borrow().wait(method, context::now()) {
            return Err(Error::RateLimited { seconds });
        }
        let given_up = self.given_up.borrow();
        let for_all = given_up.first().filter(|_| given_up.len() >= MOST_GIVEN_UP);
        match given_up.iter().find(|(name, _)| name == method).or(for_all) {
            Some((_, Error::NoAnswer(why))) => Err(Error::Unreachable(why.clone())),
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }
}

impl Transport for Gateway {
    fn send(&self, method: &str, arguments: &[(&str, &str)]) -> Result<Reply, Error> {
        self.may_call(method)?;
        let channel = arguments.iter().find(|(name, _)| *name == "channel");
        self.in_flight.replace(Some(channel.map_or("", |(_, id)| id).to_owned()));
        let arguments: Vec<_> =
            arguments.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let reply = slack::call(method, &arguments).map_err(|error| {
            let error = match error {
                HostError::Refused(why) => Error::NoToken(why),
                HostError::OutcomeUnknown(why) => Error::NoAnswer(why),
                other => Error::Unreachable(describe(&other)),
            };
            self.given_up.borrow_mut().push((method.to_owned(), error.clone()));
            error
        })?;
        let slack::Reply { status, retry_after_seconds, body } = reply;
        Ok(Reply { status, retry_after_seconds, body })
    }

    fn observe(&self, method: &str, failure: Option<&Error>) {
        let Some(channel) = self.in_flight.take() else { return };
        self.memory.borrow_mut().record(method, &channel, failure, context::now());
        if let Some(error @ Error::BadToken(_)) = failure {
            self.given_up.borrow_mut().push((method.to_owned(), error.clone()));
        }
    }
}

impl Drop for Gateway {
    /// Losing this costs one more refused call, so it fails no hook.
    fn drop(&mut self) {
        if let Err(failure) = self.memory.get_mut().save() {
            context::log(&failure.message);
        }
    }
}
