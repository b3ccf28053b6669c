//! Stored documents, `{"version": 1, "data": …}`, and how older ones are brought up to date.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

/// What Kiki keeps under one key of the host's state. The default is a key never written.
pub trait Document: Serialize + DeserializeOwned + Default {
    const KEY: &'static str;
    /// Raised for any change that an earlier Kiki could not read or would drop.
    const VERSION: u32 = 1;

    /// Turns the data of version `from` into that of the next. A version that only adds enum cases,
    /// or fields with defaults, needs nothing here.
    fn migrate(_from: u32, data: Value) -> serde_json::Result<Value> {
        Ok(data)
    }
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

pub fn encode<T: Document>(data: &T) -> String {
    serde_json::to_string(&Envelope { version: T::VERSION, data })
        .expect("documents have only string keys")
}

/// Opens a document of this version or of any earlier one.
pub fn decode<T: Document>(text: &str) -> Result<T, Unreadable> {
    // A newer Kiki may keep its data elsewhere.
    let Envelope::<Option<&RawValue>> { version, data } = serde_json::from_str(text)?;
    let data = data.unwrap_or(RawValue::NULL);
    match version {
        0 => Err(Unreadable::Damaged("no such version".into())),
        _ if version > T::VERSION => Err(Unreadable::Newer(version)),
        _ if version == T::VERSION => Ok(serde_json::from_str(data.get())?),
        _ => {
            let stored = serde_json::from_str(data.get())?;
            let migrated = (version..T::VERSION).try_fold(stored, |it, from| T::migrate(from, it));
            Ok(serde_json::from_value(migrated?)?)
        }
    }
}

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(crate::text::one_line(&error.to_string(), 120))
    }
}
