//! Recovery's sentences.

pub mod comments;
mod explain;
pub mod fallbacks;
mod obstacles;
mod reasons;

pub use explain::{Explanation, explain};
pub use obstacles::Mover;
pub use reasons::{grounds, no_lead, objection};
