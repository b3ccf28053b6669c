//! Judges text that is about to reach people who could not otherwise read it.

use super::{
    mask::without_secrets,
    names::{Class, Mention, mentions},
    shapes::{could_be_a_value, is_key, is_odd, is_variable},
    vocabulary::{is_harmless, is_link, is_listed, is_predicate, is_topic},
};
use crate::text::fold::is_cjk;

/// How many words after its name a value is looked for.
const REACH: usize = 12;
const QUESTION_WORDS: &str = "what which where who quel quelle où welches welcher wo wie cuál qué \
    dónde qual onde какой где";
const UNSPACED_QUESTION_WORDS: [&str; 8] =
    ["何", "どの", "どこ", "什么", "哪", "어떤", "무엇", "어디"];

/// Reads the lines of one text in order, because a value may stand below its name.
#[derive(Default)]
pub struct Screen {
    /// The credential that the lines above have named.
    above: Option<Class>,
}

impl Screen {
    /// Whether the line must be withheld: it may hold the value of a credential that is named.
    pub fn withholds(&mut self, line: &str) -> bool {
        if !line.contains(char::is_alphanumeric) {
            return false;
        }
        let mentions = mentions(line);
        let named = mentions.iter().map(|it| it.class).max().filter(|it| *it > Class::Everyday);
        let is_question = line.trim_end_matches([' ', '*']).ends_with(['?', '？']);
        let is_sentence = is_question || line.trim_end().ends_with(['.', '。']);
        // A list of values goes on until the next whole sentence.
        let above = self.above.filter(|_| !is_question);
        let opens_a_list = named.is_some() && line.trim_end_matches([' ', '*']).ends_with(':');
        self.above = match opens_a_list {
            true => Some(Class::Password),
            false => named.max(above.filter(|_| !is_sentence)),
        };

        let starts = [0].into_iter().chain(mentions.iter().map(|it| it.span.end));
        let ends = mentions.iter().map(|it| it.span.start).chain([line.len()]);
        let mut others =
            starts.zip(ends).flat_map(|(start, end)| words(line.get(start..end).unwrap_or("")));
        mentions.iter().any(|it| is_given_a_value(it, line))
            || match named.max(above) {
                Some(Class::Password) => !only_asks(line) && !others.all(is_harmless),
                Some(_) => others.any(|word| could_be_a_key(word, line)),
                None => false,
            }
    }
}

/// Whether a word of a line that names a key looks made up, or is set apart from the sentence.
/// A key that its shape gives away is masked, and needs no withholding.
fn could_be_a_key(word: &str, line: &str) -> bool {
    let is_between = |(open, close)| line.contains(&format!("{open}{word}{close}"));
    let pairs = [("\"", "\""), ("'", "'"), ("`", "`"), ("(", ")"), (", ", ","), (", ", ")")];
    // JSON has every word in quotes.
    let is_set_apart =
        || is_unknown(word) && !line.contains("{\"") && pairs.into_iter().any(is_between);
    let is_foreign = || word.is_ascii() && word.len() > 4 && line.contains(is_cjk);
    !is_key(word)
        && !word.starts_with("https://")
        && !word.starts_with('/')
        && (could_be_a_value(word) || is_odd(word) || is_set_apart() || is_foreign())
}

fn is_unknown(word: &str) -> bool {
    let is_verb = word.ends_with("ed") || word.ends_with("ing");
    !(is_harmless(word) || is_verb || is_variable(word) || is_key(word))
}

/// Whether the text after a name reads like ": x", " x", " is x" or " for staging was set to x".
fn is_given_a_value(name: &Mention, line: &str) -> bool {
    let after = line[name.span.end..].trim_start_matches(['"', '\'', '`', '*', ']', ')']);
    let sentence = [". ", " · ", " but "]
        .iter()
        .fold(after, |text, end| text.split(end).next().unwrap_or(text));
    let following: Vec<_> =
        words(sentence).filter(|word| !word.starts_with(is_cjk)).take(REACH).collect();
    let Some(first) = following.first().copied() else { return false };
    let is_value = |word: &str| !(is_predicate(word) || is_variable(word) || is_key(word));
    if sentence.trim_start().starts_with([':', '：', '=', '>', '"', '\'', '`', '→'])
        || sentence.starts_with(is_cjk)
    {
        return is_value(first);
    }
    let is_change = || words(line).any(|word| is_listed("set reset changed rotated updated", word));
    let gives = |pair: &[&str]| match pair[0] {
        "to" => is_unknown(pair[1]) && (!is_topic(first) || following[1] == "to") && is_change(),
        word => is_link(word) && is_value(pair[1]) && !pair[1].ends_with("ed"),
    };
    match name.class {
        Class::Everyday => {
            let is_code = first.len() >= 4 && first.contains(|c: char| c.is_ascii_digit());
            is_code || following.windows(2).take(1).any(gives)
        }
        _ => {
            let is_next = is_unknown(first) && !is_topic(first) && mentions(first).is_empty();
            let mut after_colons = sentence.split(": ").skip(1).filter_map(|it| words(it).next());
            is_next && sentence.starts_with(' ')
                || after_colons.any(is_unknown)
                || following.windows(2).any(gives)
        }
    }
}

/// "Which password does the Acme portal take?" has no room for an answer.
fn only_asks(line: &str) -> bool {
    let Some(asked) = line.trim().strip_suffix(['?', '？']) else { return false };
    let asked = asked.trim_start_matches('¿');
    let is_open = match UNSPACED_QUESTION_WORDS.iter().any(|word| asked.contains(word)) {
        true => !asked.contains(|c: char| c.is_ascii_alphanumeric()),
        false => {
            words(asked).next().is_some_and(|it| is_listed(QUESTION_WORDS, &it.to_lowercase()))
        }
    };
    is_open
        && !asked.contains(" as ")
        && asked.chars().all(|c| c.is_alphabetic() || " '’-".contains(c))
}

/// Without the punctuation around them. A run of Chinese, Japanese or Korean is one.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let spaced = text.split(|c: char| c.is_whitespace() || "\"`,;=()[]{}<>。、「」：".contains(c));
    let runs = spaced.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_unspaced = is_cjk(rest.chars().next()?);
            let run;
            (run, rest) =
                rest.split_at(rest.find(|c| is_cjk(c) != is_unspaced).unwrap_or(rest.len()));
            Some(run)
        })
    });
    let trimmed = runs.map(|word| word.trim_matches(['\'', '.', ':', '!', '?', '*', '-', '？']));
    trimmed.filter(|word| word.contains(char::is_alphanumeric))
}

/// [`without_secrets`], and with `…` in place of each word that could be a password by its spelling,
/// and of all in a URL that could hold one.
pub fn without_odd_words(line: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || is_cjk(c) || "\"`,;()[]{}<>。、「」".contains(c);
    let mut out = String::with_capacity(line.len());
    for piece in without_secrets(line).split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap).trim_end_matches(['.', ':', '?', '!', '\'']);
        let (shown, query) = match word.contains("://") {
            true => word.split_at(word.find(['?', '#']).unwrap_or(word.len())),
            false => (word, ""),
        };
        for part in shown.split_inclusive(['/', '\\', '=']) {
            let bare = part.trim_end_matches(['/', '\\', '=', ':']);
            out.extend([if is_odd(bare) { "…" } else { bare }, &part[bare.len()..]]);
        }
        out.extend([if query.is_empty() { "" } else { "…" }, &piece[word.len()..]]);
    }
    out
}
