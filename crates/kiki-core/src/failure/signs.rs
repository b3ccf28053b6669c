//! Finds the phrases of [`super::phrases`] in an error, and picks the one that says most.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{
    phrases::{PHRASES, Sign, UNSPACED},
    words::{is_number, plain_words},
};

/// How many words a `..` in a phrase may stand for.
const LONGEST_GAP: usize = 5;

/// What is left of each phrase after its first word, by that word.
static BY_FIRST_WORD: LazyLock<FxHashMap<&str, Vec<(Sign, &str)>>> = LazyLock::new(|| {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for (sign, phrases) in PHRASES {
        for phrase in *phrases {
            let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
            for word in first.split('|') {
                index.entry(word).or_default().push((*sign, rest));
            }
        }
    }
    index
});

pub fn strongest(text: &str) -> Option<Sign> {
    let text = plain_words(text);
    let words: Vec<_> = text.split_terminator(' ').collect();
    let unspaced = UNSPACED.iter().filter(|(_, all)| all.iter().any(|one| text.contains(one)));
    let mut found: Vec<_> = unspaced.map(|(sign, _)| *sign).collect();
    for (at, word) in words.iter().enumerate() {
        if is_number(word) && !is_status(&words[..at], &words[at + 1..]) {
            continue;
        }
        let phrases = BY_FIRST_WORD.get(word).into_iter().flatten();
        let matching = phrases.filter(|(_, rest)| starts_with(&words[at + 1..], rest));
        found.extend(matching.map(|(sign, _)| *sign));
    }
    // A login, limit or connection beside the name of another service is that service's.
    if found.contains(&Sign::OtherService) && found.iter().any(|sign| sign.fits_any_service()) {
        found.retain(|sign| !sign.fits_any_service());
    } else {
        found.retain(|sign| *sign != Sign::OtherService);
    }
    found.into_iter().min()
}

fn starts_with(words: &[&str], phrase: &str) -> bool {
    let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    match (first, words) {
        ("", _) => true,
        ("..", _) => (0..=LONGEST_GAP.min(words.len())).any(|gap| starts_with(&words[gap..], rest)),
        (_, [word, after @ ..]) => first.split('|').any(|w| w == *word) && starts_with(after, rest),
        (_, []) => false,
    }
}

/// Whether a number between these words is an HTTP status, and not a count or a line number.
fn is_status(before: &[&str], after: &[&str]) -> bool {
    const LEADS: &str = "http status code error failed response returned responded with got \
                         received api";
    const UNITS: &str = "ms s seconds files tests lines bytes tokens items rows errors";
    let is_in = |list: &str, word: &&str| list.split(' ').any(|listed| listed == *word);
    before.last().is_none_or(|word| is_in(LEADS, word))
        && !after.first().is_some_and(|word| is_in(UNITS, word))
}
