//! Gives each word a number and a role, so that a message costs one look-up per word.

use rustc_hash::FxHashMap;

use super::lexicon::{COMMON, ENGLISH, FRENCH};
use crate::{
    profile::day::MAX_TERM_BYTES,
    text::{Script, Word, fold},
    tools::{CAPITALISED_TOOLS, TOOL_ALIASES, TOOLS},
};

pub(super) type TermId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    English,
    French,
    /// Too common to be a topic, or a person's name.
    Ignored,
    Tool(TermId),
    CapitalisedTool(TermId),
    Topic(TermId),
}

pub(super) struct Vocabulary {
    roles: FxHashMap<Box<str>, Role>,
    /// By [`TermId`]: the tools, then the topics as they were met.
    terms: Vec<Box<str>>,
    tools: usize,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let (mut roles, mut terms) = (FxHashMap::default(), Vec::<Box<str>>::new());
        for (words, role) in
            [(COMMON, Role::Ignored), (ENGLISH, Role::English), (FRENCH, Role::French)]
        {
            roles.extend(words.split(' ').map(|word| (word.into(), role)));
        }
        for (names, role) in
            [(TOOLS, Role::Tool as fn(TermId) -> Role), (CAPITALISED_TOOLS, Role::CapitalisedTool)]
        {
            for name in names.split(' ') {
                let id = terms.len() as TermId;
                let aliases = TOOL_ALIASES.iter().filter(|(_, tool)| *tool == name);
                roles.extend(aliases.map(|(alias, _)| ((*alias).into(), Role::Tool(id))));
                roles.insert(name.to_lowercase().into(), role(id));
                terms.push(name.into());
            }
        }
        Self { roles, tools: terms.len(), terms }
    }
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn term(&self, id: TermId) -> &str {
        &self.terms[id as usize]
    }

    pub fn is_tool(&self, id: TermId) -> bool {
        (id as usize) < self.tools
    }

    pub fn ignore_name(&mut self, name: &str) {
        fold(name, &mut String::new(), |word| {
            self.roles.entry(word.folded.into()).or_insert(Role::Ignored);
        });
    }

    /// The tool that a link leads to, going by its host.
    pub fn tool_at(&self, url: &str) -> Option<TermId> {
        let host = url.split_once("://")?.1.split(['/', '|']).next()?;
        host.split('.').find_map(|label| match self.roles.get(label) {
            Some(Role::Tool(id) | Role::CapitalisedTool(id)) => Some(*id),
            _ => None,
        })
    }

    pub fn role(&mut self, word: &Word) -> Role {
        let Some(stem) = stem(word) else { return Role::Ignored };
        if let Some(role) = self.roles.get(stem) {
            return *role;
        }
        let is_too_short =
            stem.chars().nth(if word.script == Script::Latin { 2 } else { 1 }).is_none();
        if is_too_short || stem.len() > MAX_TERM_BYTES || !stem.chars().all(char::is_alphabetic) {
            return Role::Ignored;
        }
        let role = Role::Topic(self.terms.len() as TermId);
        self.terms.push(stem.into());
        self.roles.insert(stem.into(), role);
        role
    }
}

/// The part of a word that can name a topic. Japanese nouns are runs of kanji or katakana.
fn stem<'a>(word: &'a Word) -> Option<&'a str> {
    match word.script {
        Script::Latin => Some(word.folded),
        Script::Hangul => korean_noun(word.folded),
        Script::Hiragana => None,
        Script::Kanji | Script::Katakana => {
            let titles = ["さん", "くん", "ちゃん", "さま"];
            let is_name = word.folded.ends_with(['様', '氏', '君'])
                || titles.iter().any(|title| word.after().starts_with(title));
            (!is_name).then_some(word.folded)
        }
    }
}

/// "배포는" and "배포했습니다" are both "배포". Other verbs, and names with a title, are nothing.
fn korean_noun(word: &str) -> Option<&str> {
    const TWO_SYLLABLES: usize = 6;
    if word.contains(['님', '씨']) || word.starts_with(|c| c < '가') {
        return None;
    }
    let light_verbs = ['하', '합', '했', '해', '할', '되', '됩', '됐', '입', '드'];
    let tail = word.get(TWO_SYLLABLES..)?;
    // "드" is a light verb only in "드립니다" and its kin, not in "대시보드".
    let opens_verb = |(at, c): &(usize, char)| {
        light_verbs.contains(c) && (*c != '드' || tail[*at + 3..].starts_with(['립', '려', '릴']))
    };
    if let Some((at, _)) = tail.char_indices().find(opens_verb) {
        return Some(&word[..TWO_SYLLABLES + at]);
    }
    if word.ends_with(['다', '요', '까', '죠', '면', '게', '며']) {
        return None;
    }
    let particles = [
        "에서는",
        "에서",
        "으로",
        "에는",
        "부터",
        "까지",
        "은",
        "는",
        "이",
        "가",
        "을",
        "를",
        "에",
        "의",
        "도",
        "로",
        "와",
        "과",
    ];
    let bare = particles.iter().find_map(|particle| word.strip_suffix(particle));
    Some(bare.filter(|bare| bare.len() >= TWO_SYLLABLES).unwrap_or(word))
}
