//! Lists of phrases to look for in folded text.

use std::sync::OnceLock;

use unicode_normalization::char::decompose_canonical;

use super::{Matcher, fold, is_cjk};

/// Phrases between bars. A Latin phrase matches whole words, with or without its accents, and a
/// Korean or Japanese one matches anywhere. At either end of a phrase:
///
/// | Sign | Means |
/// |---|---|
/// | `*` | the word may go on |
/// | `_` | the word ends here |
/// | `^` | a clause starts or ends here |
/// | `$` | the sentence ends here |
pub(crate) struct Cues {
    list: &'static str,
    included: &'static [&'static Cues],
    matcher: OnceLock<Matcher>,
}

impl Cues {
    pub const fn new(list: &'static str) -> Self {
        Self::with(list, &[])
    }

    /// The phrases of other lists too, to look for them all in one pass.
    pub const fn with(list: &'static str, included: &'static [&'static Cues]) -> Self {
        Self { list, included, matcher: OnceLock::new() }
    }

    fn matcher(&self) -> &Matcher {
        let lists = self.included.iter().map(|cues| cues.list).chain([self.list]);
        self.matcher.get_or_init(|| Matcher::new(lists.flat_map(spellings).collect()))
    }

    pub fn is_in(&self, folded: &str) -> bool {
        self.matcher().is_in(folded)
    }

    /// For each match, the text before it and the text after it, spaces at the cuts included.
    pub fn splits<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.matcher().matches(folded.as_bytes()).map(move |found| {
            let phrase = &folded[found.range()];
            let start = found.start() + usize::from(phrase.starts_with(' '));
            let end = found.end() - usize::from(phrase.ends_with(' '));
            (&folded[..start], &folded[end..])
        })
    }

    /// Whether the text opens with one of the phrases.
    pub fn opens(&self, folded: &str) -> bool {
        let opening = &folded.as_bytes()[..folded.len().min(self.matcher().longest())];
        self.matcher().matches(opening).any(|found| found.start() == 0)
    }
}

/// Every way in which the phrases of a list appear in folded text.
pub(crate) fn spellings(list: &str) -> Vec<String> {
    let mut all = Vec::new();
    for phrase in list.split('|').map(str::trim) {
        let mut words = String::new();
        fold(phrase, &mut words, |_| {});
        let words = words.trim_end();
        let ends: &[&str] = match phrase.chars().next_back() {
            Some('^') => &[" , ", " . "],
            last => &[edge(last)],
        };
        for end in ends {
            let spelling = [edge(phrase.chars().next()), words, end].concat();
            let bare = without_accents(&spelling);
            all.extend((bare != spelling).then_some(bare));
            all.push(spelling);
        }
    }
    all
}

fn edge(sign: Option<char>) -> &'static str {
    match sign {
        Some('^') => " , ",
        Some('$') => " . ",
        Some(c) if c == '*' || is_cjk(c) => "",
        _ => " ",
    }
}

fn without_accents(text: &str) -> String {
    let base = |c| {
        let mut first = None;
        decompose_canonical(c, |part| first = first.or(Some(part)));
        first.filter(char::is_ascii).unwrap_or(c)
    };
    text.chars().map(base).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_matches_by_its_signs() {
        let cues = Cues::new("^never|deploy*|règle|こと$");
        for text in [" , never x . ", " , a deployment . ", " , la regle . ", " , 書くこと . "]
        {
            assert!(cues.is_in(text), "{text}");
        }
        for text in [" , i never . ", " , redeploy . ", " , règlement . ", " , ことです . "] {
            assert!(!cues.is_in(text), "{text}");
        }
    }
}
