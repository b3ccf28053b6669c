//! From Slack's markup and from Markdown to words that can be matched.

mod cues;
mod fold;
mod markdown;
mod markup;
mod matcher;
mod scrub;
mod secrets;

pub(crate) use cues::{Cues, spellings};
pub use fold::normalised;
pub(crate) use fold::{Script, Word, fold, is_cjk};
pub(crate) use markdown::plain_comment;
pub use markdown::scrub_comment;
pub(crate) use markup::{Piece, list_item, pieces};
pub(crate) use matcher::Matcher;
pub(crate) use scrub::{CUT, label, plain};
pub use scrub::{placeholder_in, redact, redact_comment, scrub, visible};
pub use secrets::{Screen, certain_secrets, is_function_word, without_odd_words, without_secrets};
