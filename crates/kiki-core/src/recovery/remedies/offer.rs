//! What a remedy would do about one incident, and the parts that remedies share.

use kiki_wit::tracker::Issue;

use crate::{
    names,
    recovery::{
        company::{Company, has_blockers, running},
        diagnosis::{Evidence, Hold, Stall},
        fallback::Spare,
        incidents::Incident,
        requests::CARRY_ON,
        steps::{Effect, PageStep, Step},
    },
    text::{count, few},
};

/// The page's calls start runs at once, outside the wake budget, so one press makes only so many.
const ISSUES_BY_PAGE: usize = 20;

pub struct Offer<'a> {
    pub(super) fit: Fit,
    /// Exactly what it will do.
    pub label: String,
    /// What its wakes ask, given who asked for the fix.
    pub request: fn(&str) -> String,
    /// What the page does for all of the issues at once.
    pub first_step: Option<PageStep>,
    pub targets: Vec<Target<'a>>,
    pub needs: Needs,
    /// What the issues are to carry on with.
    pub spare: Option<Spare>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The evidence points to this very remedy.
    Best,
    Usual,
    Possible,
}

/// What a remedy takes, besides the press.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Text,
    Agent,
    /// A model as the text, or a stand-in as the agent.
    Spare,
    /// The right to manage agents.
    Admin,
}

/// One issue that a remedy acts on.
pub struct Target<'a> {
    pub issue: &'a Issue,
    pub steps: Vec<Step>,
    pub expects: Effect,
}

impl<'a> Offer<'a> {
    pub(super) fn new(fit: Fit, label: String, targets: Vec<Target<'a>>) -> Self {
        let request = |by: &str| format!("{by} restarted it. {CARRY_ON}");
        Self { fit, label, request, first_step: None, targets, needs: Needs::Nothing, spare: None }
    }

    pub fn page_steps(&self) -> impl Iterator<Item = &PageStep> {
        let steps = self.targets.iter().flat_map(|target| &target.steps);
        self.first_step.iter().chain(steps.filter_map(Step::page))
    }

    pub fn needs_page(&self) -> bool {
        self.page_steps().next().is_some()
    }

    /// What the person must answer, since Kiki never vouches for what a stopped run did.
    pub fn question(&self) -> Option<String> {
        let asks = |step: &Step| matches!(step, Step::Page(PageStep::FindStoppedRun { .. }));
        let stopped: Vec<_> = self.targets.iter().filter(|it| it.steps.iter().any(asks)).collect();
        let issues = few(stopped.iter().map(|it| names::issue(it.issue)), stopped.len(), 5, ", ");
        (!stopped.is_empty()).then(|| {
            format!(
                "Paperclip holds {issues} until a person confirms that the last run has stopped, \
                 and says what it did. Check the run's log. Did it carry out its actions?"
            )
        })
    }
}

impl<'a> Target<'a> {
    pub fn needs_page(&self) -> bool {
        self.steps.iter().any(|step| step.page().is_some())
    }

    /// Clears what holds the issue, and wakes its agent.
    pub(super) fn restart(issue: &'a Issue, clearing: impl IntoIterator<Item = Step>) -> Self {
        let (page, mut steps): (Vec<_>, Vec<_>) =
            clearing.into_iter().partition(|step| step.page().is_some());
        if issue.awaits_reconciling {
            steps.push(Step::Page(PageStep::FindStoppedRun { issue: issue.id.clone(), rounds: 0 }));
        }
        steps.extend(page.into_iter().chain([Step::PutToWork, Step::Comment, Step::Wake]));
        Self { issue, steps, expects: Effect::Run }
    }

    /// Restarts the issue only if nothing else will hold it.
    pub(super) fn clear(
        issue: &'a Issue,
        clearing: impl IntoIterator<Item = Step>,
        is_then_free: bool,
    ) -> Self {
        if is_then_free {
            return Self::restart(issue, clearing);
        }
        let steps = clearing.into_iter().chain([Step::Assign, Step::Comment]).collect();
        Self { issue, steps, expects: Effect::Change }
    }
}

/// A target for each issue that the incident itself holds up, as far as one press reaches.
pub(super) fn targets<'a>(
    incident: &Incident<'a>,
    target: impl Fn(&Stall<'a>) -> Option<Target<'a>>,
) -> Vec<Target<'a>> {
    let mut by_page = 0;
    let is_in_reach = |target: &Target| {
        let needs_page = target.needs_page();
        by_page += usize::from(needs_page);
        !needs_page || by_page <= ISSUES_BY_PAGE
    };
    let unattended = incident.own().filter(|it| !matches!(it.evidence(), Evidence::BeingFixed(_)));
    unattended.filter_map(target).filter(is_in_reach).collect()
}

/// Whether the issue can run once the incident's cause is gone, or the person has overruled it.
pub(super) fn can_go_on(stall: &Stall) -> bool {
    let issue = stall.issue;
    match stall.evidence() {
        it if it.is_braked() => issue.blocked_by.len() == 1 && !issue.privately_blocked,
        Evidence::Parked(_)
        | Evidence::Waiting(_)
        | Evidence::OnHold(Hold::RunStopped(_) | Hold::BlockedByPerson(_)) => !has_blockers(issue),
        // After a spent quota Paperclip may set a monitor, which must not hide the remedy.
        Evidence::Failing(_) if issue.next_check_at.is_some() => !has_blockers(issue),
        _ => stall.is_free,
    }
}

/// Restarts each issue that can go on, and takes off any brake.
pub(super) fn restarts<'a>(incident: &Incident<'a>) -> Vec<Target<'a>> {
    targets(incident, |it| can_go_on(it).then(|| Target::restart(it.issue, release(it))))
}

pub(super) fn release(stall: &Stall) -> Option<Step> {
    stall.evidence().is_braked().then_some(Step::Release)
}

pub(super) fn hurry_retry(company: &Company, stall: &Stall) -> Option<Step> {
    company
        .has_a_far_retry(stall.issue)
        .then(|| Step::Page(PageStep::RetryNow { issue: stall.issue.id.clone() }))
}

/// The step, if the issue has a running run.
pub(super) fn if_running(issue: &Issue, step: fn(String) -> PageStep) -> Option<Step> {
    running(issue).map(|_| Step::Page(step(issue.id.clone())))
}

/// `KIK-7`, or `3 issues`.
pub(super) fn named<'a>(targets: impl IntoIterator<Item = &'a Target<'a>>) -> String {
    match Vec::from_iter(targets)[..] {
        [only] => names::issue(only.issue),
        ref all => count(all.len(), "issue"),
    }
}

/// ` and restart 3 issues`, or nothing.
pub(super) fn and_restart(targets: &[Target]) -> String {
    match Vec::from_iter(targets.iter().filter(|target| target.expects == Effect::Run)) {
        woken if woken.is_empty() => String::new(),
        woken => format!(" and restart {}", named(woken)),
    }
}
