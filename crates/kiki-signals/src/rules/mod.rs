//! Finds the sentences of a message that state a team rule.
//!
//! Each language asks the same two things of a sentence. Is it *directive*: an order, a duty, a
//! ban or a decision? Is it *standing*: meant for every case, not for today's? Some forms are both
//! at once ("never …", "〜禁止"); a plain request needs a sign of scope ("every", "avant de") or a
//! word of the trade. Questions, habits, thanks, hearsay, jokes and pasted errors are ruled out.

mod english;
mod french;
mod japanese;
mod korean;
mod sentence;

use crate::text::{Cues, Piece, pieces, plain, redact};
use sentence::{Sentence, sentences};

/// A longer sentence is an explanation, and too long for guidance.
pub const MAX_CONVENTION_CHARS: usize = 280;
const MAX_PER_MESSAGE: usize = 10;

/// Every sentence that a language can accept holds one of these, so other messages are skipped.
pub(crate) const TRIGGERS: [&str; 4] =
    [english::TRIGGERS, french::TRIGGERS, korean::TRIGGERS, japanese::TRIGGERS];

static LAUGHTER: Cues = Cues::new(
    "lol|lmao|rofl|haha*|hehe*|jk|kidding|mdr|ptdr|blague|je plaisante|ㅋㅋ|농담|笑^|冗談|ww|www|\
     w$",
);
const LAUGHING_EMOJI: &str = "joy rofl laughing rolling_on_the_floor_laughing stuck_out_tongue \
    stuck_out_tongue_winking_eye trollface troll clown_face upside_down_face zany_face";

/// The rules that a message states, fit to be stored.
pub fn conventions_in(text: &str) -> Vec<String> {
    let plain = plain(text);
    let rules = sentences(&plain).filter(|it| states_rule(it) && !it.is_pasted_error());
    let mut found: Vec<_> = rules.take(MAX_PER_MESSAGE).map(|it| redact(it.written)).collect();
    found.retain(|rule| rule.chars().count() <= MAX_CONVENTION_CHARS);
    let is_joke = || laughs(text) || sentences(&plain).any(|sentence| sentence.has(&LAUGHTER));
    if found.is_empty() || is_joke() { Vec::new() } else { found }
}

fn laughs(text: &str) -> bool {
    let is_laughing = |name| LAUGHING_EMOJI.split(' ').any(|emoji| emoji == name);
    text.contains(['😂', '🤣', '😜', '🙃'])
        || pieces(text).any(|piece| matches!(piece, Piece::Emoji(name) if is_laughing(name)))
}

fn states_rule(sentence: &Sentence) -> bool {
    if sentence.is_question() {
        false
    } else if sentence.has_hangul {
        korean::states_rule(sentence)
    } else if sentence.has_japanese {
        japanese::states_rule(sentence)
    } else if french::is_french(sentence) {
        french::states_rule(sentence)
    } else {
        english::states_rule(sentence)
    }
}
