//! From the saved JSON, as forms and people write it, to checked settings.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::{Invalid, Settings, rules, tokens};
use crate::text::one_line;

/// More than any section has fields.
const MOST_MISTAKES_IN_A_SECTION: usize = 50;

/// Paperclip's paths that need no company before them.
const PAGES: [&str; 7] = ["api", "auth", "company", "dashboard", "instance", "kiki", "onboarding"];

impl Settings {
    /// Blank and null fields take their defaults, and space around a value is dropped.
    pub fn parse(json: &str) -> Result<Self, Invalid> {
        let mut saved: Map<String, Value> = serde_json::from_str(json)
            .map_err(|_| Invalid::new("settings", "not a JSON object"))?;
        saved.retain(|_, value| tidy(value));
        let mut reader = Reader { saved, mistakes: Vec::new() };
        let paperclip_url = reader.section("paperclipUrl", rules::paperclip_url);
        Ok(Self {
            paperclip_url: paperclip_url.map(|url| Some(without_page(&url?))),
            reaper: reader.section("reaper", |_| Vec::new()),
            slack: reader.section("slack", rules::slack),
            alerts: reader.section("alerts", |_| Vec::new()),
            proposals: reader.section("proposals", rules::proposals),
            signals: reader.section("signals", |_| Vec::new()),
            guidance: reader.section("guidance", |_| Vec::new()),
            unknown_keys: reader.saved.keys().map(|key| tokens::shown(key)).collect(),
            mistakes: reader.mistakes,
        })
    }
}

/// People paste the address of whichever page they are on, such as `/ACM/dashboard`.
fn without_page(url: &str) -> String {
    let is_company = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_uppercase()) && !part.contains(char::is_lowercase)
    };
    let mut parts = url.split(['?', '#']).next().unwrap_or(url).split('/');
    let origin = Vec::from_iter(parts.by_ref().take(3));
    let path = parts.take_while(|part| !is_company(part) && !PAGES.contains(part));
    Vec::from_iter(origin.into_iter().chain(path.filter(|part| !part.is_empty()))).join("/")
}

/// Returns whether anything is left of the value.
fn tidy(value: &mut Value) -> bool {
    match value {
        Value::Null => return false,
        Value::String(text) => {
            *text = text.trim().to_owned();
            return !text.is_empty();
        }
        Value::Array(items) => items.retain_mut(tidy),
        Value::Object(fields) => fields.retain(|_, field| tidy(field)),
        Value::Bool(_) | Value::Number(_) => {}
    }
    true
}

struct Reader {
    /// The sections that have not been read yet.
    saved: Map<String, Value>,
    mistakes: Vec<Invalid>,
}

impl Reader {
    fn section<T: DeserializeOwned + Default>(
        &mut self,
        key: &str,
        broken_rules: fn(&T) -> Vec<Invalid>,
    ) -> Result<T, Invalid> {
        let Some(mut value) = self.saved.remove(key) else { return Ok(T::default()) };
        let mut mistakes = tokens::take_out(key, &mut value);
        let (section, unreadable) = readable_part(key, value);
        for broken in unreadable.into_iter().chain(broken_rules(&section)) {
            if mistakes.iter().all(|known| known.field != broken.field) {
                mistakes.push(broken);
            }
        }
        let first = mistakes.first().cloned();
        self.mistakes.extend(mistakes);
        first.map_or(Ok(section), Err)
    }
}

/// Serde stops at the first bad field, so each one is set aside and the rest is read again.
fn readable_part<T: DeserializeOwned + Default>(key: &str, mut value: Value) -> (T, Vec<Invalid>) {
    let mut mistakes = Vec::new();
    while mistakes.len() < MOST_MISTAKES_IN_A_SECTION {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(section) => return (section, mistakes),
            Err(error) => error,
        };
        let reason = match one_line(&error.inner().to_string(), 400) {
            reason if reason.starts_with("unknown field") => "Kiki has no such setting".into(),
            reason => reason,
        };
        let (Some(Segment::Map { key: name }), Some(fields)) =
            (error.path().iter().next(), value.as_object_mut())
        else {
            mistakes.push(Invalid::new(key, reason));
            break;
        };
        mistakes.push(Invalid::new(&one_line(&format!("{key}.{name}"), 80), reason));
        fields.remove(name);
    }
    (T::default(), mistakes)
}
