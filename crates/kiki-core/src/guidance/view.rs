//! What the routes show of conventions, agents and the collection.

use kiki_signals::Convention;
use kiki_wit::agents::{Agent, Availability};
use serde::Serialize;

use super::{
    Audience, Delivery, Issued, Review, ReviewState, Reviews, collection::Progress, compose,
};
use crate::{settings::Signals, time::iso};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ConventionView {
    pub id: String,
    pub state: ReviewState,
    pub text: String,
    pub original: String,
    pub roles: Vec<String>,
    pub channel_name: String,
    pub link: String,
    pub said_at: String,
    /// None once the profile no longer holds the candidate.
    pub count: Option<u64>,
    pub confidence: Option<f64>,
    pub reviewed_by: Option<String>,
    pub reviewed_at: Option<String>,
}

pub fn convention(id: &str, review: Review, candidates: &[Convention]) -> ConventionView {
    let candidate = candidates.iter().find(|candidate| candidate.id == id);
    let (reviewed_by, reviewed_at) = review.reviewed.map(|(by, at)| (by, iso(at))).unzip();
    ConventionView {
        id: id.to_owned(),
        state: review.state,
        text: review.text,
        original: review.original,
        roles: review.roles,
        channel_name: review.channel_name,
        link: review.link,
        said_at: iso(review.said_at),
        count: candidate.map(|candidate| candidate.count),
        confidence: candidate.map(|candidate| candidate.confidence),
        reviewed_by,
        reviewed_at,
    }
}

/// The profile's candidates, newest first, then the reviews that have outlived theirs.
pub fn conventions(candidates: &[Convention], reviews: &Reviews) -> Vec<ConventionView> {
    let current = candidates.iter().map(|candidate| {
        let review = reviews.0.get(&candidate.id).cloned().unwrap_or_else(|| candidate.into());
        (&candidate.id, review)
    });
    let older = reviews.0.iter().filter(|(id, review)| {
        review.state != ReviewState::Dismissed && candidates.iter().all(|it| it.id != **id)
    });
    let all = current.chain(older.map(|(id, review)| (id, review.clone())));
    all.map(|(id, review)| convention(id, review, candidates)).collect()
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentView {
    pub agent_id: String,
    pub name: String,
    pub role: String,
    pub title: Option<String>,
    pub audience: Audience,
    pub text: String,
    /// Approved conventions that did not fit.
    pub left_out: usize,
    pub delivery: DeliveryState,
    pub detail: String,
    pub delivered_at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeliveryState {
    Off,
    Empty,
    Pending,
    Delivered,
    NoFile,
    Shared,
    Failed,
}

/// `issued` must have a fresh basis.
pub fn agents(all: &[Agent], issued: &Issued, reviews: &Reviews, enabled: bool) -> Vec<AgentView> {
    let living = all.iter().filter(|agent| agent.availability != Availability::Terminated);
    let view = |agent: &Agent| {
        let composed = compose(agent, &issued.basis.lines, reviews);
        let given = issued.agents.get(&agent.id);
        let current =
            given.filter(|given| given.text == composed.text && issued.enabled == enabled);
        let delivery = current.map(|given| &given.delivery);
        let (state, detail) = describe(delivery, enabled, composed.text.is_empty());
        AgentView {
            agent_id: agent.id.clone(),
            name: agent.name.clone(),
            role: agent.role.clone(),
            title: agent.title.clone(),
            audience: Audience::of(agent),
            text: composed.text,
            left_out: composed.left_out,
            delivery: state,
            detail,
            delivered_at: match delivery {
                Some(Delivery::Delivered(at)) => Some(iso(*at)),
                _ => None,
            },
        }
    };
    living.map(view).collect()
}

fn describe(delivery: Option<&Delivery>, enabled: bool, is_empty: bool) -> (DeliveryState, String) {
    use DeliveryState::*;
    match delivery {
        Some(Delivery::Failed(why)) => {
            (Failed, format!("Kiki cannot update its instructions file: {why}."))
        }
        _ if !enabled => (Off, "guidance.enabled is off.".into()),
        Some(Delivery::SharedWith(other)) => (
            Shared,
            format!(
                "Its instructions file is also {other}'s, and holds that agent's \
                 guidance. Give each a file of its own."
            ),
        ),
        _ if is_empty => (Empty, "There is nothing to tell it yet.".into()),
        Some(Delivery::Delivered(_)) => (Delivered, "It is in its instructions file.".into()),
        Some(Delivery::NoFile) => {
            (NoFile, "It has no instructions file, so Kiki's reminders carry its guidance.".into())
        }
        Some(Delivery::Nothing) | None => (Pending, "Kiki delivers it within five minutes.".into()),
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CollectionView {
    pub enabled: bool,
    /// The channels that the round under way has yet to read.
    pub channels_left: usize,
    pub last_at: Option<String>,
    pub next_at: Option<String>,
    pub held_up: Option<String>,
    pub channels: Vec<SourceView>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceView {
    pub name: String,
    pub read_at: Option<String>,
    pub problem: Option<String>,
}

pub fn collection(progress: &Progress, settings: Option<&Signals>) -> CollectionView {
    let running = settings.filter(|settings| settings.enabled);
    let channels = progress.channels.values().map(|source| SourceView {
        name: source.name.clone(),
        read_at: source.read_at.map(iso),
        problem: source.problem.clone().or_else(|| source.thread_problem.clone()),
    });
    CollectionView {
        enabled: running.is_some(),
        channels_left: progress.queue.len(),
        last_at: progress.finished_at.map(iso),
        next_at: running.zip(progress.started_at).map(|(settings, at)| iso(at + settings.every.0)),
        held_up: progress.held_up.clone(),
        channels: channels.collect(),
    }
}
