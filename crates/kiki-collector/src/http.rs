//! What calls to Slack and to Paperclip have in common: an address, a token and an agent.

use std::time::Duration;

use kiki_http::Uri;
use subtle::ConstantTimeEq;
use ureq::{Agent, RequestBuilder, typestate::WithBody};

use crate::failure::Failure;

/// Longer than the 30 seconds that Paperclip gives a plugin, so that its own error arrives.
const TIMEOUT: Duration = Duration::from_secs(45);

/// A secret. It has no `Debug` or `Display`, so that no message can hold it by accident.
pub struct Token(String);

impl Token {
    /// None if the variable is unset or blank.
    pub fn from_env(variable: &str) -> Result<Option<Self>, Failure> {
        let value = std::env::var_os(variable).unwrap_or_default();
        let token = value.to_string_lossy().trim().to_owned();
        if !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Failure::BadInput(format!(
                "{variable} holds a space or another character that no token has. Copy it again."
            )));
        }
        Ok((!token.is_empty()).then_some(Self(token)))
    }

    /// For text from a server, which may quote the request that it refused.
    pub fn hide_in(&self, text: &str) -> String {
        // A stand-in such as `ok` is no secret, and replacing it would garble the text.
        if self.0.len() < 8 { text.to_owned() } else { text.replace(&self.0, "[secret]") }
    }

    /// Takes as long wherever the two differ.
    pub fn matches(&self, other: &str) -> bool {
        self.0.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

pub struct Server {
    /// Without a trailing slash.
    base: String,
    agent: Agent,
    pub uri: Uri,
}

impl Server {
    /// `setting` names where the address came from. No error quotes it, as it may hold a password.
    pub fn new(setting: &str, address: &str) -> Result<Self, Failure> {
        let refuse = |why: &str| Failure::BadInput(format!("{setting} {why}."));
        let base = address.trim().trim_end_matches('/');
        let uri = base.parse::<Uri>().ok();
        let uri = uri.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri =
            uri.ok_or_else(|| refuse("must be an address that starts with https:// or http://"))?;
        if base.contains(['@', '?', '#']) {
            return Err(refuse("must hold no user name, password, query or fragment"));
        }
        Ok(Self { base: base.to_owned(), agent: kiki_http::agent(&uri, TIMEOUT), uri })
    }

    pub fn base(&self) -> &str {
        &self.base
    }

    pub fn post(&self, path: &str, token: Option<&Token>) -> RequestBuilder<WithBody> {
        let request = self.agent.post(format!("{}/{path}", self.base));
        match token {
            Some(Token(token)) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }
}

/// Whether a request that failed this way never reached the server.
pub fn was_not_sent(error: &ureq::Error) -> bool {
    use ureq::{Error, Timeout};
    match error {
        Error::Io(error) => error.kind() == std::io::ErrorKind::ConnectionRefused,
        Error::Timeout(stage) => matches!(stage, Timeout::Resolve | Timeout::Connect),
        Error::HostNotFound | Error::ConnectionFailed | Error::ConnectProxyFailed(_) => true,
        _ => false,
    }
}
