//! Tokens, keys and webhooks' addresses that were put into a setting which is no secret.
//!
//! One set of patterns serves Kiki, which reads no such value, and the schema, by which Paperclip
//! refuses to save one and the page never shows one.

use kiki_signals::certain_secrets;
use regex_lite::Regex;
use serde_json::Value;

use super::Invalid;
use crate::text::one_line;

const MARK: &str = "[secret]";

/// Matches any text that holds one.
pub(crate) fn pattern() -> String {
    Vec::from_iter(certain_secrets(|_| true)).join("|")
}

/// Every hook reads the settings, so a pattern is compiled only if the text could match it.
fn holds_one(text: &str) -> bool {
    let matches = |pattern: String| Regex::new(&pattern).expect("a valid pattern").is_match(text);
    certain_secrets(|clue| text.contains(clue)).any(matches)
}

/// For a sentence that was stored while Kiki still quoted such settings.
pub fn without_tokens(sentence: String) -> String {
    if !holds_one(&sentence) {
        return sentence;
    }
    let is_hidden = |word: &&str| holds_one(word.trim_start_matches(['"', '#']));
    Vec::from_iter(sentence.split(' ').map(|it| if is_hidden(&it) { MARK } else { it })).join(" ")
}

/// Takes each setting that holds one out of a section, before anything can quote it.
pub(super) fn take_out(key: &str, section: &mut Value) -> Vec<Invalid> {
    let Value::Object(fields) = section else {
        let found = is_in(section).then(|| *section = Value::Null);
        return Vec::from_iter(found.map(|()| refusal(key)));
    };
    let mut refusals = Vec::new();
    fields.retain(|name, value| {
        let found = holds_one(name) || is_in(value);
        refusals.extend(found.then(|| refusal(&format!("{key}.{}", shown(name)))));
        !found
    });
    refusals
}

/// The name of a key that may be no setting's.
pub(super) fn shown(name: &str) -> String {
    if holds_one(name) { MARK.into() } else { one_line(name, 60) }
}

pub(crate) fn is_in(value: &Value) -> bool {
    match value {
        Value::String(text) => holds_one(text),
        Value::Array(items) => items.iter().any(is_in),
        Value::Object(fields) => fields.iter().any(|(name, it)| holds_one(name) || is_in(it)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

fn refusal(field: &str) -> Invalid {
    let what = match field {
        "slack.proxyUrl" => "a password or a token, which belongs in the Proxy login",
        "slack.caCertificates" => "a private key or a token",
        _ => "a token or a webhook's address, which belongs in a field of its own",
    };
    let reason = format!("it holds {what}. Every member can read this setting, so Kiki refuses it");
    Invalid::new(field, reason)
}
