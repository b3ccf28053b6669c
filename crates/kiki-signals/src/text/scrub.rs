//! Removes from a text whatever must not be stored. When in doubt, it removes.

use super::{Piece, fold, is_cjk, pieces};

const SECRET_PREFIXES: &str = "xoxb- xoxp- xoxa- xoxs- xoxe xapp- sk- sk_live sk_test rk_live \
    pk_live whsec_ ghp_ gho_ ghs_ ghu_ github_pat_ glpat- npm_ hf_ AKIA ASIA AIza eyJ -----BEGIN";
const PASSWORD_NAMES: &str = "password passwd pwd passphrase passcode mdp 비밀번호 비번 \
    암호 패스워드 パスワード 暗証番号";
const KEY_NAMES: &str = "token secret key apikey accesskey secretkey privatekey authtoken \
    accesstoken bearer credential jeton clé 토큰 시크릿 トークン キー";
/// What may follow "the password is" without being the password.
const PREDICATES: &str = "a an the in on at to for never always not only mandatory kept too \
    use keep do don't no every all we you it if when make \
    un une le la dans toujours jamais obligatoire interdit";
/// Words with digits that are often said near "key" or "password".
const TECHNICAL_TERMS: &str = "oauth2 base64 sha256 sha512 sha-256 aes256 aes-256 ed25519 argon2 \
    argon2id pbkdf2 rs256 hs256 1password 2048-bit 4096-bit";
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
        .is_some_and(|(name, value)| !value.is_empty() && names_secret(name));
    let is_uuid = token.len() == 36 && token.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    is_assigned
        || is_uuid
        || token.split(['=', ':', '"', '\'', '(', '`']).any(has_prefix)
        || token.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

/// Whether the words before a token say that it is a secret, as in "the password is …".
fn is_named_secret(before: &str, token: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(40))..];
    if !names_secret(near) {
        return false;
    }
    let is_ticket = token.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u16>().is_ok()
    });
    let looks_made_up = token.len() >= 6
        && token.contains(|c: char| c.is_ascii_digit() || "!$%#".contains(c))
        && !(is_version(token) || is_ticket || listed(TECHNICAL_TERMS, token));
    let is_quoted = near.ends_with(['`', '"', '“', '\'', '「']);
    let lead = near.trim_end_matches([' ', '`', '"', '“', '\'', '「']);
    let follows = |names: &str, links: &[&str]| {
        let mut subjects = links.iter().filter_map(|link| lead.strip_suffix(link));
        subjects.any(|subject| words(subject).last().is_some_and(|word| is_name(names, word)))
    };
    let is_predicate = listed(PREDICATES, token);
    let is_value = [PASSWORD_NAMES, KEY_NAMES].iter().any(|it| follows(it, &[":", "：", "="]));
    let is_stated = follows(PASSWORD_NAMES, &[" is", " est", "는", "は"])
        && !token.ends_with("ed")
        && !token.ends_with('é');
    looks_made_up
        || (is_value || is_stated) && !is_predicate
        || is_quoted && follows(PASSWORD_NAMES, &[""])
}

fn is_version(token: &str) -> bool {
    token.trim_start_matches('v').split('.').all(|part| part.parse::<u8>().is_ok())
}

fn names_secret(text: &str) -> bool {
    words(text).iter().any(|word| is_name(PASSWORD_NAMES, word) || is_name(KEY_NAMES, word))
}

/// The words of a text and of its identifiers: `apiKey` and `API_KEY` both end in "key".
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_digit() { ' ' } else { c });
    }
    let mut words = Vec::new();
    let spaced = spaced.to_lowercase().replace("de passe", "password");
    fold(&spaced, &mut String::new(), |word| words.push(word.folded.to_owned()));
    words
}

/// "Keyboard" and "monkey" are not "key". `PGPASSWORD` is "password", and Korean adds particles.
fn is_name(names: &str, word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    names.split(' ').any(|name| match name.chars().next() {
        Some('가'..='힣') => word.contains(name) && !word.contains("암호화"),
        _ if name.len() >= 5 => singular.ends_with(name),
        _ => singular == name,
    })
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
