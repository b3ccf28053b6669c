//! Gives each issue that is not moving its one cause.

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{Issue, Party, Status},
    types::{Run, RunState},
};

use super::{
    ById, Cause, Finding, Ledger, Memo, Scene, Tally, Wait, Why, blockers::Walk,
    evidence::heard_at, scene::is_active,
};

/// The ledger must have observed these issues.
pub fn diagnose<'a>(scene: &Scene<'a>, ledger: &Ledger, issues: &'a [Issue]) -> Vec<Finding<'a>> {
    let patients: Vec<_> = issues.iter().map(|issue| Patient::new(scene, ledger, issue)).collect();
    let mut findings: Vec<_> =
        patients.iter().map(|patient| patient.as_ref()?.examine(None).map(Box::new)).collect();
    // Only a finding can wait on another issue, and an issue with blockers has none until then.
    let blocked = |at: &usize| patients[*at].is_some() && !issues[*at].blocked_by.is_empty();
    let blocked: Vec<usize> = (0..issues.len()).filter(blocked).collect();
    if blocked.is_empty() && findings.iter().all(Option::is_none) {
        return Vec::new();
    }
    let positions: ById<&str, usize> =
        issues.iter().enumerate().map(|(at, issue)| (issue.id.as_str(), at)).collect();

    for (parent, child) in parents_of_healthy_children(issues, &positions, &findings) {
        if let Some(patient) = patients[parent].as_ref() {
            findings[parent] =
                patient.examine(Some(Why::Waiting(Wait::Child(child)))).map(Box::new);
        }
    }

    let is_stuck = |found: &Option<Box<Finding>>| {
        found.as_ref().is_some_and(|it| it.cause() != Cause::Waiting)
    };
    let stuck: Vec<bool> = findings.iter().map(is_stuck).collect();
    let mut walk = Walk::new(issues, &positions, &stuck);
    for at in blocked {
        let why = walk.dead_root(at).map(Why::DeadBlocker).or_else(|| {
            let blocker = positions.get(issues[at].blocked_by[0].as_str())?;
            Some(Why::Waiting(Wait::Blocker(&issues[*blocker])))
        });
        findings[at] = patients[at].as_ref().and_then(|it| it.examine(why)).map(Box::new);
    }
    findings.into_iter().flatten().map(|finding| *finding).collect()
}

/// An issue that had no blocker and no child to wait on, after its history was read again.
pub(super) fn diagnose_alone<'a>(
    scene: &Scene<'a>,
    ledger: &Ledger,
    issue: &'a Issue,
) -> Option<Finding<'a>> {
    Patient::new(scene, ledger, issue)?.examine(None)
}

/// A child that reminders may still cure counts as healthy: waking its parent too is a waste.
fn parents_of_healthy_children<'a>(
    issues: &'a [Issue],
    positions: &ById<&str, usize>,
    findings: &[Option<Box<Finding>>],
) -> Vec<(usize, &'a Issue)> {
    let pairs = issues.iter().zip(findings).filter_map(|(child, finding)| {
        let parent = *positions.get(child.parent.as_deref()?)?;
        let under_way =
            is_active(child.status) && child.assignee.is_some() && child.blocked_by.is_empty();
        let healthy =
            finding.as_ref().is_none_or(|it| it.cause() == Cause::Waiting || it.is_curable());
        (under_way && healthy).then_some((parent, child))
    });
    pairs.collect()
}

/// The agent's run that has shown no output for twice `stallAfter`, if any.
pub(super) fn hung_run<'a>(scene: &Scene, agent: &'a Agent) -> Option<&'a Run> {
    agent.running.iter().find(|run| is_hung(scene, run))
}

fn is_hung(scene: &Scene, run: &Run) -> bool {
    run.state == RunState::Running && scene.now - heard_at(run) >= 2 * scene.stall_after()
}

/// A watched issue with what is known about it.
struct Patient<'a, 'b> {
    scene: &'b Scene<'a>,
    ledger: &'b Ledger,
    memo: &'b Memo,
    issue: &'a Issue,
    agent: &'a Agent,
}

impl<'a, 'b> Patient<'a, 'b> {
    fn new(scene: &'b Scene<'a>, ledger: &'b Ledger, issue: &'a Issue) -> Option<Self> {
        let agent = scene.watched(issue)?;
        Some(Self { scene, ledger, memo: ledger.issues.get(&issue.id)?, issue, agent })
    }

    /// `elsewhere` is what the issue's blockers or children contribute.
    fn examine(&self, elsewhere: Option<Why<'a>>) -> Option<Finding<'a>> {
        let Self { scene, memo, issue, agent, .. } = *self;
        let case = memo.case.as_deref();
        let tally = memo.tally(&agent.id);
        let pursued = tally.is_some_and(|tally| tally.is_open(scene.settings));
        let life_at = memo.life_at(issue);
        let due_at = life_at.max(case.map_or(0, |case| case.woken_at)) + scene.stall_after();

        let runs = issue.live_run.as_ref().is_some_and(|run| run.state == RunState::Running);
        // A reminder's run proves nothing at first, and an incident must not close for each one.
        let on_trial = pursued
            && (tally.is_some_and(Tally::is_escalated)
                || case.is_some_and(|case| !scene.is_long_ago(case.woken_at)));
        let moving = (runs && !on_trial) || (elsewhere.is_none() && !issue.blocked_by.is_empty());
        let hindrance = (!moving).then(|| {
            elsewhere
                .or_else(|| self.wait(scene.now >= due_at).map(Why::Waiting))
                .unwrap_or_else(|| self.neglect())
        });
        let trouble = self.trouble();
        let why = trouble.or(hindrance)?;

        // An update that has not been looked into may be a sign of life.
        let understood =
            memo.is_read(issue) || memo.stall.is_some() || scene.is_long_ago(issue.updated_at);
        let stalled = pursued || (understood && scene.is_long_ago(life_at));
        let holds = match why.cause() {
            Cause::ProviderOutage | Cause::HungRun | Cause::Looping => true,
            // Talk does not cure these, so it must not resolve their incident.
            cause @ (Cause::AgentUnavailable | Cause::DeadBlocker | Cause::Parked) => {
                stalled || memo.stall.is_some_and(|stall| stall.cause == cause)
            }
            _ => stalled,
        };
        if !holds {
            return None;
        }

        let quiet_since = if case.is_some() { life_at } else { life_at.max(issue.updated_at) };
        let since = match (why, &self.ledger.outage) {
            (Why::ProviderOutage, Some(outage)) => outage.since,
            (Why::HungRun(run), _) => heard_at(run),
            (Why::Looping(runs), _) => runs.since,
            (Why::Waiting(_), _) => quiet_since,
            _ => memo.stall.map_or(quiet_since, |stall| stall.since.min(quiet_since)),
        };
        let wake_would_help = match hindrance {
            Some(Why::Parked { by_paperclip }) => by_paperclip && scene.settings.recover_parked,
            other => other.is_some_and(|why| why.cause() > Cause::Parked),
        };
        let can_run = agent.availability == Availability::Available && agent.wakes_on_demand;
        let untroubled = matches!(trouble, None | Some(Why::ProviderOutage));
        Some(Finding {
            issue,
            agent,
            why,
            since,
            // Paperclip has only just given up on an issue that it parks.
            due_at: match why {
                Why::Parked { .. } => due_at.max(memo.since + scene.stall_after()),
                _ => due_at,
            },
            wakeable: wake_would_help && can_run && untroubled,
            examined: case.is_some(),
            cost_cents: case.map_or(0, |case| case.cost_cents),
            tally: tally.cloned(),
        })
    }

    /// What is wrong with the agent or its runs.
    fn trouble(&self) -> Option<Why<'a>> {
        let Self { scene, issue, agent, .. } = *self;
        if self.ledger.is_in_outage(agent) {
            return Some(Why::ProviderOutage);
        }
        if agent.availability != Availability::Available {
            return Some(Why::AgentUnavailable);
        }
        let hung = issue.live_run.as_ref().and_then(|run| match run.state {
            RunState::Queued => hung_run(scene, agent),
            _ => is_hung(scene, run).then_some(run),
        });
        hung.map(Why::HungRun).or_else(|| {
            let mut runs = self.memo.case.as_ref()?.recent_runs?;
            // The window has moved on since the history was read.
            runs.count = runs.count.min(issue.recent_runs);
            (runs.count >= scene.settings.loop_runs).then_some(Why::Looping(runs))
        })
    }

    /// Whose move it is, if not the assignee's. A reminder's own run is no wait until it is overdue.
    fn wait(&self, overdue: bool) -> Option<Wait<'a>> {
        let Self { scene, issue, agent, .. } = *self;
        let asked = self.memo.case.as_ref().is_some_and(|case| case.question_pending);
        let reviewer = issue.reviewer.as_ref().filter(|_| issue.status == Status::InReview);
        match (reviewer, &issue.live_run, issue.next_check_at) {
            _ if issue.approval_pending => Some(Wait::Approval),
            _ if asked => Some(Wait::Answer),
            (Some(Party::Person(_)), ..) => Some(Wait::PersonsReview),
            (Some(Party::Agent(id)), ..) if *id != agent.id => Some(Wait::AgentsReview(id)),
            (_, Some(run), _) if overdue && run.state != RunState::Running => Some(Wait::Run(run)),
            (.., Some(check_at)) if !scene.is_long_ago(check_at) => Some(Wait::Monitor(check_at)),
            _ => None,
        }
    }

    /// Nothing stands in the assignee's way.
    fn neglect(&self) -> Why<'a> {
        let Self { scene, memo, issue, agent, .. } = *self;
        let tally = memo.tally(&agent.id);
        if issue.status == Status::Blocked {
            Why::Parked { by_paperclip: memo.case.as_ref().is_some_and(|it| it.parked.is_some()) }
        } else if !agent.wakes_on_demand || tally.is_some_and(|it| it.declined.is_some()) {
            Why::NotAdmitted
        } else if tally.is_some_and(|tally| tally.lacks_progress(scene.settings)) {
            Why::NoProgress
        } else if issue.status == Status::InReview && issue.reviewer.is_none() {
            Why::NoReviewer
        } else if issue.last_run.as_ref().is_some_and(|run| run.agent == agent.id) {
            Why::Silent
        } else {
            Why::NeverStarted
        }
    }
}
