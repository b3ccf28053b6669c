//! The ways in which a run can end.

use crate::bindings::types::RunState;

#[derive(Clone)]
pub struct Ending {
    pub state: RunState,
    /// `CODE: MESSAGE`, or either. A cancelled run without one was stopped by a person.
    pub error: Option<String>,
    pub resets_at: Option<i64>,
}

impl Ending {
    pub const STOPPED_BY_PERSON: Ending =
        Ending { state: RunState::Cancelled, error: None, resets_at: None };

    pub fn cancelled_by_host(code: &str) -> Self {
        Ending { error: Some(code.into()), ..Self::STOPPED_BY_PERSON }
    }
}

/// An error's code, if it has one, and its message.
pub fn split_error(error: &str) -> (Option<&str>, &str) {
    let (code, message) = error.split_once(": ").unwrap_or((error, error));
    let is_code = code.starts_with(|it: char| it.is_ascii_lowercase())
        && code.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '_');
    if is_code { (Some(code), message) } else { (None, error) }
}
