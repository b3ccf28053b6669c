//! From the company profile to a few lines for each agent, and into its instructions file.

pub mod block;
pub mod checks;
pub mod collection;
mod compose;
mod issued;
mod lines;
mod reviews;
pub mod view;

pub use collection::Progress;
pub use compose::{Composed, MAX_CHARS, compose};
pub use issued::{Basis, Delivery, Given, Issued};
pub use lines::{Audience, Line};
pub use reviews::{Action, Decision, Refusal, Review, ReviewState, Reviews};

use crate::stored::Document;

impl Document for kiki_signals::Profile {
    const KEY: &'static str = "profile";
}
