//! Rules in English chat. Most sentences there with "should" or "make sure" help one person, so
//! only one that calls itself a rule, or says "always" or "never", is taken.

use super::{forms::*, words::*};
use crate::rules::{
    sentence::{Sentence, first_word},
    strength::Strength,
};
use crate::text::Cues;

/// A longer sentence argues or explains.
const MAX_WORDS: usize = 24;

/// `is_help`: its message is a reply to one person, or a long explanation.
pub fn in_chat(s: &Sentence, is_help: bool) -> Strength {
    static ORDERS: Cues = Cues::new("always|never|don't ever|do not ever|we always|we never");
    static EVERY: Cues = Cues::new("every|all|each");
    let opening = &s.folded[2..];
    let is_sure = match form_of(s) {
        Some(Form::Announced) => s.words <= MAX_WORDS || s.label.is_some(),
        Some(Form::Universal) if ORDERS.opens(opening) || s.has(&DECLARES) => {
            s.words <= MAX_WORDS && !is_help
        }
        Some(Form::Universal) => false,
        Some(Form::Duty) if EVERY.opens(opening) && s.has(&MUST) => {
            // "Must have restarted" is a guess.
            let guesses = s
                .folded
                .split_once(" must have ")
                .is_some_and(|(_, it)| first_word(it).ends_with("ed"));
            s.words <= MAX_WORDS && !is_help && s.has(&WORK) && !guesses
        }
        _ => return Strength::None,
    };
    Strength::of(true, !is_sure)
}
