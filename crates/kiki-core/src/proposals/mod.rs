//! Maintenance proposals: an agent proposes, a person decides, and only a confirmed move counts.

pub mod adoption;
pub mod asking;
mod decision;
mod ledger;
mod mark;
mod mentions;
mod note;
pub mod paths;
pub mod prompt;
mod proposal;
mod seen;
mod start;
mod submission;
mod thread;
pub mod view;
pub mod vote;
pub mod wording;
mod work;

pub use decision::{Decider, Decision, Hitch, MOST_REASON, Rejection, reason_from_page};
pub use ledger::Ledger;
pub use mentions::Mentions;
pub use note::Topic;
pub use proposal::{Outcome, Proposal, State};
pub use start::{Start, assignable, why_idle};
pub use submission::{Accepted, Refusal, Submission, Workspace};

pub use crate::api::proposals::{Assignee, Verdict};
