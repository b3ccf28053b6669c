//! What the message around a sentence says about it: a joke, a notice or a pasted document.

use super::{
    sentence::{Sentence, sentences},
    strength::Strength,
};
use crate::text::{Cues, Piece, list_item, pieces};

/// A message with more is a document or an essay.
const MAX_CHARS: usize = 1000;
const MAX_LIST_ITEMS: usize = 10;
/// A message with more explains something.
const MAX_BRIEF_CHARS: usize = 300;

static LAUGHTER: Cues = Cues::new("lol|lmao|rofl|haha*|hehe*|mdr|ptdr|ㅋㅋ|笑^|ww|www|w$");
static KIDDING: Cues = Cues::new("jk|kidding|blague|je plaisante|농담|冗談");
const LAUGHING_EMOJI: &str = "joy rofl laughing rolling_on_the_floor_laughing stuck_out_tongue \
    stuck_out_tongue_winking_eye trollface troll clown_face upside_down_face zany_face";
/// A rule that is said with a laugh is still one if it is about this.
static SERIOUS: Cues = Cues::new(
    "commit*|push*|merge$|merging|rebas*|squash*|deploy*|pr|prs|branch*|main|test*|review*|ticket*|\
     secret*|migration*|prod|production|channel|thread*|lint*|changelog|use",
);
static NOTICES: Cues = Cues::new(
    "join us|join the call|join the meeting|meeting id|meeting link|dial in|zoom link|passcode|\
     webinar|meetup|register|registration|rsvp|deadline*|applications|apply by|due by|will be held|\
     take place|takes place|agenda for|see you|tickets are|call for|inscription*|aura lieu|締め切り|\
     締切|参加登録|申し込み|会場|当日|마감|참가 신청",
);
/// What a message says about every day, whatever else it announces.
static DECLARED: Cues =
    Cues::new("from now on|going forward|new rule|policy|désormais|dorénavant|今後は|原則|앞으로");

#[derive(Default)]
pub struct Setting {
    laughs: bool,
    is_joke: bool,
    is_notice: bool,
    is_document: bool,
}

impl Setting {
    pub fn of_chat(markup: &str, plain: &str) -> Self {
        let is_laughing = |name| LAUGHING_EMOJI.split(' ').any(|emoji| emoji == name);
        let mut setting = Self::of_comment(plain);
        setting.laughs = markup.contains(['😂', '🤣', '😜', '🙃'])
            || pieces(markup).any(|piece| matches!(piece, Piece::Emoji(name) if is_laughing(name)));
        for sentence in sentences(plain) {
            setting.laughs |= sentence.has(&LAUGHTER);
            setting.is_joke |= sentence.has(&KIDDING);
            setting.is_notice |= sentence.has(&NOTICES);
        }
        setting
    }

    pub fn of_comment(plain: &str) -> Self {
        let is_long = plain.chars().nth(MAX_CHARS).is_some();
        let has_long_list = plain.lines().filter_map(list_item).nth(MAX_LIST_ITEMS).is_some();
        Self { is_document: is_long || has_long_list, ..Self::default() }
    }

    /// Whether it is likely to be help: a reply to one person, or a long explanation.
    pub fn is_help(plain: &str) -> bool {
        plain.starts_with("[person]") || plain.chars().nth(MAX_BRIEF_CHARS).is_some()
    }

    /// The most that a sentence of this message can be.
    pub fn allows(&self, sentence: &Sentence) -> Strength {
        let is_joke = self.is_joke || self.laughs && !sentence.has(&SERIOUS);
        let is_aside = (self.is_notice || self.is_document || sentence.is_technical_or_dated())
            && !sentence.has(&DECLARED);
        Strength::of(!is_joke && !sentence.is_pasted_error(), is_aside)
    }
}
