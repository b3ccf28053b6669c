//! Every rule and candidate: the statements that say the same, and its review.

use std::cmp::Reverse;

use kiki_signals::{Gist, Profile, convention_id, placeholder_in};
use rustc_hash::FxHashMap;

use super::{
    entry::Entry,
    neighbours,
    reviews::{Review, Reviews, free_id},
    statement::{Origin, Statement},
};
use crate::api::guidance::{ConventionList, ReviewState};

/// Strong before weak, then those said most often and to most agents, then the newest.
pub struct Catalog(pub Vec<Entry>);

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

        let mut groups = Groups::of(reviews);
        statements.into_iter().for_each(|statement| groups.add(statement));
        let Groups { mut entries, mut gists, .. } = groups;
        let confidences =
            FxHashMap::from_iter(profile.candidates().into_iter().map(|it| (it.id, it.confidence)));
        for (entry, gist) in entries.iter_mut().zip(&mut gists) {
            entry.confidence = confidences.get(&entry.id).copied();
            entry.settle_sources(&shown);
            gist.take_if(|_| matches!(entry.list(), None | Some(ConventionList::SetAside)));
        }
        neighbours::introduce(&mut entries, &gists);
        entries.retain(|it| it.review.state != ReviewState::Candidate || it.list().is_some());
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

    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|entry| entry.list().is_some())
    }

    /// Approved rules that need a look come first.
    pub fn list(&self, list: ConventionList) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.0.iter().filter(|it| it.list() == Some(list)));
        entries.sort_by_cached_key(|entry| {
            let Review { text, sources, approved_at, .. } = &entry.review;
            let is_repeated = sources.first().is_some_and(|it| Some(it.at) > *approved_at);
            let needs =
                (placeholder_in(text).is_some(), is_repeated || !entry.neighbours.is_empty());
            Reverse(entry.review.is_approved().then_some(needs))
        });
        entries
    }
}

/// Entries, and the ways from a statement to the one whose rule it says.
#[derive(Default)]
struct Groups {
    entries: Vec<Entry>,
    /// Of each entry's text.
    gists: Vec<Option<Gist>>,
    by_id: FxHashMap<String, usize>,
    by_gist: FxHashMap<Gist, usize>,
    by_choice: FxHashMap<Gist, usize>,
    by_words_before_edit: FxHashMap<Gist, usize>,
    /// By the key of an origin, what the editor quoted of it.
    by_quote: FxHashMap<String, Vec<(String, usize)>>,
    /// By a comment's id, the words of it that a rule was made from, and that rule's id.
    made_from: FxHashMap<String, Vec<(String, String)>>,
}

impl Groups {
    fn of(reviews: &Reviews) -> Self {
        let mut reviewed = Vec::from_iter(&reviews.conventions);
        reviewed.sort_by_key(|(_, review)| !review.is_approved());
        let mut groups = Self::default();
        for (id, review) in reviewed {
            let is_editors = |it: &Statement| it.suggested.is_some() && it.text == review.original;
            let suggested = review.sources.iter().any(is_editors);
            let entry = Entry { suggested, ..Entry::new(id.clone(), review.clone()) };
            let place = groups.open(entry, Gist::of(&review.text));
            for source in review.sources.iter().filter(|it| it.origin.comment().is_some()) {
                let rules = groups.made_from.entry(source.origin.key().into()).or_default();
                rules.push((source.text.clone(), id.clone()));
            }
            if review.original != review.text {
                groups.by_words_before_edit.entry(Gist::of(&review.original)).or_insert(place);
            }
        }
        groups
    }

    fn open(&mut self, entry: Entry, gist: Gist) -> usize {
        let place = self.entries.len();
        if let Some(choice) = gist.choice() {
            self.by_choice.entry(choice).or_insert(place);
        }
        self.by_gist.entry(gist.clone()).or_insert(place);
        self.by_id.insert(entry.id.clone(), place);
        self.entries.push(entry);
        self.gists.push(Some(gist));
        place
    }

    fn add(&mut self, statement: Statement) {
        let (id, gist) = (convention_id(&statement.text), Gist::of(&statement.text));
        let key = statement.origin.key().to_owned();
        let edited = self.edited_away_from(&id, &gist);
        // Said after the edit, the old words may well ask for the old rule back.
        let was_reviewed = |place: &usize| {
            let review = &self.entries[*place].review;
            review.state == ReviewState::Dismissed || !review.is_older_than(&statement)
        };
        // What the editor quoted is the editor's rule, in the person's words.
        let is_quoted = |(quote, _): &&(String, usize)| {
            statement.suggested.is_none()
                && (quote.contains(&statement.text) || statement.text.contains(quote))
        };
        let quoted = || self.by_quote.get(&key)?.iter().find(is_quoted).map(|(_, place)| *place);
        let known = self.same_as(&gist).or(edited.filter(was_reviewed)).or_else(quoted);
        let place = known.unwrap_or_else(|| {
            let id = free_id(&statement.text, |id| !self.by_id.contains_key(id));
            let (weak, suggested) = (statement.weak, statement.suggested.is_some());
            self.open(Entry { weak, suggested, ..Entry::new(id, Review::of(&statement)) }, gist)
        });
        let mut rivals = Vec::from_iter(edited.map(|other| self.entries[other].id.clone()));
        let made_of_it = self.made_from.get(&key).into_iter().flatten();
        let made_of_it = made_of_it.filter(|(words, _)| words.contains(&statement.text));
        rivals.extend(made_of_it.map(|(_, rule)| rule.clone()));
        if let Some(suggested) = &statement.suggested {
            self.by_quote.entry(key).or_default().push((suggested.quote.clone(), place));
            rivals.extend(suggested.replaces.clone());
        }
        let entry = &mut self.entries[place];
        entry.rivals.extend(rivals);
        entry.aliases.insert(id);
        entry.review.sources.push(statement);
    }

    fn same_as(&self, gist: &Gist) -> Option<usize> {
        let without_alternative = || self.by_gist.get(&gist.choice()?);
        self.by_gist.get(gist).or_else(without_alternative).or(self.by_choice.get(gist)).copied()
    }

    /// The entry that had these words before an edit. Its id tells, once those are forgotten.
    fn edited_away_from(&self, id: &String, gist: &Gist) -> Option<usize> {
        let is_edited = |place: &&usize| convention_id(&self.entries[**place].review.text) != *id;
        let by_id = || self.by_id.get(id).filter(is_edited);
        self.by_words_before_edit.get(gist).or_else(by_id).copied()
    }
}
