//! One comment of Kiki's on an issue, made once.
//!
//! | From | When | To |
//! |---|---|---|
//! | owed | saved just before the call | in doubt |
//! | in doubt | the tracker confirms it, or the history shows it | made |
//! | in doubt | the tracker refuses, or the history does not show it | owed |

use kiki_wit::tracker::{Actor, Change, History};
use serde::{Deserialize, Serialize};

use crate::time::{Instant, SECOND};

/// How far apart Kiki's clock and the database's may be.
const SKEW: i64 = 5 * SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remark {
    Owed,
    InDoubt(Instant),
    /// Or none is called for.
    #[default]
    Made,
}

impl Remark {
    pub fn shows_in(history: &History, sent_at: Instant) -> bool {
        let mut since = history.events.iter().filter(|event| event.at >= sent_at - SKEW);
        since.any(|event| event.by == Actor::Kiki && event.change == Change::Comment)
    }
}
