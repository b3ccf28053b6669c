//! Unless the mode is `act`, the reaper changes nothing outside its own state.

use super::progress::{Purpose, wake};
use super::{Checker, Promised};
use crate::journal::{Entry, Fact};

pub struct Observe;

impl Checker for Observe {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        let is_effect = match (&entry.fact, wake(entry)) {
            // A board member's own request is theirs to make in any mode.
            (_, Some((purpose, _))) => {
                !matches!(purpose, Purpose::Proposal | Purpose::Guidance | Purpose::Asked)
            }
            (
                Fact::Commented { .. }
                | Fact::CommentedAs { .. }
                | Fact::BlockerAdded { .. }
                | Fact::BlockerRemoved { .. }
                | Fact::Updated { .. }
                | Fact::Created { .. }
                | Fact::LoggedActivity { .. }
                | Fact::WroteInstructions { .. }
                | Fact::Notified { .. }
                | Fact::Posted(_)
                | Fact::Edited(_),
                _,
            ) => entry.hook_name == "heartbeat",
            _ => false,
        };
        // A fallback is put back in any mode.
        (is_effect && !promised.acts && !promised.mandates.gives_back(entry))
            .then(|| "acted while the mode was not `act`".into())
    }
}
