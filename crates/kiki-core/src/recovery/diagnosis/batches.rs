//! Issues that one event parked: a crash, a restart, or an agent that could not run for a while.

use kiki_wit::types::RunState;

use super::stall::{Evidence, Stall};
use crate::{
    recovery::{cause::Cause, records::IssueRecords},
    time::{Instant, MINUTE},
};

const SMALLEST_BATCH: usize = 3;
/// Paperclip's recovery parks what an event stranded within a few of its 30-second rounds.
const LONGEST_GAP: i64 = 2 * MINUTE;

/// An issue keeps its batch while it is parked, so that the incident outlasts the first few cures.
pub(super) fn mark(records: &IssueRecords, stalls: &mut [Stall]) {
    let mut stranded: Vec<(Instant, &mut Stall)> = Vec::new();
    for stall in stalls {
        let is_parked = matches!(stall.evidence(), Evidence::Parked { by_paperclip: true });
        let Some(record) = records.issues.get(&stall.issue.id).filter(|_| is_parked) else {
            continue;
        };
        stall.batch = match &record.verdict {
            Some(it) if it.cause == Cause::AgentUnavailable => {
                Some(format!("agent:{}", stall.trouble.agent.id))
            }
            verdict => verdict.as_ref().and_then(|it| it.batch.clone()),
        };
        // After a run that succeeded, an issue was parked for a reason of its own.
        if stall.issue.last_run.as_ref().is_none_or(|run| run.state != RunState::Succeeded) {
            stranded.push((record.since, stall));
        }
    }
    stranded.sort_by_key(|(parked_at, _)| *parked_at);
    for batch in stranded.chunk_by_mut(|(earlier, _), (later, _)| later - earlier <= LONGEST_GAP) {
        let known = batch.iter().find_map(|(_, stall)| stall.batch.clone());
        let new = (batch.len() >= SMALLEST_BATCH).then(|| format!("parked:{}", batch[0].0));
        let Some(id) = known.or(new) else { continue };
        for (_, stall) in batch {
            stall.batch.get_or_insert_with(|| id.clone());
        }
    }
}
