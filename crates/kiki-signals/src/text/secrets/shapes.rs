//! What a word's spelling alone says about it.

use super::vocabulary::is_technical_term;

/// How well-known services begin their keys.
const KEY_PREFIXES: &str = "sk- sk_ rk_ pk_live whsec_ xox xapp- ghp_ gho_ ghs_ ghu_ ghr_ \
    github_pat_ glpat- npm_ hf_ gsk_ xai- pplx- pcp_ AKIA ASIA AIza ya29. eyJ SG.";

/// How the addresses begin that are their own key.
const WEBHOOKS: [&str; 5] = [
    "hooks.slack.com/",
    "hooks.slack-gov.com/",
    "discord.com/api/",
    "discordapp.com/api/",
    "api.telegram.org/bot",
];

/// The secrets that cannot be a name, a model's id or a certificate, for where a guess would refuse
/// a good value, as patterns that Rust and JavaScript read alike. `may_hold` is asked about a text
/// that each must hold, so that few are built.
pub fn certain_secrets(may_hold: impl Fn(&str) -> bool + Copy) -> impl Iterator<Item = String> {
    let whole = [
        ("xox", r"xox[a-eprs]-[A-Za-z0-9]"),
        ("xapp-", r"\bxapp-[A-Za-z0-9]"),
        ("xwfp-", r"xwfp-[A-Za-z0-9]"),
        // A Telegram bot's token.
        (":", r"\d{5}:[\w-]{34}"),
        ("@", r"://[^/\s:]*:[^/\s]*@"),
        ("PRIVATE KEY", "PRIVATE KEY-----"),
    ];
    let escaped = |text: &str| text.replace('.', r"\.");
    let keys = KEY_PREFIXES.split(' ').filter(move |it| may_hold(it)).map(move |prefix| {
        // Letters alone can begin a line of a certificate.
        let start = if prefix.contains(['-', '_', '.']) { r"\b" } else { "^ *" };
        format!(r"{start}{}[\w.-]*[A-Za-z0-9]{{16}}", escaped(prefix))
    });
    let webhooks = WEBHOOKS.into_iter().filter(move |it| may_hold(it)).map(escaped);
    let whole = whole.into_iter().filter(move |(clue, _)| may_hold(clue));
    whole.map(|(_, pattern)| pattern.into()).chain(webhooks).chain(keys)
}

/// Whether an address, without its scheme, is its own key.
pub fn is_webhook(address: &str) -> bool {
    WEBHOOKS.iter().any(|start| address.starts_with(start))
}

/// A key, whatever stands around it.
pub fn is_key(word: &str) -> bool {
    let has_prefix = || KEY_PREFIXES.split(' ').any(|prefix| word.starts_with(prefix));
    let is_long = word.len() >= 24 || word.len() >= 10 && !is_spelled_as_words(word);
    is_long && has_prefix() || word.split(['-', '_', '.']).any(is_random)
}

/// A commit's hash is not, since people need it.
fn is_random(run: &str) -> bool {
    if run.len() < 16 {
        return false;
    }
    let count = |test: fn(&u8) -> bool| run.bytes().filter(test).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    if count(u8::is_ascii_hexdigit) == run.len() {
        return run.len() >= 32 && run.len() != 40 && digits > 0;
    }
    digits >= 4 || capitals < run.len() && capitals * if digits > 0 { 4 } else { 3 } >= run.len()
}

/// No digit, and no capital but the first.
pub fn is_spelled_as_words(word: &str) -> bool {
    !word.contains(|c: char| c.is_ascii_digit()) && !word.chars().skip(1).any(char::is_uppercase)
}

/// `ANTHROPIC_API_KEY`, which names a value and is none.
pub fn is_variable(word: &str) -> bool {
    word.contains('_') && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

/// Beside the name of a credential, such a word is probably its value.
pub fn could_be_a_value(word: &str) -> bool {
    let is_ticket = word.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u16>().is_ok()
    });
    let is_date = word.split('-').map(str::len).take(2).eq([4, 2]) && word.starts_with("20");
    word.len() >= 6
        && word.contains(|c: char| c.is_ascii_digit() || "!$%#".contains(c))
        && !(is_version(word) || is_ticket || is_date || is_technical_term(word))
}

/// Letters mixed with digits or symbols, as in a password that nothing names.
pub fn is_odd(word: &str) -> bool {
    let is_odd_part = |part: &str| {
        let part = part.trim_end_matches(['!', '?', '*']).trim_start_matches(['@', '#', '*', '!']);
        let is_amount = part.trim_start_matches(|c: char| !c.is_alphabetic()).len() <= 3
            || part.chars().all(|c| c.is_ascii_digit() || "dhms".contains(c))
            || part.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let is_hash =
            matches!(part.len(), 7..=12 | 40) && part.bytes().all(|b| b.is_ascii_hexdigit());
        part.chars().count() >= 6
            && part.contains(|c: char| c.is_ascii_digit() || "!@#$%^&*+~?:".contains(c))
            && !(is_amount || is_hash || is_technical_term(part))
    };
    let is_mixed =
        |part: &&str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    word.split(['-', '_', '.']).any(is_odd_part) || word.split('-').filter(is_mixed).count() >= 3
}

fn is_version(word: &str) -> bool {
    word.trim_start_matches('v').split('.').all(|part| part.parse::<u8>().is_ok())
}
