//! Stored documents: `{"version": 1, "data": …}`.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// What Kiki keeps under one key of the host's state. The default is a key never written.
pub trait Document: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    const KEY: &'static str;
    const VERSION: u32 = 1;
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("was written by a newer Kiki (version {0})")]
    Newer(u32),
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub fn encode<T: Document>(data: &T) -> String {
    serde_json::to_string(&Envelope { version: T::VERSION, data })
        .expect("documents have only string keys")
}

pub fn decode<T: Document>(text: &str) -> Result<T, Unreadable> {
    match serde_json::from_str::<Envelope<T>>(text) {
        Ok(Envelope { version, data }) if version == T::VERSION => Ok(data),
        other => Err(why_unreadable(text, T::VERSION, other.err())),
    }
}

fn why_unreadable(text: &str, known: u32, error: Option<serde_json::Error>) -> Unreadable {
    match (serde_json::from_str(text), error) {
        (Ok(Versioned { version }), _) if version > known => Unreadable::Newer(version),
        (_, Some(error)) => Unreadable::Damaged(crate::text::one_line(&error.to_string(), 120)),
        (_, None) => Unreadable::Damaged("no such version".into()),
    }
}
