//! Takes the secrets that it recognises out of a text, and leaves the rest as it was.

use super::{
    names::{Class, Mention, mentions},
    shapes::{could_be_a_value, is_key, is_spelled_as_words, is_variable, is_webhook},
    vocabulary::is_predicate,
};

const MARK: &str = "[secret]";
/// How many bytes after its name a value is still looked for.
const NEAR: usize = 40;

/// The text with `[secret]` in place of each token, key, password and private key, and of the
/// credentials in each URL. A second pass changes nothing.
pub fn without_secrets(text: &str) -> String {
    without_secrets_and(text, |text| text)
}

/// The same, and `hide_more` takes out what else must go. Whatever is hidden can bring another
/// value near to a name, so both are repeated.
pub fn without_secrets_and(text: &str, hide_more: impl Fn(String) -> String) -> String {
    let mut text = without_private_keys(text);
    for _ in 0..4 {
        match hide_more(masked(&text)) {
            same if same == text => break,
            other => text = other,
        }
    }
    text
}

fn masked(text: &str) -> String {
    let mentions = mentions(text);
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    while let Some(gap) = text[at..].find(is_in_word) {
        out.push_str(&text[at..at + gap]);
        at += gap;
        let rest = &text[at..];
        let word = up_to(rest, |c| !is_in_word(c)).trim_end_matches('.');
        let word = if word.is_empty() { up_to(rest, |c| c != '.') } else { word };
        let name = mentions[..mentions.partition_point(|it| it.span.end <= at)].last();
        // The rest of a key that holds slashes.
        let goes_on = out.ends_with("[secret]/") && word.len() >= 6 && !is_spelled_as_words(word);
        let hidden = url_credentials(&out, rest)
            .or_else(|| value(name?, text, at, word))
            .or_else(|| (goes_on || is_key(word)).then_some(word.len()))
            .filter(|_| !rest.starts_with(&MARK[1..]));
        out.push_str(if hidden.is_some() { MARK } else { word });
        at += hidden.unwrap_or(word.len());
    }
    out + &text[at..]
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.+%~".contains(c)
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

/// The length of the `user:password` in a URL, or of a webhook's address, which is its key.
fn url_credentials(before: &str, rest: &str) -> Option<usize> {
    if !before.trim_end_matches(':').ends_with("://") {
        return None;
    }
    let url = up_to(rest, |c| c.is_whitespace() || "\"'<>".contains(c));
    if is_webhook(url) {
        return Some(url.len());
    }
    // A password may hold a slash, but a path may hold an `@`.
    let host = up_to(url, |c| c == '/');
    let has_password = host.split_once(':').is_some_and(|(_, it)| it.parse::<u16>().is_err());
    (if has_password { url } else { host }).rfind('@').filter(|length| *length > 0)
}

/// The length of what starts at `at`, if it is the value of the credential last named.
fn value(name: &Mention, text: &str, at: usize, word: &str) -> Option<usize> {
    let (link, rest) = (&text[name.span.end..at], &text[at..]);
    if link.is_empty() || link.len() > NEAR || link.contains('\n') {
        return None;
    }
    let quote = link.chars().next_back().filter(|c| "\"'`“「".contains(*c));
    let sign = link.trim_matches(|c| " \"'`“「\\*!@#$^&".contains(c));
    let is_flag = sign.is_empty() && text[..name.span.start].ends_with("--");
    let is_assigned = is_flag || matches!(sign, ":" | "：" | "=" | "=>" | ">" | "is:");
    let is_given = match name.class {
        Class::Password => {
            let is_quoted = sign.is_empty() && quote.is_some() && link.starts_with(' ');
            is_assigned || is_quoted || matches!(sign, "is" | "est" | "は" | "는")
        }
        Class::Key => {
            is_assigned || link == " " && word.contains('.') && !is_spelled_as_words(word)
        }
        Class::Everyday => is_assigned && word.len() >= 6 && word.parse::<u64>().is_err(),
    };
    if !is_given {
        return (name.class > Class::Everyday && could_be_a_value(word)).then_some(word.len());
    }
    let scheme = ["Bearer ", "Basic ", "Token "].iter().find(|scheme| rest.starts_with(*scheme));
    let rest = &rest[scheme.map_or(0, |scheme| scheme.len())..];
    let value = match quote {
        Some(quote) => up_to(rest, |c| c == quote || "”」\n".contains(c)),
        None if name.class == Class::Password => up_to(rest, |c| !c.is_ascii_graphic()),
        None => up_to(rest, |c| !c.is_ascii_graphic() || "&\"',;)".contains(c)),
    };
    let value = value.trim_end_matches(['.', ',']);
    let is_prose = value == word && (is_predicate(word) || sign == "is" && word.ends_with("ed"));
    (!is_prose && !is_variable(value) && !value.is_empty())
        .then_some(text.len() - rest.len() + value.len() - at)
}

fn up_to(text: &str, stop: impl Fn(char) -> bool) -> &str {
    &text[..text.find(stop).unwrap_or(text.len())]
}
