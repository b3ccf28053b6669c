//! One rule or candidate of the catalog.

use std::{cmp::Reverse, collections::BTreeSet};

use serde::{Deserialize, Serialize};

use super::{reviews::Review, statement::Origin};
use crate::api::guidance::{ConventionList, Neighbour, ReviewState};

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    /// Its sources are all that are known now, newest first, each message once.
    pub review: Review,
    pub weak: bool,
    pub suggested: bool,
    pub neighbours: Vec<Neighbour>,
    /// Where those of its neighbours that are only candidates were said.
    pub(super) neighbours_origins: Vec<Origin>,
    pub confidence: Option<f64>,
    /// The rules that the editor says it replaces, or that a person made of its words.
    #[serde(skip)]
    pub(super) rivals: BTreeSet<String>,
    /// The ids of its other wordings. A candidate's own changes when a better wording arrives.
    #[serde(skip)]
    pub(super) aliases: BTreeSet<String>,
}

impl Entry {
    pub(super) fn new(id: String, review: Review) -> Self {
        let (neighbours, neighbours_origins, rivals, aliases) = Default::default();
        Self {
            id,
            review,
            weak: false,
            suggested: false,
            confidence: None,
            neighbours,
            neighbours_origins,
            rivals,
            aliases,
        }
    }

    pub(super) fn settle_sources(&mut self, shown: impl Fn(&Origin) -> bool) {
        let review = &mut self.review;
        review.forget_sources(|statement| !shown(&statement.origin));
        let mut seen = BTreeSet::new();
        review.sources.reverse();
        review.sources.retain(|it| seen.insert(it.origin.key().to_owned()));
        review.sources.sort_by_key(|statement| Reverse(statement.at));
        let is_said_again = review.sources.first().is_some_and(|it| review.is_older_than(it));
        if review.state == ReviewState::Withdrawn && is_said_again {
            review.state = ReviewState::Candidate;
        }
    }

    /// None for words that were never approved, and are no longer found anywhere.
    pub fn list(&self) -> Option<ConventionList> {
        Some(match self.review.state {
            ReviewState::Candidate if self.review.sources.is_empty() => return None,
            ReviewState::Dismissed if self.aliases.is_empty() => return None,
            ReviewState::Candidate if self.weak => ConventionList::More,
            ReviewState::Candidate => ConventionList::Review,
            ReviewState::Approved => ConventionList::Approved,
            ReviewState::Withdrawn | ReviewState::Dismissed => ConventionList::SetAside,
        })
    }

    /// Every place whose words are shown with it.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.review.sources.iter().map(|it| &it.origin).chain(&self.neighbours_origins)
    }

    /// To how many agents it was said.
    pub fn agent_count(&self) -> usize {
        BTreeSet::from_iter(self.review.sources.iter().filter_map(|it| it.origin.agent())).len()
    }
}
