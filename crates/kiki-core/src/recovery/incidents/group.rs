//! From stalls to one incident for each root.

use std::{cmp::Reverse, collections::BTreeMap, rc::Rc};

use kiki_wit::{
    agents::Agent,
    tracker::{Issue, Party, Priority},
    types::RunState,
};

use crate::{
    recovery::{
        cause::Cause,
        company::{ById, Company, failed_run},
        cost::Cost,
        diagnosis::{DeadEnd, Evidence, Hold, Stall, Trouble, Wait},
    },
    time::Instant,
};

/// The id of the incident for all reviews about which nobody is asked.
pub const REVIEWS: &str = "reviews";

/// An incident as this sweep sees it.
pub struct Incident<'a> {
    /// `outage`, `unowned`, `reviews`, or `failure:`, `agent:`, `issue:`, `hold:` or `parked:` and an id.
    pub id: String,
    /// The lead's trouble. Dead blockers are those of all the work that it holds up.
    pub trouble: Trouble<'a>,
    /// All the work that it holds up, the stall that explains the others first. It is empty for an
    /// agent's runs that are tied to no issue.
    pub held: Vec<Rc<Stall<'a>>>,
    /// Its agents whose work has had a fallback.
    pub falling_back: Vec<&'a Agent>,
    /// Fallbacks carry its work on, so it asks nothing of people.
    pub is_left_to_kiki: bool,
}

/// The id of the incident whose root is this issue.
pub fn id_for_root(issue: &str) -> String {
    format!("issue:{issue}")
}

/// The issue that an incident's id names as its root.
pub(super) fn root_in(incident: &str) -> Option<&str> {
    incident.strip_prefix("issue:")
}

/// Ranked by the work that each holds up, then by urgency and age.
pub fn group<'a>(
    company: &Company,
    stalls: &[Rc<Stall<'a>>],
    without_issue: Vec<Trouble<'a>>,
) -> Vec<Incident<'a>> {
    let by_issue: ById<&str, &Rc<Stall>> =
        stalls.iter().map(|it| (it.issue.id.as_str(), it)).collect();
    let mut groups: BTreeMap<String, Vec<Rc<Stall>>> = BTreeMap::new();
    for stall in stalls {
        let source = stuck_blocker(stall).map_or(Some(stall), |id| by_issue.get(id).copied());
        if let Some(id) = source.and_then(|source| root_of(company, source)) {
            groups.entry(id).or_default().push(stall.clone());
        }
    }
    let mut incidents: BTreeMap<_, _> =
        groups.into_iter().map(|(id, held)| (id.clone(), Incident::of(id, held))).collect();
    for trouble in without_issue {
        let id = match &trouble.evidence {
            Evidence::Failing(failing) => failing.id.clone(),
            _ => format!("agent:{}", trouble.agent.id),
        };
        let agent = trouble.agent;
        let incident = incidents.entry(id.clone());
        let incident = incident.or_insert_with(|| Incident::new(id, trouble.clone(), Vec::new()));
        if incident.cause().is_failure() && company.fallbacks.has_fallen_back(&agent.id) {
            incident.falling_back.push(agent);
            // Its fixes come and go, and the failure is what people are told of.
            if matches!(incident.evidence(), Evidence::BeingFixed(_)) {
                incident.trouble = trouble;
            }
        }
    }
    // A hold is a decision, and worth a word only if it may have been forgotten.
    let is_fresh_hold = |incident: &Incident| {
        matches!(incident.trouble.evidence, Evidence::OnHold(_))
            && company.now - incident.since() < company.settings.stage_warn_after.0
    };
    let mut incidents: Vec<_> = incidents.into_values().filter(|it| !is_fresh_hold(it)).collect();
    incidents.sort_by_key(|it| {
        let priority = it.lead().map_or(Priority::Medium, |lead| lead.issue.priority);
        (Reverse(it.held.len()), priority, it.trouble.since)
    });
    incidents
}

/// The stuck issue that this one only waits on.
fn stuck_blocker<'a>(stall: &Stall<'a>) -> Option<&'a str> {
    let Evidence::DeadBlockers(dead) = stall.evidence() else { return None };
    dead.first().filter(|it| it.root.end == DeadEnd::Stuck).map(|it| it.root.id)
}

/// None while nobody needs to be told.
fn root_of(company: &Company, stall: &Stall) -> Option<String> {
    let issue = |id: &str| Some(id_for_root(id));
    let agent = || Some(format!("agent:{}", stall.trouble.agent.id));
    let waited = company.now - stall.trouble.since;
    match stall.evidence() {
        Evidence::BeingFixed(fix) => (!fix.is_quiet).then(|| fix.incident.clone()),
        Evidence::OnHold(Hold::Company) => Some("hold:company".into()),
        Evidence::OnHold(Hold::Project(project)) => Some(format!("hold:{project}")),
        Evidence::OnHold(Hold::Tree(hold)) | Evidence::RunawayStopped(hold) => issue(&hold.root),
        Evidence::Failing(failing) => Some(failing.id.clone()),
        Evidence::OnHold(Hold::DailyCap) | Evidence::AgentUnavailable | Evidence::HungRun(_) => {
            agent()
        }
        Evidence::Runaway(run) => run.issue.as_deref().map_or_else(agent, issue),
        Evidence::DeadBlockers(dead) => issue(dead.first()?.root.id),
        _ if !stall.examined || stall.is_curable() => None,
        Evidence::Unowned => Some("unowned".into()),
        Evidence::Waiting(Wait::UnaskedReview) => Some(REVIEWS.into()),
        Evidence::Parked(_) if stall.batch.is_some() => stall.batch.clone(),
        Evidence::NotAdmitted if !stall.trouble.agent.wakes_on_demand => agent(),
        Evidence::Waiting(Wait::Answer(_) | Wait::AgentsReview { can_run: false, .. }) => {
            issue(&stall.issue.id)
        }
        Evidence::Waiting(_) if waited < company.settings.stage_warn_after.0 => None,
        // An agent's issue that stalls is reported in its own right.
        Evidence::Waiting(Wait::Blocker(other) | Wait::Child(other)) => match other.assignee {
            Some(Party::Person(_)) => issue(&other.id),
            _ => None,
        },
        Evidence::Waiting(Wait::Monitor(_) | Wait::PrivateBlocker | Wait::PrivateChild) => None,
        Evidence::Waiting(Wait::Run(run)) if run.state == RunState::Scheduled => None,
        _ => issue(&stall.issue.id),
    }
}

impl<'a> Incident<'a> {
    fn of(id: String, mut held: Vec<Rc<Stall<'a>>>) -> Self {
        held.sort_by_key(|it| {
            let is_being_fixed = matches!(it.evidence(), Evidence::BeingFixed(_));
            let is_cured = matches!(it.evidence(), Evidence::Failing(failing) if failing.is_cured);
            let is_bystander = it.cause().is_failure() && failed_run(it.issue).is_none();
            let is_queued = it.cause() != Cause::Failing
                && it.issue.live_run.as_ref().is_some_and(|run| run.state == RunState::Queued);
            let telling = (is_cured, is_bystander, is_queued);
            (stuck_blocker(it).is_some(), !is_being_fixed, it.cause(), telling, it.issue.created_at)
        });
        let mut trouble = held[0].trouble.clone();
        if let Evidence::DeadBlockers(all) = &mut trouble.evidence {
            for stall in &held[1..] {
                if let Evidence::DeadBlockers(dead) = stall.evidence() {
                    all.extend(dead.iter().skip(1));
                }
            }
        }
        Self::new(id, trouble, held)
    }

    fn new(id: String, trouble: Trouble<'a>, held: Vec<Rc<Stall<'a>>>) -> Self {
        Self { id, trouble, held, falling_back: Vec::new(), is_left_to_kiki: false }
    }

    /// A setting fixes one issue at a time.
    pub fn of_one(id: String, stall: &Rc<Stall<'a>>) -> Self {
        Self::new(id, stall.trouble.clone(), vec![stall.clone()])
    }

    /// People are needed once an agent has work waiting and no spare left.
    pub fn leave_to_kiki_if(&mut self, has_a_spare: impl Fn(&Agent) -> bool) {
        let waiting = ById::from_iter(self.failing_agents().map(|agent| (&agent.id, agent)));
        let has_fallen_back = !(waiting.is_empty() && self.falling_back.is_empty());
        self.is_left_to_kiki = has_fallen_back && waiting.into_values().all(has_a_spare);
    }

    /// The agent of each issue that waits for a failure to end.
    pub(super) fn failing_agents(&self) -> impl Iterator<Item = &'a Agent> {
        let failing = self.held.iter().filter(|it| matches!(it.evidence(), Evidence::Failing(_)));
        failing.map(|stall| stall.trouble.agent)
    }

    pub fn lead(&self) -> Option<&Stall<'a>> {
        self.held.first().map(Rc::as_ref)
    }

    pub fn evidence(&self) -> &Evidence<'a> {
        &self.trouble.evidence
    }

    /// The work that it holds up itself, and not through a blocker.
    pub fn own(&self) -> impl Iterator<Item = &Stall<'a>> {
        self.held.iter().map(Rc::as_ref).filter(|stall| stuck_blocker(stall).is_none())
    }

    pub fn cost(&self) -> Cost {
        match self.evidence() {
            Evidence::Spending(spending) => Cost::from(*spending),
            Evidence::IdleTimer(timer) => timer.idle_runs.iter().sum(),
            Evidence::Runaway(run) if self.held.is_empty() => {
                Cost { runs: 1, tokens: run.tokens, ..Cost::default() }
            }
            _ => self.held.iter().map(|stall| stall.cost).sum(),
        }
    }

    /// Its failure is over or is being fixed, and its work has yet to run.
    pub(super) fn is_ending(&self) -> bool {
        match self.evidence() {
            Evidence::Failing(failing) => failing.is_cured,
            other => matches!(other, Evidence::BeingFixed(_)),
        }
    }

    pub fn cause(&self) -> Cause {
        self.trouble.evidence.cause()
    }

    pub fn since(&self) -> Instant {
        self.held.iter().map(|stall| stall.trouble.since).fold(self.trouble.since, Instant::min)
    }

    /// The issue that a person should open, if the root is one that Kiki may see.
    pub fn root_issue(&self, company: &Company<'a>) -> Option<&'a Issue> {
        company.issue(root_in(&self.id)?)
    }
}
