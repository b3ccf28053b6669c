//! Looks for many phrases in one pass.

// A DFA searches fastest. The component lives for one slice, too short to repay building one, and
// is smaller with a single kind of automaton.
#[cfg(not(target_family = "wasm"))]
use aho_corasick::dfa::DFA as Engine;
#[cfg(target_family = "wasm")]
use aho_corasick::nfa::noncontiguous::NFA as Engine;
use aho_corasick::{Input, Match, automaton::Automaton};

const UNANCHORED: &str = "the automaton is built for unanchored search";

pub(crate) struct Matcher(Engine);

impl Matcher {
    pub fn new(phrases: Vec<String>) -> Self {
        // Most phrases start with a space, so a prefilter would stop at every word.
        Self(Engine::builder().prefilter(false).build(phrases).expect("short lists fit"))
    }

    pub fn longest(&self) -> usize {
        self.0.max_pattern_len()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.try_find(&Input::new(text)).expect(UNANCHORED).is_some()
    }

    /// Overlapping ones too: two words share the space between them.
    pub fn matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Match> {
        self.0.try_find_overlapping_iter(Input::new(text)).expect(UNANCHORED)
    }
}
