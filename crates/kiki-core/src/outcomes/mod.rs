//! What came of Kiki's wakes and reports. A recovery is counted only when progress followed.

mod follow;
mod journal;
mod pulse;

pub use follow::FollowedWake;
pub use journal::{Entry, Journal, Kind, News, Totals};
pub use pulse::Pulse;
