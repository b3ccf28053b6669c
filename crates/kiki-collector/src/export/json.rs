//! Every file of an export is one JSON list.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::files::Entry;

const MAX_QUOTED_CHARS: usize = 160;

/// The items that could be read, and what was wrong if that is not all of them.
pub struct List<T> {
    pub items: Vec<T>,
    pub damage: Option<String>,
}

/// Reads file after file through one buffer.
#[derive(Default)]
pub struct Lists {
    buffer: Vec<u8>,
}

impl Lists {
    pub fn read<T: DeserializeOwned>(&mut self, entry: &Entry) -> List<T> {
        if let Err(error) = entry.read(&mut self.buffer) {
            return unread(&error.to_string());
        }
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&self.buffer);
        if malformed {
            return unread(&format!("not valid {}", encoding.name()));
        }
        match serde_json::from_str(&text) {
            Ok(items) => List { items, damage: None },
            Err(error) => salvage(&text, &error),
        }
    }
}

/// Takes the items one by one, so that a bad one costs only itself.
fn salvage<T: DeserializeOwned>(text: &str, first_error: &serde_json::Error) -> List<T> {
    let entries: Vec<&RawValue> = match serde_json::from_str(text) {
        Ok(entries) => entries,
        Err(error) if error.is_eof() => return unread("it ends early"),
        Err(error) if error.is_data() => return unread("not a JSON list"),
        Err(error) => return unread(&error.to_string()),
    };
    let entries: Vec<_> = entries.into_iter().filter(|entry| entry.get() != "null").collect();
    let items: Vec<T> =
        entries.iter().filter_map(|entry| serde_json::from_str(entry.get()).ok()).collect();
    let lost = entries.len() - items.len();
    let damage = (lost > 0).then(|| {
        // The error may quote a value, which is someone's text.
        let why = kiki_signals::scrub(&first_error.to_string());
        let why: String = why.chars().take(MAX_QUOTED_CHARS).collect();
        format!("Damaged: {lost} of its {} entries could not be read ({why}).", entries.len())
    });
    List { items, damage }
}

fn unread<T>(why: &str) -> List<T> {
    List { items: Vec::new(), damage: Some(format!("Damaged and not read ({why}).")) }
}
