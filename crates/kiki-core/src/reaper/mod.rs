//! Recovery: why each issue is not moving, and the one thing that may be done about it.
//!
//! A sweep brings the [`Ledger`] up to date with the open issues, [`diagnose`]s them, and asks
//! [`plan`] what is due. Each step is written to the ledger before it is taken.

mod blockers;
mod cause;
mod diagnose;
mod evidence;
pub mod explain;
mod ledger;
mod outage;
pub mod plan;
mod ration;
mod scene;
mod steps;
mod tally;
pub mod view;
pub mod wording;

pub use blockers::{DeadEnd, Root};
pub use cause::{Cause, Finding, Wait, Why};
pub use diagnose::diagnose;
pub use ledger::{Episode, Ledger, Memo, Stall};
pub use ration::Ration;
pub use scene::{Exemption, Exemptions, Scene};
pub use steps::{Attempt, WakeAnswer};
pub use tally::{Phase, Tally};

/// For what a sweep looks up once per issue: a tree spent half of a quiet sweep comparing ids.
/// It keeps the order of insertion, so decisions and stored text stay deterministic.
pub type ById<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
