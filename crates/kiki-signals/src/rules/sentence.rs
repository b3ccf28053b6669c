//! Cuts plain text into sentences and clauses.

use std::borrow::Cow;

use crate::text::{Cues, Script, fold, list_item};

/// Words that may open a clause without changing what it is.
const FILLERS: &str = "please pls plz kindly and but so also just then ok okay hey hi folks guys \
    btw fyi oh now yeah yes nope ugh et mais donc alors aussi svp stp surtout";

static ERRORS: Cues = Cues::new(
    "^error^|^fatal^|^warning^|^warn^|^panic^|^failed^|^err^|traceback|panicked at|\
     assertion failed|^npm err|^erreur^|^échec^|^오류^|^에러^|^경고^|^エラー^|^警告^|401|403|\
     permission denied|access denied|^remote^|^hint^",
);
/// Openings that give thanks, an apology or the occasion, and say nothing of what follows them.
static PREAMBLES: Cues = Cues::new(
    "^thanks|^thank you|^sorry|yesterday|last week|last night|today's|this morning's|\
     ^as discussed|^as agreed|^as i|^like i|^i'll say|^i know|\
     ^i've noticed|^i noticed|^to avoid|^to prevent|^merci à|^merci pour|\
     ^désolé*|hier|^suite à|^comme convenu|^pour éviter|감사|죄송|어제|ありがと|すみません|申し訳|\
     お疲れ|昨日|先日",
);
/// A clause that only says that this was said before.
static REPEATS: Cues = Cues::new(
    "told you^|told you already^|told you before^|told you this*|told you that^|told you twice|\
     told you last|said this|said it|said before|said already|i said^|i mentioned|been over this|\
     been through this|talked about this|discussed this|covered this|^again^|^once again^|\
     ^once more^|^yet again^|^one more time^|second time|third time|fourth time|last time^|\
     many times|^same thing|^as before^|^as always^|repeat myself|keep saying|déjà dit|^encore une fois|je répète|je le répète|\
     combien de fois|deuxième fois|troisième fois|déjà parlé|前にも|前も言|以前も|何度も|何回も|\
     繰り返しに|再度^|전에도|몇 번|지난번에도|저번에도|말했잖|말했듯|말씀드렸|다시 말하",
);
/// Questions that are orders.
static RHETORICAL: Cues = Cues::new(
    "^how many times|^can you stop|^can you please stop|^could you stop|^could you please stop|\
     ^would you stop|^can you please always",
);
static PRONOUNS: Cues = Cues::new("it|them|they|those|these|that$|this$|that one|ça|それ|그거");
static STOP: Cues = Cues::new("stop|don't|never");
/// What may stand before a pronoun without being the thing that it means.
const LEADING: &str = "we you always never ever don do not must should to need have stop next time \
    from now on every";
/// Words for a part, with no word for the whole.
static PARTS: Cues =
    Cues::new("an entry$|a line$|a row$|an item$|a section$|an update$|needs one$|need one$");
static HEADINGS: Cues = Cues::new(
    "rules|conventions|norms|agreements|règles|consignes|규칙|원칙|컨벤션|ルール|規約|決まり",
);
/// A longer line that ends in a colon introduces a list without naming it.
const MAX_HEADING_WORDS: usize = 7;

pub(super) struct Sentence<'a> {
    pub written: &'a str,
    /// Folded, with ` , ` before each clause and ` . ` at the end. Quotations and code stand as
    /// one word, `x`, and fillers are left out.
    pub folded: String,
    /// What stands before a colon, a dash or a closing bracket at the start, as a folded sentence.
    pub label: Option<String>,
    /// It is an item of a list that is headed "Team rules:" or the like.
    pub is_listed_rule: bool,
    /// It opens with "I told you already" or the like.
    pub is_repeat: bool,
    pub words: usize,
    pub has_hangul: bool,
    pub has_japanese: bool,
}

pub(super) fn sentences(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    let mut under_heading = false;
    text.lines().filter(|line| !line.trim().is_empty()).flat_map(move |line| {
        let item = list_item(line);
        let is_listed_rule = under_heading && item.is_some();
        if item.is_none() {
            let is_heading = line.trim_end_matches([' ', '*']).ends_with([':', '：', '】']);
            let heading = is_heading.then(|| Sentence::new(line, false));
            under_heading =
                heading.is_some_and(|it| it.words <= MAX_HEADING_WORDS && it.has(&HEADINGS));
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
        let written = without_address(written);
        let mut sentence = Self {
            written,
            folded: String::with_capacity(written.len() + 16) + " , ",
            label: None,
            is_listed_rule,
            is_repeat: false,
            words: 0,
            has_hangul: false,
            has_japanese: false,
        };
        let without_links = links_as_code(written);
        let mut rest = &*without_links;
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
        while let Some(end) = sentence.folded[2..].find(" , ").map(|at| at + 2) {
            let opening = &sentence.folded[..end + 3];
            let is_repeat = REPEATS.is_in(opening);
            if !is_repeat && !PREAMBLES.is_in(opening) {
                break;
            }
            sentence.is_repeat |= is_repeat;
            sentence.folded.replace_range(..end, "");
        }
        sentence
    }

    /// "We've been over this."
    pub fn only_repeats(&self) -> bool {
        self.has(&REPEATS)
    }

    /// What is written, without an opening such as "I told you already:".
    pub fn without_reproach(&self) -> &'a str {
        let parts = self.written.split_once([':', ',', '：', '、', '—', '–']);
        let said = parts.filter(|(opening, _)| Sentence::new(opening, false).only_repeats());
        said.map_or(self.written, |(_, said)| said.trim_start())
    }

    pub fn is_only_a_reproach(&self) -> bool {
        self.only_repeats() && self.words <= 6
    }

    /// Whether it leaves what it is about to the sentence before: "we always run them".
    pub fn leans_back(&self) -> bool {
        let clause = self.clauses().next().unwrap_or_default();
        let is_content = |word: &&str| word.len() > 1 && !LEADING.split(' ').any(|it| it == *word);
        let names_nothing =
            |(before, _): (&str, &str)| before.split(' ').filter(is_content).count() <= 1;
        self.words <= 2 && self.has(&STOP)
            || PRONOUNS.splits(&clause).any(names_nothing)
            || self.has(&PARTS)
    }

    /// Each clause as a folded sentence of its own.
    pub fn clauses(&self) -> impl Iterator<Item = String> {
        let clauses = self.folded.split([',', '.']).filter(|it| !it.trim().is_empty());
        clauses.map(|clause| format!(" ,{clause}. "))
    }

    pub fn is_polite(&self) -> bool {
        let mut words = self.written.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| {
            ["please", "pls", "plz", "kindly"].iter().any(|it| it.eq_ignore_ascii_case(word))
        })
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
            && !self.folded[start + first.len()..].starts_with(" who ")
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
        let is_rhetorical = self.has(&RHETORICAL);
        asks && !is_rhetorical
            && !tagged.iter().any(|tag| self.written.trim_end_matches(['?', ' ']).ends_with(tag))
    }

    /// It holds a line of code outside backticks, or a date.
    pub fn is_technical_or_dated(&self) -> bool {
        let prose = self.written.split('`').step_by(2);
        let is_date = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b'/' && it[2].is_ascii_digit();
        prose.into_iter().any(|it| {
            ["->", "=>", "::", "();"].iter().any(|sign| it.contains(sign))
                || it.as_bytes().windows(3).any(is_date)
        })
    }

    pub fn is_pasted_error(&self) -> bool {
        // "TypeError:", "fatal error:", "(ValueError)"
        let signs = ["rror:", "Error)", "Exception:", "ERROR"];
        signs.iter().any(|sign| self.written.contains(sign)) || self.has(&ERRORS)
    }
}

/// Without whom it is said to, and without quotation marks around all of it.
pub(super) fn without_address(written: &str) -> &str {
    let mut rest = written.trim();
    while let Some(after) = rest.strip_prefix("[group]").or(rest.strip_prefix("[person]")) {
        rest = after.trim_start_matches([' ', ':', ',']);
    }
    let quoted = rest.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).unwrap_or(rest)
}

/// So that a link is one word, and its colon ends no clause.
fn links_as_code(text: &str) -> Cow<'_, str> {
    if !text.contains("://") {
        return text.into();
    }
    let prose = text.split(' ').map(|word| if word.contains("://") { "`link`" } else { word });
    Vec::from_iter(prose).join(" ").into()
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
