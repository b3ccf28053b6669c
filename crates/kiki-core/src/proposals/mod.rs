//! Maintenance proposals: an agent proposes, a person decides, and only a confirmed move counts.

pub mod adoption;
pub mod analysis;
mod ledger;
mod mark;
pub mod paths;
pub mod prompt;
mod proposal;
mod start;
mod submission;
mod thread;
pub mod view;
pub mod vote;
pub mod wording;

pub use ledger::Ledger;
pub use proposal::{Decider, Decision, Hitch, Outcome, Proposal, State, Verdict};
pub use start::{Assignee, Start, assignable};
pub use submission::{Accepted, Refusal, Submission};
pub use thread::Topic;
