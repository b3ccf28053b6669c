//! Kiki's Slack client. It does no I/O, reads no clock and never sleeps or retries: the caller
//! supplies a [`Transport`] and decides what to do about an [`Error`].

mod client;
pub mod emoji;
mod error;
mod message;
pub mod text;
mod ts;
mod workspace;

pub use client::{Client, Page, Post, Reply, Transport, Window};
pub use error::Error;
pub use message::{Message, Metadata, Reaction};
pub use ts::{BadTs, Ts};
pub use workspace::{Channel, Identity, User, is_channel_id, permalink};

/// Reads `null` as the default: other tools write it where Slack omits the key.
fn nullable<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    serde::Deserialize::deserialize(deserializer).map(Option::unwrap_or_default)
}
