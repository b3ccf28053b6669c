//! Why a hook or a route could not do its job.

use kiki_core::{api::Refusal, quote, references, settings::Invalid};
use kiki_wit::{hooks::Response, types::HostError};

use crate::sentences::for_paperclip;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// The HTTP status, should a route have asked.
    pub status: u16,
    /// A sentence for the operator, or for the agent that called.
    pub message: String,
}

impl Failure {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    /// The message as it leaves Kiki. It names no issue if Paperclip cannot say which are hidden.
    pub fn told(&self) -> String {
        for_paperclip(&self.message).unwrap_or_else(|_| {
            let all = Vec::from_iter(references::within(&self.message).map(String::from));
            quote::inside(&references::resolve(&self.message, &all))
        })
    }

    pub fn into_response(self) -> Response {
        let body = serde_json::json!(Refusal { error: self.told() }).to_string();
        Response { status: self.status, body }
    }
}

impl From<&Invalid> for Failure {
    fn from(invalid: &Invalid) -> Self {
        Self::new(409, invalid.to_string())
    }
}

/// A host's error as the end of a sentence.
pub fn describe(error: &HostError) -> String {
    match error {
        HostError::NotFound => "it does not exist".into(),
        HostError::Unsupported => "this host has no such call".into(),
        HostError::Refused(why) | HostError::Unavailable(why) => why.trim_end_matches('.').into(),
        HostError::OutcomeUnknown(why) => format!("no answer came ({why})"),
    }
}

pub trait CouldNot<T> {
    /// `action` completes "Kiki could not …".
    fn could_not(self, action: &str) -> Result<T, Failure>;
}

impl<T> CouldNot<T> for Result<T, HostError> {
    fn could_not(self, action: &str) -> Result<T, Failure> {
        self.map_err(|error| host_failure(action, &error))
    }
}

fn host_failure(action: &str, error: &HostError) -> Failure {
    let status = if *error == HostError::NotFound { 404 } else { 503 };
    Failure::new(status, format!("Kiki could not {action}: {}.", describe(error)))
}
