//! What came of Kiki's wakes and fixes, for the totals. Only an agent's own progress counts as a success.

mod episodes;
mod wakes;

pub use episodes::{awaiting_their_fate, remember};
pub use wakes::{own_run, ripe_wakes, settle_wake};
