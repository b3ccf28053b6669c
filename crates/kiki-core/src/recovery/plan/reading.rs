//! Whose history a sweep reads.

use std::cmp::Reverse;

use kiki_wit::tracker::Issue;

use crate::recovery::{
    company::{Company, has_blockers},
    records::IssueRecords,
};

/// An old backlog is looked into over several sweeps, so that none is long.
const HISTORIES_PER_SWEEP: usize = 40;
/// This many of them go to the issues that stirred last, so that no backlog hides a new stall.
const KEPT_FOR_THE_NEWEST: usize = 10;

pub fn to_read<'a>(company: &Company<'a>, records: &IssueRecords) -> Vec<&'a Issue> {
    let wanted = company.issues().iter().filter_map(|issue| {
        let record = records.issues.get(&issue.id);
        let record =
            record.filter(|it| it.needs_reading(company, issue) && company.minds(issue))?;
        let pressing = record.history.is_some() || issue.recent_runs >= company.settings.loop_runs;
        Some((
            (!pressing, has_blockers(issue), issue.priority, record.life_at(issue), &issue.id),
            issue,
        ))
    });
    let mut wanted: Vec<_> = wanted.collect();
    wanted.sort_unstable_by_key(|(rank, _)| *rank);
    if wanted.len() > HISTORIES_PER_SWEEP {
        let rest = &mut wanted[HISTORIES_PER_SWEEP - KEPT_FOR_THE_NEWEST..];
        rest.sort_by_key(|((.., life_at, _), _)| Reverse(*life_at));
    }
    wanted.into_iter().take(HISTORIES_PER_SWEEP).map(|(_, issue)| issue).collect()
}
