//! An issue's saved conversation, and the overrides that give it another.
//!
//! The default engine keeps one conversation for each configuration, and ignores a request for a
//! new one. Every other adapter keeps one for the issue, and drops it on request.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Issue, World};
use crate::journal::{Fact, KIKI};
use crate::scenario::Adapter;

/// The reason of a wake for which Paperclip drops the saved session.
pub const FRESH_SESSION_REASON: &str = "issue_assigned";

/// The overrides that Kiki is shown.
const SHOWN: [&str; 4] = ["engine", "mode", "model", "nonInteractivePermissions"];
const ONESHOT_RESUMED: &str = "acpx_session_init_failed: Internal error";

/// What tells one of the default engine's conversations from another.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fingerprint {
    model: Option<String>,
    fails_on_permissions: bool,
}

#[derive(Default)]
pub struct Sessions {
    /// Every run that resumes one of these fails with its error.
    broken: BTreeMap<Fingerprint, String>,
    /// The latest run had `mode = "oneshot"`.
    was_oneshot: bool,
}

impl Issue {
    pub fn override_of(&self, key: &str) -> Option<&str> {
        self.adapter_overrides["adapterConfig"][key].as_str()
    }

    pub fn shown_overrides(&self) -> Vec<(String, String)> {
        let pair = |key: &str| Some((key.into(), self.override_of(key)?.into()));
        SHOWN.into_iter().filter_map(pair).collect()
    }

    fn set_override(&mut self, key: &str, value: Option<&str>) {
        let config = &mut self.adapter_overrides["adapterConfig"];
        match value {
            Some(value) => config[key] = value.into(),
            None => drop(config.as_object_mut().and_then(|config| config.remove(key))),
        }
        if config.as_object().is_none_or(|config| config.is_empty()) {
            self.adapter_overrides = Value::Null;
        }
    }
}

impl World {
    pub fn change_override(&mut self, number: usize, who: &str, key: &str, value: Option<&str>) {
        let before = self.issues[number].override_of(key).map(String::from);
        if before.as_deref() != value {
            let (on_default_engine, is_the_model) =
                (self.has_default_engine(number), key == "model");
            let (key, value) = (key.into(), value.map(String::from));
            let fact = Fact::Overrode { key, before, value, on_default_engine };
            self.record(who, Some(number), String::new(), fact);
            if is_the_model {
                let issue = &mut self.issues[number];
                issue.has_spare_model = who == KIKI && !issue.has_spare_model;
            }
        }
        self.issues[number].set_override(key, value);
    }

    /// Paperclip's REST API replaces all of an issue's overrides at once.
    pub(super) fn replace_overrides(&mut self, number: usize, who: &str, overrides: &Value) {
        for key in SHOWN {
            self.change_override(number, who, key, overrides["adapterConfig"][key].as_str());
        }
        self.issues[number].adapter_overrides = overrides.clone();
    }

    /// Whether its assignee runs on the engine that keeps a conversation for each configuration.
    pub fn has_default_engine(&self, number: usize) -> bool {
        let issue = &self.issues[number];
        self.adapter_on(number).is_some_and(|adapter| {
            ["claude_local", "codex_local", "gemini_local"].contains(&adapter.name_in_paperclip())
                && issue.override_of("engine").or(adapter.engine()) != Some("cli")
        })
    }

    pub(super) fn break_session(&mut self, number: usize, error: &str) {
        let fingerprint = self.fingerprint(number);
        self.issues[number].sessions.broken.insert(fingerprint, error.into());
        self.issues[number].last_session_error = Some(error.into());
    }

    /// The error with which the issue's next run would fail, unless it asks for a new session.
    pub fn session_error(&self, number: usize) -> Option<&str> {
        let sessions = &self.issues[number].sessions;
        if self.is_oneshot(number) {
            // Paperclip asks Codex to resume a conversation that was never saved.
            let fails = sessions.was_oneshot && self.adapter_on(number) == Some(Adapter::Codex);
            return fails.then_some(ONESHOT_RESUMED);
        }
        sessions.broken.get(&self.fingerprint(number)).map(String::as_str)
    }

    /// Opens the session for a run that starts, and gives the error that this run will fail with.
    pub(super) fn open_session(&mut self, number: usize, asks_for_new: bool) -> Option<String> {
        if asks_for_new && self.has_default_engine(number) {
            self.issues[number].sessions.was_oneshot = false;
        } else if asks_for_new {
            self.issues[number].sessions = Sessions::default();
        }
        let error = self.session_error(number).map(String::from);
        self.issues[number].sessions.was_oneshot = self.is_oneshot(number);
        error
    }

    fn adapter_on(&self, number: usize) -> Option<Adapter> {
        Some(self.agents.get(self.issues[number].agent()?)?.adapter)
    }

    fn is_oneshot(&self, number: usize) -> bool {
        self.has_default_engine(number)
            && self.issues[number].override_of("mode") == Some("oneshot")
    }

    fn fingerprint(&self, number: usize) -> Fingerprint {
        let issue = &self.issues[number];
        if !self.has_default_engine(number) {
            return Fingerprint::default();
        }
        Fingerprint {
            model: issue.override_of("model").map(String::from),
            fails_on_permissions: issue.override_of("nonInteractivePermissions") == Some("fail"),
        }
    }
}
