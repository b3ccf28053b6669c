//! Stalls that reminders cannot cure, grouped by their root so that a person is told once.

mod alerts;
mod book;
mod group;
pub mod message;
pub mod view;

pub use alerts::{Alert, Digest};
pub use book::{Attention, Book, Ending, Incident};
pub use group::{Report, group};
