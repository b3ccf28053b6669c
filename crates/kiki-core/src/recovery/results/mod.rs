//! What Kiki did and what came of it: the journal, and a total for each day.

mod archive;
mod journal;
mod news;
mod totals;

pub use archive::Archive;
pub use journal::{Day, Journal};
pub use news::{Entry, News, Outbox, Spent, Subject};
pub use totals::{EntryKind, Totals};
