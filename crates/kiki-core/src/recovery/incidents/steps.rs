//! What a remedy would do: to which issues, and which of its steps only the page can take.

use kiki_wit::{
    tracker::Issue,
    types::{Run, RunState},
};
use serde::{Deserialize, Serialize};

use super::group::{Incident, stuck_blocker};
use crate::recovery::{
    company::{has_blockers, running},
    diagnosis::{DeadEnd, Evidence, Hold, Stall, Wait},
    remedy::Remedy,
};

/// The page's calls start runs at once, outside the wake budget, so one press makes only so many.
const ISSUES_BY_PAGE: usize = 20;

/// One issue that a remedy acts on.
pub struct Target<'a> {
    pub issue: &'a Issue,
    /// False if something else still holds it, or the remedy starts nothing.
    pub wakes: bool,
    /// The blockers to remove.
    pub drops: Vec<&'a str>,
    pub page: Vec<PageStep>,
}

/// Something that only Paperclip's REST API does, so the page does it with the person's session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageStep {
    Resume {
        agent: String,
    },
    /// Cancels the issue's run and starts another.
    Interrupt {
        issue: String,
    },
    CancelRun {
        run: String,
    },
    HoldTree {
        issue: String,
    },
    ReleaseTree {
        root: String,
        hold: String,
    },
    RetryNow {
        issue: String,
    },
    Reassign {
        issue: String,
    },
    /// Paperclip may have filed one stopped run several times, so this is asked after each answer.
    FindStoppedRun {
        issue: String,
        rounds: u32,
    },
    Reconcile {
        issue: String,
        action: String,
        run: String,
        rounds: u32,
    },
    FindOverrides {
        issue: String,
        agent: String,
    },
    DropSession {
        issue: String,
        overrides: serde_json::Value,
    },
    WakeAfresh {
        issue: String,
        agent: String,
    },
}

pub(super) fn targets<'a>(incident: &Incident<'a>, remedy: Remedy) -> Vec<Target<'a>> {
    if let (Remedy::ReopenBlocker, Evidence::DeadBlockers(dead)) =
        (remedy, &incident.trouble.evidence)
    {
        let root = dead.first().and_then(|it| it.root.issue);
        let target =
            |issue| Target { issue, wakes: !has_blockers(issue), drops: vec![], page: vec![] };
        return root.map(target).into_iter().collect();
    }
    let own = incident.held.iter().filter(|stall| stuck_blocker(stall).is_none());
    let mut by_page = 0;
    let fits = |target: &Target| {
        by_page += usize::from(!target.page.is_empty());
        target.page.is_empty() || by_page <= ISSUES_BY_PAGE
    };
    own.filter_map(|stall| target(stall, remedy)).filter(fits).collect()
}

fn target<'a>(stall: &Stall<'a>, remedy: Remedy) -> Option<Target<'a>> {
    let (issue, id) = (stall.issue, || stall.issue.id.clone());
    let drops = if remedy == Remedy::DropBlocker { droppable(stall) } else { Vec::new() };
    // These causes are the very thing that the person overrules by pressing.
    let is_overruled = matches!(
        stall.evidence(),
        Evidence::Parked { .. }
            | Evidence::Waiting(_)
            | Evidence::OnHold(Hold::RunStopped(_) | Hold::BlockedByPerson(_))
    );
    let wakes = match remedy {
        Remedy::Brake => false,
        Remedy::DropBlocker => drops.len() == issue.blocked_by.len() && !issue.privately_blocked,
        _ if matches!(stall.evidence(), Evidence::LoopStopped(_)) => {
            issue.blocked_by.len() == 1 && !issue.privately_blocked
        }
        _ => stall.is_free || (is_overruled && !has_blockers(issue)),
    };
    let is_concerned = match (remedy, stall.evidence()) {
        (Remedy::Brake, Evidence::Runaway(run)) => run.issue.as_ref() == Some(&issue.id),
        (Remedy::Brake, _)
        | (Remedy::Reassign, _)
        | (Remedy::Release, Evidence::LoopStopped(_)) => true,
        (Remedy::DropBlocker, _) => !drops.is_empty(),
        _ => wakes,
    };

    let mut page = Vec::new();
    if wakes && issue.awaits_reconciling {
        page.push(PageStep::FindStoppedRun { issue: id(), rounds: 0 });
    }
    let is_scheduled = |run: &Run| run.state == RunState::Scheduled;
    page.extend(match (remedy, stall.evidence()) {
        (Remedy::Brake, Evidence::Runaway(_)) => Some(PageStep::HoldTree { issue: id() }),
        (Remedy::CancelRun, _) => running(issue).map(|_| PageStep::Interrupt { issue: id() }),
        // A run in the queue starts as soon as the hung one is out of its way.
        (Remedy::Reassign, Evidence::HungRun(_)) => Some(PageStep::Reassign { issue: id() }),
        (Remedy::Reassign, _) => running(issue).map(|_| PageStep::Reassign { issue: id() }),
        (Remedy::FreshSession, _) => {
            Some(PageStep::FindOverrides { issue: id(), agent: stall.trouble.agent.id.clone() })
        }
        // A wake would only join the retry that waits for the reset.
        (Remedy::Restart, Evidence::Failing(failing)) if failing.resets_at.is_some() => issue
            .live_run
            .as_ref()
            .filter(|run| is_scheduled(run))
            .map(|_| PageStep::RetryNow { issue: id() }),
        _ => None,
    });
    is_concerned.then_some(Target { issue, wakes, drops, page })
}

/// Its own blockers that are dead ends themselves. A cycle is cut once, at its root.
fn droppable<'a>(stall: &Stall<'a>) -> Vec<&'a str> {
    match stall.evidence() {
        Evidence::Waiting(Wait::Blocker(blocker)) => vec![&blocker.id],
        Evidence::DeadBlockers(dead) => {
            let droppable = dead.iter().filter(|it| match it.root.end {
                DeadEnd::Stuck => false,
                DeadEnd::Cycle => it.root.id == stall.issue.id,
                _ => it.id == it.root.id,
            });
            droppable.map(|it| it.id).collect()
        }
        _ => Vec::new(),
    }
}

/// The step that serves all of the remedy's issues at once.
pub(super) fn shared_step(
    incident: &Incident,
    remedy: Remedy,
    targets: &[Target],
) -> Option<PageStep> {
    match (remedy, &incident.trouble.evidence) {
        (Remedy::Resume, _) => Some(PageStep::Resume { agent: incident.trouble.agent.id.clone() }),
        (Remedy::CancelRun, Evidence::HungRun(run) | Evidence::Runaway(run)) => {
            let is_interrupted = targets.iter().any(|it| run.issue.as_ref() == Some(&it.issue.id));
            (!is_interrupted).then(|| PageStep::CancelRun { run: run.id.clone() })
        }
        (Remedy::Release, Evidence::RunawayStopped(hold) | Evidence::OnHold(Hold::Tree(hold))) => {
            Some(PageStep::ReleaseTree { root: hold.root.clone(), hold: hold.id.clone() })
        }
        _ => None,
    }
}
