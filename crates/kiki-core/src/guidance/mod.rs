//! From what people say to rules that the board approves, and into each agent's instructions.
//!
//! Slack's [`kiki_signals::Profile`] and the [`Corrections`] hold [`statement`]s. The [`Catalog`]
//! groups them into conventions beside their [`Reviews`], and a [`Composer`] makes each agent's text.

pub mod block;
mod catalog;
pub mod checks;
pub mod collection;
mod compose;
pub mod corrections;
pub mod editor;
mod entry;
pub mod inbox;
mod issued;
mod lines;
mod listing;
mod neighbours;
mod reviews;
pub mod statement;
pub mod view;
mod wording;

pub use catalog::Catalog;
pub use collection::Progress;
pub use compose::{Composed, Composer, MAX_HABIT_CHARS};
pub use corrections::Corrections;
pub use entry::Entry;
pub use issued::{Basis, Delivery, Given, Issued, is_time_to_recheck};
pub use lines::{Line, audience};
pub use reviews::{Review, Reviews};
pub use wording::{Refusal, roles};

use kiki_signals::Profile;
use serde_json::Value;

use crate::stored::Document;

/// The key of a second profile, of what was pushed alone. It stays when Slack is no longer read.
pub const PUSHED_KEY: &str = "profile-pushed";

impl Document for Profile {
    const KEY: &'static str = "profile";
    const VERSION: u32 = 3;

    /// Version 1 called every candidate strong, and version 2 those that were said in passing.
    fn migrate(_: u32, data: Value) -> serde_json::Result<Value> {
        let mut profile: Self = serde_json::from_value(data)?;
        profile.judge_again();
        serde_json::to_value(profile)
    }
}
