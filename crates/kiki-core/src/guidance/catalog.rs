//! Every convention: the statements that say one rule, in whatever words, and its review.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use kiki_signals::{Gist, Profile, convention_id, same_rule_groups};

use super::{
    reviews::{Review, Reviews},
    statement::{Origin, Statement},
};
use crate::api::guidance::ReviewState;

/// Strong before weak, then those said most often and to most agents, then the newest.
pub struct Catalog(pub Vec<Entry>);

pub struct Entry {
    pub id: String,
    /// Its sources are all that are known now, newest first, each message once.
    pub review: Review,
    pub weak: bool,
    pub suggested: bool,
    /// The ids of its other wordings. A candidate's own changes when a better wording arrives.
    aliases: BTreeSet<String>,
}

impl Catalog {
    /// A statement whose origin is not `shown` does not exist here.
    pub fn of(
        profile: &Profile,
        corrections: &[Statement],
        reviews: &Reviews,
        shown: impl Fn(&Origin) -> bool,
    ) -> Self {
        let in_slack = profile.sightings().iter().map(Statement::from);
        let mut statements = Vec::from_iter(in_slack.chain(corrections.iter().cloned()));
        statements.retain(|statement| shown(&statement.origin));
        // The first of a group gives its words: the editor's, or else the first strong ones.
        statements.sort_by_key(|it| (it.suggested.is_none(), it.weak, it.at));

        let mut entries = Vec::from_iter(reviews.conventions.iter().map(Entry::reviewed));
        entries.sort_by_key(|entry| !entry.review.is_approved());
        group(statements, &mut entries);
        for Entry { review, .. } in &mut entries {
            let mut seen = BTreeSet::new();
            review.sources.reverse();
            review
                .sources
                .retain(|it| shown(&it.origin) && seen.insert(it.origin.key().to_owned()));
            review.sources.sort_by_key(|statement| Reverse(statement.at));
        }
        entries.sort_by_cached_key(|entry| {
            let sources = &entry.review.sources;
            let newest = sources.first().map(|statement| statement.at);
            (entry.weak, Reverse((sources.len() + entry.agent_count(), newest)))
        });
        Self(entries)
    }

    pub fn find(&self, id: &str) -> Option<&Entry> {
        let by_alias = || self.0.iter().find(|entry| entry.aliases.contains(id));
        self.0.iter().find(|entry| entry.id == id).or_else(by_alias)
    }

    /// All but those that were dismissed and are no longer found anywhere.
    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        self.0
            .iter()
            .filter(|it| it.review.state != ReviewState::Dismissed || !it.aliases.is_empty())
    }

    pub fn awaiting_review(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|entry| !entry.weak && entry.review.state == ReviewState::Candidate)
    }
}

/// Adds each statement to the entry whose rule it says, or to a new one.
fn group(statements: Vec<Statement>, entries: &mut Vec<Entry>) {
    let reviewed = entries.iter().flat_map(|entry| [&entry.review.text, &entry.review.original]);
    let texts = reviewed.chain(statements.iter().map(|statement| &statement.text));
    let firsts = same_rule_groups(&Vec::from_iter(texts.map(|text| Gist::of(text))));
    // The entry of each of those texts.
    let mut owners = Vec::from_iter((0..entries.len() * 2).map(|index| index / 2));
    let mut by_id = BTreeMap::from_iter(entries.iter().map(|entry| entry.id.clone()).zip(0..));
    let mut quotes = BTreeMap::<String, Vec<(String, usize)>>::new();
    for statement in statements {
        let (id, key) = (convention_id(&statement.text), statement.origin.key().to_owned());
        // What the editor quoted is the editor's rule, in the person's words.
        let is_quoted = |(quote, _): &&(String, usize)| {
            statement.suggested.is_none()
                && (quote.contains(&statement.text) || statement.text.contains(quote))
        };
        let known = by_id.get(&id).or_else(|| owners.get(firsts[owners.len()]));
        let quoted = || quotes.get(&key)?.iter().find(is_quoted).map(|(_, owner)| owner);
        let owner = known.or_else(quoted).copied().unwrap_or_else(|| {
            entries.push(Entry::new(id.clone(), &statement));
            entries.len() - 1
        });
        owners.push(owner);
        by_id.insert(id.clone(), owner);
        if let Some(suggested) = &statement.suggested {
            quotes.entry(key).or_default().push((suggested.quote.clone(), owner));
        }
        entries[owner].aliases.insert(id);
        entries[owner].review.sources.push(statement);
    }
}

impl Entry {
    fn new(id: String, first: &Statement) -> Self {
        let (review, suggested) = (Review::of(first), first.suggested.is_some());
        Self { id, review, weak: first.weak, suggested, aliases: BTreeSet::new() }
    }

    fn reviewed((id, review): (&String, &Review)) -> Self {
        let is_editors = |it: &Statement| it.suggested.is_some() && it.text == review.original;
        let (id, suggested) = (id.clone(), review.sources.iter().any(is_editors));
        Self { id, review: review.clone(), weak: false, suggested, aliases: BTreeSet::new() }
    }

    /// To how many agents it was said.
    pub fn agent_count(&self) -> usize {
        BTreeSet::from_iter(self.review.sources.iter().filter_map(|it| it.origin.agent())).len()
    }
}
