//! An error as plain words, without the names that could pass for a meaning.

/// An error says what went wrong at its start or, after a log, at its end.
const BYTES_READ_AT_EACH_END: usize = 2_000;

/// The parts of an error that are read: all of it, or both ends of a long one.
pub fn ends(text: &str) -> [&str; 2] {
    if text.len() <= 2 * BYTES_READ_AT_EACH_END {
        return [text, ""];
    }
    let head = text.floor_char_boundary(BYTES_READ_AT_EACH_END);
    let tail = text.ceil_char_boundary(text.len() - BYTES_READ_AT_EACH_END);
    [&text[..head], &text[tail..]]
}

/// Lower-case words with a space after each. `rate_limit` and `RateLimit` are both two words.
/// Paths, addresses, file names and issue identifiers are left out, but for the one word that a
/// repository's or a saved session's stands for.
pub fn plain_words(text: &str) -> String {
    let mut words = String::new();
    let all = ends(text).into_iter().flat_map(tokens);
    let all = all.map(|token| match token {
        _ if token.trim_end_matches('/').ends_with(".git") => "git",
        "thread/resume" | "session/load" | "session/resume" => "resume",
        _ if token.contains("/session/") => "session",
        _ => token,
    });
    for token in all.filter(|token| !is_name(token)) {
        let mut previous = ' ';
        for c in token.chars().filter(|c| !matches!(c, '\'' | '’')) {
            let is_gap = !c.is_alphanumeric() || (previous.is_lowercase() && c.is_uppercase());
            if is_gap && previous.is_alphanumeric() {
                words.push(' ');
            }
            if c.is_alphanumeric() {
                words.extend(c.to_lowercase());
            }
            previous = c;
        }
        if previous.is_alphanumeric() {
            words.push(' ');
        }
    }
    words
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"`,;=()[]{}<>".contains(c))
        .map(|token| token.trim_matches(['\'', '.', ':', '!', '?']))
        .filter(|token| !token.is_empty())
}

/// Whether a token is a path, an address, a file, or an identifier such as `PAP-429` or `#503`.
pub fn is_name(token: &str) -> bool {
    const FILE_ENDINGS: [&str; 16] = [
        "ts", "tsx", "js", "jsx", "mjs", "py", "rs", "go", "rb", "java", "md", "json", "toml",
        "yaml", "yml", "sh",
    ];
    let is_path = token.contains(['/', '\\']) && token != "/login";
    let is_file = token.rsplit_once('.').is_some_and(|(_, ending)| {
        FILE_ENDINGS.contains(&ending.split(':').next().unwrap_or(ending))
    });
    let is_numbered = token.split(['-', '#']).skip(1).any(is_number);
    is_path || is_file || is_numbered
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
