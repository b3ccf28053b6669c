//! Kiki's Slack client. It does no I/O, reads no clock and never sleeps or retries: the caller
//! supplies a [`Transport`] and decides what to do about an [`Error`].

mod client;
pub mod emoji;
mod error;
mod lenient;
mod message;
pub mod text;
mod ts;
mod workspace;

pub use client::{Client, Page, Post, Reply, Transport, Window};
pub use error::Error;
pub use message::{Message, Metadata, Reaction};
pub use ts::{BadTs, Ts};
pub use workspace::{Channel, Identity, User, is_channel_id, permalink};
