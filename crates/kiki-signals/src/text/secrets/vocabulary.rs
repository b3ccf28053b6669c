//! Words that are known not to be a password. A word that is missing here withholds more, never less.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const FUNCTION_WORDS: &str = "a about after again all also always an and any are at be because \
    been before but by can cannot could did do does don't each either every for from had has have \
    he her here his how i if in into is it its may me must my neither never no nor not now of on \
    once only or our out please shall she should since so still than that the their them then \
    there these they this those to too until up us was we were what when where whether which who \
    why will with without would yet you your \
    au aux avec ce dans de des du est et je la le les ne nous pas pour que qui sur un une vous \
    toujours jamais dois-je faut-il das der die ein eine für ich ist mit nicht soll und con debo \
    el en es los para por se devo em um";

/// What is said of a credential, in place of its value.
const STATES: &str = "absent already available bad blank correct denied disabled empty expired \
    expires failed fails found incorrect invalid keep kept make mandatory missing needed null provided \
    refused rejected required reset reused revoked rotated set stored undefined unknown unset use used \
    valid works wrong interdit obligatoire";

/// The rest of what is needed to ask for one.
const OTHER_WORDS: &str = "access account add admin ask blocked change changed check configured \
    connect continue current database deploy error file find finish get give go help know log \
    logged login need needs new old one production provide put reach rotate run send server \
    service share sign somebody someone staging store tell tried try update updated user username \
    vault wait waiting want work";

/// Before one of these, a name is a subject that is talked about: "the password reset page".
const TOPICS: &str = "reset policy strength field form page screen manager hashing rules mismatch \
    validation authentication count limit limits maximum usage budget refresh rotation environment \
    variable header";

/// Words that give a name its value.
const LINKS: &str = "is are was be now reads est sont ist lautet es son é è";

/// Words with digits that nobody made up.
const TECHNICAL_TERMS: &str = "oauth2 base64 sha256 sha512 sha-256 aes256 aes-256 ed25519 argon2 \
    argon2id pbkdf2 rs256 hs256 1password 2048-bit 4096-bit python3 sqlite3 route53 float32 \
    float64 uint32 uint64";

static FUNCTION_WORD_SET: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());

/// An article, pronoun, preposition or the like. Prose has them, and commands and settings do not.
pub fn is_function_word(word: &str) -> bool {
    let word = word.to_lowercase().replace('’', "'");
    let stem = word.split('\'').next().unwrap_or_default();
    word.ends_with("n't") || FUNCTION_WORD_SET.contains(stem)
}

/// Whether the word may follow "the password is" without being the password.
pub fn is_predicate(word: &str) -> bool {
    is_function_word(word) || is_state(word)
}

pub fn is_state(word: &str) -> bool {
    is_listed(STATES, word)
}

pub fn is_harmless(word: &str) -> bool {
    is_predicate(word) || is_listed(OTHER_WORDS, word)
}

pub fn is_topic(word: &str) -> bool {
    is_listed(TOPICS, word)
}

pub fn is_link(word: &str) -> bool {
    is_listed(LINKS, word)
}

pub fn is_technical_term(word: &str) -> bool {
    is_listed(TECHNICAL_TERMS, word)
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
