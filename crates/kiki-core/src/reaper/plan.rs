//! What is due, and in which order.

use std::collections::BTreeMap;

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{Issue, Status},
};
use serde::Serialize;

use super::{
    Cause, Finding, Ledger, Scene,
    diagnose::{diagnose_alone, hung_run},
    ledger::{Parked, Warning},
    scene::{assigned_agent, is_active},
};
use crate::{names, settings::Mode, time::Instant};

/// An old backlog is looked into over several sweeps, so that none is long.
const HISTORIES_PER_SWEEP: usize = 40;
const ISSUES_PER_LEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Remind,
    Escalate,
    /// A wake that only tests whether an outage is over.
    Probe,
}

/// An issue to re-read and then act on.
pub struct Visit<'a, 'b> {
    pub issue: &'a Issue,
    pub finding: Option<&'b Finding<'a>>,
    pub step: Option<Step>,
    pub warn: bool,
}

/// The issues whose history this sweep should read.
pub fn to_read<'a>(scene: &Scene, ledger: &Ledger, issues: &'a [Issue]) -> Vec<&'a Issue> {
    let wanted = issues.iter().filter_map(|issue| {
        let memo = ledger.issues.get(&issue.id).filter(|it| it.needs_reading(scene, issue))?;
        scene.watched(issue)?;
        let pressing = memo.case.is_some() || issue.recent_runs >= scene.settings.loop_runs;
        let blocked = !issue.blocked_by.is_empty();
        Some(((!pressing, blocked, issue.priority, memo.life_at(issue), &issue.id), issue))
    });
    wanted.collect::<BTreeMap<_, _>>().into_values().take(HISTORIES_PER_SWEEP).collect()
}

/// What Kiki will do next about a finding, and the earliest time, budget permitting.
pub fn next_step(scene: &Scene, ledger: &Ledger, finding: &Finding) -> Option<(Step, Instant)> {
    if !finding.wakeable {
        return None;
    }
    if let Some(outage) =
        ledger.outage.as_ref().filter(|_| finding.cause() == Cause::ProviderOutage)
    {
        return Some((Step::Probe, outage.probed_at + scene.stall_after()));
    }
    let Some(tally) = &finding.tally else { return Some((Step::Remind, finding.due_at)) };
    let step = if tally.must_escalate(scene.settings) { Step::Escalate } else { Step::Remind };
    Some((step, finding.due_at.max(tally.rests_until(scene.settings))))
}

fn due_step(scene: &Scene, ledger: &Ledger, finding: &Finding) -> Option<Step> {
    let (step, at) = next_step(scene, ledger, finding)?;
    (at <= scene.now && finding.issue.live_run.is_none()).then_some(step)
}

fn needs_warning(scene: &Scene, ledger: &Ledger, issue: &Issue) -> bool {
    let limit = scene.settings.stage_warn_after.0;
    // No stage is older than its issue, and this spares most issues the look-up.
    scene.now - issue.created_at >= limit
        && is_active(issue.status)
        && ledger.issues.get(&issue.id).is_some_and(|memo| {
            let unwarned = match memo.warning {
                None => true,
                Some(Warning::FailedAt(at)) => scene.is_long_ago(at),
                Some(Warning::Given) => false,
            };
            unwarned && scene.now - memo.since >= limit && scene.watched(issue).is_some()
        })
}

/// Everything that is due, most urgent and longest quiet first. The caller applies the rations.
pub fn visits<'a, 'b>(
    scene: &Scene,
    ledger: &Ledger,
    issues: &'a [Issue],
    findings: &'b [Finding<'a>],
) -> Vec<Visit<'a, 'b>> {
    let due = findings.iter().filter_map(|it| Some((it, due_step(scene, ledger, it)?)));
    let (probes, mut steps): (Vec<_>, Vec<_>) = due.partition(|(_, step)| *step == Step::Probe);
    // Probes take turns, so that one agent's own fault cannot keep the outage open.
    let turn = ledger.outage.as_ref().map_or(0, |outage| outage.probes as usize);
    steps.extend(turn.checked_rem(probes.len()).map(|turn| probes[turn]));

    let mut visits = BTreeMap::new();
    for (finding, step) in steps {
        let (issue, step) = (finding.issue, Some(step));
        visits.insert(&issue.id, Visit { issue, finding: Some(finding), step, warn: false });
    }
    for issue in issues.iter().filter(|issue| needs_warning(scene, ledger, issue)) {
        let visit = Visit { issue, finding: None, step: None, warn: true };
        visits.entry(&issue.id).or_insert(visit).warn = true;
    }
    for finding in findings {
        visits.entry(&finding.issue.id).and_modify(|visit| visit.finding = Some(finding));
    }
    let mut visits: Vec<_> = visits.into_values().collect();
    visits.sort_by_key(|Visit { issue, finding, .. }| {
        (issue.priority, finding.map_or(scene.now, |it| it.due_at), issue.created_at)
    });
    visits
}

/// What is still due now that the visit's history has been read.
pub fn confirm<'a>(
    scene: &Scene<'a>,
    ledger: &Ledger,
    visit: &Visit<'a, '_>,
) -> (Option<(Step, Finding<'a>)>, bool) {
    let finding = visit.step.and_then(|_| diagnose_alone(scene, ledger, visit.issue));
    let step = finding.and_then(|finding| Some((due_step(scene, ledger, &finding)?, finding)));
    (step, visit.warn && needs_warning(scene, ledger, visit.issue))
}

/// Whether someone or something touched the issue since it was listed. Their change wins.
pub fn has_changed(listed: &Issue, fresh: &Issue) -> bool {
    let marks = |issue: &Issue| {
        let runs = [&issue.live_run, &issue.last_run].map(|run| Some(run.as_ref()?.created_at));
        (issue.updated_at, issue.status_version, issue.approval_pending, runs)
    };
    marks(listed) != marks(fresh)
        || listed.assignee != fresh.assignee
        || listed.blocked_by.len() != fresh.blocked_by.len()
}

/// The agent who may take the issue over, or why nobody can, as the end of a sentence.
pub fn lead_for<'a>(
    scene: &Scene<'a>,
    ledger: &Ledger,
    issues: &[Issue],
    Finding { issue, agent, .. }: &Finding,
) -> Result<&'a Agent, &'static str> {
    let case = ledger.issues.get(&issue.id).and_then(|memo| memo.case.as_deref());
    let parked = case.and_then(|case| case.parked).filter(|_| issue.status == Status::Blocked);
    if !scene.settings.reassign_to_lead {
        return Err("handing over to a lead is switched off");
    }
    if issue.status == Status::InReview || parked == Some(Parked::FromReview) {
        return Err("Kiki never reassigns a review");
    }
    if case.is_some_and(|case| case.handed_to.is_some()) {
        return Err("it has been handed over once already");
    }
    let lead = match &scene.settings.lead_agent_id {
        Some(named) => names::agent("", named, scene.agents).ok(),
        None => agent.reports_to.as_deref().and_then(|manager| scene.agent(manager)),
    };
    let lead = lead.filter(|lead| lead.id != agent.id).ok_or("there is no lead to take it")?;
    let can_run = lead.availability == Availability::Available
        && lead.wakes_on_demand
        && !ledger.is_in_outage(lead)
        && hung_run(scene, lead).is_none();
    if !can_run {
        return Err("the lead cannot run");
    }
    let holds = |other: &&Issue| {
        let case = ledger.issues.get(&other.id).and_then(|memo| memo.case.as_deref());
        // The issue list predates this sweep's hand-overs, and never shows those of `observe`.
        let has_it = assigned_agent(other) == Some(&lead.id)
            || scene.settings.mode == Mode::Observe
            || case.is_some_and(|case| case.woken_at >= scene.now);
        has_it && case.is_some_and(|case| case.handed_to.as_ref() == Some(&lead.id))
    };
    if issues.iter().filter(holds).count() >= ISSUES_PER_LEAD {
        return Err("the lead already holds three handed-over issues");
    }
    Ok(lead)
}

/// Why the wake that a board member asks for cannot help or may not be sent, if so.
pub fn objection_to_wake(scene: &Scene, ledger: &Ledger, issue: &Issue) -> Option<&'static str> {
    let agent = assigned_agent(issue).and_then(|id| scene.agent(id));
    let open = is_active(issue.status) || issue.status == Status::Blocked;
    Some(match agent.filter(|_| open) {
        _ if scene.settings.mode != Mode::Act => "Kiki wakes nobody unless reaper.mode is act.",
        None => "Only an open issue of an agent can be woken.",
        Some(_) if scene.watched(issue).is_none() => "The issue is exempt. Lift that first.",
        Some(agent) if agent.availability != Availability::Available => "Its agent cannot run.",
        Some(_) if issue.live_run.is_some() => "It already has a live, queued or scheduled run.",
        Some(_) if !issue.blocked_by.is_empty() => "It has an open blocker.",
        Some(_) if ledger.wakes.left(scene.settings.wakes_per_hour) == 0 => {
            "This hour's wakes are spent: see reaper.wakesPerHour."
        }
        Some(_) => return None,
    })
}
