//! A company's settings. A mistake in one section stops that feature alone.

mod fields;
mod labels;
mod parse;
mod rules;
pub(crate) mod tokens;
pub(crate) mod values;

use serde::Serialize;
use ts_rs::TS;

pub(crate) use fields::Form;
pub use fields::{
    Alerts, AskBy, FallbackEntry, Guidance, Mode, Proposals, Reaper, Signals, Slack, WebhookFormat,
};
pub use labels::{about, label};

use crate::time::{MINUTE, Span};

/// A setting that cannot be used or, as a warning, probably does not do what was meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS, thiserror::Error)]
#[error("{}.", about(field, reason))]
pub struct Invalid {
    /// The dotted key.
    pub field: String,
    /// In lower case and with no full stop.
    pub reason: String,
}

impl Invalid {
    pub fn new(field: &str, reason: impl Into<String>) -> Self {
        Self { field: field.into(), reason: reason.into() }
    }
}

/// A section with mistakes holds the first of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Without a closing slash, or the page of Paperclip's that it was copied from.
    pub paperclip_url: Result<Option<String>, Invalid>,
    pub reaper: Result<Reaper, Invalid>,
    pub slack: Result<Slack, Invalid>,
    pub alerts: Result<Alerts, Invalid>,
    pub proposals: Result<Proposals, Invalid>,
    pub signals: Result<Signals, Invalid>,
    pub guidance: Result<Guidance, Invalid>,
    mistakes: Vec<Invalid>,
    unknown_keys: Vec<String>,
}

impl Settings {
    /// Every mistake, at most one for a field.
    pub fn errors(&self) -> &[Invalid] {
        &self.mistakes
    }

    /// Settings that work, but probably not as meant.
    pub fn warnings(&self) -> Vec<Invalid> {
        let unknown = |key: &String| Invalid::new(key, "Kiki has no such setting and ignores it");
        let mut warnings: Vec<_> = self.unknown_keys.iter().map(unknown).collect();
        if let Ok(reaper) = &self.reaper
            && reaper.mode != Mode::Off
            && reaper.stall_after < Span(5 * MINUTE)
        {
            let reason = format!(
                "{} is under five minutes, so reminders may race Paperclip's own retries. Use it \
                 for demos and tests only",
                reaper.stall_after
            );
            warnings.push(Invalid::new("reaper.stallAfter", reason));
        }
        warnings
    }

    /// Where people open an issue, if `paperclipUrl` says where Paperclip is.
    pub fn issue_url(&self, identifier: &str) -> Option<String> {
        let base = self.paperclip_url.as_ref().ok()?.as_ref()?;
        let (company_prefix, _) = identifier.rsplit_once('-')?;
        Some(format!("{base}/{company_prefix}/issues/{identifier}"))
    }

    /// Where people open Kiki's page of the company with this prefix, or one incident on it.
    pub fn page_url(&self, company_prefix: &str, incident: Option<&str>) -> Option<String> {
        let base = self.paperclip_url.as_ref().ok()?.as_ref()?;
        let query = incident.map_or(String::new(), |id| format!("?incident={id}"));
        Some(format!("{base}/{company_prefix}/kiki{query}"))
    }
}
