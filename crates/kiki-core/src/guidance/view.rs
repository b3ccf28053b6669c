//! What the routes show of conventions, agents and the collection.

use kiki_signals::placeholder_in;
use kiki_wit::agents::{Agent, Availability};

use super::{
    collection::Progress,
    compose::Composer,
    entry::Entry,
    issued::{Delivery, Issued},
    lines::audience,
    reviews::{Review, Reviews},
    statement::{Origin, Statement},
};
use crate::{
    api::guidance::{
        AgentGuidance, CollectedChannel, Collection, Convention, ConventionSource, DeliveryState,
        ReviewState, SourceKind,
    },
    settings::{Settings, Signals, label},
    time::iso,
};

const SOURCES_SHOWN: usize = 20;

/// What a convention is shown against.
pub struct Conventions<'a> {
    pub settings: &'a Settings,
    pub agents: &'a [Agent],
    pub issued: &'a Issued,
}

impl Conventions<'_> {
    pub fn show(&self, entry: &Entry) -> Convention {
        let review = &entry.review;
        let mut sources = Vec::from_iter(review.sources.iter().map(|it| self.source(it, review)));
        let in_slack = sources.iter().find(|source| source.kind == SourceKind::Slack);
        let (reviewed_by, reviewed_at) =
            review.reviewed.clone().map(|(by, at)| (by, iso(at))).unzip();
        let approved = entry.neighbours.iter().filter(|it| it.state == ReviewState::Approved);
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
            similar_to: approved.map(|it| it.id.clone()).collect(),
            neighbours: entry.neighbours.clone(),
            placeholder: placeholder_in(&review.text).map(str::to_owned),
            context: None,
            channel_name: in_slack.map(|source| source.place.clone()),
            link: sources.first().and_then(|source| source.link.clone()),
            said_at: sources.first().map(|source| source.at.clone()),
            confidence: entry.confidence,
            reviewed_by,
            reviewed_at,
            sources: {
                sources.truncate(SOURCES_SHOWN);
                sources
            },
        }
    }

    fn source(&self, statement: &Statement, review: &Review) -> ConventionSource {
        let (kind, place) = match &statement.origin {
            Origin::Slack { channel_name, .. } => (SourceKind::Slack, channel_name),
            Origin::Comment { identifier, .. } => (SourceKind::Comment, identifier),
            Origin::Rejection { identifier, .. } => (SourceKind::Rejection, identifier),
            Origin::Person { user } => (SourceKind::Person, user),
        };
        ConventionSource {
            kind,
            link: statement.origin.link(self.settings),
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

/// The ways by which guidance can reach an agent now.
#[derive(Clone, Copy)]
pub struct Ways {
    /// `guidance.enabled`
    pub enabled: bool,
    /// Recovery wakes agents.
    pub wakes: bool,
}

/// `issued` must have a fresh basis.
pub fn agents(all: &[Agent], issued: &Issued, reviews: &Reviews, ways: Ways) -> Vec<AgentGuidance> {
    let (enabled, composer) = (ways.enabled, Composer::new(&issued.basis.lines, reviews));
    let living = all.iter().filter(|agent| agent.availability != Availability::Terminated);
    let view = |agent: &Agent| {
        let composed = composer.compose(agent);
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
            describe(delivery, ways, composed.text.is_empty())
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

fn describe(
    delivery: Option<&Delivery>,
    Ways { enabled, wakes }: Ways,
    is_empty: bool,
) -> (DeliveryState, String) {
    use DeliveryState::*;
    let otherwise = match wakes {
        true => "Kiki's wakes carry its guidance",
        false => "it may have no guidance: Kiki wakes agents only in act mode",
    };
    match delivery {
        Some(Delivery::Failed(why)) => {
            let meanwhile = if enabled && !is_empty {
                format!(" Until then, {otherwise}.")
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
                 each a file of its own. Until then, {otherwise}."
            ),
        ),
        _ if is_empty => (Empty, "There is nothing to tell it yet.".into()),
        Some(Delivery::Delivered(_)) => (Delivered, "It is in its instructions file.".into()),
        Some(Delivery::NoFile) => (NoFile, format!("It has no instructions file, so {otherwise}.")),
        Some(Delivery::Unconfirmed) => (
            Unconfirmed,
            format!(
                "Kiki cannot read back the instructions that Paperclip gives it, so {otherwise}."
            ),
        ),
        Some(Delivery::Nothing) | None => (Pending, "Kiki delivers it within a minute.".into()),
    }
}

pub fn collection(progress: &Progress, settings: Option<&Signals>) -> Collection {
    let running = settings.filter(|settings| settings.enabled);
    let channels = progress.channels.values().map(|source| CollectedChannel {
        name: crate::settings::tokens::without_tokens(source.name.clone()),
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
