//! What a rule asks for and what it forbids, by which two wordings of it are known as one.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::text::{Script, fold, normalised};

/// Words that only urge, soften or connect.
const EMPTY: &str = "a an the and or to of in on at for with from into by as is are be been it its \
    this that these those you your we our us i me my they them their please pls kindly always \
    ever must should shall need needs have has do does don doesn didn shouldn mustn isn aren can \
    will ll ve re s d m make sure ensure remember reminder again already told said asked now going \
    forward moving future every each all any anything use uses using used go goes get gets here \
    just also so then first directly straight when whenever if before prior time times rule \
    policy repo project codebase team prefer stick keep put rather than allowed permitted run \
    runs running add include write let ok okay person yourself really required mandatory le la les un \
    une des de du et en dans sur pour par avant est sont il faut toujours désormais tu vous nous \
    merci stp svp ne n l utilise utilisez utiliser 必 今後 絶対 常 使 앞으로 항상 반드시 꼭 주세요";
static EMPTY_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| EMPTY.split(' ').collect());
const FORBIDS: &str = "not t dont never no stop quit avoid refrain instead rather nobody nothing \
    cannot pas jamais évite évitez";
/// These follow what they forbid.
const FORBIDDEN: &str = "forbidden banned prohibited interdit interdits";
const FORBIDDEN_CJK: [&str; 9] =
    ["ない", "禁止", "厳禁", "やめ", "控え", "마세요", "말아", "금지", "않"];
const REASONS: &str = "because since otherwise parce sinon";
const SYNONYMS: [(&str, &str); 9] = [
    ("pull request", "pr"),
    ("merge request", "pr"),
    ("prs", "pr"),
    ("production", "prod"),
    ("main branch", "main"),
    ("ticket", "issue"),
    ("tickets", "issue"),
    ("documentation", "docs"),
    ("linter", "lint"),
];
/// A word that more rules than this share does not lead to their likes.
const MAX_RULES_PER_WORD: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gist {
    /// Sorted stems.
    wanted: Vec<String>,
    forbidden: Vec<String>,
}

impl Gist {
    pub fn of(rule: &str) -> Self {
        let mut gist = Self::default();
        let rule = normalised(rule);
        for clause in
            rule.split([',', ';', ':', '(', '—', '、', '。']).flat_map(|it| it.split(". "))
        {
            if gist.add_clause(clause).is_break() {
                break;
            }
        }
        for words in [&mut gist.wanted, &mut gist.forbidden] {
            words.sort_unstable();
            words.dedup();
        }
        gist
    }

    /// Breaks where the reason for the rule begins.
    fn add_clause(&mut self, clause: &str) -> ControlFlow<()> {
        let mut line = String::from(" ");
        fold(clause, &mut String::new(), |word| {
            if word.script != Script::Hiragana {
                line.extend([word.folded, " "]);
            }
        });
        for (long, short) in SYNONYMS {
            if line.contains(long) {
                line = line.replace(&format!(" {long} "), &format!(" {short} "));
            }
        }
        let has = |list| line.split(' ').any(|word| is_in(list, word));
        let is_not_allowed = has("allowed permitted") && has("not t");
        let mut forbids =
            is_not_allowed || has(FORBIDDEN) || FORBIDDEN_CJK.iter().any(|it| clause.contains(it));
        for word in line.split_whitespace() {
            if is_in(REASONS, word) && self.len() > 0 {
                return Break(());
            } else if forbids && is_in("without unless until sans", word) {
                // "Never push without tests" asks for both, as "test before you push" does.
                self.wanted.append(&mut self.forbidden);
                forbids = false;
            } else if is_in(FORBIDS, word) {
                forbids = true;
            } else if !EMPTY_WORDS.contains(word) && !is_in(FORBIDDEN, word) {
                if forbids { &mut self.forbidden } else { &mut self.wanted }.push(stem(word));
            }
        }
        Continue(())
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        self.wanted.iter().chain(&self.forbidden)
    }

    fn len(&self) -> usize {
        self.wanted.len() + self.forbidden.len()
    }

    /// Whether it forbids something that a text names.
    pub fn forbids_any_of(&self, text: &str) -> bool {
        Self::of(text).words().any(|word| self.forbidden.contains(word))
    }

    /// Whether both say the same. It errs towards no, as joining two rules would hide one.
    pub fn is_same_rule(&self, other: &Self) -> bool {
        let (short, long) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        let is_within = |part: &[String], all: &[String]| part.iter().all(|it| all.contains(it));
        if short.len() == 0
            || !is_within(&short.wanted, &long.wanted)
            || !is_within(&short.forbidden, &long.forbidden)
        {
            return false;
        }
        let mut extra = long.words().filter(|word| short.words().all(|own| own != *word));
        let narrows =
            extra.any(|word| word.contains(char::is_numeric) || is_in("only after", word));
        // "Use pnpm" is "use pnpm, not npm" without what it replaces.
        let names_alternative =
            short.wanted == long.wanted && short.forbidden.is_empty() && long.forbidden.len() <= 2;
        let is_choice = !short.wanted.is_empty() && !short.forbidden.is_empty();
        let spare_words = (short.len() + usize::from(is_choice)) / 3;
        !narrows && (names_alternative || long.len() - short.len() <= spare_words)
    }

    /// Whether both are about the same thing, even if they contradict each other.
    pub fn is_close_to(&self, other: &Self) -> bool {
        let shared = self.words().filter(|word| other.words().any(|own| own == *word)).count();
        let contradicts = |a: &Self, b: &Self| {
            !a.forbidden.is_empty() && a.forbidden.iter().all(|word| b.wanted.contains(word))
        };
        self.is_same_rule(other)
            || shared > 0 && shared * 3 >= self.len().max(other.len()) * 2
            || contradicts(self, other)
            || contradicts(other, self)
    }
}

/// For each rule, the index of the first that is the same rule: its own if there is none before it.
pub fn same_rule_groups(gists: &[Gist]) -> Vec<usize> {
    let mut identical = BTreeMap::<&Gist, usize>::new();
    let mut firsts_by_word = BTreeMap::<&str, Vec<usize>>::new();
    let mut groups = Vec::with_capacity(gists.len());
    for (index, gist) in gists.iter().enumerate() {
        let alike = gist.words().filter_map(|word| firsts_by_word.get(word.as_str()));
        let alike = alike.filter(|firsts| firsts.len() <= MAX_RULES_PER_WORD).flatten().copied();
        let first = identical.get(gist).copied();
        let first = first.or_else(|| alike.filter(|first| gists[*first].is_same_rule(gist)).min());
        if first.is_none() && gist.len() > 0 {
            identical.insert(gist, index);
            gist.words().for_each(|word| firsts_by_word.entry(word).or_default().push(index));
        }
        groups.push(first.unwrap_or(index));
    }
    groups
}

fn is_in(list: &'static str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// Enough to make "merges", "merged" and "merging" one word.
fn stem(word: &str) -> String {
    let endings = ["ments", "ment", "ing", "ies", "ed", "es", "s", "e", "y"];
    let mut cut = endings.iter().filter_map(|ending| word.strip_suffix(ending));
    let mut stem = cut.find(|stem| stem.len() >= 3).unwrap_or(word).to_owned();
    if matches!(stem.as_bytes(), [.., a, b] if b.is_ascii_alphabetic() && (a == b || *b == b'y')) {
        stem.pop();
    }
    stem
}
