//! What a proposal's thread is owed, and when it is worth reading.

use serde::{Deserialize, Serialize};

use super::{Decider, Outcome, Proposal};
use crate::{
    slack::Delivery,
    time::{HOUR, Instant, MINUTE},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub topic: Topic,
    pub text: String,
    pub delivery: Delivery,
}

/// A thread speaks of each at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Conflict,
    Tracker,
    Outcome,
}

impl Topic {
    /// Part of the note's mark in Slack, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conflict => "conflict",
            Self::Tracker => "tracker",
            Self::Outcome => "outcome",
        }
    }
}

impl Proposal {
    /// Adds a note for the thread, unless it has one on this topic or there is no thread.
    pub fn say(&mut self, topic: Topic, text: String) {
        if self.message.sent().is_some() && self.notes.iter().all(|note| note.topic != topic) {
            self.notes.push(Note { topic, text, delivery: Delivery::Unsent });
        }
    }

    /// Once the outcome is in the thread, no change of wording or settings edits the message again.
    pub fn is_finished_in_slack(&self) -> bool {
        let told = |note: &Note| note.topic == Topic::Outcome && note.delivery.shows(&note.text);
        self.message == Delivery::Gone || self.notes.iter().any(told)
    }

    pub fn was_turned_down(&self) -> bool {
        match self.settled() {
            Some((_, Outcome::Rejected { .. })) => true,
            Some((_, Outcome::Moved(status))) => status == "cancelled",
            _ => false,
        }
    }

    /// A reason given on the page stands.
    pub fn takes_reason_from_slack(&self) -> bool {
        let on_page = matches!(
            self.settled(),
            Some((
                _,
                Outcome::Approved { by: Decider::Board(_), .. }
                    | Outcome::Rejected { by: Decider::Board(_) }
            ))
        );
        self.message.sent().is_some() && !(on_page && self.reason.is_some())
    }

    /// People often react first and explain afterwards, above all when they say no.
    pub fn awaits_reason(&self, now: Instant) -> bool {
        let patience = if self.was_turned_down() { HOUR } else { 5 * MINUTE };
        let is_recent = self.settled().is_some_and(|(at, _)| (at..at + patience).contains(&now));
        is_recent && self.reason.is_none() && self.message.sent().is_some()
    }
}
