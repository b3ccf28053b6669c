//! Work that an agent left to nobody, or to a person who was asked nothing.

use std::collections::BTreeSet;

use super::stall::{Evidence, Stall, Trouble, Wait};
use crate::recovery::{company::Company, records::IssueRecords};

pub(super) fn stalls<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    watched: &[Stall],
) -> Vec<Stall<'a>> {
    let suspects = company.issues().iter().filter(|issue| company.may_be_left_behind(issue));
    let stalls = suspects.filter_map(|issue| {
        let record = records.issues.get(&issue.id).filter(|record| record.is_read(issue))?;
        let history = record.history.as_ref().filter(|history| history.question.is_none())?;
        let agent = company.agent(history.left_by.as_ref()?)?;
        let evidence = match issue.assignee {
            Some(_) => Evidence::Waiting(Wait::UnaskedReview),
            None => Evidence::Unowned,
        };
        let evidence = Evidence::of_a_fix(company, issue).unwrap_or(evidence);
        Some(Stall {
            issue,
            trouble: Trouble { agent, evidence, since: issue.updated_at },
            due_at: issue.updated_at,
            is_free: true,
            was_in_review: false,
            is_unfixed: false,
            wakeable: false,
            examined: true,
            cost: history.cost,
            said: None,
            reminders: None,
            batch: None,
        })
    });
    let mut stalls: Vec<_> = stalls.collect();
    if !stalls.is_empty() {
        // An issue that an agent's work waits on is reported as its blocker, unless that work has
        // another cause.
        let (mut blockers, mut otherwise_stuck) = (BTreeSet::new(), BTreeSet::new());
        for stall in watched {
            match stall.evidence() {
                Evidence::DeadBlockers(dead) => blockers.extend(dead.iter().map(|it| it.root.id)),
                Evidence::BeingFixed(_) => {}
                _ => drop(otherwise_stuck.insert(&stall.issue.id)),
            }
        }
        let waiting = company.issues().iter().filter(|it| company.watched(it).is_some());
        let waiting = waiting.filter(|it| !otherwise_stuck.contains(&it.id));
        blockers.extend(waiting.flat_map(|it| &it.blocked_by).map(String::as_str));
        stalls.retain(|stall| !blockers.contains(&*stall.issue.id));
    }
    stalls
}
