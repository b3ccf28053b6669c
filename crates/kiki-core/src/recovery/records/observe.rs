//! Keeps the records in step with the list of open issues.

use std::mem;

use kiki_wit::tracker::{Issue, Status};

use super::{
    IssueRecords,
    history::{fingerprint, listed_life_at},
    record::IssueRecord,
};
use crate::{
    recovery::{
        company::{ById, Company, has_blockers},
        fixed::FixPhase,
    },
    time::{DAY, Instant},
};

impl IssueRecords {
    pub fn observe(&mut self, company: &Company) {
        let issues = company.issues();
        let open = ById::with_capacity_and_hasher(issues.len(), Default::default());
        let mut departed = mem::replace(&mut self.issues, open);
        for issue in issues.iter().filter(|issue| issue.status != Status::Cancelled) {
            let first_sight = || {
                company.minds(issue).then(|| (issue.id.clone(), IssueRecord::first_sight(issue)))
            };
            if let Some((id, mut record)) =
                departed.swap_remove_entry(&issue.id).or_else(first_sight)
            {
                record.observe(company, issue);
                self.issues.insert(id, record);
            }
        }
        // Sorted, so that the stored text changes only when the facts do.
        departed.retain(|_, record| record.leave(company));
        departed.sort_unstable_keys();
        self.issues.extend(departed);
        self.follow_failures(company);
    }
}

impl IssueRecord {
    /// Until the history is read, the earliest that the stage can have begun.
    pub(super) fn first_sight(issue: &Issue) -> Self {
        let started_at = issue.started_at.filter(|_| issue.status == Status::InProgress);
        let since = started_at.unwrap_or(issue.created_at);
        Self { stage: issue.status_version, since, ..Self::default() }
    }

    fn observe(&mut self, company: &Company, issue: &Issue) {
        self.left_at = None;
        self.lifted_at = self.lifted_at.min(company.now);
        if self.stage != issue.status_version {
            (self.stage, self.since) = (issue.status_version, issue.updated_at);
            self.warning = None;
        }
        if let Some(FixPhase::Failed(at)) = company.fixes.get(&issue.id) {
            self.history.get_or_insert_default().fix_failed_at = Some(*at);
        }
        if let Some(history) = &mut self.history {
            history.observe(company, issue);
        }
        self.shed_idle_history(company, issue);
    }

    /// Returns whether the record of an issue that is no longer open is still needed.
    fn leave(&mut self, company: &Company) -> bool {
        let left_at = self.left_at.map_or(company.now, |at| at.min(company.now));
        (self.left_at, self.verdict, self.failure) = (Some(left_at), None, None);
        self.history.is_some() && company.now - left_at < company.settings.loop_window.0.min(DAY)
    }

    /// Every sweep pays for every summary, so one that a new reading would give again is not kept.
    fn shed_idle_history(&mut self, company: &Company, issue: &Issue) {
        let at_peace = self.verdict.is_none() && self.episode.is_none() && self.failure.is_none();
        self.history.take_if(|history| {
            let untouched = history.reminders.is_empty()
                && history.fixed_by.is_empty()
                && history.handed_to.is_none();
            at_peace
                && untouched
                && !company.is_long_ago(listed_life_at(issue))
                && !is_suspect(company, issue)
                && !company.fixes.contains_key(&issue.id)
                && company.now - history.woken_at >= DAY + company.stall_after()
        });
    }

    /// It has only just been closed, by agents who have closed and reopened it before.
    pub fn may_reopen(&self, company: &Company) -> bool {
        self.left_at.is_some_and(|at| !company.is_long_ago(at))
            && self.history.as_ref().is_some_and(|history| history.reopened)
    }

    /// The last sign of life that Kiki knows of. An unread history may hold a later one.
    pub fn life_at(&self, issue: &Issue) -> Instant {
        let read = self.history.as_ref().map_or(0, |history| history.life_at);
        listed_life_at(issue).max(read).max(self.lifted_at)
    }

    /// Whether the history was read and the issue has not changed since.
    pub fn is_read(&self, issue: &Issue) -> bool {
        self.history.as_ref().is_some_and(|history| history.read_through == fingerprint(issue))
    }

    /// Histories cost a host call each, so only an issue that is due or under watch gets one.
    pub fn needs_reading(&self, company: &Company, issue: &Issue) -> bool {
        if let Some(history) = self.history.as_ref().filter(|_| self.is_read(issue)) {
            // A question can expire without touching its issue.
            return history.question.is_some()
                && company.now - history.read_at >= company.settings.cooldown.0;
        }
        self.episode.is_some()
            || self.failure.is_some()
            || company.fixes.contains_key(&issue.id)
            || is_suspect(company, issue)
            || company.is_long_ago(self.life_at(issue))
    }
}

/// Only the history can tell a loop, or who stopped the work, and neither waits for quiet.
fn is_suspect(company: &Company, issue: &Issue) -> bool {
    issue.recent_runs >= company.settings.loop_runs
        || (issue.status == Status::Blocked && !has_blockers(issue))
        || issue.last_run.as_ref().is_some_and(|run| run.stopped_by_person)
}
