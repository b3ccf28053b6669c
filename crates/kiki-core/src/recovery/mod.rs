//! Recovery: why each issue is not moving, and the one thing that may be done about it.

mod cause;
mod remedy;
mod totals;

pub use cause::Cause;
pub use remedy::{Remedy, RunOutcome};
pub use totals::{EntryKind, Totals};
