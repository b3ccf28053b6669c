//! What every decision of one sweep shares.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use kiki_wit::{
    agents::{Agent, Availability, Spending},
    tracker::{self, Brake, Issue, Party, Status},
    types::{Run, RunState},
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{fallback::Fallbacks, fault::Fault, fixed::FixPhase};
use crate::{
    failure::{self, FURTHEST_RESET, Kind},
    settings::Reaper,
    stored::Document,
    time::{Instant, MINUTE, SECOND},
};

/// It keeps the order of insertion, so decisions and stored text stay deterministic.
pub type ById<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// Issues that a board member told Kiki to leave alone, by id. They hold in every mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exemptions(pub BTreeMap<String, Exemption>);

impl Document for Exemptions {
    const KEY: &'static str = "exemptions";
}

impl Exemptions {
    pub const LIMIT: usize = 1000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exemption {
    pub identifier: String,
    pub by: String,
    pub at: Instant,
}

/// What Paperclip shows of the whole company at once.
#[derive(Default)]
pub struct Listing {
    pub issues: Vec<Issue>,
    pub brakes: Vec<Brake>,
    pub spending: Vec<Spending>,
}

/// The seconds by which an IANA zone is east of UTC at an instant.
pub type ZoneOffset = fn(&str, Instant) -> Option<i32>;

/// A run's adapter, error and error family.
type FaultKey = (String, Option<String>, Option<String>);

pub struct Company<'a> {
    pub now: Instant,
    pub settings: &'a Reaper,
    pub agents: &'a [Agent],
    pub listing: &'a Listing,
    pub exemptions: &'a Exemptions,
    /// By issue.
    pub fixes: ById<String, FixPhase>,
    /// By issue, the agent from whom the brake has taken it.
    pub set_aside: ById<String, String>,
    pub(crate) fallbacks: Fallbacks,
    zone_offset: ZoneOffset,
    agents_by_id: ById<&'a str, &'a Agent>,
    positions: ById<&'a str, usize>,
    agents_with_work: OnceCell<FxHashSet<String>>,
    /// In an outage, thousands of runs end with the same words.
    faults: RefCell<ById<FaultKey, Rc<Fault>>>,
}

impl<'a> Company<'a> {
    pub fn new(
        now: Instant,
        settings: &'a Reaper,
        agents: &'a [Agent],
        listing: &'a Listing,
        exemptions: &'a Exemptions,
        zone_offset: ZoneOffset,
    ) -> Self {
        Self {
            now,
            settings,
            agents,
            listing,
            exemptions,
            fixes: ById::default(),
            set_aside: ById::default(),
            fallbacks: Fallbacks::new(&settings.fallbacks, agents),
            zone_offset,
            agents_by_id: agents.iter().map(|agent| (agent.id.as_str(), agent)).collect(),
            positions: listing.issues.iter().map(|issue| issue.id.as_str()).zip(0..).collect(),
            agents_with_work: OnceCell::new(),
            faults: RefCell::default(),
        }
    }

    pub fn agent(&self, id: &str) -> Option<&'a Agent> {
        self.agents_by_id.get(id).copied()
    }

    pub fn issues(&self) -> &'a [Issue] {
        &self.listing.issues
    }

    pub(super) fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn issue(&self, id: &str) -> Option<&'a Issue> {
        self.position(id).map(|at| &self.issues()[at])
    }

    /// Whether it holds an issue in todo or in progress, which is what Paperclip's timer looks for.
    pub fn has_work(&self, agent: &Agent) -> bool {
        let to_do = self
            .issues()
            .iter()
            .filter(|it| matches!(it.status, Status::Todo | Status::InProgress));
        self.agents_with_work
            .get_or_init(|| to_do.filter_map(assigned_agent).map(String::from).collect())
            .contains(&agent.id)
    }

    /// An issue that the brake has taken from its agent still counts as that agent's.
    pub fn assignee(&self, issue: &Issue) -> Option<&'a Agent> {
        match &issue.assignee {
            None => self.agent(self.set_aside.get(&issue.id)?),
            Some(_) => self.agent(assigned_agent(issue)?),
        }
    }

    /// The assignee, if this is an open issue of an agent that Kiki understands and nobody exempted.
    pub fn watched(&self, issue: &Issue) -> Option<&'a Agent> {
        let agent = self.assignee(issue).filter(|_| is_open(issue.status) && !issue.is_analysis)?;
        let understood =
            issue.unknown_value.is_none() && agent.availability != Availability::Unknown;
        (understood && !self.is_exempt(issue)).then_some(agent)
    }

    /// Whether an agent may have left it to nobody, or to a person who was asked nothing, and it
    /// has lain so for `stageWarnAfter`. Only its history can tell.
    pub fn may_be_left_behind(&self, issue: &Issue) -> bool {
        let is_held_by_nobody = match issue.assignee {
            None => is_open(issue.status) && self.assignee(issue).is_none(),
            Some(Party::Person(_)) => issue.status == Status::InReview && issue.reviewer.is_none(),
            Some(Party::Agent(_)) => false,
        };
        is_held_by_nobody
            && (issue.filed_by.is_some() || issue.last_run.is_some())
            && self.now - issue.updated_at >= self.settings.stage_warn_after.0
            && !(has_blockers(issue) || issue.approval_pending || issue.is_analysis)
            && (issue.live_run.is_none() && issue.hold.is_none() && issue.unknown_value.is_none())
            && !self.is_exempt(issue)
    }

    /// Whether Kiki keeps a record of it.
    pub fn minds(&self, issue: &Issue) -> bool {
        self.watched(issue).is_some()
            || self.may_be_left_behind(issue)
            || self.is_being_fixed(&issue.id)
    }

    pub fn is_being_fixed(&self, issue: &str) -> bool {
        matches!(self.fixes.get(issue), Some(FixPhase::AtWork(_)))
    }

    pub fn is_exempt(&self, issue: &Issue) -> bool {
        self.exemptions.0.contains_key(&issue.id)
    }

    pub fn stall_after(&self) -> i64 {
        self.settings.stall_after.0
    }

    /// Whether `stallAfter` has passed since then.
    pub fn is_long_ago(&self, at: Instant) -> bool {
        self.now - at >= self.stall_after()
    }

    /// A wake would only join that retry, and only the page can bring it forward.
    pub fn has_a_far_retry(&self, issue: &Issue) -> bool {
        issue.live_run.as_ref().and_then(|run| run.due_at) > Some(self.now + 2 * MINUTE)
    }

    pub fn is_hung(&self, run: &Run) -> bool {
        run.state == RunState::Running && self.now - heard_at(run) >= 2 * self.stall_after()
    }

    pub fn is_runaway(&self, run: &Run) -> bool {
        // Ages are shown in whole seconds, so "over maxRun" starts with the next one.
        let beyond = self.now - began_at(run) - self.settings.max_run.0;
        run.state == RunState::Running && beyond >= SECOND
    }

    pub fn never_ends(&self, run: &Run) -> bool {
        self.is_hung(run) || self.is_runaway(run)
    }

    /// The issue's own run, or the one that it is queued behind, if that is bad.
    pub fn run_in_the_way(
        &self,
        issue: &'a Issue,
        is_bad: fn(&Self, &Run) -> bool,
    ) -> Option<&'a Run> {
        let run = issue.live_run.as_ref()?;
        match run.state {
            RunState::Queued => {
                self.agent(&run.agent)?.running.iter().find(|run| is_bad(self, run))
            }
            _ => is_bad(self, run).then_some(run),
        }
    }

    /// A model's run that succeeded with no words and no tokens. A script's run needs neither.
    pub fn is_empty(&self, run: &Run) -> bool {
        run.wordless && run.tokens == 0 && !self.agent(&run.agent).is_some_and(is_a_script)
    }

    /// Whether the run shows that its agent can work. Paperclip can mark a run as failed after it
    /// has finished its issue.
    pub fn is_good(&self, run: &Run) -> bool {
        match run.state {
            RunState::Succeeded => !self.is_empty(run),
            _ => run.issue_done_at.is_some_and(|at| (began_at(run)..=ended_at(run)).contains(&at)),
        }
    }

    /// Its latest runs on its own model, newest first.
    pub fn own_runs<'b>(&self, agent: &'b Agent) -> impl Iterator<Item = &'b Run> + Clone {
        agent.latest_runs.iter().filter(|run| !self.fallbacks.is_on_a_spare_model(run))
    }

    /// The end of the agent's latest good run on its own model.
    pub fn succeeded_at(&self, agent: &Agent) -> Option<Instant> {
        let listed = self.own_runs(agent).find(|run| self.is_good(run)).map(ended_at);
        let may_mislead = || {
            agent.latest_runs.iter().any(|run| self.is_empty(run))
                || self.fallbacks.has_had_a_spare_model(&agent.id)
        };
        listed.or_else(|| agent.last_success_at.filter(|_| !may_mislead()))
    }

    /// The issue of Kiki's that blocks this one to stop its loop.
    pub fn brake_on(&self, issue: &Issue) -> Option<&'a Brake> {
        let mut brakes = self.listing.brakes.iter();
        brakes.find(|brake| brake.stops == issue.id && issue.blocked_by.contains(&brake.id))
    }

    /// Whether the hold on the issue's tree is the brake on a runaway.
    pub fn is_held_by_brake(&self, issue: &Issue) -> bool {
        let Some(tracker::Hold::Tree(hold)) = &issue.hold else { return false };
        matches!(self.fixes.get(&hold.root), Some(FixPhase::TreeHeld(id)) if hold.id == *id)
    }

    /// `run` failed, or succeeded without doing anything.
    pub fn fault(&self, run: &Run) -> Rc<Fault> {
        let adapter = self.agent(&run.agent).map_or("", |agent| &agent.adapter);
        let key = (adapter.to_owned(), run.error.clone(), run.error_family.clone());
        let mut faults = self.faults.borrow_mut();
        faults.entry(key).or_insert_with(|| Rc::new(Fault::of(adapter, run))).clone()
    }

    /// The reset time that the issue's last run stated. A limit is one agent's, and has lifted once
    /// that agent has run again.
    pub fn limited_until(&self, issue: &Issue, agent: &Agent) -> Option<Instant> {
        let binds = |run: &&Run| run.agent == agent.id && self.succeeded_at(agent) <= run.ended_at;
        self.reset_time(failed_run(issue).filter(binds)?)
    }

    /// When the limit that this run hit will lift, if it says so credibly.
    pub fn reset_time(&self, run: &Run) -> Option<Instant> {
        let failed_at = run.ended_at.filter(|_| run.state == RunState::Failed)?;
        let recorded = run.resets_at.filter(|at| (1..=FURTHEST_RESET).contains(&(at - failed_at)));
        let is_limit = || self.fault(run).may_be(&[Kind::Limit, Kind::Provider]);
        recorded.or_else(|| {
            let words = run.error.as_deref().filter(|_| is_limit())?;
            failure::reset_time(words, failed_at, &self.zone_offset)
        })
    }
}

pub fn is_active(status: Status) -> bool {
    matches!(status, Status::Todo | Status::InProgress | Status::InReview)
}

pub fn is_open(status: Status) -> bool {
    is_active(status) || status == Status::Blocked
}

pub fn has_blockers(issue: &Issue) -> bool {
    issue.privately_blocked || !issue.blocked_by.is_empty()
}

pub fn assigned_agent(issue: &Issue) -> Option<&str> {
    match &issue.assignee {
        Some(Party::Agent(id)) => Some(id),
        _ => None,
    }
}

pub fn running(issue: &Issue) -> Option<&Run> {
    issue.live_run.as_ref().filter(|run| run.state == RunState::Running)
}

/// The issue's last run, if it failed.
pub fn failed_run(issue: &Issue) -> Option<&Run> {
    issue.last_run.as_ref().filter(|run| run.state == RunState::Failed)
}

/// The issue's last run, if a person stopped it. A retry that was set before does not take that back.
pub fn stopped_run(issue: &Issue) -> Option<&Run> {
    let stands = |run: &Run| issue.live_run.as_ref().is_none_or(|it| it.created_at < ended_at(run));
    issue.last_run.as_ref().filter(|run| run.stopped_by_person && stands(run))
}

pub fn can_be_woken(agent: &Agent) -> bool {
    agent.availability == Availability::Available && agent.wakes_on_demand
}

/// No pause, budget, cap or policy keeps it from running.
pub fn may_work(agent: &Agent) -> bool {
    can_be_woken(agent) && !agent.daily_cap_reached
}

pub fn is_a_script(agent: &Agent) -> bool {
    matches!(&*agent.adapter, "process" | "http")
}

pub fn began_at(run: &Run) -> Instant {
    run.started_at.unwrap_or(run.created_at)
}

/// Never before its start, although a clock that was set back can make it seem so.
pub fn ended_at(run: &Run) -> Instant {
    run.ended_at.map_or(run.created_at, |at| at.max(began_at(run)))
}

/// When a live run last showed that it is alive.
pub fn heard_at(run: &Run) -> Instant {
    run.last_output_at.unwrap_or(began_at(run))
}

/// What the issue overrides under this key of its assignee's configuration.
pub fn overridden<'a>(issue: &'a Issue, key: &str) -> Option<&'a str> {
    issue.overrides.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
}
