//! The kinds of value that settings have, as people type them.

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

const LARGEST_COUNT: u64 = 100_000;

/// A list, whose entries may themselves be typed as `a, b`.
pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let entries = match Value::deserialize(deserializer)? {
        Value::String(entry) => vec![entry],
        other => Vec::deserialize(other).map_err(Error::custom)?,
    };
    let words = entries.iter().flat_map(|entry| entry.split([',', ' ', '\n']));
    Ok(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
}

pub fn count<'de, D: Deserializer<'de>, const LEAST: u64>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let typed = Value::deserialize(deserializer)?;
    match typed.as_u64() {
        Some(count) if (LEAST..=LARGEST_COUNT).contains(&count) => Ok(count as u32),
        _ => Err(Error::custom(format_args!(
            "{typed} is not a whole number from {LEAST} to {LARGEST_COUNT}"
        ))),
    }
}

/// Whether a secret is set. The host says `true` for one, and a string for a value in plain text.
pub fn secret<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(_) => Err(Error::custom(
            "it is saved as plain text, which every member of the company can read, so Kiki does \
             not use it. An instance admin can move it into a secret on Kiki's page",
        )),
        secret => Ok(secret != false),
    }
}
