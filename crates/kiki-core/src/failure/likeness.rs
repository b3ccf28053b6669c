//! Tells which failures are the same fault, without knowing what their words mean.

use super::words::{ends, is_name, is_number, tokens};

/// What follows this many words is detail, such as a log or a stack.
const WORDS_COMPARED: usize = 16;

/// Words that the name of somebody or something follows.
const NAMED: [&str; 9] =
    ["agent", "user", "branch", "project", "workspace", "host", "session", "account", "issue"];

/// What is left of a time once its digits are gone.
const OF_A_TIME: &str = "am pm utc gmt today tomorrow ms second seconds minute minutes hour hours \
                         day days";

/// A short hash that is equal for errors that differ only in ids, numbers, paths, names and times.
/// Incidents are stored under it, so it must not change between releases.
pub fn likeness(code: Option<&str>, words: &str) -> String {
    let [start, _] = ends(words);
    let unquoted = without_quoted_names(start);
    let clauses = unquoted.split(['\n', '·']).flat_map(|line| line.split(": "));
    let mut kept: Vec<_> = clauses.flat_map(common_words).collect();
    kept.truncate(WORDS_COMPARED);
    let kept = kept.join(" ").replace(char::is_numeric, "");
    let text = format!("{} {kept}", code.unwrap_or_default()).to_lowercase();
    // FNV-1a. The standard library's hashers do not promise a stable result.
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    format!("{:010x}", hash >> 24)
}

/// The words of a clause that are not names or particulars.
fn common_words(clause: &str) -> Vec<&str> {
    let words: Vec<_> = tokens(clause).collect();
    let is_name_at = |at: usize| {
        let (word, previous) = (words[at], at.checked_sub(1).map(|before| words[before]));
        if previous.is_some_and(|noun| NAMED.iter().any(|named| named.eq_ignore_ascii_case(noun))) {
            return !is_prose(word);
        }
        // Capitals that start a clause or follow a status, as in "502 Bad Gateway", name nobody,
        // unless they are the subject of a whole sentence.
        let before = words[..at].iter().rfind(|word| !is_capitalised(word));
        let is_subject = at == 0 && words.len() > 4 && is_prose(words[1]);
        is_capitalised(word) && (is_subject || before.is_some_and(|word| !is_number(word)))
    };
    (0..words.len())
        .filter(|at| !is_particular(words[*at]) && !is_name_at(*at))
        .map(|at| words[at])
        .collect()
}

/// Drops each single word in quotes. JSON keeps its own, which name the error.
fn without_quoted_names(text: &str) -> String {
    let is_quoted = |word: &&str| {
        let word = word.trim_matches(['(', ')', '.', ',', ':', ';']);
        word.len() > 2
            && word.starts_with(['\'', '"', '`', '‘', '“'])
            && word.ends_with(['\'', '"', '`', '’', '”'])
            && !text.contains("{\"")
    };
    text.split(' ').filter(|word| !is_quoted(word)).collect::<Vec<_>>().join(" ")
}

fn is_capitalised(token: &str) -> bool {
    let mut letters = token.chars();
    letters.next().is_some_and(char::is_uppercase) && !letters.any(char::is_uppercase)
}

/// An id, number, path, address or time.
fn is_particular(token: &str) -> bool {
    let is_hex = token.len() >= 7 && token.bytes().all(|byte| byte.is_ascii_hexdigit());
    // Languages without spaces have whole sentences as one token.
    let has_digit = token.is_ascii() && token.contains(|c: char| c.is_ascii_digit());
    has_digit
        || is_hex
        || is_name(token)
        || (token.is_ascii() && token.contains(['@', '.']))
        || OF_A_TIME.split(' ').any(|word| word.eq_ignore_ascii_case(token))
}

/// Whether a word goes on with a sentence about something, as "failed" does after "agent".
fn is_prose(word: &str) -> bool {
    const COMMON: &str = "is was has had did does not no could cannot command limit error process";
    word.ends_with("ed") || COMMON.split(' ').any(|common| common == word)
}
