//! One reply of Kiki's in a proposal's thread.

use serde::{Deserialize, Serialize};

use crate::slack::Delivery;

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
    Overdue,
    Outcome,
}

impl Topic {
    /// Part of the note's mark in Slack, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conflict => "conflict",
            Self::Tracker => "tracker",
            Self::Overdue => "overdue",
            Self::Outcome => "outcome",
        }
    }
}
