//! Takes tokens, keys and passwords out of an error or a comment, and leaves the rest as it was.

const MARK: &str = "[secret]";

/// How well-known services begin their keys.
const KEY_PREFIXES: &str = "sk- sk_ rk_ pk_live whsec_ xox xapp- ghp_ gho_ ghs_ ghu_ ghr_ \
    github_pat_ glpat- npm_ hf_ gsk_ xai- pplx- pcp_ AKIA ASIA AIza ya29. eyJ SG.";
const PASSWORD_NAMES: &str = "password passwd pwd passphrase _pass";
const KEY_NAMES: &str = "token secret key credential credentials authorization auth cookie \
    signature sig bearer basic";
/// What follows "password:" in a sentence that gives none away.
const NOT_PASSWORDS: &str = "a an the not no is was required missing invalid incorrect wrong \
    empty too expired null undefined";

/// The text with `[secret]` in place of each token, key, password and private key, and of the
/// credentials in each URL.
pub fn without_secrets(text: &str) -> String {
    let text = without_private_keys(text);
    let mut out = String::with_capacity(text.len());
    // The last word but "is", and everything between it and the word at hand.
    let (mut name, mut link_start) = ("", 0);
    let mut at = 0;
    while let Some(gap) = text[at..].find(is_in_word) {
        out.push_str(&text[at..at + gap]);
        at += gap;
        let rest = &text[at..];
        let link = &text[link_start..at];
        let word =
            rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())].trim_end_matches('.');
        let word = if word.is_empty() { &rest[..1] } else { word };
        let hidden = url_credentials(link, rest)
            .or_else(|| password(name, link, rest))
            .or_else(|| is_key(name, link, word).then_some(word.len()));
        out.push_str(if hidden.is_some() { MARK } else { word });
        at += hidden.unwrap_or(word.len());
        if word != "is" || link != " " || name.is_empty() {
            (name, link_start) = (if hidden.is_some() { "" } else { word }, at);
        }
    }
    out + &text[at..]
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '+' | '%' | '~')
}

fn without_private_keys(text: &str) -> String {
    let mut blocks = text.split("-----BEGIN ");
    let mut out = blocks.next().unwrap_or_default().to_owned();
    for block in blocks {
        let after = block.split_once("-----END ").and_then(|(_, end)| end.split_once("-----"));
        out.extend([MARK, after.map_or("", |(_, after)| after)]);
    }
    out
}

/// The length of the `user:password` in a URL, or of a Slack webhook's address, which is its key.
fn url_credentials(link: &str, rest: &str) -> Option<usize> {
    if !link.contains("://") || rest.starts_with(&MARK[1..]) {
        return None;
    }
    let url = up_to(rest, |c| c.is_whitespace() || "\"'<>".contains(c));
    if url.starts_with("hooks.slack.com/") {
        return Some(url.len());
    }
    up_to(url, |c| c == '/').rfind('@').filter(|length| *length > 0)
}

/// The length of a password that is given after its name. It may hold any character.
fn password(name: &str, link: &str, rest: &str) -> Option<usize> {
    let is_flag = name.starts_with("--") && link == " ";
    if !(is_assignment(link) || is_flag) || !ends_with_any(name, PASSWORD_NAMES) {
        return None;
    }
    let value = match link.chars().find(|c| link.ends_with(*c) && "\"'`".contains(*c)) {
        Some(quote) => up_to(rest, |c| c == quote || c == '\n'),
        None => up_to(rest, char::is_whitespace),
    };
    let word = value.trim_end_matches(['.', ',']);
    let is_prose =
        word == "secret]" || NOT_PASSWORDS.split(' ').any(|w| w.eq_ignore_ascii_case(word));
    (!is_prose && !value.is_empty()).then_some(value.len())
}

fn is_key(name: &str, link: &str, word: &str) -> bool {
    if word.len() < 6 || word == "secret" {
        return false;
    }
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let is_made_up = has_digit || word[1..].contains(|c: char| c.is_ascii_uppercase());
    let is_variable = word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_named = || {
        let is_set =
            link.trim_matches(['"', '\'']) == "=" || link.ends_with('"') && link.contains(':');
        let is_given = match link {
            " " => has_digit && word.len() >= 12 || name == "Bearer" && is_made_up,
            _ => is_assignment(link) && (is_set || is_made_up && !is_variable),
        };
        is_given && ends_with_any(name, KEY_NAMES)
    };
    let has_prefix = || KEY_PREFIXES.split(' ').any(|prefix| word.starts_with(prefix));
    // The rest of a key that holds slashes.
    let goes_on = name.is_empty() && link == "/" && is_made_up;
    is_named()
        || goes_on
        || (word.len() >= 12 && (is_made_up || word.len() >= 24) && has_prefix())
        || word.split(['-', '_', '.']).any(is_random)
}

/// A commit's hash stays, since people need it. Other long strings that no person made up go.
fn is_random(run: &str) -> bool {
    if run.len() < 20 {
        return false;
    }
    let count = |test: fn(&u8) -> bool| run.bytes().filter(test).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    if count(u8::is_ascii_hexdigit) == run.len() {
        return run.len() >= 32 && run.len() != 40 && digits > 0;
    }
    digits >= 4 || (digits > 0 && capitals * 4 >= run.len())
}

/// Whether what stands between a name and a word gives the word as its value.
fn is_assignment(link: &str) -> bool {
    let sign = link.trim_matches([' ', '"', '\'', '`', '\\', '*']);
    matches!(
        sign.trim_end_matches(['!', '@', '#', '$', '^', '&']).trim_end(),
        ":" | "=" | "=>" | "is" | "is:"
    )
}

fn ends_with_any(name: &str, endings: &str) -> bool {
    let name = name.to_ascii_lowercase();
    endings.split(' ').any(|ending| name.ends_with(ending))
}

fn up_to(text: &str, stop: impl Fn(char) -> bool) -> &str {
    &text[..text.find(stop).unwrap_or(text.len())]
}
