//! A company's settings. A mistake in one section stops that feature alone.

mod fields;
mod form;
mod labels;
mod parse;

pub use fields::{AskBy, Guidance, Mode, Proposals, Reaper, Signals, Slack};
pub use form::schema;
pub use labels::{about, label};

use crate::time::{MINUTE, Span};

/// A setting that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {reason}.")]
pub struct Invalid {
    pub field: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Without a closing slash.
    pub paperclip_url: Result<Option<String>, Invalid>,
    pub reaper: Result<Reaper, Invalid>,
    pub slack: Result<Slack, Invalid>,
    pub proposals: Result<Proposals, Invalid>,
    pub signals: Result<Signals, Invalid>,
    pub guidance: Result<Guidance, Invalid>,
    unknown_keys: Vec<String>,
}

impl Settings {
    pub fn errors(&self) -> Vec<&Invalid> {
        let sections = [
            self.paperclip_url.as_ref().err(),
            self.reaper.as_ref().err(),
            self.slack.as_ref().err(),
            self.proposals.as_ref().err(),
            self.signals.as_ref().err(),
            self.guidance.as_ref().err(),
        ];
        sections.into_iter().flatten().collect()
    }

    /// Sentences about settings that work, but probably not as meant.
    pub fn warnings(&self) -> Vec<String> {
        let unknown = |key| format!("{key}: Kiki has no such setting and ignores it.");
        let mut warnings: Vec<String> = self.unknown_keys.iter().map(unknown).collect();
        if let Ok(reaper) = &self.reaper
            && reaper.mode != Mode::Off
            && reaper.stall_after < Span(5 * MINUTE)
        {
            warnings.push(format!(
                "reaper.stallAfter: {} is under five minutes, so reminders may race Paperclip's \
                 own retries. Use it for demos and tests only.",
                reaper.stall_after
            ));
        }
        warnings
    }

    /// Where people open an issue, if `paperclipUrl` says where Paperclip is.
    pub fn issue_url(&self, identifier: &str) -> Option<String> {
        let base = self.paperclip_url.as_ref().ok()?.as_ref()?;
        let (company_prefix, _) = identifier.rsplit_once('-')?;
        Some(format!("{base}/{company_prefix}/issues/{identifier}"))
    }
}
