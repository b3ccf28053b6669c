//! Removes from a text whatever must not be stored. When in doubt, it removes.

use super::{
    fold::is_cjk,
    markup::{Piece, pieces},
    secrets::without_secrets_and,
};

/// Ends a rule that was too long to keep whole.
pub(crate) const CUT: &str = "[…]";
/// What stands where something was taken out.
const PLACEHOLDERS: [&str; 7] =
    ["[address]", "[person]", "[group]", "[channel]", "[number]", "[secret]", CUT];
const NOT_HOSTS: &str = "env.local env.dev asp.net vb.net socket.io system.io java.io java.net";
const DOMAINS: &str =
    "com org net io dev app co ai fr kr jp uk de eu internal local corp lan cloud";

/// Slack's text as one plain line, without mentions, links, e-mail and network addresses, phone
/// and card numbers, or anything that looks like a secret.
pub fn scrub(text: &str) -> String {
    redact(&plain(text))
}

/// What a person wrote, with its line breaks and without quotes, code blocks or emoji.
pub(crate) fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for piece in pieces(text) {
        match piece {
            Piece::Prose(prose) => out.push_str(prose),
            Piece::Code(code) => {
                let code = code.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
                out.extend(["`", &code, "`"]);
            }
            Piece::Reference(inner) => match (inner.as_bytes()[0], inner.split_once('|')) {
                (b'#', Some((_, name))) if !name.is_empty() => out.extend(["#", name]),
                (b'#', _) => out.push_str("[channel]"),
                (b'@', _) => out.push_str("[person]"),
                (b'!', _) => out.push_str("[group]"),
                _ => out.push_str(label(inner).unwrap_or("[address]")),
            },
            Piece::CodeBlock | Piece::Quote => out.push('\n'),
            Piece::Emoji(_) => out.push(' '),
        }
    }
    out
}

/// The words that a Slack link shows, unless they are its address over again.
pub(crate) fn label(link: &str) -> Option<&str> {
    let (url, label) = link.split_once('|').filter(|(url, _)| url.starts_with("http"))?;
    shows_words(url, label).then_some(label)
}

pub(super) fn shows_words(url: &str, label: &str) -> bool {
    // Slack takes README.md and setup.py for addresses.
    let is_file = !label.contains('/')
        && label.rsplit_once('.').is_some_and(|(_, ending)| listed("md py rs sh", ending));
    let is_address = label.contains(['.', '/']) && url.contains(label.trim_end_matches(['…', '.']));
    !label.trim().is_empty() && (is_file || !is_address)
}

/// The same as [`scrub`], for text that is already plain. A second pass changes nothing.
pub fn redact(text: &str) -> String {
    redact_unless(text, |_| false)
}

/// The same for a comment, which agents can read anyway. Its hosts and links stay.
pub fn redact_comment(text: &str) -> String {
    let has_login = |token: &str| token.split('/').take(3).any(|part| part.contains('@'));
    redact_unless(text, |token| {
        is_address(token) && (!has_login(token) || token.starts_with("git@"))
    })
}

/// The first mark of something that was taken out.
pub fn placeholder_in(text: &str) -> Option<&'static str> {
    PLACEHOLDERS.into_iter().filter_map(|it| Some((text.find(it)?, it))).min().map(|(_, it)| it)
}

fn redact_unless(text: &str, stays: impl Fn(&str) -> bool) -> String {
    let line = visible(text).split_whitespace().collect::<Vec<_>>().join(" ");
    without_secrets_and(&line, |line| without_addresses(&without_long_numbers(&line), &stays))
}

/// Ids go too.
fn without_addresses(line: &str, stays: impl Fn(&str) -> bool) -> String {
    let is_gap = |c: char| c == ' ' || is_cjk(c) || matches!(c, '\u{3000}'..='\u{303f}' | '：');
    let mut out = String::with_capacity(line.len());
    for part in line.split_inclusive(is_gap) {
        let token = part.trim_end_matches(is_gap);
        let core = token.trim_matches(|c| "`'\"“”«»()<>,.;:!?*".contains(c));
        let start = token.find(core).unwrap_or(0);
        out.push_str(&token[..start]);
        let replacement = match core {
            _ if core.is_empty() || PLACEHOLDERS.contains(&core) || stays(core) => core,
            _ if is_address(core) => "[address]",
            _ if is_id(core) => "[secret]",
            _ => core,
        };
        out.extend([replacement, &part[start + core.len()..]]);
    }
    out
}

/// Without the characters that hide or reorder text, or that Unicode keeps for a program's own use.
pub fn visible(text: &str) -> String {
    text.chars().filter(|c| !is_invisible(*c)).collect()
}

fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{ad}' | '\u{fdd0}'..='\u{fdef}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Nine digits or more, however they are grouped, are a phone, card or account number.
fn without_long_numbers(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let end = rest.find(|c: char| !c.is_ascii_digit() && !" -.()".contains(c));
        let number = rest[..end.unwrap_or(rest.len())].trim_end_matches([' ', '-', '.', '(', ')']);
        rest = &rest[number.len()..];
        // Digits inside a longer token are judged with it.
        let is_apart = !out.ends_with(|c: char| c.is_ascii_alphanumeric() || "-_/=".contains(c))
            && !rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@');
        let is_long = number.bytes().filter(u8::is_ascii_digit).count() >= 9;
        out.push_str(if is_long && is_apart && !is_address(number) { "[number]" } else { number });
    }
    out + rest
}

fn is_address(token: &str) -> bool {
    let host = token.split(['/', ':']).next().unwrap_or(token);
    let is_ip = host.parse::<std::net::Ipv4Addr>().is_ok()
        || token.trim_matches(['[', ']']).parse::<std::net::Ipv6Addr>().is_ok();
    let is_host = host.rsplit_once('.').is_some_and(|(_, last)| listed(DOMAINS, last))
        && !listed(NOT_HOSTS, host);
    let is_mail = token.split_once('@').is_some_and(|(user, host)| {
        let is_release = listed("latest next main", host) || is_version(host);
        (!user.is_empty() || host.contains('.'))
            && host.starts_with(char::is_alphabetic)
            && !is_release
    });
    is_ip || is_host || is_mail || token.contains("://") || token.starts_with("www.")
}

/// An id or a hash, which may lead to a person or be a key of an unknown kind.
fn is_id(token: &str) -> bool {
    let is_random = |run: &str| {
        run.len() >= 32 || run.len() >= 12 && run.bytes().filter(u8::is_ascii_digit).count() >= 3
    };
    let is_uuid = token.len() == 36 && token.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    is_uuid || token.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

fn is_version(token: &str) -> bool {
    token.trim_start_matches('v').split('.').all(|part| part.parse::<u8>().is_ok())
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
