//! What people are shown of recovery. A sweep saves it, so that reading it stays cheap.

mod checks;
mod index;
mod last_sweep;
mod last_words;
pub mod morning;
mod preview;
mod results;
mod shelf;
mod views;

pub use checks::{budget_check, fallbacks_check, lead_check, sweep_check, unknown_values_check};
pub use index::{Filter, Index};
pub use last_sweep::LastSweep;
pub use last_words::LastWords;
pub use preview::Rehearsal;
pub use results::{figures, journal_entry};
pub use shelf::{Reader, Unreadable};
pub use views::{Report, mend};
