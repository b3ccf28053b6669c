//! Rules that are about the same thing and may not say the same, which a person sees side by side.

use std::cmp::Reverse;

use kiki_signals::Gist;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use crate::api::guidance::Neighbour;

const MOST_NEIGHBOURS: usize = 3;
/// How many of those that share most words are compared in full.
const MOST_COMPARED: usize = 8;
/// A word that more rules than this share leads only to the approved ones.
const MOST_RULES_PER_WORD: usize = 30;

/// Approved entries must come first. One without a gist takes no part.
pub fn introduce(entries: &mut [Entry], gists: &[Option<Gist>]) {
    let approved = entries.partition_point(|entry| entry.review.is_approved());
    let taking_part = || gists.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)));
    let mut by_word = FxHashMap::<&String, Vec<usize>>::default();
    for (place, gist) in taking_part() {
        gist.words().for_each(|word| by_word.entry(word).or_default().push(place));
    }
    for (place, gist) in taking_part() {
        let mut shared = Vec::<usize>::new();
        for others in gist.words().map(|word| &by_word[word]) {
            let is_rare = place >= approved && others.len() <= MOST_RULES_PER_WORD;
            let others = others.iter().take_while(|other| is_rare || **other < approved);
            shared.extend(others.filter(|other| **other != place));
        }
        shared.sort_unstable();
        let mut likeliest = Vec::from_iter(shared.chunk_by(usize::eq).map(|it| (it[0], it.len())));
        likeliest.sort_by_key(|(_, words)| Reverse(*words));
        let is_close =
            |other: &usize| gists[*other].as_ref().is_some_and(|it| gist.is_close_to(it));
        let close =
            likeliest.into_iter().map(|(other, _)| other).take(MOST_COMPARED).filter(is_close);
        let rivals = &entries[place].rivals;
        let is_rival = |other: &usize| place >= approved && rivals.contains(&entries[*other].id);
        let mut found = Vec::from_iter((0..approved).filter(is_rival).chain(close));
        found.sort_by_key(|other| (!is_rival(other), *other));
        found.dedup();
        found.truncate(MOST_NEIGHBOURS);
        let candidates = found.iter().filter(|other| **other >= approved);
        let origins = candidates.filter_map(|other| entries[*other].review.sources.first());
        entries[place].neighbours_origins = origins.map(|it| it.origin.clone()).collect();
        let shown = found.into_iter().map(|other| {
            let Entry { id, review, .. } = &entries[other];
            let (text, state, revision) = (review.text.clone(), review.state, review.revision);
            Neighbour { id: id.clone(), text, state, revision }
        });
        entries[place].neighbours = shown.collect();
    }
}
