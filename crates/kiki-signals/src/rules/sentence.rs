//! Cuts plain text into sentences and clauses.

use crate::text::{Cues, Script, fold};

/// Words that may open a clause without changing what it is.
const FILLERS: &str = "please pls plz kindly and but so also just then ok okay hey hi folks guys \
    btw fyi oh now et mais donc alors aussi svp stp surtout";

static ERRORS: Cues = Cues::new(
    "^error^|^fatal^|^warning^|^warn^|^panic^|^failed^|^err^|traceback|panicked at|\
     assertion failed|^npm err|^erreur^|^échec^|^오류^|^에러^|^경고^|^エラー^|^警告^|401|403|\
     permission denied|access denied|^remote^|^hint^",
);
/// Openings that give thanks, an apology or the occasion, and say nothing of what follows them.
static PREAMBLES: Cues = Cues::new(
    "^thanks|^thank you|^sorry|yesterday|last week|last night|today's|this morning's|\
     ^as discussed|^as agreed|^as i|^like i|^i'll say|^i can't stress|^i know|^i keep seeing|\
     ^i've noticed|^i noticed|^so this doesn't|^to avoid|^to prevent|^merci à|^merci pour|\
     ^désolé*|hier|^suite à|^comme convenu|^pour éviter|감사|죄송|어제|ありがと|すみません|申し訳|\
     お疲れ|昨日|先日",
);
static HEADINGS: Cues = Cues::new(
    "rules|conventions|guidelines|policies|norms|agreements|règles|consignes|규칙|원칙|컨벤션|\
     ルール|規約|決まり",
);

pub(super) struct Sentence<'a> {
    pub written: &'a str,
    /// Folded, with ` , ` before each clause and ` . ` at the end. Quotations and code stand as
    /// one word, `x`, and fillers are left out.
    pub folded: String,
    /// What stands before a colon, a dash or a closing bracket at the start, as a folded sentence.
    pub label: Option<String>,
    /// It is an item of a list that is headed "Team rules:" or the like.
    pub is_listed_rule: bool,
    pub words: usize,
    pub has_hangul: bool,
    pub has_japanese: bool,
}

pub(super) fn sentences(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    let mut under_heading = false;
    text.lines().filter(|line| !line.trim().is_empty()).flat_map(move |line| {
        let item = crate::reading::list_item(line);
        let is_listed_rule = under_heading && item.is_some();
        if item.is_none() {
            let is_heading = line.trim_end_matches([' ', '*']).ends_with([':', '：', '】']);
            under_heading = is_heading && HEADINGS.is_in(&Sentence::new(line, false).folded);
        }
        let mut rest = item.unwrap_or(line);
        std::iter::from_fn(move || {
            let (first, others) = rest.split_at(sentence_length(rest));
            rest = others;
            (!first.is_empty()).then(|| Sentence::new(first, is_listed_rule))
        })
    })
}

fn sentence_length(line: &str) -> usize {
    let mut closing = None;
    for (at, c) in line.char_indices() {
        let end = at + c.len_utf8();
        if closing.is_some() {
            closing = closing.filter(|closing| *closing != c);
        } else if let Some(close) = closing_quote(c) {
            closing = line[end..].contains(close).then_some(close);
        } else if matches!(c, '。' | '！' | '？')
            || (matches!(c, '.' | '!' | '?') && line[end..].starts_with(' '))
                && !["e.g.", "i.e.", "etc.", "vs.", "ex."].iter().any(|a| line[..end].ends_with(a))
        {
            return end;
        }
    }
    line.len()
}

fn closing_quote(c: char) -> Option<char> {
    match c {
        '"' | '`' => Some(c),
        '“' => Some('”'),
        '«' => Some('»'),
        '「' => Some('」'),
        '『' => Some('』'),
        _ => None,
    }
}

impl<'a> Sentence<'a> {
    fn new(written: &'a str, is_listed_rule: bool) -> Self {
        let written = written.trim().trim_start_matches("[group]").trim_start_matches([' ', ':']);
        let mut sentence = Self {
            written,
            folded: String::with_capacity(written.len() + 16) + " , ",
            label: None,
            is_listed_rule,
            words: 0,
            has_hangul: false,
            has_japanese: false,
        };
        let mut rest = written.trim_start_matches("[person]");
        while let Some((at, c)) = rest.char_indices().find(|(at, c)| is_break(rest, *at, *c)) {
            sentence.add_words(&rest[..at]);
            rest = &rest[at + c.len_utf8()..];
            if let Some(close) = closing_quote(c) {
                if let Some((_, after)) = rest.split_once(close) {
                    sentence.add_words("x");
                    rest = after;
                }
            } else if !sentence.folded.ends_with(" , ") {
                if sentence.label.is_none() && ":：-–—】]".contains(c) {
                    sentence.label = Some(format!("{}. ", sentence.folded));
                }
                sentence.folded.push_str(", ");
            }
        }
        sentence.add_words(rest);
        let length = sentence.folded.trim_end_matches([' ', ',']).len();
        sentence.folded.truncate(length);
        sentence.folded.push_str(" . ");
        while let Some(end) = sentence.folded[2..].find(" , ").map(|at| at + 2)
            && PREAMBLES.is_in(&sentence.folded[..=end])
        {
            sentence.folded.replace_range(..end, "");
        }
        sentence
    }

    fn add_words(&mut self, text: &str) {
        let start = self.folded.len();
        fold(text, &mut self.folded, |word| {
            self.words += 1;
            self.has_hangul |= word.script == Script::Hangul;
            self.has_japanese |= !matches!(word.script, Script::Hangul | Script::Latin);
        });
        while self.folded[..start].ends_with(" , ")
            && let Some((first, _)) = self.folded[start..].split_once(' ')
            && first.len() <= 7
            && FILLERS.split(' ').any(|filler| filler == first)
        {
            self.folded.replace_range(start..=start + first.len(), "");
        }
    }

    pub fn has(&self, cues: &Cues) -> bool {
        cues.is_in(&self.folded)
    }

    /// Whether it opens with a label such as "Policy:" and goes on to say something.
    pub fn is_labelled(&self, labels: &Cues) -> bool {
        let says_more = |label: &str| self.folded.len() > label.len() + 12;
        self.label.as_ref().is_some_and(|label| says_more(label) && labels.is_in(label))
    }

    pub fn is_question(&self) -> bool {
        let asks = self.written.trim_end_matches(['!', ')', '*', '_', ' ']).ends_with(['?', '？']);
        let tagged = [", ok", ", okay", ", alright", ", d'accord"];
        asks && !tagged.iter().any(|tag| self.written.trim_end_matches(['?', ' ']).ends_with(tag))
    }

    pub fn is_pasted_error(&self) -> bool {
        // "TypeError:", "fatal error:", "(ValueError)"
        let signs = ["rror:", "Error)", "Exception:", "ERROR"];
        signs.iter().any(|sign| self.written.contains(sign)) || self.has(&ERRORS)
    }
}

fn is_break(text: &str, at: usize, c: char) -> bool {
    match c {
        ',' | ';' | '(' | ')' | '、' | '，' | '：' | '（' | '）' | '】' | '–' | '—' => {
            true
        }
        ':' => !text[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
        '-' => text[..at].ends_with(' ') && text[at + 1..].starts_with(' '),
        // "[규칙] …" is a label, where "[person]" is a word.
        ']' => !text[..at].ends_with(|last: char| last.is_ascii_lowercase()),
        _ => closing_quote(c).is_some(),
    }
}

/// The first word of a folded text.
pub(super) fn first_word(folded: &str) -> &str {
    folded.split_ascii_whitespace().next().unwrap_or("")
}

/// The last clause of a folded text, from its ` , ` on.
pub(super) fn last_clause(folded: &str) -> &str {
    &folded[folded.rfind(" , ").unwrap_or(0)..]
}
