//! Recovery: why each issue is not moving, and the one thing that may be done about it.
//!
//! A sweep brings the [`records`] up to date, makes a [`diagnosis`], and asks the [`plan`] what is
//! due. Each action is saved among the [`attempts`] before it is taken. What is left becomes
//! [`incidents`], whose remedies run as [`mends`]. [`verify`] finds out what came of it all, for
//! the [`results`].

pub mod attempts;
mod cause;
mod company;
pub mod diagnosis;
mod fix;
pub mod incidents;
pub mod mends;
pub mod plan;
pub mod records;
mod remedy;
pub mod results;
pub mod verify;
pub mod wording;

pub use cause::Cause;
pub use company::{ById, Company, Exemption, Exemptions, Listing, can_be_woken};
pub use remedy::{Remedy, RunOutcome};
