//! Everything that Kiki can do to an issue, and what Paperclip can answer.

use kiki_wit::types::HostError;
use serde::{Deserialize, Serialize};

use crate::{quote, recovery::results::EntryKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Remind,
    /// A comment about a long stage.
    Warn,
    /// A wake that tests whether this failure is over.
    Probe(String),
    /// A wake of work that a failure held up, now that it is over.
    Restart,
    /// To this lead, or else to a person.
    Escalate(Option<String>),
    /// The wake of a lead who was just given the issue. It is the lead's first reminder.
    HandOver,
    /// A board member's "Wake now".
    Wake,
    /// One issue's part of a fix.
    #[serde(rename_all = "camelCase")]
    Fix {
        wakes: bool,
        by_person: bool,
        /// The setting that begins the fix with this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        setting: Option<String>,
    },
}

/// The limits apply to each of these separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    Wakes,
    Escalations,
    Warnings,
    /// Changes that start no run. Only the limit for one sweep applies.
    Changes,
}

impl Action {
    pub fn allowance(&self) -> Allowance {
        match self {
            Self::Remind | Self::Probe(_) | Self::Restart | Self::HandOver | Self::Wake => {
                Allowance::Wakes
            }
            Self::Fix { wakes: true, .. } => Allowance::Wakes,
            Self::Fix { wakes: false, .. } => Allowance::Changes,
            Self::Escalate(_) => Allowance::Escalations,
            Self::Warn => Allowance::Warnings,
        }
    }

    pub fn is_wake(&self) -> bool {
        self.allowance() == Allowance::Wakes
    }

    pub fn is_by_person(&self) -> bool {
        matches!(self, Self::Wake | Self::Fix { by_person: true, .. })
    }

    pub fn entry_kind(&self) -> EntryKind {
        match self {
            Self::Remind | Self::HandOver => EntryKind::Reminder,
            Self::Warn => EntryKind::Warning,
            Self::Probe(_) => EntryKind::Probe,
            Self::Restart => EntryKind::Restart,
            Self::Escalate(Some(_)) => EntryKind::HandOver,
            Self::Escalate(None) => EntryKind::Escalation,
            Self::Wake => EntryKind::Request,
            Self::Fix { .. } => EntryKind::Mend,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// With the run, if it was a wake and Paperclip named one.
    Done(Option<String>),
    /// It may have happened, so it counts.
    Unconfirmed,
    Refused {
        reason: String,
        /// It will pass by itself, as when the host could not be asked.
        transient: bool,
    },
    /// Kiki only observes.
    Observed,
}

impl Outcome {
    pub fn refused(reason: &str) -> Self {
        Self::Refused { reason: reason.into(), transient: false }
    }

    pub fn of_wake(answer: Result<Option<String>, HostError>) -> Self {
        match answer {
            Ok(Some(run)) => Self::Done(Some(run)),
            Ok(None) => Self::refused("Paperclip gave no reason to Kiki"),
            Err(HostError::Unsupported) => Self::refused("this Paperclip cannot wake an agent"),
            Err(error) => error.into(),
        }
    }

    pub fn of_write(answer: Result<(), HostError>) -> Self {
        answer.map_or_else(Self::from, |()| Self::Done(None))
    }
}

impl From<HostError> for Outcome {
    fn from(error: HostError) -> Self {
        match error {
            HostError::OutcomeUnknown(_) => Self::Unconfirmed,
            HostError::NotFound => Self::refused("Paperclip does not know the issue"),
            HostError::Unsupported => Self::refused("this Paperclip has no such call"),
            // Paperclip refuses new work for some minutes while it accounts for earlier runs.
            HostError::Refused(reason) => {
                quoted(&reason, reason.contains("accounting") || reason.contains("must wait"))
            }
            HostError::Unavailable(reason) => quoted(&reason, true),
        }
    }
}

fn quoted(reason: &str, transient: bool) -> Outcome {
    let reason = quote::error(reason.trim_end_matches('.')).unwrap_or_default();
    Outcome::Refused { reason: quote::marked(&reason), transient }
}
