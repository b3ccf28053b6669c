//! What Kiki may repeat, outside Paperclip, of what agents, programs and people wrote inside it.
//!
//! No list of patterns knows every way to write a password, so Kiki quotes little: plain prose and
//! an error's first lines. A `…` stands wherever something was left out.

mod code;
mod excerpts;
mod markdown;
mod marks;

pub use excerpts::{error, passage, title, words};
pub use markdown::readable;
pub use marks::{Readers, inside, inside_json, marked, outside};
