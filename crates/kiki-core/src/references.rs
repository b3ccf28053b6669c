//! An issue's name inside one of Kiki's sentences.
//!
//! An issue can turn private after a sentence about it was stored. So the sentence holds a
//! reference, which is resolved each time that it leaves Kiki. Other people's words hold none, and
//! are never rewritten.

use serde_json::Value;

/// Unicode keeps these two for a program's internal use.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

pub const HIDDEN: &str = "a hidden issue";

/// A reference to the issue with this identifier, such as `KIK-7`.
pub fn to(identifier: &str) -> String {
    format!("{OPEN}{identifier}{CLOSE}")
}

/// The identifiers that a text refers to.
pub fn within(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPEN)
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(CLOSE)?.0))
        .filter(|it| !it.is_empty())
}

/// The text as people may read it. A reference that was cut short is left out.
pub fn resolve(text: &str, hidden: &[String]) -> String {
    let mut pieces = text.split(OPEN);
    let mut resolved = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (name, rest) = piece
            .split_once(CLOSE)
            .unwrap_or_else(|| ("", piece.trim_start_matches(is_in_identifier)));
        resolved += if hidden.iter().any(|it| it == name) { HIDDEN } else { name };
        resolved += rest;
    }
    resolved
}

/// For a migration: makes a reference of each word like `KIK-7` in a document's sentences.
pub fn add_to_sentences(data: &mut Value) {
    match data {
        Value::Array(items) => items.iter_mut().for_each(add_to_sentences),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("text" | "headline" | "label" | "detail" | "what", Value::String(text)) => {
                        *text = with_references(text);
                    }
                    (_, value) => add_to_sentences(value),
                }
            }
        }
        _ => {}
    }
}

fn with_references(text: &str) -> String {
    let pieces = text.split_inclusive(|it| !is_in_identifier(it)).map(|piece| {
        let word = piece.trim_end_matches(|it| !is_in_identifier(it));
        match word.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u32>().is_ok()) {
            true => to(word) + &piece[word.len()..],
            false => piece.to_owned(),
        }
    });
    pieces.collect()
}

fn is_in_identifier(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '-'
}
