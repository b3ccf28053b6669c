//! What the routes show of conventions, agents and the collection.

use std::collections::BTreeMap;

use kiki_signals::{Gist, Summary};
use kiki_wit::agents::{Agent, Availability};

use super::{
    catalog::Entry,
    collection::Progress,
    compose::compose,
    issued::{Delivery, Issued},
    lines::audience,
    reviews::{Review, Reviews},
    statement::{Origin, Statement},
};
use crate::{
    api::guidance::{
        AgentGuidance, CollectedChannel, Collection, Convention, ConventionSource, DeliveryState,
        SourceKind,
    },
    settings::{Settings, Signals, label},
    time::iso,
};

const SOURCES_SHOWN: usize = 20;

/// What a convention is shown against.
pub struct Conventions<'a> {
    settings: &'a Settings,
    agents: &'a [Agent],
    issued: &'a Issued,
    approved: Vec<(&'a String, Gist)>,
    confidences: BTreeMap<&'a str, f64>,
}

impl<'a> Conventions<'a> {
    pub fn new(
        settings: &'a Settings,
        agents: &'a [Agent],
        issued: &'a Issued,
        reviews: &'a Reviews,
        summary: &'a Summary,
    ) -> Self {
        let approved = reviews.approved().map(|(id, it)| (id, Gist::of(&it.text))).collect();
        let confidences = summary.conventions.iter().map(|it| (&*it.id, it.confidence)).collect();
        Self { settings, agents, issued, approved, confidences }
    }

    pub fn show(&self, entry: &Entry) -> Convention {
        let review = &entry.review;
        let mut sources = Vec::from_iter(review.sources.iter().map(|it| self.source(it, review)));
        let in_slack = sources.iter().find(|source| source.kind == SourceKind::Slack);
        let (reviewed_by, reviewed_at) =
            review.reviewed.clone().map(|(by, at)| (by, iso(at))).unzip();
        Convention {
            id: entry.id.clone(),
            state: review.state,
            revision: review.revision,
            text: review.text.clone(),
            original: review.original.clone(),
            roles: review.roles.clone(),
            weak: entry.weak,
            suggested: entry.suggested,
            count: sources.len(),
            agent_count: entry.agent_count(),
            repeated_since_approval: sources.iter().filter(|source| source.is_repeat).count(),
            similar_to: self.similar_to(&entry.id),
            channel_name: in_slack.map(|source| source.place.clone()),
            link: sources.first().and_then(|source| source.link.clone()),
            said_at: sources.first().map(|source| source.at.clone()),
            confidence: self.confidences.get(&*entry.id).copied(),
            reviewed_by,
            reviewed_at,
            sources: {
                sources.truncate(SOURCES_SHOWN);
                sources
            },
        }
    }

    fn similar_to(&self, id: &String) -> Vec<String> {
        let Some((_, own)) = self.approved.iter().find(|(other, _)| *other == id) else {
            return Vec::new();
        };
        let alike =
            self.approved.iter().filter(|(other, gist)| *other != id && own.is_close_to(gist));
        alike.map(|(other, _)| (*other).clone()).collect()
    }

    fn source(&self, statement: &Statement, review: &Review) -> ConventionSource {
        let issue_link = |identifier: &str| {
            let (prefix, _) = identifier.rsplit_once('-')?;
            self.settings.issue_url(identifier).or(Some(format!("/{prefix}/issues/{identifier}")))
        };
        let (kind, place, link) = match &statement.origin {
            Origin::Slack { channel_name, link, .. } => {
                (SourceKind::Slack, channel_name, Some(link.clone()))
            }
            Origin::Comment { identifier, .. } => {
                (SourceKind::Comment, identifier, issue_link(identifier))
            }
            Origin::Rejection { identifier, .. } => {
                (SourceKind::Rejection, identifier, issue_link(identifier))
            }
            Origin::Person { user } => (SourceKind::Person, user, None),
        };
        ConventionSource {
            kind,
            link,
            place: place.clone(),
            at: iso(statement.at),
            text: statement.said().to_owned(),
            agent_id: statement.origin.agent().cloned(),
            is_repeat: self.agent_had(statement, review) == Some(true),
        }
    }

    /// Whether the agent that it was said to had the approved rule by then.
    fn agent_had(&self, statement: &Statement, review: &Review) -> Option<bool> {
        let approved_at = review.approved_at.filter(|_| review.is_approved())?;
        let agent = self.agents.iter().find(|agent| Some(&agent.id) == statement.origin.agent())?;
        let since = self.issued.agents.get(&agent.id)?.since?;
        Some(review.is_for(agent) && statement.at > approved_at.max(since))
    }
}

/// `issued` must have a fresh basis.
pub fn agents(
    all: &[Agent],
    issued: &Issued,
    reviews: &Reviews,
    enabled: bool,
) -> Vec<AgentGuidance> {
    let living = all.iter().filter(|agent| agent.availability != Availability::Terminated);
    let view = |agent: &Agent| {
        let composed = compose(agent, &issued.basis.lines, reviews);
        let given = issued.agents.get(&agent.id);
        let current =
            given.filter(|given| given.text == composed.text && issued.enabled == enabled);
        let delivery = current.map(|given| &given.delivery);
        let is_in_file = given.is_some_and(|it| {
            matches!(it.delivery, Delivery::Delivered(_) | Delivery::Unconfirmed)
        });
        let (mut state, mut detail) = if !enabled && is_in_file {
            (DeliveryState::Pending, "Kiki removes its block within a minute.".into())
        } else {
            describe(delivery, enabled, composed.text.is_empty())
        };
        if let Some(why) = given.and_then(|given| given.leftover.as_ref()) {
            state = DeliveryState::Failed;
            detail +=
                &format!(" Kiki cannot remove its block from a former instructions file: {why}.");
        }
        AgentGuidance {
            agent_id: agent.id.clone(),
            name: agent.name.clone(),
            role: agent.role.clone(),
            title: agent.title.clone(),
            audience: audience(agent),
            length: composed.text.chars().count(),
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
    const IN_WAKES: &str = "Kiki's wakes carry its guidance";
    match delivery {
        Some(Delivery::Failed(why)) => {
            let meanwhile = if enabled && !is_empty {
                format!(" Until then, {IN_WAKES}.")
            } else {
                String::new()
            };
            (Failed, format!("Kiki cannot update its instructions file: {why}.{meanwhile}"))
        }
        _ if !enabled => (Off, format!("\"{}\" is off.", label("guidance.enabled"))),
        Some(Delivery::SharedWith(other)) => (
            Shared,
            format!(
                "Its instructions file is also {other}'s, and holds that agent's guidance. Give \
                 each a file of its own. Until then, {IN_WAKES}."
            ),
        ),
        _ if is_empty => (Empty, "There is nothing to tell it yet.".into()),
        Some(Delivery::Delivered(_)) => (Delivered, "It is in its instructions file.".into()),
        Some(Delivery::NoFile) => (NoFile, format!("It has no instructions file, so {IN_WAKES}.")),
        Some(Delivery::Unconfirmed) => (
            Unconfirmed,
            format!(
                "Kiki cannot read back the instructions that Paperclip gives it, so {IN_WAKES}."
            ),
        ),
        Some(Delivery::Nothing) | None => (Pending, "Kiki delivers it within a minute.".into()),
    }
}

pub fn collection(progress: &Progress, settings: Option<&Signals>) -> Collection {
    let running = settings.filter(|settings| settings.enabled);
    let channels = progress.channels.values().map(|source| CollectedChannel {
        name: source.name.clone(),
        read_at: source.read_at.map(iso),
        problem: source.problem.clone().or_else(|| source.thread_problem.clone()),
    });
    Collection {
        enabled: running.is_some(),
        channels_left: progress.queue.len(),
        last_at: progress.finished_at.map(iso),
        next_at: running.zip(progress.started_at).map(|(settings, at)| iso(at + settings.every.0)),
        held_up: progress.held_up.clone(),
        channels: channels.collect(),
    }
}
