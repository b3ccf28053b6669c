//! The part of an error, a comment or a title that is safe outside Paperclip, as one line.

use kiki_signals::{
    Screen, is_function_word, normalised, visible, without_odd_words, without_secrets,
};

use super::{code, markdown};
use crate::{
    last_words::{Gist, gist, has_question},
    text::one_line,
};

/// Paperclip's own sentence, and the provider's below it.
const ERROR_LINES: usize = 2;
const LONGEST_ERROR: usize = 300;
/// Far more than is shown, so that a credential's name after its value is still seen.
const ERROR_BYTES_READ: usize = 4_000;
const LONGEST_TITLE: usize = 120;
const LONGEST_WORDS: usize = 400;
const MOST_QUESTIONS: usize = 3;
const LAST_SENTENCES: usize = 2;
/// In bytes. "Which one?" makes no sense without the sentence before it.
const SHORT_QUESTION: usize = 25;

/// An error's first lines, up to any command or setting. None if it is blank.
pub fn error(text: &str) -> Option<String> {
    let text = clean(&text[..text.floor_char_boundary(ERROR_BYTES_READ)]);
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let (mut screen, mut shown) = (Screen::default(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        let is_detail = number >= ERROR_LINES || line.starts_with([' ', '\t']) || !is_prose(line);
        if number > 0 && is_detail || screen.withholds(line) {
            shown.extend(error_code(line).filter(|_| number == 0).map(String::from));
            shown.push("…".into());
            break;
        }
        let (words, is_whole) = before_code(line);
        shown.push(words);
        if !is_whole {
            shown.push("…".into());
            break;
        }
    }
    (!shown.is_empty()).then(|| one_line(&shown.join(" "), LONGEST_ERROR))
}

/// Paperclip puts its code, such as `adapter_failed:`, before what the program wrote.
fn error_code(line: &str) -> Option<&str> {
    let code = &line[..=line.find(": ")?];
    (code.contains('_') && code.chars().all(|c| matches!(c, 'a'..='z' | '_' | ':'))).then_some(code)
}

/// None if nothing of it can be shown.
pub fn title(text: &str) -> Option<String> {
    let line = one_line(&clean(text), usize::MAX);
    let (words, is_whole) = (!Screen::default().withholds(&line)).then(|| before_code(&line))?;
    let end = if is_whole { "" } else { " …" };
    (!words.is_empty()).then(|| one_line(&format!("{words}{end}"), LONGEST_TITLE))
}

/// A text that was written to be read outside, such as a proposal. It loses only its secrets, and
/// each line that may hold one.
pub fn passage(text: &str) -> String {
    let mut screen = Screen::default();
    let lines =
        text.split('\n').map(|line| if screen.withholds(&clean(line)) { "…" } else { line });
    without_secrets(&Vec::from_iter(lines).join("\n"))
}

/// What a comment asks, or else its last sentences of plain prose. None if it is blank.
pub fn words(comment: &str) -> Option<String> {
    let text = markdown::readable(&clean(comment));
    let mut screen = Screen::default();
    // Whatever may not be quoted keeps its place, as none.
    let mut all: Vec<Option<String>> = Vec::new();
    for (line, is_running_text) in markdown::lines(&text) {
        if screen.withholds(line) || !is_running_text {
            all.push(None);
            continue;
        }
        let line = one_line(&code::without_spans(line), usize::MAX);
        let prose = &line[..code::start(&line).map_or(line.len(), |at| sentence_start(&line, at))];
        all.extend(sentences(prose).map(|it| is_prose(it).then(|| it.to_owned())));
        if prose.len() < line.len() {
            all.push(None);
            // The end of a command cannot be told from the start of a sentence, but for a question.
            let last = sentences(&line[prose.len()..]).skip(1).last();
            let question = last.filter(|it| has_question(it) && code::start(it).is_none());
            all.extend(question.map(|it| Some(it.to_owned())));
        }
    }
    let chosen = choose(&all);
    let line = one_line(&without_odd_words(&chosen.join(" ")), usize::MAX);
    let excess = line.chars().count().saturating_sub(LONGEST_WORDS);
    // A long sentence asks its question at the end.
    let line: String =
        (excess > 0).then_some('…').into_iter().chain(line.chars().skip(excess)).collect();
    let end = if chosen.len() < all.len() { " …" } else { "" };
    (!all.is_empty()).then(|| format!("{line}{end}").trim().to_owned())
}

fn choose(all: &[Option<String>]) -> Vec<&str> {
    let last = |most: usize, is_wanted: fn(&str) -> bool| {
        let places = (0..all.len()).rev().filter(|at| all[*at].as_deref().is_some_and(is_wanted));
        Some(Vec::from_iter(places.take(most))).filter(|found| !found.is_empty())
    };
    let mut places = last(MOST_QUESTIONS, has_question)
        .or_else(|| last(LAST_SENTENCES, |it| gist(it) == Gist::Asks))
        .or_else(|| last(LAST_SENTENCES, |_| true))
        .unwrap_or_default();
    if let [only] = places[..]
        && all[only].as_ref().is_some_and(|it| it.len() <= SHORT_QUESTION)
    {
        places.extend(only.checked_sub(1));
    }
    places.into_iter().rev().filter_map(|at| all[at].as_deref()).collect()
}

fn clean(text: &str) -> String {
    visible(&normalised(text))
}

/// The clauses before the first that holds code, and whether that is the whole line.
fn before_code(line: &str) -> (String, bool) {
    let line = one_line(&code::without_spans(line), usize::MAX);
    let end = code::start(&line).map(|at| {
        let ends = [": ", ". ", "\","].map(|end| line[..at].rfind(end).map(|it| it + 1));
        ends.into_iter().flatten().max().unwrap_or(0)
    });
    (without_odd_words(&line[..end.unwrap_or(line.len())]), end.is_none())
}

fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        let mut ends = rest.char_indices().map(|(at, c)| (c, at + c.len_utf8()));
        let end = ends.find(|(c, end)| match c {
            '。' | '？' | '！' => true,
            '.' | '?' | '!' => {
                let next = rest[*end..].strip_prefix(' ');
                next.is_some_and(|it| *c == '?' || !it.starts_with(char::is_lowercase))
            }
            _ => false,
        });
        let (sentence, after) = rest.split_at(end.map_or(rest.len(), |(_, end)| end));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// Where the sentence that holds this offset begins.
fn sentence_start(line: &str, at: usize) -> usize {
    let with_code = &line[..line.ceil_char_boundary(at + 1)];
    sentences(with_code).last().and_then(|it| with_code.rfind(it)).unwrap_or(0)
}

/// A command or a setting has no full stop, and none of the small words that hold a sentence together.
fn is_prose(text: &str) -> bool {
    let text = text.trim();
    let is_labelled = text.split(' ').take(2).any(|word| word.ends_with(':'));
    let mut letters = text.chars();
    let is_capitalised = letters.next().is_some_and(|c| c.is_alphabetic() && !c.is_lowercase())
        && !letters.next().is_some_and(char::is_uppercase);
    let has_small_word = text.split(' ').any(|word| word.len() > 1 && is_function_word(word));
    text.ends_with(['.', '?', '!', '。', '？', '！', '؟'])
        || has_small_word
        || !is_labelled && text.contains(' ') && is_capitalised
}
