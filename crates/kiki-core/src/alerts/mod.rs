//! Telling people about incidents, and taking their reactions and replies as requests.

mod asks;
pub mod digest;
mod hourly;
pub mod log;
pub mod message;
pub mod notice;
mod noticeboard;
mod stories;
mod threads;
pub mod webhook;

pub use asks::{Gesture, answer_in};
pub use noticeboard::{Alert, Ask, Named, Note, Noticeboard};
