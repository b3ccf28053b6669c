//! Rules in English.

mod chat;
mod corrections;
mod forms;
mod statements;
mod words;

pub use chat::in_chat;
pub use corrections::{complains, to_agent};

pub const TRIGGERS: &str = "always|never|ever|must|rule*|polic*|convention*|guideline*|norm|norms|\
    standard*|agree*|decision|process|practice|style|enforce|require|exception*|circumstances|\
    forward|henceforth|future|effective|starting|from now|from here|from this|from today|\
    from next|from monday|as of";
