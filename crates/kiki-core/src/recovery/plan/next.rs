//! When an issue is reminded, escalated, probed, restarted or left alone.

use kiki_wit::tracker::{Issue, Status};

use crate::{
    recovery::{
        attempts::Action,
        cause::Cause,
        company::{Company, is_active},
        diagnosis::{Evidence, Stall},
        records::{FailureRecord, IssueRecords, Warning},
    },
    time::{HOUR, Instant, MINUTE, doubled},
};

const LONGEST_PROBE_REST: i64 = 4 * HOUR;
/// A provider's clock may be a little behind.
const AFTER_A_RESET: i64 = MINUTE;

/// What Kiki does next about a stall, and the earliest time for it. None: it is left alone.
pub fn next_action(
    company: &Company,
    records: &IssueRecords,
    stall: &Stall,
) -> Option<(Action, Instant)> {
    let history = records.history(&stall.issue.id);
    let woken_at = history.map_or(0, |history| history.woken_at);
    let limit_lifts = || after_reset(company.limited_until(stall.issue, stall.trouble.agent));
    match stall.evidence() {
        _ if !stall.wakeable => None,
        Evidence::Failing(failing) if failing.is_cured => {
            let rest = failing.restarts.checked_sub(1).map(|earlier| probe_rest(company, earlier));
            let rested_at = rest.map_or(stall.trouble.since, |rest| woken_at + rest);
            Some((Action::Restart, rested_at.max(after_reset(failing.resets_at))))
        }
        Evidence::Failing(failing) => {
            let failure = records.failures.get(&failing.id)?;
            let at = probe_at(company, failure, failing.resets_at, woken_at);
            Some((Action::Probe(failing.id.clone()), at.max(limit_lifts())))
        }
        _ => {
            let due_at = stall.due_at.max(limit_lifts());
            let Some(reminders) = &stall.reminders else { return Some((Action::Remind, due_at)) };
            let at_limit = reminders.must_escalate(company.settings);
            let action = if at_limit { Action::Escalate(None) } else { Action::Remind };
            Some((action, due_at.max(reminders.rests_until(company.settings))))
        }
    }
}

/// Probes back off. With a stated reset time there is none before it, and one promptly after, on
/// work whose own limit has reset.
pub(super) fn probe_at(
    company: &Company,
    failure: &FailureRecord,
    resets_at: Option<Instant>,
    woken_at: Instant,
) -> Instant {
    // The issue's last wake may have been the probe of another failure.
    let rested_at = failure.probed_at.max(woken_at) + company.stall_after();
    let at = match failure.resets_at {
        None => rested_at.max(failure.probed_at + probe_rest(company, failure.probes)),
        reset if failure.probes == 0 && resets_at.is_some() => after_reset(reset),
        reset => rested_at.max(after_reset(reset)),
    };
    at.max(after_reset(resets_at))
}

fn probe_rest(company: &Company, probes: u32) -> i64 {
    doubled(company.stall_after(), probes, LONGEST_PROBE_REST)
}

fn after_reset(reset: Option<Instant>) -> Instant {
    reset.map_or(0, |at| at + AFTER_A_RESET)
}

/// Whether an escalation also moves the issue back to `todo`.
pub fn resets_to_todo(company: &Company, issue: &Issue) -> bool {
    company.settings.reset_to_todo && issue.status == Status::InProgress
}

/// An issue that keeps one status for `stageWarnAfter` gets one comment, unless it is on hold.
pub fn needs_warning(
    company: &Company,
    records: &IssueRecords,
    issue: &Issue,
    stall: Option<&Stall>,
) -> bool {
    let limit = company.settings.stage_warn_after.0;
    // No stage is older than its issue, and this spares most issues the look-up.
    company.now - issue.created_at >= limit
        && is_active(issue.status)
        && issue.hold.is_none()
        && stall.is_none_or(|stall| stall.cause() != Cause::OnHold)
        && records.issues.get(&issue.id).is_some_and(|record| {
            let unwarned = match record.warning {
                None => true,
                Some(Warning::FailedAt(at)) => company.is_long_ago(at),
                Some(Warning::Given) => false,
            };
            let since = record.since.max(record.lifted_at);
            unwarned
                && company.now - since >= limit
                && company.watched(issue).is_some_and(|agent| !agent.daily_cap_reached)
        })
}
