//! What a person decided about a proposal.

use kiki_wit::tracker::Status;
use serde::{Deserialize, Serialize};

use crate::{api::proposals::Verdict, text::one_line, time::Instant};

pub const MOST_REASON: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub verdict: Verdict,
    pub by: Decider,
    pub reason: Option<String>,
    /// The id of the agent whom the approver picked.
    #[serde(default)]
    pub assignee: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decider {
    Slack {
        id: String,
        name: String,
    },
    /// The name is the id, if the request gave none.
    Board {
        id: String,
        name: String,
    },
}

/// Why a proposal that people have reacted to is still pending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hitch {
    Conflict,
    ReactionsCut,
    Tracker(String),
}

/// A proposal that a person turned down, in their own words.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub issue: String,
    pub identifier: String,
    pub at: Instant,
    pub decider_id: String,
    pub decider_name: String,
    pub reason: String,
}

impl Decider {
    pub fn id(&self) -> &str {
        let (Self::Slack { id, .. } | Self::Board { id, .. }) = self;
        id
    }

    pub fn name(&self) -> &str {
        let (Self::Slack { name, .. } | Self::Board { name, .. }) = self;
        name
    }

    pub fn is_on_page(&self) -> bool {
        matches!(self, Self::Board { .. })
    }
}

impl Verdict {
    pub fn status(self) -> Status {
        match self {
            Self::Approve => Status::Todo,
            Self::Reject => Status::Cancelled,
        }
    }

    /// An approved issue may already have been started, or finished.
    pub(super) fn explains(self, status: Status) -> bool {
        status != Status::Backlog && (status == Status::Cancelled) == (self == Self::Reject)
    }
}

/// The reason on one line, or a sentence that refuses it.
pub fn reason_from_page(typed: Option<&str>) -> Result<Option<String>, String> {
    let reason = one_line(typed.unwrap_or_default(), usize::MAX);
    match reason.chars().count() {
        0 => Ok(None),
        1..=MOST_REASON => Ok(Some(reason)),
        length => Err(format!(
            "The reason has {length} characters, and may have {MOST_REASON}. Nothing was decided."
        )),
    }
}
