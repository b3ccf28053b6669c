//! How much of one kind of action a company has had lately.

use serde::{Deserialize, Serialize};

use crate::time::{HOUR, Instant, SECOND};

/// An action is dated to the start of its sweep, so it is remembered a little over an hour.
const WINDOW: i64 = HOUR + 30 * SECOND;

/// When each action of the last hour was taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ration(Vec<Instant>);

impl Ration {
    pub fn used(&self) -> usize {
        self.0.len()
    }

    pub fn left(&self, per_hour: u32) -> usize {
        (per_hour as usize).saturating_sub(self.used())
    }

    pub fn spend(&mut self, now: Instant) {
        self.0.push(now);
    }

    /// Setting the clock back neither frees the ration nor locks it for more than an hour.
    pub fn expire(&mut self, now: Instant) {
        self.0.retain_mut(|at| {
            *at = now.min(*at);
            now - *at < WINDOW
        });
    }
}
