//! What a rule asks for and what it forbids, by which two wordings of it are known as one.
//!
//! Joining two rules hides one of them. So the order of the words counts, and so does every word
//! and sign but the few that only urge or soften.

use std::{collections::BTreeSet, sync::LazyLock};

use rustc_hash::FxHashSet;

use crate::text::{Matcher, fold, normalised};

const EMPTY: &str = "a an the to of in on at for is are be i you your we our please pls kindly \
    always ever must should shall need needs do does don doesn shouldn mustn isn aren s remember \
    reminder again already told every each all use uses using here just prefer instead le la les \
    un une de du toujours désormais tu vous nous merci stp svp ne n l utilise utilisez";
static EMPTY_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| EMPTY.split(' ').collect());
/// What follows one of these in its clause is forbidden.
const FORBIDS: [&str; 12] = [
    "not", "t", "dont", "never", "no", "stop", "avoid", "cannot", "pas", "jamais", "évite",
    "évitez",
];
/// These forbid their whole clause.
const FORBIDDEN: [&str; 10] = [
    "forbidden",
    "banned",
    "prohibited",
    "not allowed",
    "interdit",
    "ない",
    "禁止",
    "마세요",
    "금지",
    "않",
];
const SYNONYMS: [(&str, &str); 9] = [
    (" pull request ", " pr "),
    (" pull requests ", " pr "),
    (" prs ", " pr "),
    (" production ", " prod "),
    (" main branch ", " main "),
    (" instead of ", " not "),
    (" rather than ", " not "),
    (" from now on ", " "),
    (" make sure ", " "),
];
static FORBIDDING: LazyLock<Matcher> =
    LazyLock::new(|| Matcher::new(FORBIDDEN.map(String::from).into()));
/// Few lines have any, and one pass shows that.
static TO_REPLACE: LazyLock<Matcher> = LazyLock::new(|| {
    Matcher::new(SYNONYMS.iter().map(|it| it.0).chain([PREFER]).map(String::from).collect())
});
const PREFER: &str = " prefer ";
/// These tell C from C++, and `==` from `===`.
const SIGNS: &str = "<>=+#/\\&|~^$%@€£≤≥";

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Gist {
    wanted: Vec<String>,
    forbidden: Vec<String>,
}

impl Gist {
    pub fn of(rule: &str) -> Self {
        let (mut gist, rule) = (Self::default(), normalised(rule));
        let reason = rule.find(" because ").unwrap_or(rule.len());
        let clauses = rule[..reason].split([',', ';', ':', '(', '—', '、', '。']);
        clauses.flat_map(|it| it.split(". ")).for_each(|clause| gist.add_clause(clause));
        if gist.words().next().is_none() {
            gist.wanted.push(rule.trim().to_lowercase());
        }
        gist
    }

    fn add_clause(&mut self, clause: &str) {
        let mut line = words_and_signs(clause);
        if TO_REPLACE.is_in(&line) {
            line = SYNONYMS.iter().fold(line, |line, (long, short)| line.replace(long, short));
            if line.contains(PREFER) {
                line = line.replace(" over ", " not ");
            }
        }
        let mut forbids = FORBIDDING.is_in(clause);
        for word in line.split_whitespace() {
            // "Not always" and "not all" are less than "never".
            let is_empty = EMPTY_WORDS.contains(word)
                && !(forbids && matches!(word, "always" | "every" | "all"));
            if !forbids && FORBIDS.contains(&word) {
                forbids = true;
            } else if !is_empty {
                if forbids { &mut self.forbidden } else { &mut self.wanted }.push(stem(word));
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.wanted.iter().chain(&self.forbidden)
    }

    pub fn forbids_any_of(&self, named: &Self) -> bool {
        named.words().any(|word| self.forbidden.contains(word))
    }

    /// "Use pnpm" for "use pnpm, not npm": a choice of one thing, without what it replaces.
    pub fn choice(&self) -> Option<Self> {
        let is_choice = self.wanted.len() == 1 && self.forbidden.len() == 1;
        is_choice.then(|| Self { wanted: self.wanted.clone(), forbidden: Vec::new() })
    }

    pub fn is_same_rule(&self, other: &Self) -> bool {
        self.wanted == other.wanted
            && (self == other
                || self.choice().as_ref() == Some(other)
                || other.choice().as_ref() == Some(self))
    }

    /// Whether both are about the same thing, so that one may repeat, change or reverse the other.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|gist| BTreeSet::from_iter(gist.words()));
        let shared = own.intersection(&others).count();
        let (fewer, more) = (own.len().min(others.len()), own.len().max(others.len()));
        let contradicts = |a: &Self, b: &Self| {
            !a.forbidden.is_empty() && a.forbidden.iter().all(|word| b.wanted.contains(word))
        };
        let differ_in_one_word = fewer == more && shared + 1 == more && shared > 0;
        shared * 3 >= more * 2
            || shared == fewer && shared * 2 >= more
            || differ_in_one_word
            || contradicts(self, other)
            || contradicts(other, self)
    }
}

/// The folded words with the signs between them, and a space around each.
fn words_and_signs(clause: &str) -> String {
    let is_sign = |c: char| !c.is_ascii_alphanumeric() && SIGNS.contains(c);
    let (mut line, mut buffer) = (String::from(" "), String::new());
    for token in clause.split_whitespace() {
        // The letter case of an option matters: -f is not -F.
        let option = token.trim_matches(['`', '.']);
        if option.len() > 1 && option.starts_with('-') {
            line.extend([option, " "]);
            continue;
        }
        for piece in token.split_inclusive(is_sign) {
            fold(piece, &mut buffer, |word| line.extend([word.folded, " "]));
            let sign = piece.chars().next_back().filter(|c| is_sign(*c));
            line.extend(sign.into_iter().flat_map(|sign| [sign, ' ']));
        }
    }
    line
}

/// Enough to make "merges", "merged" and "merging" one word.
fn stem(word: &str) -> String {
    let endings = ["ments", "ment", "ing", "ies", "ed", "es", "s", "e", "y"];
    let mut cut = endings.iter().filter_map(|ending| word.strip_suffix(ending));
    // Or HTTPS would be HTTP.
    let mut stem = cut.find(|stem| stem.len() >= 3 && word != "https").unwrap_or(word).to_owned();
    if matches!(stem.as_bytes(), [.., a, b] if b.is_ascii_alphabetic() && (a == b || *b == b'y')) {
        stem.pop();
    }
    stem
}
