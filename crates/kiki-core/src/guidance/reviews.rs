//! What the board made of each convention and habit.
//!
//! | From | `approve` | `edit` | `dismiss` | `withdraw` |
//! |---|---|---|---|---|
//! | candidate | approved | candidate | dismissed | refused |
//! | approved | approved | approved | dismissed | withdrawn |
//! | dismissed, withdrawn | approved | unchanged | dismissed | refused |
//!
//! A review keeps its own copy of the text and of some sources, so it outlives the candidate.

use std::collections::{BTreeMap, BTreeSet};

use kiki_signals::{MAX_CANDIDATES, Patch, Profile, convention_id};
use kiki_wit::agents::Agent;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    statement::{Origin, Statement},
    wording::{Refusal, known_roles, refuse, rule_text},
};
use crate::{
    api::guidance::{ConventionReview, NewConvention, ReviewAction, ReviewState},
    stored::Document,
    time::Instant,
};

const MAX_APPROVED: usize = 100;
const MAX_REVIEWS: usize = 10_000;
const SOURCES_KEPT: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reviews {
    /// By the convention's id.
    pub conventions: BTreeMap<String, Review>,
    pub dismissed_habits: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub state: ReviewState,
    /// What agents get.
    pub text: String,
    /// The text before any edit.
    pub original: String,
    /// Empty for every role.
    pub roles: Vec<String>,
    pub sources: Vec<Statement>,
    /// The board member who last changed it, and when.
    pub reviewed: Option<(String, Instant)>,
    /// Since when it is approved for these roles.
    pub approved_at: Option<Instant>,
    pub revision: u32,
}

impl Document for Reviews {
    const KEY: &'static str = "conventions";
    const VERSION: u32 = 2;

    /// Version 1 was the map of conventions alone, each with one source in Slack.
    fn migrate(_: u32, data: Value) -> serde_json::Result<Value> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct First {
            state: ReviewState,
            text: String,
            original: String,
            roles: Vec<String>,
            channel_name: String,
            link: String,
            said_at: Instant,
            reviewed: Option<(String, Instant)>,
        }
        let mut reviews = Self::default();
        for (id, first) in serde_json::from_value::<BTreeMap<String, First>>(data)? {
            let First { state, text, original, roles, channel_name, link, said_at, reviewed } =
                first;
            let channel = link.split('/').nth_back(1).unwrap_or_default().to_owned();
            let origin = Origin::Slack { channel, channel_name, link };
            let sources = vec![Statement::new(original.clone(), said_at, origin)];
            let approved_at = reviewed.as_ref().map(|(_, at)| *at);
            let review = Review {
                state,
                text,
                original,
                roles,
                sources,
                reviewed,
                approved_at,
                revision: 1,
            };
            reviews.conventions.insert(id, review);
        }
        serde_json::to_value(reviews)
    }
}

impl Review {
    /// A candidate that nobody has looked at.
    pub fn of(statement: &Statement) -> Self {
        Self {
            state: ReviewState::Candidate,
            text: statement.text.clone(),
            original: statement.text.clone(),
            roles: statement.suggested.as_ref().map(|it| it.roles.clone()).unwrap_or_default(),
            sources: Vec::new(),
            reviewed: None,
            approved_at: None,
            revision: 0,
        }
    }

    pub fn is_approved(&self) -> bool {
        self.state == ReviewState::Approved
    }

    pub fn is_for(&self, agent: &Agent) -> bool {
        self.roles.is_empty() || self.roles.contains(&agent.role.to_lowercase())
    }

    /// Without a revision, only approving the words from before an edit can be told to be stale.
    fn has_changed_since(&self, asked: &ConventionReview) -> bool {
        let undoes_edit = self.text != self.original && asked.text.as_ref() == Some(&self.original);
        let is_stale = asked.action == ReviewAction::Approve && undoes_edit;
        asked.revision.map_or(is_stale, |seen| seen != self.revision)
    }
}

impl Reviews {
    pub fn approved(&self) -> impl Iterator<Item = (&String, &Review)> {
        self.conventions.iter().filter(|(_, review)| review.is_approved())
    }

    /// Those meant for its role in particular come first, then the earliest approved.
    pub fn approved_for(&self, agent: &Agent) -> Vec<&Review> {
        let approved = self.approved().map(|(_, review)| review);
        let mut rules = Vec::from_iter(approved.filter(|review| review.is_for(agent)));
        rules.sort_by_key(|review| (review.roles.is_empty(), review.approved_at));
        rules
    }

    /// Whether a convention in these very words no longer awaits review.
    pub fn has_decided(&self, text: &str) -> bool {
        let review = self.conventions.get(&convention_id(text));
        review.is_some_and(|review| review.state != ReviewState::Candidate)
    }

    /// Where a merge would pass the limit, drops the conventions that are decided from both.
    /// False if it still would.
    pub fn make_room(&self, profile: &mut Profile, patch: &mut Patch) -> bool {
        let fit = |a: &Profile, b: &Profile| {
            a.strong_ids().union(&b.strong_ids()).count() <= MAX_CANDIDATES
        };
        if !fit(profile, patch) {
            profile.retain_sightings(|sighting| !self.has_decided(&sighting.text));
            patch.retain_sightings(|sighting| !self.has_decided(&sighting.text));
        }
        fit(profile, patch)
    }

    /// Reviews the convention `id`, which stands at `current`. It changes nothing if it refuses.
    pub fn decide(
        &mut self,
        (id, current): (&str, &Review),
        asked: &ConventionReview,
        agents: &[Agent],
        (user, now): (&str, Instant),
    ) -> Result<(), Refusal> {
        if current.has_changed_since(asked) {
            let Review { text, revision, .. } = current;
            return refuse(
                409,
                format!(
                    "Someone changed this convention since you read it. It is now at revision \
                     {revision} and reads {text:?}. Reload it and decide again."
                ),
            );
        }
        let mut review = current.clone();
        review.state = self.next_state(current, asked)?;
        if asked.text.is_some() || asked.action == ReviewAction::Approve {
            review.text = rule_text(asked.text.as_ref().unwrap_or(&current.text))?;
        }
        if let Some(typed) = &asked.roles {
            review.roles = known_roles(typed, agents)?;
        }
        if review.is_approved() && (!current.is_approved() || review.roles != current.roles) {
            review.approved_at = Some(now);
        }
        review.sources.truncate(if review.is_approved() { SOURCES_KEPT } else { 1 });
        review.reviewed = Some((user.to_owned(), now));
        review.revision += 1;
        self.conventions.insert(id.to_owned(), review);
        self.forget_oldest();
        Ok(())
    }

    /// Approves a rule that a person wrote, and gives its id.
    pub fn write(
        &mut self,
        new: NewConvention,
        agents: &[Agent],
        (user, now): (&str, Instant),
    ) -> Result<String, Refusal> {
        let text = rule_text(&new.text)?;
        if self.approved().any(|(_, it)| convention_id(&it.text) == convention_id(&text)) {
            return refuse(409, "A convention in these words is approved already. Edit that one.");
        }
        // The id of these words may be taken by a rule that was edited into another.
        let mut ids = (0..).map(|n| convention_id(&format!("{text}{}", " again".repeat(n))));
        let is_free = |id: &String| self.conventions.get(id).is_none_or(|it| !it.is_approved());
        let id = ids.find(is_free).expect("few are approved");
        let statement = Statement::new(text, now, Origin::Person { user: user.to_owned() });
        let revision = self.conventions.get(&id).map_or(0, |known| known.revision);
        let current =
            Review { revision, sources: vec![statement.clone()], ..Review::of(&statement) };
        let (action, roles) = (ReviewAction::Approve, new.roles);
        let asked = ConventionReview { id: id.clone(), action, roles, text: None, revision: None };
        self.decide((&id, &current), &asked, agents, (user, now)).map(|()| id)
    }

    fn next_state(
        &self,
        current: &Review,
        asked: &ConventionReview,
    ) -> Result<ReviewState, Refusal> {
        match asked.action {
            ReviewAction::Approve
                if !current.is_approved() && self.approved().count() >= MAX_APPROVED =>
            {
                refuse(
                    409,
                    format!("{MAX_APPROVED} conventions are approved already. Withdraw one first."),
                )
            }
            ReviewAction::Approve => Ok(ReviewState::Approved),
            ReviewAction::Edit if asked.text.is_none() && asked.roles.is_none() => {
                refuse(400, "An edit needs a text or roles.")
            }
            ReviewAction::Edit => Ok(current.state),
            ReviewAction::Dismiss => Ok(ReviewState::Dismissed),
            ReviewAction::Withdraw if current.is_approved() => Ok(ReviewState::Withdrawn),
            ReviewAction::Withdraw => refuse(409, "Only an approved convention can be withdrawn."),
        }
    }

    fn forget_oldest(&mut self) {
        if self.conventions.len() > MAX_REVIEWS {
            let spare = self.conventions.iter().filter(|(_, review)| !review.is_approved());
            let oldest =
                spare.min_by_key(|(_, review)| review.reviewed.as_ref().map(|(_, at)| *at));
            if let Some(id) = oldest.map(|(id, _)| id.clone()) {
                self.conventions.remove(&id);
            }
        }
    }
}
