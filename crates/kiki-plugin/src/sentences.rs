//! Kiki's sentences on their way out. An issue that they refer to may have gone out of sight since.

use std::collections::BTreeSet;

use kiki_core::{quote, references};
use kiki_wit::{tracker, types::HostError};

/// Those of the issues that these texts refer to which may no longer be named.
pub fn hidden_in<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>, HostError> {
    let named: BTreeSet<_> = texts.into_iter().flat_map(references::within).collect();
    let named = Vec::from_iter(named.into_iter().map(String::from));
    if named.is_empty() { Ok(named) } else { tracker::concealed(&named) }
}

/// Names each issue that may still be seen, and no other.
pub fn with_names(text: &str) -> Result<String, HostError> {
    Ok(references::resolve(text, &hidden_in([text])?))
}

/// A sentence as it is written into Paperclip.
pub fn for_paperclip(text: &str) -> Result<String, HostError> {
    Ok(quote::inside(&with_names(text)?))
}

/// Adds a line to the company's activity log. An empty `issue` is none.
pub fn log_activity(issue: &str, line: &str) -> Result<(), HostError> {
    tracker::log_activity(Some(issue).filter(|id| !id.is_empty()), &for_paperclip(line)?)
}
