//! A probe or a restart follows a failure, and a probe waits for `stallAfter` and for a reset time.

use std::collections::HashMap;

use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
use crate::bindings::types::RunState;
use crate::journal::{Entry, Fact, KIKI};
use crate::time::{DAY, SECOND};

/// The manual says that a reset time further off is ignored.
const FURTHEST_RESET: i64 = 8 * DAY;

#[derive(Default)]
pub struct Probes {
    any_run_ended: bool,
    /// When each issue may next be probed, by its last probe.
    rests_until: HashMap<String, i64>,
    /// When the limit that each issue's last run met lifts.
    resets_at: HashMap<String, i64>,
}

impl Checker for Probes {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        match &entry.fact {
            // A success, or a new count, lets Kiki start afresh.
            Fact::RunEnded { state: RunState::Succeeded, .. } | Fact::StateReplaced => {
                *self = Probes { any_run_ended: true, ..Probes::default() };
            }
            Fact::RunEnded { error, resets_in, .. } => {
                self.any_run_ended = true;
                // The words may name a reset time that comes sooner, for all of the agent's issues.
                if resets_in.is_some() || error.as_ref().is_some_and(|it| it.contains("reset")) {
                    self.rests_until.clear();
                }
                let resets_in = resets_in.filter(|it| *it <= FURTHEST_RESET);
                self.resets_at
                    .insert(entry.issue_id()?.into(), entry.clock + resets_in.unwrap_or(0));
            }
            Fact::Changed { .. } if entry.who != KIKI => {
                self.rests_until.remove(entry.issue_id()?);
            }
            _ => {}
        }
        let (purpose @ (Purpose::Probe | Purpose::Restart), _) = wake(entry)? else { return None };
        let id = entry.issue_id()?;
        let is_before = |times: &HashMap<String, i64>| {
            purpose == Purpose::Probe && times.get(id).is_some_and(|at| entry.clock + SECOND < *at)
        };
        let complaint = first([
            (!self.any_run_ended, "a probe or a restart, though no run has ended"),
            (is_before(&self.resets_at), "a probe before the limit's reset time"),
            (is_before(&self.rests_until), "two probes within stallAfter"),
        ]);
        if purpose == Purpose::Probe {
            self.rests_until.insert(id.into(), entry.clock + promised.stall_after);
        }
        complaint.map(String::from)
    }
}
