//! Follows each stall to its progress, and each wake to its run and its response.

use kiki_wit::tracker::{BilledRun, Issue, Status};
use serde::{Deserialize, Serialize};

use super::{Kind, News, Totals};
use crate::{
    reaper::{ById, Cause, Episode, Finding, Ledger, Memo, Scene, Stall},
    time::{DAY, Instant, SECOND, Span},
};

const FOLLOWED_WAKES: usize = 500;
/// One resolved blocker can free thousands of issues. All count; this many are named.
const NAMED_RECOVERIES: usize = 20;
/// A run's cost is recorded a moment after its end.
const BILLING_LAG: i64 = 10 * SECOND;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FollowedWake {
    issue: String,
    /// None if the host's answer was lost.
    run: Option<String>,
    at: Instant,
    responded: bool,
    progressed: bool,
    /// The issue has had another wake, which gets the credit from now on.
    superseded: bool,
}

impl FollowedWake {
    pub(crate) fn new(issue: String, run: Option<String>, at: Instant) -> Self {
        Self { issue, run, at, responded: false, progressed: false, superseded: false }
    }

    fn is_ripe(&self, scene: &Scene) -> bool {
        self.progressed
            || self.superseded
            || scene.is_long_ago(self.at)
            || self.at > scene.now + DAY
    }
}

impl Ledger {
    pub(crate) fn follow(&mut self, wake: FollowedWake) {
        let earlier = self.followed.iter_mut().filter(|earlier| earlier.issue == wake.issue);
        earlier.for_each(|earlier| earlier.superseded = true);
        self.followed.push(wake);
        self.followed.drain(..self.followed.len().saturating_sub(FOLLOWED_WAKES));
    }

    /// Kiki has woken the issue's agent or told a person about it.
    pub fn mark_helped(&mut self, issue: &str) {
        if let Some(episode) = self.issues.get_mut(issue).and_then(|memo| memo.episode.as_mut()) {
            episode.helped = true;
        }
    }

    /// Remembers each verdict, and counts the stalls that began and those that progress ended.
    pub fn record(&mut self, now: Instant, issues: &[Issue], found: &[Finding], news: &mut News) {
        self.issues.values_mut().for_each(|memo| memo.stall = None);
        for finding in found {
            let Some(memo) = self.issues.get_mut(&finding.issue.id) else { continue };
            memo.stall = Some(Stall { cause: finding.cause(), since: finding.since });
            if finding.cause() != Cause::Waiting && finding.examined && memo.episode.is_none() {
                memo.episode = Some(Episode { noticed_at: now, helped: false });
                news.totals.stalls += 1;
            }
        }
        for (id, memo) in &mut self.issues {
            let progress_at = memo.case.as_ref().map_or(0, |case| case.progress_at);
            let moving = memo.stall.is_none_or(|stall| stall.cause == Cause::Waiting);
            let ended = memo.episode.take_if(|it| moving && progress_at > it.noticed_at);
            if let Some(episode) = ended {
                news.count_recovery(episode, progress_at, || issues.iter().find(|it| it.id == *id));
            }
        }
    }

    /// The departed issues whose fate matters for the totals.
    pub fn awaited(&self, departed: &ById<String, Memo>) -> Vec<String> {
        let awaited = departed.iter().filter(|(id, memo)| {
            memo.episode.is_some_and(|episode| episode.helped)
                || self.followed.iter().any(|wake| wake.issue == **id)
        });
        awaited.map(|(id, _)| id.clone()).collect()
    }

    /// An issue that was cancelled or sent to the backlog has not recovered.
    pub fn close(&mut self, departed: &ById<String, Memo>, issues: &[Issue], news: &mut News) {
        for issue in issues.iter().filter(|issue| issue.status == Status::Done) {
            let wakes = self.followed.iter_mut().filter(|wake| wake.issue == issue.id);
            wakes.for_each(|wake| wake.progressed |= !wake.superseded);
            if let Some(episode) = departed.get(&issue.id).and_then(|memo| memo.episode) {
                news.count_recovery(episode, issue.updated_at, || Some(issue));
            }
        }
    }

    /// Notes what has followed each wake, and returns the runs for [`Ledger::settle_wakes`].
    pub fn review_wakes(&mut self, scene: &Scene) -> Vec<String> {
        for wake in self.followed.iter_mut().filter(|wake| !wake.superseded) {
            if let Some(case) = self.issues.get(&wake.issue).and_then(|memo| memo.case.as_ref()) {
                wake.responded |= case.response_at >= wake.at;
                wake.progressed |= case.progress_at > wake.at;
            }
        }
        let ripe = self.followed.iter().filter(|wake| wake.is_ripe(scene));
        ripe.filter_map(|wake| wake.run.clone()).collect()
    }

    /// Counts each wake that has had its time and whose run is over.
    pub fn settle_wakes(&mut self, scene: &Scene, runs: &[BilledRun], totals: &mut Totals) {
        self.followed.retain(|wake| {
            let billed = runs.iter().find(|billed| Some(&billed.run.id) == wake.run.as_ref());
            let unfinished =
                |it: &BilledRun| it.run.ended_at.is_none_or(|at| scene.now - at < BILLING_LAG);
            if !wake.is_ripe(scene) || (billed.is_some_and(unfinished) && scene.now - wake.at < DAY)
            {
                return true;
            }
            let FollowedWake { responded, progressed, .. } = *wake;
            totals.runs_started += u64::from(billed.is_some_and(|it| it.run.started_at.is_some()));
            totals.responses += u64::from(responded);
            totals.progressed += u64::from(progressed);
            totals.wasted_wakes += u64::from(!responded && !progressed);
            totals.cost_cents += billed.map_or(0, |billed| u64::from(billed.cost_cents));
            false
        });
    }
}

impl News {
    fn count_recovery<'a>(
        &mut self,
        episode: Episode,
        progress_at: Instant,
        issue: impl FnOnce() -> Option<&'a Issue>,
    ) {
        if !episode.helped {
            return;
        }
        let took = (progress_at - episode.noticed_at).max(0);
        self.totals.recoveries += 1;
        self.totals.recovery_seconds += (took / SECOND) as u64;
        if let Some(issue) = (self.entries.len() < NAMED_RECOVERIES).then(issue).flatten() {
            let text =
                format!("Recovered: progress came {} after the stall was noticed.", Span(took));
            self.note(issue, Kind::Recovery, text);
        }
    }
}
