//! Issues that were parked for one reason: the same error, the same last words, or one event such
//! as a crash or an agent that could not run for a while.

use std::collections::BTreeMap;

use kiki_wit::types::RunState;

use super::stall::{Evidence, Parking, Stall};
use crate::{
    last_words::Gist,
    recovery::{
        cause::Cause,
        company::{Company, failed_run},
        records::IssueRecords,
    },
    time::{Instant, MINUTE},
};

/// How the id starts of issues that are parked with alike errors or words.
pub const PARKED_ALIKE: &str = "parked:alike-";
const SMALLEST_EVENT: usize = 3;
/// Paperclip's recovery parks what an event stranded within a few of its 30-second rounds.
const LONGEST_GAP: i64 = 2 * MINUTE;

/// An issue keeps its batch while it is parked, so that the incident outlasts the first few cures.
pub(super) fn mark(company: &Company, records: &IssueRecords, stalls: &mut [Stall]) {
    let parked = stalls.iter_mut().filter_map(|stall| {
        let Evidence::Parked(how @ (Parking::ByPaperclip | Parking::ByAgent)) = *stall.evidence()
        else {
            return None;
        };
        let record = records.issues.get(&stall.issue.id)?;
        stall.batch = match &record.verdict {
            Some(it) if it.cause == Cause::AgentUnavailable && how == Parking::ByPaperclip => {
                Some(format!("agent:{}", stall.trouble.agent.id))
            }
            verdict => verdict.as_ref().and_then(|it| it.batch.clone()),
        };
        Some((record.since, stall))
    });
    let mut parked: Vec<(Instant, &mut Stall)> = parked.collect();

    let mut alike = BTreeMap::<String, Vec<&mut Stall>>::new();
    for (_, stall) in &mut parked {
        if let Some(reason) = reason(company, stall) {
            alike.entry(format!("{PARKED_ALIKE}{reason}")).or_default().push(stall);
        }
    }
    for (id, batch) in alike.into_iter().filter(|(_, batch)| batch.len() > 1) {
        join(batch, Some(id));
    }

    // After a run that succeeded, an issue was parked for a reason of its own.
    parked.retain(|(_, stall)| {
        matches!(stall.evidence(), Evidence::Parked(Parking::ByPaperclip))
            && stall.issue.last_run.as_ref().is_none_or(|run| run.state != RunState::Succeeded)
    });
    parked.sort_by_key(|(parked_at, _)| *parked_at);
    for batch in parked.chunk_by_mut(|(earlier, _), (later, _)| later - earlier <= LONGEST_GAP) {
        let id = (batch.len() >= SMALLEST_EVENT).then(|| format!("parked:{}", batch[0].0));
        join(batch.iter_mut().map(|(_, stall)| &mut **stall).collect(), id);
    }
}

/// Each report of completion needs reading by itself, so those share no reason.
fn reason(company: &Company, stall: &Stall) -> Option<String> {
    match failed_run(stall.issue) {
        Some(run) => Some(company.fault(run).likeness.clone()),
        None => Some(format!("{:08x}", stall.said.filter(|it| it.gist != Gist::Done)?.likeness?)),
    }
}

/// Those that have no batch yet join the one that another has, or else the new one.
fn join(stalls: Vec<&mut Stall>, new: Option<String>) {
    let Some(id) = stalls.iter().find_map(|stall| stall.batch.clone()).or(new) else { return };
    for stall in stalls {
        stall.batch.get_or_insert_with(|| id.clone());
    }
}
