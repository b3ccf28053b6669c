//! What the latest fix of an issue means for the rest of recovery.

use std::rc::Rc;

use super::cause::Cause;
use crate::time::Instant;

#[derive(Clone, Debug)]
pub enum FixPhase {
    /// It waits for its turn, or Kiki watches what comes of it.
    AtWork(Rc<FixAtWork>),
    /// The fix got it running, within the last day.
    Ran,
    /// The fix did not get it running, within the last day.
    Failed(Instant),
    /// The brake is this hold on its tree.
    TreeHeld(String),
}

/// The incident as it was when the fix began. Its issues stay in it meanwhile.
#[derive(Debug)]
pub struct FixAtWork {
    pub incident: String,
    pub cause: Cause,
    pub headline: String,
    pub label: String,
    /// People hear of it only if it fails: it is a setting's fresh session, or a fallback whose
    /// failure is over.
    pub is_quiet: bool,
}
