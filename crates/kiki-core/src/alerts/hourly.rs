//! How many notices of one kind a company has had lately.

use serde::{Deserialize, Serialize};

use crate::time::{Instant, LIMITED_HOUR};

/// When each notice of the last hour was sent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HourlyCount(Vec<Instant>);

impl HourlyCount {
    pub fn left(&self, per_hour: u32) -> usize {
        (per_hour as usize).saturating_sub(self.0.len())
    }

    pub fn spend(&mut self, now: Instant) {
        self.0.push(now);
    }

    /// Setting the clock back neither frees the limit nor locks it for more than an hour.
    pub fn expire(&mut self, now: Instant) {
        self.0.retain_mut(|at| {
            *at = now.min(*at);
            now - *at < LIMITED_HOUR
        });
    }
}
