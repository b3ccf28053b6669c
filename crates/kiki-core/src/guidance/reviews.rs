//! What the board made of each candidate convention.
//!
//! | From | `approve` | `edit` | `dismiss` | `withdraw` |
//! |---|---|---|---|---|
//! | candidate | approved | candidate | dismissed | refused |
//! | approved | approved | approved | dismissed | withdrawn |
//! | dismissed, withdrawn | approved | unchanged | dismissed | refused |
//!
//! A review keeps its own copy of the text, so it outlives the candidate's place in the profile.

use std::collections::BTreeMap;

use kiki_signals::{Convention, MAX_CONVENTION_CHARS};
use kiki_slack::Ts;
use kiki_wit::agents::Agent;
use serde::{Deserialize, Serialize};

use crate::{stored::Document, text::one_line, time::Instant};

const MAX_APPROVED: usize = 100;
const MAX_REVIEWS: usize = 1000;
const PAPERCLIP_ROLES: &str =
    "ceo cto cmo cfo security engineer designer pm qa devops researcher general";

/// By the convention's id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reviews(pub BTreeMap<String, Review>);

impl Document for Reviews {
    const KEY: &'static str = "conventions";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ReviewState {
    Candidate,
    Approved,
    Withdrawn,
    Dismissed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub state: ReviewState,
    /// What agents get.
    pub text: String,
    /// What was said in Slack.
    pub original: String,
    /// Empty for every role.
    pub roles: Vec<String>,
    pub channel_name: String,
    pub link: String,
    pub said_at: Instant,
    /// The board member who last changed it, and when.
    pub reviewed: Option<(String, Instant)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Approve,
    Edit,
    Dismiss,
    Withdraw,
}

/// The body of `POST /conventions/review`. A field that is left out stays as it is.
#[derive(Clone, Debug, Deserialize)]
pub struct Decision {
    pub id: String,
    pub action: Action,
    pub text: Option<String>,
    pub roles: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("No convention has this id. GET /profile lists them.")]
    Unknown,
    #[error("The text must have 1 to {MAX_CONVENTION_CHARS} characters.")]
    Text,
    #[error("{0:?} is not a role. The roles are {1}.")]
    Role(String, String),
    #[error("An edit needs a text or roles.")]
    EmptyEdit,
    #[error("Only an approved convention can be withdrawn.")]
    NotApproved,
    #[error("{MAX_APPROVED} conventions are approved already. Withdraw one first.")]
    TooMany,
}

impl Refusal {
    pub fn status(&self) -> u16 {
        match self {
            Self::Unknown => 404,
            Self::Text | Self::Role(..) | Self::EmptyEdit => 400,
            Self::NotApproved | Self::TooMany => 409,
        }
    }
}

impl From<&Convention> for Review {
    fn from(candidate: &Convention) -> Self {
        Self {
            state: ReviewState::Candidate,
            text: candidate.text.clone(),
            original: candidate.text.clone(),
            roles: Vec::new(),
            channel_name: candidate.channel_name.clone(),
            link: candidate.link.clone(),
            said_at: candidate.ts.parse().map_or(0, Ts::millis),
            reviewed: None,
        }
    }
}

impl Reviews {
    /// The roles that a convention can be limited to.
    pub fn roles(agents: &[Agent]) -> Vec<String> {
        let mut roles: Vec<String> = PAPERCLIP_ROLES.split(' ').map(str::to_owned).collect();
        for role in agents.iter().map(|agent| agent.role.to_lowercase()) {
            if !role.is_empty() && !roles.contains(&role) {
                roles.push(role);
            }
        }
        roles
    }

    pub fn approved(&self) -> impl Iterator<Item = &Review> {
        self.0.values().filter(|review| review.state == ReviewState::Approved)
    }

    /// Those meant for this role in particular come first, then the newest.
    pub fn approved_for(&self, role: &str) -> Vec<&Review> {
        let role = role.to_lowercase();
        let rank = |review: &Review| (!review.roles.is_empty(), review.said_at);
        let mut ranked: Vec<&Review> = Vec::new();
        for review in self.approved().filter(|it| it.roles.is_empty() || it.roles.contains(&role)) {
            ranked.insert(ranked.partition_point(|earlier| rank(earlier) >= rank(review)), review);
        }
        ranked
    }

    pub fn is_waiting(&self, id: &str) -> bool {
        self.0.get(id).is_none_or(|review| review.state == ReviewState::Candidate)
    }

    /// Changes nothing if it refuses.
    pub fn decide(
        &mut self,
        decision: &Decision,
        candidates: &[Convention],
        agents: &[Agent],
        by: (&str, Instant),
    ) -> Result<Review, Refusal> {
        let candidate = || candidates.iter().find(|it| it.id == decision.id).map(Review::from);
        let mut review =
            self.0.get(&decision.id).cloned().or_else(candidate).ok_or(Refusal::Unknown)?;
        let was_approved = review.state == ReviewState::Approved;
        review.state = match decision.action {
            Action::Approve if !was_approved && self.approved().count() >= MAX_APPROVED => {
                return Err(Refusal::TooMany);
            }
            Action::Approve => ReviewState::Approved,
            Action::Edit if decision.text.is_none() && decision.roles.is_none() => {
                return Err(Refusal::EmptyEdit);
            }
            Action::Edit => review.state,
            Action::Dismiss => ReviewState::Dismissed,
            Action::Withdraw if was_approved => ReviewState::Withdrawn,
            Action::Withdraw => return Err(Refusal::NotApproved),
        };
        if let Some(text) = &decision.text {
            review.text = one_line(text, usize::MAX);
            if !(1..=MAX_CONVENTION_CHARS).contains(&review.text.chars().count()) {
                return Err(Refusal::Text);
            }
        }
        if let Some(typed) = &decision.roles {
            review.roles = known_roles(typed, agents)?;
        }
        review.reviewed = Some((by.0.to_owned(), by.1));
        self.0.insert(decision.id.clone(), review.clone());
        self.forget_oldest(candidates);
        Ok(review)
    }

    /// A review of a current candidate stays, or the candidate would come up again.
    fn forget_oldest(&mut self, candidates: &[Convention]) {
        if self.0.len() <= MAX_REVIEWS {
            return;
        }
        let spare = self.0.iter().filter(|(id, review)| {
            review.state != ReviewState::Approved && candidates.iter().all(|it| it.id != **id)
        });
        if let Some(id) = spare.min_by_key(|(_, review)| review.said_at).map(|(id, _)| id.clone()) {
            self.0.remove(&id);
        }
    }
}

fn known_roles(typed: &[String], agents: &[Agent]) -> Result<Vec<String>, Refusal> {
    let typed: Vec<String> = typed.iter().map(|role| role.trim().to_lowercase()).collect();
    let known = Reviews::roles(agents);
    match typed.iter().find(|role| !known.contains(role)) {
        Some(unknown) => Err(Refusal::Role(one_line(unknown, 40), known.join(", "))),
        None => Ok(known.into_iter().filter(|role| typed.contains(role)).collect()),
    }
}
