//! Slack's Web API over HTTP.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kiki_slack::{Error, Reply, Transport};

use crate::failure::Failure;
use crate::http::{Server, Token, was_not_sent};

const DEFAULT_URL: &str = "https://slack.com/api/";
const MAX_REPLY_BYTES: u64 = 64 << 20;

pub struct Api {
    server: Server,
    bot_token: Token,
    /// Slack's manual says that a channel's threads take a user token, though bots often get them.
    user_token: Option<Token>,
    /// When each rate-limited method may be called again, whichever MCP call wants it next.
    limited_until: Mutex<HashMap<String, Instant>>,
}

impl Api {
    pub fn from_env() -> Result<Self, Failure> {
        Self::if_configured()?.ok_or_else(Self::not_configured)
    }

    /// None without a bot token.
    pub fn if_configured() -> Result<Option<Self>, Failure> {
        let url = std::env::var_os("SLACK_API_URL").unwrap_or_default();
        let url = url.to_string_lossy();
        let url = if url.trim().is_empty() { DEFAULT_URL } else { &url };
        let server = Server::new("SLACK_API_URL", url)?;
        if !kiki_http::is_confidential(&server.uri) {
            return Err(Failure::BadInput(
                "SLACK_API_URL must be https, or http on loopback: the token would travel in clear."
                    .to_owned(),
            ));
        }
        let user_token = Token::from_env("SLACK_USER_TOKEN")?;
        let bot_token = Token::from_env("SLACK_BOT_TOKEN")?;
        Ok(bot_token.map(|bot_token| Self {
            server,
            bot_token,
            user_token,
            limited_until: Mutex::default(),
        }))
    }

    fn limited_until(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        self.limited_until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn not_configured() -> Failure {
        Failure::BadInput(
            "SLACK_BOT_TOKEN is not set. Start the collector with the Slack app's Bot User OAuth \
             Token in that variable."
                .to_owned(),
        )
    }
}

impl Transport for Api {
    fn send(&self, method: &str, arguments: &[(&str, &str)]) -> Result<Reply, Error> {
        let until = self.limited_until().get(method).copied();
        if let Some(left) = until.and_then(|until| until.checked_duration_since(Instant::now())) {
            return Err(Error::RateLimited { seconds: left.as_secs_f64().ceil() as u32 });
        }
        let user_token = self.user_token.as_ref().filter(|_| method == "conversations.replies");
        let request = self.server.post(method, user_token.or(Some(&self.bot_token)));
        let mut response = request.send_form(arguments.iter().copied()).map_err(failed)?;
        let retry_after = response.headers().get("retry-after");
        let retry_after_seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_string();
        // Someone may have pasted one of our own tokens into a channel.
        let tokens = self.user_token.iter().chain([&self.bot_token]);
        let body = tokens.fold(body.map_err(failed)?, |body, token| token.hide_in(&body));
        Ok(Reply { status: response.status().as_u16(), retry_after_seconds, body })
    }

    fn observe(&self, method: &str, failure: Option<&Error>) {
        if let Some(&Error::RateLimited { seconds }) = failure {
            let now = Instant::now();
            let mut limits = self.limited_until();
            let until = limits.entry(method.to_owned()).or_insert(now);
            // A call that `send` held back must not prolong the wait.
            if *until <= now {
                *until = now + Duration::from_secs(seconds.into());
            }
        }
    }
}

fn failed(error: ureq::Error) -> Error {
    if was_not_sent(&error) {
        Error::Unreachable(error.to_string())
    } else {
        Error::NoAnswer(error.to_string())
    }
}
