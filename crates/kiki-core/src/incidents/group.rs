//! From findings to one report for each root.

use std::collections::BTreeMap;

use kiki_wit::{
    tracker::{Issue, Party},
    types::RunState,
};

use crate::{
    order::{Positions, ranked},
    reaper::{Cause, DeadEnd, Finding, Root, Scene, Wait, Why, wording::name},
    text::one_line,
    time::Instant,
};

/// An incident as this sweep sees it.
pub struct Report<'a> {
    /// `outage`, `agent:ID` or `issue:ID`.
    pub id: String,
    /// The finding that explains the others.
    pub lead: &'a Finding<'a>,
    /// All the work that it holds up, the lead first.
    pub held: Vec<&'a Finding<'a>>,
}

/// Ranked by the work that each holds up, then by urgency and age.
pub fn group<'a>(scene: &Scene, findings: &'a [Finding<'a>]) -> Vec<Report<'a>> {
    let positions = Positions::of(findings.iter().map(|finding| &finding.issue.id));
    let mut groups: BTreeMap<String, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        let source = match stuck_blocker(finding) {
            Some(id) => positions.get(id).map(|at| &findings[at]),
            None => Some(finding),
        };
        if let Some(id) = source.and_then(|source| root_of(scene, source)) {
            groups.entry(id).or_default().push(finding);
        }
    }
    let reports = groups.into_iter().map(|(id, held)| {
        let held = ranked(held, |it| {
            let queued =
                it.issue.live_run.as_ref().is_some_and(|run| run.state == RunState::Queued);
            [
                stuck_blocker(it).is_some().into(),
                it.cause() as i64,
                queued.into(),
                it.issue.created_at,
            ]
        });
        Report { id, lead: held[0], held }
    });
    ranked(reports, |it| [-(it.held.len() as i64), it.lead.issue.priority as i64, it.lead.since, 0])
}

fn stuck_blocker<'a>(finding: &Finding<'a>) -> Option<&'a str> {
    match finding.why {
        Why::DeadBlocker(Root { id, end: DeadEnd::Stuck, .. }) => Some(id),
        _ => None,
    }
}

/// None while nobody needs to be told.
fn root_of(scene: &Scene, finding: &Finding) -> Option<String> {
    let issue = |id: &str| Some(format!("issue:{id}"));
    let agent = || Some(format!("agent:{}", finding.agent.id));
    match finding.why {
        Why::ProviderOutage => Some("outage".into()),
        Why::AgentUnavailable | Why::HungRun(_) => agent(),
        Why::DeadBlocker(root) => issue(root.id),
        _ if !finding.examined || finding.is_curable() => None,
        Why::NotAdmitted if !finding.agent.wakes_on_demand => agent(),
        Why::Waiting(_) if scene.now - finding.since < scene.settings.stage_warn_after.0 => None,
        // An agent's issue that stalls is reported in its own right.
        Why::Waiting(Wait::Blocker(other) | Wait::Child(other)) => match other.assignee {
            Some(Party::Person(_)) => issue(&other.id),
            _ => None,
        },
        Why::Waiting(Wait::Monitor(_)) => None,
        Why::Waiting(Wait::Run(run)) if run.state == RunState::Scheduled => None,
        _ => issue(&finding.issue.id),
    }
}

impl<'a> Report<'a> {
    pub fn cause(&self) -> Cause {
        self.lead.cause()
    }

    pub fn since(&self) -> Instant {
        self.held.iter().map(|finding| finding.since).fold(self.lead.since, Instant::min)
    }

    pub fn cost_cents(&self) -> u64 {
        self.held.iter().map(|finding| finding.cost_cents).sum()
    }

    /// The issue that a person should open, unless the root is an agent, an outage or hidden.
    pub fn root_issue(&self) -> Option<&'a Issue> {
        match self.lead.why {
            _ if !self.id.starts_with("issue:") => None,
            Why::DeadBlocker(root) => root.issue,
            Why::Waiting(Wait::Blocker(other) | Wait::Child(other)) => Some(other),
            _ => Some(self.lead.issue),
        }
    }

    /// A few words of plain text.
    pub fn headline(&self) -> String {
        let issue = self.root_issue().map_or("A hidden issue", |issue| &issue.identifier);
        let agent = name(self.lead.agent);
        let state = match self.cause() {
            Cause::ProviderOutage => return "The model provider is failing".into(),
            Cause::AgentUnavailable => return format!("{agent} cannot run"),
            Cause::HungRun => return format!("A run of {agent} hangs"),
            Cause::NotAdmitted if self.id.starts_with("agent:") => {
                return format!("{agent} takes no wakes");
            }
            Cause::Looping => "is looping",
            Cause::DeadBlocker => "blocks other work and will not move",
            Cause::Waiting => "has waited too long",
            Cause::Parked => "is parked",
            Cause::NotAdmitted => "cannot be woken",
            Cause::NoProgress => "makes no progress",
            Cause::NoReviewer => "has no reviewer",
            Cause::NeverStarted => "never started",
            Cause::Silent => "has gone silent",
        };
        format!("{} {state}", one_line(issue, 40))
    }
}
