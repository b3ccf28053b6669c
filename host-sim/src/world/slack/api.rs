//! One call of the Web API: token, scopes, faults, then the method.

use serde_json::{Value, json};

use super::Slack;
use crate::bindings::slack::Reply;
use crate::bindings::types::HostError;
use crate::scenario::{Call, Fail, How};
use crate::time::{MINUTE, SECOND, Span};
use crate::world::{Answer, World};

/// The body, or Slack's error code.
pub(super) type Outcome<T = Value> = Result<T, Refusal>;

pub(super) enum Refusal {
    Code(&'static str),
    MissingScope(&'static str),
}

impl From<&'static str> for Refusal {
    fn from(code: &'static str) -> Self {
        Refusal::Code(code)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(&'a [(String, String)]);

impl<'a> Arguments<'a> {
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn is_on(self, name: &str) -> bool {
        matches!(self.get(name), Some("true" | "1"))
    }
}

impl Slack {
    pub(super) fn need(&self, scope: &'static str) -> Outcome<()> {
        let missing = self.missing_scopes.iter().any(|missing| missing == scope);
        if missing { Err(Refusal::MissingScope(scope)) } else { Ok(()) }
    }
}

impl World {
    pub fn call_slack(&mut self, method: &str, arguments: &[(String, String)]) -> Answer<Reply> {
        if !self.settings.is_on("/slack/botToken") {
            self.count_call()?;
            return Ok(Err(HostError::Refused("slack.botToken is not set".into())));
        }
        self.slack_calls += 1;
        let call = match method {
            "chat.postMessage" => Call::SlackPost,
            "chat.update" => Call::SlackUpdate,
            _ => Call::SlackRead,
        };
        let fault = self.strike(call, method)?;
        let answer = |world: &mut World| Ok(world.answer_slack(method, Arguments(arguments)));
        let Some(Fail { how, error, retry_after, .. }) = &fault else { return Ok(answer(self)) };
        Ok(match (how.unwrap_or(How::Refused), error) {
            (How::RateLimited, _) => {
                let seconds = retry_after.unwrap_or(Span(MINUTE)).0 / SECOND;
                let retry_after_seconds = u32::try_from(seconds).ok();
                Ok(Reply { status: 429, retry_after_seconds, ..failure("ratelimited") })
            }
            (How::Refused, Some(code)) => Ok(failure(code)),
            (How::Refused, None) => Err(HostError::Unavailable("connection refused".into())),
            // Slack's own `internal_error` may follow a write that happened.
            (How::Lost, Some(code)) => answer(self).map(|_| failure(code)),
            _ => return self.serve_despite(call, fault, answer),
        })
    }

    fn answer_slack(&mut self, method: &str, arguments: Arguments) -> Reply {
        let outcome = match method {
            "chat.postMessage" => self.post_message(arguments),
            "chat.update" => self.update_message(arguments),
            _ => self.slack.read(method, arguments),
        };
        let reply = match outcome {
            Ok(mut body) => {
                body["ok"] = true.into();
                return reply(&body);
            }
            Err(Refusal::Code(code)) => failure(code),
            Err(Refusal::MissingScope(scope)) => {
                reply(&json!({ "ok": false, "error": "missing_scope", "needed": scope }))
            }
        };
        if method.starts_with("chat.") {
            self.note("slack", None, format!("{method}: {}", reply.body));
        }
        reply
    }
}

fn reply(body: &Value) -> Reply {
    Reply { status: 200, retry_after_seconds: None, body: body.to_string() }
}

fn failure(code: &str) -> Reply {
    reply(&json!({ "ok": false, "error": code }))
}
