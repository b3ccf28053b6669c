//! The remedies that fit an incident, the best first, each labelled with what it will do.

use kiki_wit::agents::Availability;

use super::{
    group::Incident,
    steps::{PageStep, Target, shared_step, targets},
};
use crate::{
    failure::Kind,
    names::name,
    recovery::{
        company::{Company, assigned_agent, can_be_woken},
        diagnosis::{DeadEnd, Evidence, Hold, Wait},
        records::OUTAGE,
        remedy::Remedy,
    },
    text::{count, few},
};

pub struct Offer<'a> {
    pub remedy: Remedy,
    pub label: String,
    pub targets: Vec<Target<'a>>,
    /// What the page must do before the targets' own steps.
    pub first_step: Option<PageStep>,
    pub needs_agent: bool,
}

impl Offer<'_> {
    pub fn page_steps(&self) -> impl Iterator<Item = &PageStep> {
        self.first_step.iter().chain(self.targets.iter().flat_map(|target| &target.page))
    }

    pub fn needs_page(&self) -> bool {
        self.page_steps().next().is_some()
    }

    /// What the person must answer, since Kiki never vouches for what a stopped run did.
    pub fn question(&self) -> Option<String> {
        let stopped: Vec<_> =
            self.targets.iter().filter(|it| it.wakes && it.issue.awaits_reconciling).collect();
        let issues =
            few(stopped.iter().map(|it| it.issue.identifier.clone()), stopped.len(), 5, ", ");
        (!stopped.is_empty()).then(|| {
            format!(
                "Paperclip holds {issues} until a person confirms that the last run has stopped, \
                 and says what it did. Check the run's log. Did it carry out its actions?"
            )
        })
    }
}

fn fitting(incident: &Incident) -> &'static [Remedy] {
    use Remedy::*;
    match &incident.trouble.evidence {
        Evidence::BeingFixed(_) | Evidence::Spending(_) => &[],
        Evidence::OnHold(Hold::Tree(_)) | Evidence::RunawayStopped(_) => &[Release],
        Evidence::LoopStopped(_) => &[Release, Answer, Reassign],
        Evidence::OnHold(Hold::RunStopped(_) | Hold::BlockedByPerson(_)) => {
            &[Restart, Answer, Reassign]
        }
        Evidence::OnHold(_) => &[Restart],
        Evidence::Failing(failing) if failing.kind == Kind::Context => &[FreshSession, Reassign],
        Evidence::Failing(failing) if failing.id == OUTAGE => &[Restart],
        Evidence::Failing(_) => &[Restart, Reassign],
        Evidence::AgentUnavailable => match incident.trouble.agent.availability {
            Availability::Paused => &[Resume, Reassign],
            Availability::Terminated => &[Reassign],
            _ => &[Restart, Reassign],
        },
        Evidence::HungRun(_) => &[CancelRun, Reassign],
        Evidence::Runaway(_) => &[CancelRun, Brake],
        Evidence::Looping(_) => &[Brake, Answer, Reassign],
        Evidence::DeadBlockers(dead) => match dead.first().map(|it| it.root.end) {
            Some(DeadEnd::Cancelled) => &[DropBlocker, ReopenBlocker],
            Some(DeadEnd::Backlog | DeadEnd::Unowned) => &[ReopenBlocker, DropBlocker],
            _ => &[DropBlocker],
        },
        Evidence::Waiting(Wait::Blocker(_)) => &[DropBlocker],
        Evidence::Waiting(Wait::Run(_)) => &[Reassign],
        Evidence::Waiting(_) => &[Answer, Restart],
        Evidence::NotAdmitted if !incident.trouble.agent.wakes_on_demand => &[Reassign, Restart],
        Evidence::NotAdmitted => &[Restart, Reassign],
        Evidence::NoProgress => &[Answer, Reassign, Restart],
        Evidence::NoReviewer => &[Restart, Answer],
        Evidence::Parked { .. } | Evidence::NeverStarted | Evidence::Silent => {
            &[Restart, Answer, Reassign]
        }
    }
}

pub fn offers<'a>(company: &Company, incident: &Incident<'a>) -> Vec<Offer<'a>> {
    let offer = |&remedy: &Remedy| {
        let targets = targets(incident, remedy);
        let first_step = shared_step(incident, remedy, &targets);
        let has_no_agent = |target: &Target| assigned_agent(target.issue).is_none();
        let needs_agent = remedy == Remedy::Reassign
            || (remedy == Remedy::ReopenBlocker && targets.iter().any(has_no_agent));
        let fits = match remedy {
            Remedy::Answer => targets.len() == 1,
            _ => !targets.is_empty() || first_step.is_some(),
        };
        fits.then(|| {
            let label = label(company, incident, remedy, &targets);
            Offer { remedy, label, targets, first_step, needs_agent }
        })
    };
    fitting(incident).iter().filter_map(offer).collect()
}

fn label(company: &Company, incident: &Incident, remedy: Remedy, targets: &[Target]) -> String {
    let agent = name(incident.trouble.agent);
    let named = |targets: Vec<&Target>| match targets[..] {
        [only] => only.issue.identifier.clone(),
        _ => count(targets.len(), "issue"),
    };
    let all = named(targets.iter().collect());
    let woken: Vec<_> = targets.iter().filter(|target| target.wakes).collect();
    let and_restart = match woken.len() {
        0 => String::new(),
        _ => format!(" and restart {}", named(woken)),
    };
    match (remedy, &incident.trouble.evidence) {
        (Remedy::Restart, _) if needs_fixing_first(incident) => "I fixed it: try now".into(),
        (Remedy::Restart, Evidence::NoReviewer) => {
            format!("Ask {agent} to name a reviewer for {all}")
        }
        (Remedy::Restart, _) => format!("Restart {all}"),
        (Remedy::Answer, Evidence::LoopStopped(_)) => {
            format!("Answer {agent}, release the brake{and_restart}")
        }
        (Remedy::Reassign, Evidence::LoopStopped(_)) => {
            format!("Release the brake and give {all} to another agent")
        }
        (Remedy::Answer, _) => format!("Answer {agent}{and_restart}"),
        (Remedy::Resume, _) => format!("Resume {agent}{and_restart}"),
        (Remedy::Reassign, _) => format!("Give {all} to another agent"),
        (Remedy::DropBlocker, _) => format!("Remove {}{and_restart}", blockers(company, targets)),
        (Remedy::ReopenBlocker, _) => format!("Move {all} to todo and start it"),
        (Remedy::CancelRun, _) => format!("Cancel {agent}'s run{and_restart}"),
        (Remedy::FreshSession, _) => format!("Restart {all} in a fresh session"),
        (Remedy::Brake, _) => format!("Stop {all} until it is released"),
        (Remedy::Release, Evidence::OnHold(_)) => format!("Release the pause{and_restart}"),
        (Remedy::Release, _) => format!("Release the brake{and_restart}"),
    }
}

/// No press can cure these. The advice names the real fix, and the remedy only tries it.
fn needs_fixing_first(incident: &Incident) -> bool {
    match &incident.trouble.evidence {
        Evidence::Failing(failing) => !failing.is_cured,
        Evidence::OnHold(hold) => !matches!(hold, Hold::RunStopped(_) | Hold::BlockedByPerson(_)),
        _ => !can_be_woken(incident.trouble.agent),
    }
}

fn blockers(company: &Company, targets: &[Target]) -> String {
    let dropped: std::collections::BTreeSet<_> = targets.iter().flat_map(|it| &it.drops).collect();
    let identifier =
        |id: &&&str| company.issue(id).map_or("a hidden issue".into(), |it| it.identifier.clone());
    let names = few(dropped.iter().map(identifier), dropped.len(), 3, ", ");
    format!("{names} as {}", if dropped.len() == 1 { "a blocker" } else { "blockers" })
}
