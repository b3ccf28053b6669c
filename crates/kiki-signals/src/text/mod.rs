//! From Slack's markup to words that can be matched.

mod cues;
mod fold;
mod markup;
mod matcher;
mod scrub;

pub(crate) use cues::{Cues, spellings};
pub use fold::normalised;
pub(crate) use fold::{Script, Word, fold, is_cjk};
pub(crate) use markup::{Piece, pieces};
pub(crate) use matcher::Matcher;
pub use scrub::scrub;
pub(crate) use scrub::{plain, redact};
