//! Recovery: why each issue is not moving, and the one thing that may be done about it.
//!
//! A sweep brings the [`records`] up to date and makes one [`Assessment`]: a [`diagnosis`], the
//! [`incidents`] that it comes to, and the [`plan`] of what is due. Each action is saved among the
//! [`attempts`] before it is taken. An incident offers [`remedies`], which run as [`fixes`].
//! [`verify`] counts what came of it all, for the [`results`].

mod assessment;
pub mod attempts;
mod cause;
mod company;
mod cost;
pub mod diagnosis;
pub mod fallback;
mod fault;
mod fixed;
pub mod fixes;
pub mod incidents;
pub mod plan;
pub mod records;
pub mod remedies;
pub mod requests;
pub mod results;
pub mod steps;
pub mod verify;
pub mod wording;

pub use assessment::Assessment;
pub use cause::Cause;
pub use company::{ById, Company, Exemption, Exemptions, Listing, assigned_agent, can_be_woken};
pub use cost::Cost;
pub use remedies::Remedy;
