//! Tells code, commands and settings from words.

use kiki_signals::is_function_word;

/// The fields in which programs report an error. Any other may be a setting.
const ERROR_FIELDS: &str = "type subtype error errors code status message detail reason param \
    exit signal request_id";

/// The line with `…` in place of each span of code that is more than one word.
pub fn without_spans(line: &str) -> String {
    let is_name = |span: &str| span.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let pieces = line.split('`').enumerate().map(|(number, piece)| match number % 2 {
        0 => piece.to_owned(),
        _ if is_name(piece) && !piece.starts_with('-') => format!("`{piece}`"),
        _ => "…".to_owned(),
    });
    pieces.collect()
}

/// Where the first sign of a command, a setting or a program is.
pub fn start(line: &str) -> Option<usize> {
    let mut at = 0;
    let mut words = line.split(' ').peekable();
    while let Some(word) = words.next() {
        let is_sign = matches!(word, "|" | "||" | "&&" | "$" | ">>" | "<<" | "<<<")
            || ["$(", "${", "</", "(\"", "('"].iter().any(|sign| word.contains(sign));
        let field = setting(word);
        if is_sign || field.is_some() || is_option(word, words.peek().copied()) {
            return Some(at + field.unwrap_or(0));
        }
        at += word.len() + 1;
    }
    None
}

/// A sentence may name a long option, as in "--force was not given".
fn is_option(word: &str, next: Option<&str>) -> bool {
    let word = word.trim_start_matches(['"', '\'', '(', '[']);
    let name = word.trim_start_matches('-');
    let is_only_named = word.starts_with("--") && next.is_none_or(is_function_word);
    name != word && name.starts_with(char::is_alphabetic) && !is_only_named
}

/// Where in the word a `name=` or a `"name":` begins.
fn setting(word: &str) -> Option<usize> {
    let word = word.split("://").next().unwrap_or(word);
    let name_before = |(end, _): (usize, &str)| {
        word[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).len()..end
    };
    let fields = word.match_indices("\":").map(name_before);
    let fields = fields.filter(|name| word[..name.start].ends_with('"'));
    let names = word.match_indices('=').map(name_before).chain(fields);
    let is_setting = |name: &str| !ERROR_FIELDS.split(' ').any(|field| field == name);
    names.filter(|name| is_setting(&word[name.clone()])).map(|name| name.start).min()
}
