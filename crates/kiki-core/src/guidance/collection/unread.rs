//! What is left to read of a channel or a thread, whichever way Slack's pages run.
//!
//! Slack's cursors expire, so a slice must leave off at a time. Pages that follow one another cover
//! an unbroken stretch, but it may lie at either end of their window. So both sides of it stay
//! unread until Slack has answered for them, and one of them turns out to be empty.

use kiki_slack::{Message, Page, Ts, Window};
use serde::{Deserialize, Serialize};

/// The exclusive bounds of each stretch. The last is read next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unread(Vec<(Ts, Ts)>);

/// A run of pages through one window, which lasts no longer than a slice.
pub struct Paging {
    bounds: (Ts, Ts),
    pub cursor: Option<String>,
    covered: Option<(Ts, Ts)>,
    /// How many other stretches were unread.
    others: usize,
}

impl Unread {
    pub fn between(oldest: Ts, latest: Ts) -> Self {
        Self(vec![(oldest, latest)])
    }

    /// None once all is read.
    pub fn begin(&self) -> Option<Paging> {
        let (bounds, others) = self.0.split_last()?;
        Some(Paging { bounds: *bounds, cursor: None, covered: None, others: others.len() })
    }

    /// Takes the next page of `paging`, and gives it back if there are more.
    pub fn take(&mut self, mut paging: Paging, page: &Page<Message>) -> Option<Paging> {
        self.0.truncate(paging.others);
        paging.cursor = Some(page.next.clone()?);
        for Message { ts, .. } in &page.items {
            let (first, last) = paging.covered.unwrap_or((*ts, *ts));
            paging.covered = Some((first.min(*ts), last.max(*ts)));
        }
        let (oldest, latest) = paging.bounds;
        let mut sides = match paging.covered {
            Some((first, last)) => vec![(oldest, first), (last, latest)],
            None => vec![paging.bounds],
        };
        // With the shorter side next, few stretches pile up.
        sides.sort_by_key(|(from, to)| from.micros() - to.micros());
        self.0.extend(sides);
        Some(paging)
    }
}

impl Paging {
    pub fn window(&self) -> Window {
        Window { oldest: Some(self.bounds.0), latest: Some(self.bounds.1) }
    }
}
