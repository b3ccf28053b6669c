//! Removes from a text whatever must not be stored. When in doubt, it removes.

use super::{Piece, is_cjk, pieces};

const SECRET_PREFIXES: &str = "xoxb- xoxp- xoxa- xoxs- xoxe xapp- sk- sk_live sk_test rk_live \
    pk_live whsec_ ghp_ gho_ ghs_ ghu_ github_pat_ glpat- npm_ hf_ AKIA ASIA AIza eyJ -----BEGIN";
const PASSWORD_NAMES: &str = "password passwd pwd passphrase passcode passe mdp 비밀번호 비번 \
    암호 패스워드 パスワード 暗証番号";
const KEY_NAMES: &str = "token secret key bearer credential jeton clé 토큰 시크릿 トークン キー";
/// What may follow "the password is" without being the password.
const PREDICATES: &str = "a an the in on at to for never always not only mandatory kept too \
    un une le la dans toujours jamais obligatoire interdit";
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
                _ => out.push_str("[address]"),
            },
            Piece::CodeBlock | Piece::Quote => out.push('\n'),
            Piece::Emoji(_) => out.push(' '),
        }
    }
    out
}

/// The same as [`scrub`], for text that is already plain. A second pass changes nothing.
pub(crate) fn redact(text: &str) -> String {
    let visible: String = text.chars().filter(|c| !is_invisible(*c)).collect();
    let line = without_long_numbers(&visible.split_whitespace().collect::<Vec<_>>().join(" "));
    let is_gap = |c: char| c == ' ' || is_cjk(c) || matches!(c, '\u{3000}'..='\u{303f}' | '：');
    let mut out = String::with_capacity(line.len());
    for part in line.split_inclusive(is_gap) {
        let token = part.trim_end_matches(is_gap);
        let core = token.trim_matches(|c| "`'\"“”«»()<>,.;:!?*".contains(c));
        let start = token.find(core).unwrap_or(0);
        out.push_str(&token[..start]);
        let replacement = match core {
            "" | "[address]" | "[secret]" | "[person]" | "[number]" => core,
            _ if is_address(core) => "[address]",
            _ if is_secret(core) || is_named_secret(&out, core) => "[secret]",
            _ => core,
        };
        out.extend([replacement, &part[start + core.len()..]]);
    }
    out
}

fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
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
    let is_host = host.rsplit_once('.').is_some_and(|(_, last)| listed(DOMAINS, last));
    let is_mail = token.split_once('@').is_some_and(|(user, host)| {
        (!user.is_empty() || host.contains('.')) && host.starts_with(char::is_alphabetic)
    });
    is_ip || is_host || is_mail || token.contains("://") || token.starts_with("www.")
}

fn is_secret(token: &str) -> bool {
    let has_prefix = |part: &str| {
        SECRET_PREFIXES.split(' ').any(|prefix| part.starts_with(prefix) && part.len() >= 10)
    };
    let is_random = |run: &str| {
        let count = |test: fn(&u8) -> bool| run.bytes().filter(test).count();
        let capitals = count(u8::is_ascii_uppercase);
        run.len() >= 32
            || (run.len() >= 12 && count(u8::is_ascii_digit) >= 3)
            || (run.len() >= 16 && capitals * 3 >= run.len() && capitals < run.len())
    };
    let is_assigned = token
        .split_once(['=', ':'])
        .is_some_and(|(name, value)| !value.is_empty() && names_secret(&name.to_lowercase()));
    let is_uuid = token.len() == 36 && token.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    is_assigned
        || is_uuid
        || token.split(['=', ':', '"', '\'', '(', '`']).any(has_prefix)
        || token.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

/// Whether the words before a token say that it is a secret, as in "the password is …".
fn is_named_secret(before: &str, token: &str) -> bool {
    let near = before[before.floor_char_boundary(before.len().saturating_sub(40))..].to_lowercase();
    if !names_secret(&near) {
        return false;
    }
    let has = |test: fn(char) -> bool| token.contains(test);
    let is_version =
        token.trim_start_matches('v').split('.').all(|part| part.parse::<u8>().is_ok());
    let looks_made_up =
        token.len() >= 6 && has(|c| c.is_ascii_digit() || "!$%#".contains(c)) && !is_version;
    let is_quoted = near.ends_with(['`', '"', '“', '\'', '「']);
    let lead = near.trim_end_matches([' ', '`', '"', '“', '\'', '「']);
    let subject = |link: &str| lead.strip_suffix(link).map(str::trim_end);
    let ends_with = |names: &str, text: &str| names.split(' ').any(|name| text.ends_with(name));
    let is_value = [":", "：", "="]
        .into_iter()
        .filter_map(subject)
        .any(|subject| ends_with(PASSWORD_NAMES, subject) || ends_with(KEY_NAMES, subject));
    let is_predicate = listed(PREDICATES, token) || token.ends_with("ed") || token.ends_with('é');
    let is_stated = [" is", " est", "는", "は"]
        .into_iter()
        .filter_map(subject)
        .any(|subject| ends_with(PASSWORD_NAMES, subject) && !is_predicate);
    looks_made_up || is_value || is_stated || (is_quoted && ends_with(PASSWORD_NAMES, lead))
}

fn names_secret(text: &str) -> bool {
    PASSWORD_NAMES.split(' ').chain(KEY_NAMES.split(' ')).any(|name| text.contains(name))
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
