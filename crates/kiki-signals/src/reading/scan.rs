//! The one pass over a message's text.

use std::sync::LazyLock;

use super::{
    lexicon::{ASKS_FOR_DATA, SEEKS_AGREEMENT, SIGNS_OFF, TURNS_DOWN},
    vocabulary::{Role, TermId, Vocabulary},
};
use crate::{
    profile::day::Mark,
    rules,
    text::{Matcher, Piece, Script, Word, fold, label, list_item, pieces, spellings},
};

const SHORT_WORDS: u32 = 15;
const LONG_WORDS: u32 = 50;
/// A pasted essay must not decide a channel's topics.
const MAX_TERMS: usize = 16;
const MAY_STATE_RULE: u16 = 1 << 15;

/// One automaton for every phrase, and the bit that each phrase sets.
static PHRASES: LazyLock<(Matcher, Vec<u16>)> = LazyLock::new(|| {
    let decisions = [
        (ASKS_FOR_DATA, bit(Mark::AsksForData)),
        (SEEKS_AGREEMENT, bit(Mark::SeeksAgreement)),
        (SIGNS_OFF, bit(Mark::SignsOff)),
    ];
    let (mut phrases, mut bits) = (Vec::new(), Vec::new());
    for (list, bit) in
        decisions.into_iter().chain(rules::TRIGGERS.map(|list| (list, MAY_STATE_RULE)))
    {
        phrases.extend(spellings(list));
        bits.resize(phrases.len(), bit);
    }
    (Matcher::new(phrases), bits)
});

fn bit(mark: Mark) -> u16 {
    1 << mark as u16
}

/// What was found in the last message. Its buffers serve for the next.
#[derive(Default)]
pub(super) struct Scan {
    bits: u16,
    /// Distinct tools and topics.
    pub terms: Vec<TermId>,
    folded: String,
}

#[derive(Default)]
struct Tally {
    latin_words: u32,
    english: u32,
    french: u32,
    hangul: u32,
    kana: u32,
    kanji: u32,
}

impl Scan {
    pub fn read(&mut self, text: &str, vocabulary: &mut Vocabulary) {
        let Self { bits, terms, folded } = self;
        let mut tally = Tally::default();
        *bits = 0;
        terms.clear();
        folded.clear();
        folded.push(' ');
        let mut note = |id| {
            if terms.len() < MAX_TERMS && !terms.contains(&id) {
                terms.push(id);
            }
        };
        for piece in pieces(text) {
            match piece {
                Piece::Prose(prose) => fold(prose, folded, |word| {
                    tally.count(&word);
                    match vocabulary.role(&word) {
                        Role::English => tally.english += 1,
                        Role::French => tally.french += 1,
                        Role::Tool(_) | Role::CapitalisedTool(_) if is_turned_down(&word) => {}
                        Role::Tool(id) => note(id),
                        Role::CapitalisedTool(id) if is_proper_noun(&word) => note(id),
                        Role::Topic(id) if is_plain_word(&word) => note(id),
                        _ => {}
                    }
                }),
                Piece::Reference(target) => {
                    vocabulary.tool_at(target).into_iter().for_each(&mut note);
                    fold(label(target).unwrap_or(""), folded, |_| {});
                }
                Piece::CodeBlock => *bits |= bit(Mark::CodeBlock),
                Piece::Code(_) | Piece::Emoji(_) | Piece::Quote => {}
            }
        }
        let (matcher, phrase_bits) = &*PHRASES;
        for found in matcher.matches(folded.as_bytes()) {
            *bits |= phrase_bits[found.pattern()];
        }
        let has_list = text.contains('\n') && text.lines().filter_map(list_item).nth(1).is_some();
        let marks = [tally.language(), tally.length(), has_list.then_some(Mark::List)];
        marks.into_iter().flatten().for_each(|mark| *bits |= bit(mark));
    }

    /// Learns only [`Self::may_state_rule`], for a message too old to be counted.
    pub fn skim(&mut self, text: &str) {
        self.folded.clear();
        self.folded.push(' ');
        for piece in pieces(text) {
            let words = match piece {
                Piece::Prose(prose) => Some(prose),
                Piece::Reference(target) => label(target),
                _ => None,
            };
            fold(words.unwrap_or(""), &mut self.folded, |_| {});
        }
        let (matcher, phrase_bits) = &*PHRASES;
        let found = matcher.matches(self.folded.as_bytes());
        let mut bits = found.map(|found| phrase_bits[found.pattern()]);
        self.bits = bits.find(|bit| *bit == MAY_STATE_RULE).unwrap_or(0);
    }

    pub fn add_marks(&self, counts: &mut [u32]) {
        for (mark, count) in counts.iter_mut().enumerate() {
            *count += u32::from(self.bits >> mark & 1);
        }
    }

    pub fn may_state_rule(&self) -> bool {
        self.bits & MAY_STATE_RULE != 0
    }
}

impl Tally {
    fn count(&mut self, word: &Word) {
        // Each of these characters takes three bytes.
        let characters = word.folded.len() as u32 / 3;
        match word.script {
            Script::Latin => self.latin_words += 1,
            Script::Hangul => self.hangul += characters,
            Script::Hiragana | Script::Katakana => self.kana += characters,
            Script::Kanji => self.kanji += characters,
        }
    }

    /// Korean and Japanese borrow English terms freely, so their scripts weigh most.
    fn language(&self) -> Option<Mark> {
        let latin = self.english.max(self.french);
        if self.hangul > self.kana.max(latin) {
            Some(Mark::Korean)
        } else if self.kana > 0 && self.kana + self.kanji > latin {
            Some(Mark::Japanese)
        } else if self.english == self.french {
            None
        } else {
            Some(if self.english > self.french { Mark::English } else { Mark::French })
        }
    }

    fn length(&self) -> Option<Mark> {
        match self.latin_words + (self.hangul + self.kana + self.kanji) / 2 {
            // Only a link, a paste or an emoji.
            0 => None,
            1..=SHORT_WORDS => Some(Mark::Short),
            LONG_WORDS.. => Some(Mark::Long),
            _ => None,
        }
    }
}

/// "Never use Jira", "we moved off Heroku".
fn is_turned_down(tool: &Word) -> bool {
    let clause = tool.before().rsplit([',', '.', ';', ':', '!', '?', '\n']).next().unwrap_or("");
    let words = clause.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(3).any(|word| TURNS_DOWN.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

/// Capitalised, and not just because it opens a sentence.
fn is_proper_noun(word: &Word) -> bool {
    let opens_sentence = || {
        let last = word.before().trim_end_matches(' ').chars().next_back();
        word.before().is_empty() || last.is_some_and(|c| ".!?\n•-*".contains(c))
    };
    let addresses_someone = || word.after().starts_with(',');
    word.written().starts_with(char::is_uppercase) && (!opens_sentence() || addresses_someone())
}

/// Not a name, and not a part of an address, a path or a key.
fn is_plain_word(word: &Word) -> bool {
    let joins = |byte: Option<u8>| matches!(byte, Some(b'@' | b'/' | b'\\' | b'=' | b'_' | b'+'));
    let links = |bytes: [Option<u8>; 2]| {
        joins(bytes[0])
            || matches!(bytes[0], Some(b'.' | b'-' | b':'))
                && bytes[1].is_some_and(|byte| byte.is_ascii_alphanumeric())
    };
    let (mut before, mut after) = (word.before().bytes().rev(), word.after().bytes());
    let is_acronym =
        || word.folded.len() <= 5 && word.written().bytes().all(|b| b.is_ascii_uppercase());
    word.script != Script::Latin
        || !links([before.next(), before.next()])
            && !links([after.next(), after.next()])
            && (!is_proper_noun(word) || is_acronym())
}
