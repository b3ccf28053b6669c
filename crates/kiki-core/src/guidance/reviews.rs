//! What the board made of each convention and habit.
//!
//! | From | `approve` | `edit` | `dismiss` | `withdraw` |
//! |---|---|---|---|---|
//! | candidate | approved | candidate | dismissed | refused |
//! | approved | approved | approved | dismissed | withdrawn |
//! | dismissed, withdrawn | approved | unchanged | dismissed | refused |
//!
//! A review keeps its own copy of the text and of some sources, so it outlives the candidate. A
//! withdrawn rule that is said again is a candidate once more.

use std::collections::{BTreeMap, BTreeSet};

use kiki_signals::{Gist, MAX_CANDIDATES, MAX_CONVENTION_CHARS, Patch, Profile, convention_id};
use kiki_wit::{agents::Agent, comments::Comment};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    inbox,
    statement::{Origin, Statement},
    wording::{Refusal, complete, known_roles, refuse, rule_text},
};
use crate::{
    api::guidance::{ConventionReview, NewConvention, Replaced, ReviewAction, ReviewState},
    stored::Document,
    text::one_line,
    time::Instant,
};

const MAX_APPROVED: usize = 100;
const MAX_REVIEWS: usize = 10_000;
const SOURCES_KEPT: usize = 5;
const COMMENTS_KEPT: usize = 2 * inbox::MOST_LISTED as usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reviews {
    /// By the convention's id.
    pub conventions: BTreeMap<String, Review>,
    pub dismissed_habits: BTreeSet<String>,
    /// The ids of the comments that a person has dealt with, the latest last.
    #[serde(default)]
    comments: Vec<String>,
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
    const VERSION: u32 = 3;

    /// Version 1 was the map of conventions alone, each with one source in Slack.
    fn migrate(from: u32, data: Value) -> serde_json::Result<Value> {
        if from > 1 {
            return Ok(data);
        }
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

    fn sign(&mut self, user: &str, now: Instant) {
        self.reviewed = Some((user.to_owned(), now));
        self.revision += 1;
    }

    /// Whether this was said after the last review.
    pub(super) fn is_older_than(&self, statement: &Statement) -> bool {
        self.reviewed.as_ref().is_some_and(|(_, at)| *at < statement.at)
    }

    /// The words from before an edit go with their last source: the edit may have removed a name.
    pub(super) fn forget_sources(&mut self, is_gone: impl Fn(&Statement) -> bool) {
        let gone = Vec::from_iter(self.sources.extract_if(.., |statement| is_gone(statement)));
        if !gone.is_empty() && self.sources.iter().all(|statement| statement.text != self.original)
        {
            self.original.clone_from(&self.text);
        }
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

    pub fn reviewed_comments(&self) -> BTreeSet<&String> {
        let decided = self.conventions.values().filter(|it| it.state != ReviewState::Candidate);
        let sources = decided.flat_map(|review| &review.sources);
        sources.filter_map(|it| it.origin.comment()).chain(&self.comments).collect()
    }

    pub fn put_away(&mut self, comments: impl Iterator<Item = String>) {
        for id in comments {
            self.comments.retain(|known| *known != id);
            self.comments.push(id);
        }
        self.comments.drain(..self.comments.len().saturating_sub(COMMENTS_KEPT));
    }

    /// Forgets what came from there, but for the words that the board approved.
    pub fn forget(&mut self, is_gone: impl Fn(&Origin) -> bool) {
        self.conventions.retain(|_, review| {
            let approved = review.approved_at.map(|_| review.text.clone());
            review
                .forget_sources(|it| is_gone(&it.origin) && Some(it.said()) != approved.as_deref());
            review.state != ReviewState::Candidate || !review.sources.is_empty()
        });
    }

    /// Whether a convention in these very words no longer awaits review.
    pub fn has_decided(&self, text: &str) -> bool {
        let review = self.conventions.get(&convention_id(text));
        review.is_some_and(|it| matches!(it.state, ReviewState::Approved | ReviewState::Dismissed))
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
                    "Someone changed this rule since you read it. It is now at revision \
                     {revision} and reads {text:?}. Reload it and decide again."
                ),
            );
        }
        let replaced =
            asked.replaces.as_ref().map(|it| self.to_replace(id, it, asked)).transpose()?;
        let mut review = current.clone();
        review.state = self.next_state(current, asked)?;
        if asked.text.is_some() || asked.action == ReviewAction::Approve {
            review.text = rule_text(asked.text.as_ref().unwrap_or(&current.text))?;
        }
        if review.is_approved() && (!current.is_approved() || review.text != current.text) {
            complete(&review.text)?;
            let gist = Gist::of(&review.text);
            let mut others = self.approved().filter(|(it, _)| *it != id && Some(*it) != replaced);
            if let Some((_, twin)) = others.find(|(_, it)| Gist::of(&it.text) == gist) {
                return refuse(
                    409,
                    format!("This is approved already, as {:?}. Edit that one.", twin.text),
                );
            }
        }
        if let Some(typed) = &asked.roles {
            review.roles = known_roles(typed, agents)?;
        }
        if review.is_approved() && (!current.is_approved() || review.roles != current.roles) {
            review.approved_at = Some(now);
        }
        if review.state != ReviewState::Candidate {
            self.put_away(review.sources.iter().filter_map(|it| it.origin.comment().cloned()));
        }
        review.sources.truncate(if review.is_approved() { SOURCES_KEPT } else { 1 });
        review.sign(user, now);
        self.conventions.insert(id.to_owned(), review);
        if let Some(old) = replaced.and_then(|id| self.conventions.get_mut(id)) {
            old.state = ReviewState::Withdrawn;
            old.sign(user, now);
        }
        self.forget_oldest();
        Ok(())
    }

    /// Approves a rule that a person wrote, or made of a comment, and gives its id.
    pub fn write(
        &mut self,
        new: NewConvention,
        source: Option<&Comment>,
        agents: &[Agent],
        (user, now): (&str, Instant),
    ) -> Result<String, Refusal> {
        let text = rule_text(&new.text)?;
        // The id of these words may be taken by a rule that was edited into another.
        let id = free_id(&text, |id| self.conventions.get(id).is_none_or(|it| !it.is_approved()));
        let typed = Statement::new(text, now, Origin::Person { user: user.to_owned() });
        let said = source.map_or(typed.clone(), |comment| {
            let words = one_line(&inbox::words(comment), MAX_CONVENTION_CHARS);
            Statement::new(words, comment.at, comment.into())
        });
        let revision = self.conventions.get(&id).map_or(0, |known| known.revision);
        let current = Review { revision, sources: vec![said], ..Review::of(&typed) };
        let asked = ConventionReview {
            id: id.clone(),
            action: ReviewAction::Approve,
            roles: new.roles,
            text: None,
            revision: None,
            replaces: None,
        };
        self.decide((&id, &current), &asked, agents, (user, now)).map(|()| id)
    }

    fn to_replace<'a>(
        &self,
        id: &str,
        old: &'a Replaced,
        asked: &ConventionReview,
    ) -> Result<&'a String, Refusal> {
        let is_as_seen =
            |it: &Review| it.is_approved() && old.revision.is_none_or(|seen| seen == it.revision);
        if asked.action != ReviewAction::Approve || old.id == id {
            refuse(400, "Only an approval can replace a rule, and only another one.")
        } else if self.conventions.get(&old.id).is_some_and(is_as_seen) {
            Ok(&old.id)
        } else {
            refuse(
                409,
                "The rule to replace has changed, or is not approved. Reload it and decide again.",
            )
        }
    }

    fn next_state(
        &self,
        current: &Review,
        asked: &ConventionReview,
    ) -> Result<ReviewState, Refusal> {
        match asked.action {
            ReviewAction::Approve
                if !current.is_approved()
                    && asked.replaces.is_none()
                    && self.approved().count() >= MAX_APPROVED =>
            {
                refuse(
                    409,
                    format!("{MAX_APPROVED} rules are approved already. Withdraw one first."),
                )
            }
            ReviewAction::Approve => Ok(ReviewState::Approved),
            ReviewAction::Edit if asked.text.is_none() && asked.roles.is_none() => {
                refuse(400, "An edit needs a text or roles.")
            }
            ReviewAction::Edit => Ok(current.state),
            ReviewAction::Dismiss => Ok(ReviewState::Dismissed),
            ReviewAction::Withdraw if current.is_approved() => Ok(ReviewState::Withdrawn),
            ReviewAction::Withdraw => refuse(409, "Only an approved rule can be withdrawn."),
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

/// The id of these words or, if that is not free, the first that is of a row made from them.
pub(super) fn free_id(text: &str, is_free: impl Fn(&String) -> bool) -> String {
    let mut ids = (0..).map(|n| convention_id(&format!("{text}{}", " again".repeat(n))));
    ids.find(is_free).expect("the row has no end")
}
