//! What a failed run's error means.

use kiki_signals::without_secrets;
use kiki_wit::types::Run;

use crate::{
    failure::{self, Kind, Meaning},
    quote,
    text::one_line,
};

#[derive(Debug)]
pub struct Fault {
    pub meaning: Meaning,
    pub likeness: String,
    /// Its first lines, without secrets.
    pub quote: Option<String>,
    /// On one line, cut, and without secrets. It stays inside Paperclip.
    pub error: Option<String>,
}

impl Fault {
    pub(super) fn of(adapter: &str, run: &Run) -> Self {
        let (code, error) = (run.error_code.as_deref(), run.error.as_deref().unwrap_or_default());
        let message = code.and_then(|code| error.strip_prefix(code)?.strip_prefix(": "));
        let words = message.unwrap_or(error);
        Self {
            meaning: failure::meaning(adapter, code, run.error_family.as_deref(), words),
            likeness: failure::likeness(code, words),
            quote: run.error.as_deref().and_then(quote::error),
            error: run.error.as_ref().map(|it| one_line(&without_secrets(it), 300)),
        }
    }

    /// Whether the error has a meaning, and no other than these.
    pub fn is(&self, kinds: &[Kind]) -> bool {
        let meant = &self.meaning.kinds;
        !meant.is_empty() && meant.iter().all(|kind| kinds.contains(kind))
    }

    pub fn is_likeliest(&self, kinds: &[Kind]) -> bool {
        self.meaning.kinds.first().is_some_and(|kind| kinds.contains(kind))
    }

    pub fn may_be(&self, kinds: &[Kind]) -> bool {
        self.meaning.kinds.iter().any(|kind| kinds.contains(kind))
    }

    /// ` with "the error"`, to follow "failed".
    pub fn with_quote(&self) -> String {
        self.quote.as_ref().map_or(String::new(), |it| format!(" with {}", quote::marked(it)))
    }
}
