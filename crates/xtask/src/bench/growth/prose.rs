//! Made-up sentences. As in a real team, a few words are everywhere and most are rare.

use crate::bench::scenarios::scatter;

const VERBS: [&str; 10] =
    ["edit", "deploy", "merge", "delete", "rename", "cache", "log", "retry", "mock", "export"];
const SYLLABLES: [&str; 12] =
    ["ba", "do", "fi", "ku", "lo", "mi", "nu", "pa", "ro", "ta", "vi", "zo"];
const VOCABULARY: f64 = 20_000.0;

/// One word for each number.
pub fn word(number: usize) -> String {
    let digits = std::iter::successors(Some(number + SYLLABLES.len()), |rest| {
        Some(rest / SYLLABLES.len()).filter(|rest| *rest > 0)
    });
    digits.map(|digit| SYLLABLES[digit % SYLLABLES.len()]).collect()
}

/// By Zipf's law.
pub fn words(seed: usize, count: usize) -> String {
    let pick = |place| VOCABULARY.powf(scatter((seed, place)) as f64 / u64::MAX as f64);
    Vec::from_iter((0..count).map(|place| word(pick(place) as usize))).join(" ")
}

/// No two are the same rule.
pub fn rule(number: usize) -> String {
    let opening = ["Never", "Always", "From now on, never"][number % 3];
    let (verb, own) = (VERBS[number % VERBS.len()], word(number));
    format!("{opening} {verb} the {} in {own} before the {}.", words(number, 3), words(!number, 2))
}

/// The id of a [`rule`]. Kiki's ids never change: they are the FNV-1a hash of the folded words.
pub fn rule_id(number: usize) -> String {
    let folded = rule(number).to_lowercase().replace(',', "").replace('.', " ");
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", folded.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

pub fn remark(number: usize) -> String {
    format!(
        "The {} is slow again. Have another look at the {}.",
        words(number, 2),
        words(!number, 9)
    )
}
