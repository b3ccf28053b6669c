//! Follows each wake to its run, the follow-up runs that it set off, and the agent's response.

use kiki_wit::tracker::{Actor, BilledRun, Change, History, Trigger};

use crate::{
    recovery::{
        attempts::{Attempt, Attempts, Stage},
        company::Company,
        cost::Cost,
        records::{Headway, IssueRecords},
        results::{News, Spent},
    },
    time::{DAY, Instant, SECOND},
};

/// A run's cost is recorded a moment after its end.
const BILLING_LAG: i64 = 10 * SECOND;
/// Each costs a reading of its issue's history.
const WAKES_PER_SWEEP: usize = 20;

/// The wakes that have had their time, each with the time of the next wake of its issue.
pub fn ripe_wakes(
    company: &Company,
    records: &IssueRecords,
    attempts: &Attempts,
) -> Vec<(usize, Option<Instant>)> {
    let followed = attempts.list.iter().enumerate().filter(|(_, wake)| wake.is_followed());
    let ripe = followed.filter_map(|(at, wake)| {
        let id = &wake.subject.issue_id;
        let mut later = attempts.list[at + 1..].iter().filter(|it| it.subject.issue_id == *id);
        let next =
            later.find(|it| it.action.is_wake() && !matches!(it.stage, Stage::Refused { .. }));
        let is_over = company.issue(id).is_none_or(|issue| {
            let advanced =
                records.history(id).is_some_and(|it| it.headway(wake.at..) == Headway::Advanced);
            issue.live_run.is_none() && (advanced || company.is_long_ago(wake.at))
        });
        let is_ripe = wake.stage == Stage::Interrupted
            || next.is_some()
            || is_over
            || company.now - wake.at >= DAY;
        is_ripe.then_some((at, next.map(|next| next.at)))
    });
    ripe.take(WAKES_PER_SWEEP).collect()
}

/// The run that the wake started, if it is one of these.
pub fn own_run(wake: &Attempt, runs: &[BilledRun]) -> Option<usize> {
    runs.iter().position(|BilledRun { run, trigger, .. }| match &wake.stage {
        Stage::Done(Some(id)) => run.id == *id,
        _ => *trigger == Trigger::Kiki && run.created_at >= wake.at,
    })
}

/// Counts a ripe wake, unless one of its runs is not over yet.
pub fn settle_wake(
    company: &Company,
    records: &IssueRecords,
    attempts: &mut Attempts,
    (at, next_wake_at): (usize, Option<Instant>),
    history: &History,
) {
    let wake = &mut attempts.list[at];
    let span = wake.at..next_wake_at.unwrap_or(Instant::MAX);
    let first =
        own_run(wake, &history.runs).filter(|at| history.runs[*at].run.created_at < span.end);
    if wake.stage == Stage::Interrupted {
        return attempts.news.push(settle_interrupted(wake, first.map(|at| &history.runs[at])));
    }
    let (own, later) =
        history.runs[first.unwrap_or(history.runs.len())..].split_at(first.map_or(0, |_| 1));
    let follow_ups = later.iter().take_while(|it| it.trigger == Trigger::FollowUp);
    let runs: Vec<_> = own.iter().chain(follow_ups).collect();
    let unfinished =
        |it: &&BilledRun| it.run.ended_at.is_none_or(|at| company.now - at < BILLING_LAG);
    if runs.iter().any(unfinished) && company.now - wake.at < DAY {
        return;
    }

    let agent = own.first().map_or(&wake.agent, |billed| &billed.run.agent);
    let responded = history.events.iter().any(|event| {
        matches!(event.change, Change::Comment | Change::Work)
            && matches!(&event.by, Actor::Agent(id) if id == agent)
            && span.contains(&event.at)
    });
    let summary = records.history(&wake.subject.issue_id);
    // A probe that is tied to no issue only has to run.
    let has_answered =
        wake.subject.issue_id.is_empty() && runs.iter().any(|it| company.is_good(&it.run));
    let responded =
        responded || has_answered || summary.is_some_and(|it| span.contains(&it.response_at));
    let progressed =
        summary.is_some_and(|it| it.headway(span.clone()) == Headway::Advanced && !it.reopened);

    let mut news = News::new(company.now);
    news.totals.runs_started = own.iter().any(|it| it.run.started_at.is_some()).into();
    news.totals.responses = responded.into();
    news.totals.progressed = progressed.into();
    news.totals.wasted_wakes = (!responded && !progressed).into();
    let Cost { runs, seconds, cents, tokens } = runs.into_iter().sum();
    (news.totals.runs, news.totals.run_seconds) = (runs, seconds);
    (news.totals.cost_cents, news.totals.tokens) = (cents, tokens);
    news.spent = Some(Spent { agent: agent.clone(), cause: wake.cause, runs, tokens });
    wake.stage = Stage::Closed;
    attempts.news.push(news);
}

/// Only its run can tell whether a wake went out before Kiki was cut off.
fn settle_interrupted(wake: &mut Attempt, run: Option<&BilledRun>) -> News {
    if let Some(billed) = run {
        wake.stage = Stage::Done(Some(billed.run.id.clone()));
        return wake.wake_news(wake.at);
    }
    wake.stage = Stage::Closed;
    let text = format!("Kiki was interrupted while sending {}, and no run came of it.", wake.what);
    News::line(wake.at, wake.subject.clone(), wake.action.entry_kind(), text)
}
