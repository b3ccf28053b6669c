//! Follows each stall to the progress that ends it.

use std::rc::Rc;

use kiki_wit::tracker::Issue;

use crate::{
    recovery::{
        cause::Cause,
        company::{ById, Company, began_at, failed_run},
        diagnosis::Stall,
        fixed::FixPhase,
        records::{Episode, Headway, IssueRecord, IssueRecords, Verdict},
        results::{EntryKind, News},
    },
    time::{DAY, SECOND, Span},
};

/// This many issues that have left the open statuses are looked into in one sweep.
const FATES_PER_SWEEP: usize = 40;

/// The issues that are no longer open, and whose end matters for the totals or for a remedy.
pub fn awaiting_their_fate(company: &Company, records: &IssueRecords) -> Vec<String> {
    let awaited = records.issues.iter().filter(|(id, record)| {
        let (Some(left_at), Some(history)) = (record.left_at, &record.history) else {
            return false;
        };
        let matters = record.episode.is_some_and(|episode| episode.helped)
            || company.now - history.woken_at < DAY
            || company.fixes.contains_key(*id);
        matters && history.read_at < left_at
    });
    awaited.map(|(id, _)| id.clone()).take(FATES_PER_SWEEP).collect()
}

/// Remembers each verdict, and counts the stalls that began and those that an agent ended.
/// `closed` are issues whose history was read since they left the open statuses.
pub fn remember(
    company: &Company,
    records: &mut IssueRecords,
    stalls: &[Rc<Stall>],
    closed: &[Issue],
) {
    let stalls: ById<&str, &Stall> =
        stalls.iter().map(|it| (it.issue.id.as_str(), &**it)).collect();
    let mut news = News::new(company.now);
    for (id, record) in &mut records.issues {
        let stall = stalls.get(id.as_str());
        let cause = stall.map(|stall| stall.cause());
        if record.cause() == Some(Cause::OnHold) && cause != Some(Cause::OnHold) {
            record.lifted_at = company.now;
        }
        record.verdict = stall.map(|stall| Verdict {
            cause: stall.cause(),
            since: stall.trouble.since,
            batch: stall.batch.clone(),
        });
        if record.episode.is_none() && record.failure.is_none() && stall.is_none() {
            continue;
        }
        let issue = company.issue(id).or_else(|| closed.iter().find(|issue| issue.id == *id));
        // Something else holds it up now, and will start it when it is out of the way.
        let has_moved_on =
            !cause.is_some_and(Cause::is_failure) && issue.and_then(failed_run).is_none();
        record.failure.take_if(|held| held.is_cured && has_moved_on);

        match (stall.filter(|stall| stall.cause().is_stuck()), issue) {
            (Some(stall), _) if stall.examined && record.episode.is_none() => {
                let since = stall.trouble.since;
                record.episode = Some(Episode { since, noticed_at: company.now, helped: false });
                news.totals.stalls += 1;
            }
            (None, Some(issue)) if record.is_read(issue) => {
                end_episode(company, record, issue, &mut news)
            }
            _ => {}
        }
    }
    records.news.push(news);
}

/// A person's edit ends an episode too, but a recovery is an agent's progress in a run that Kiki's
/// wake or fix started.
fn end_episode(company: &Company, record: &mut IssueRecord, issue: &Issue, news: &mut News) {
    let (Some(episode), Some(history)) = (record.episode, &record.history) else { return };
    let advanced =
        history.headway(episode.noticed_at + 1..) == Headway::Advanced && !history.reopened;
    if !advanced && history.progress_at <= episode.noticed_at {
        return;
    }
    record.episode = None;
    let by_a_wake = episode.helped && history.others_started_at < episode.noticed_at;
    let by_a_fix = matches!(company.fixes.get(&issue.id), Some(FixPhase::Ran));
    let last_good = issue.last_run.as_ref().filter(|run| company.is_good(run));
    let has_run = last_good.map_or(0, began_at).max(history.ran_at) >= episode.noticed_at;
    if advanced && (by_a_fix || (by_a_wake && has_run)) {
        let took = history.advanced_at - episode.noticed_at;
        news.totals.recoveries += 1;
        news.totals.recovery_seconds += (took / SECOND) as u64;
        let text = format!("Recovered: progress came {} after the stall was noticed.", Span(took));
        news.note(issue, EntryKind::Recovery, text);
    }
}
