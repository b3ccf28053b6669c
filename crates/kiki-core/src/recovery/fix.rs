//! What the rest of recovery needs to know of a remedy that was pressed for an issue.

use std::rc::Rc;

use super::{cause::Cause, remedy::Remedy};
use crate::time::Instant;

#[derive(Clone, Debug)]
pub struct Fix {
    pub press: Rc<Pressed>,
    pub phase: FixPhase,
}

/// Shared by all the issues of one remedy.
#[derive(Debug)]
pub struct Pressed {
    pub incident: String,
    pub cause: Cause,
    pub headline: String,
    pub remedy: Remedy,
    pub label: String,
    pub at: Instant,
    /// The page makes calls for it, which Paperclip logs as the person's own.
    pub uses_page: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FixPhase {
    /// Kiki should act on the issue. Only the first few of a remedy go ahead of other work.
    Due { wakes: bool, goes_first: bool },
    /// Its turn has not come, or Kiki watches its run.
    UnderWay,
    /// The remedy did not get it running.
    Failed(Instant),
    /// The brake is this hold on its tree.
    TreeHeld(String),
}

impl Fix {
    pub fn failed_at(&self) -> Option<Instant> {
        match self.phase {
            FixPhase::Failed(at) => Some(at),
            _ => None,
        }
    }

    pub fn is_at_work(&self) -> bool {
        matches!(self.phase, FixPhase::Due { .. } | FixPhase::UnderWay)
    }
}
