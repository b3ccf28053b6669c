//! Follows failures: which agents and issues each holds up, and when it is over.
//!
//! | An issue is          | When                                                  | Then      |
//! |----------------------|-------------------------------------------------------|-----------|
//! | held by a failure    | its own runs fail, or its agent's do                  | probed    |
//! | held, and cured      | any work that the failure held up has a good run      | restarted |
//! | held by its own fault| it fails again while its agent's other issues run     | probed    |
//! | free                 | its own run succeeds, or it gets another agent or model |         |

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::Issue,
    types::Run,
};

use super::{
    IssueRecords,
    record::{FailureRecord, HeldBy, IssueRecord, LatestFailure},
};
use crate::{
    failure::Kind,
    recovery::company::{Company, ended_at, failed_run, may_work},
    time::{DAY, HOUR, Instant, MINUTE},
};

pub const OUTAGE: &str = "outage";
const AGENTS_IN_AN_OUTAGE: usize = 3;
const RUNS_IN_A_ROW: usize = 3;
/// A restarted run that lasts this long has got past the failure.
pub const PAST_THE_FAILURE: i64 = 5 * MINUTE;
/// With this code a newer Paperclip puts off an agent's other runs after a limit.
pub const LIMIT_WAIT: &str = "provider_limit_wait";

/// These belong to the agent's account or provider, whichever issue shows them.
const OF_AN_ACCOUNT: &[Kind] = &[Kind::Limit, Kind::Login, Kind::Provider];
/// These belong to one issue's conversation, so no other run says anything about them.
pub const OF_A_CONVERSATION: &[Kind] = &[Kind::Context, Kind::Session];
/// Waiting cannot cure these, so one failed run is enough.
const LASTING: &[Kind] = &[Kind::Login, Kind::Context, Kind::Session, Kind::Workspace, Kind::SetUp];

/// An idle agent's older failure says nothing about today.
fn recent(company: &Company) -> i64 {
    (6 * HOUR).max(2 * company.stall_after())
}

/// Failures that are alike share an id, which is also their incident's. One that keeps its kind
/// keeps its id, so that an error whose words vary is not told again after each probe.
fn failure_id(kind: Kind, likeness: &str, so_far: Option<&String>) -> String {
    let start = format!("failure:{}-", serde_json::json!(kind).as_str().unwrap_or_default());
    so_far.filter(|id| id.starts_with(&start)).cloned().unwrap_or(start + likeness)
}

/// An agent that cannot work at all.
struct FailingAgent {
    failure: String,
    latest: LatestFailure,
}

impl IssueRecords {
    pub fn failure_of(&self, agent: &Agent) -> Option<(&String, &FailureRecord)> {
        self.failures.get_key_value(self.failure_ids.get(&agent.id)?)
    }

    /// Whether it can be handed another agent's issue. A spare agent may have no work of its own
    /// that would show that an old failure is over.
    pub fn can_take_work(&self, company: &Company, agent: &Agent) -> bool {
        let is_sound = || !company.has_work(agent) && self.may_have_recovered(company, agent);
        may_work(agent)
            && (self.failure_of(agent).is_none() || is_sound())
            && !agent.running.iter().any(|run| company.never_ends(run))
    }

    /// Its limit has reset since its last failed run, or that run is too old to go by.
    pub fn may_have_recovered(&self, company: &Company, agent: &Agent) -> bool {
        let latest = self.failure_of(agent).and_then(|(_, it)| it.latest.get(&agent.id));
        latest
            .is_none_or(|it| company.now >= it.resets_at.unwrap_or(it.failed_at + recent(company)))
    }

    fn index_failures(&mut self) {
        let agents = self.failures.iter().flat_map(|(id, failure)| {
            failure.agents.keys().map(|agent| (agent.clone(), id.clone()))
        });
        self.failure_ids = agents.collect();
    }

    pub(super) fn follow_failures(&mut self, company: &Company) {
        self.take_cures(company);
        self.index_failures();
        let failing = self.failing_agents(company);
        let known: BTreeMap<_, _> =
            self.failures.values_mut().flat_map(|it| mem::take(&mut it.agents)).collect();
        self.failures.values_mut().for_each(|it| it.latest.clear());
        for (agent, FailingAgent { failure, latest }) in &failing {
            let since = known.get(*agent).copied().unwrap_or(latest.failed_at);
            let failure = self.open_failure(company, failure, since);
            failure.agents.insert((*agent).to_owned(), since);
            failure.latest.insert((*agent).to_owned(), latest.clone());
        }
        for issue in company.issues() {
            let Some(record) = self.issues.get_mut(&issue.id) else { continue };
            let before = record.failure.take();
            let agent =
                company.watched(issue).filter(|_| !company.fallbacks.has_a_spare_model(&issue.id));
            let Some(agent) = agent else { continue };
            let before = before.filter(|held| held.agent == agent.id).map(|held| *held);
            let woken_at = record.history.as_ref().map_or(0, |it| it.woken_at);
            let watched = WatchedIssue { company, issue, agent, woken_at, before };
            record.failure = watched.held_by(failing.get(&*agent.id)).map(Box::new);
            if let Some(held) = record.failure.as_mut().filter(|held| held.is_cured) {
                // Another agent's success says nothing about this one's quota, but its own does.
                held.resets_at.take_if(|_| company.succeeded_at(agent) > Some(held.failed_at));
            }
            record.excuse_failed_runs(issue);
        }
        self.count_the_held(company);
        self.index_failures();
    }

    /// One success ends a failure for all the work that it held up.
    fn take_cures(&mut self, company: &Company) {
        let mut cures = BTreeMap::new();
        for (id, failure) in &self.failures {
            let successes = failure.agents.iter().filter_map(|(agent, failed_at)| {
                let spare_ran_at = failure.latest.get(agent).map_or(0, |it| it.spare_ran_at);
                let succeeded_at = company.succeeded_at(company.agent(agent)?);
                succeeded_at.filter(|at| *at > spare_ran_at.max(*failed_at))
            });
            cures.extend(successes.max().map(|at| (id.clone(), at)));
        }
        for (id, record) in self.issues.iter_mut().filter(|(_, it)| it.failure.is_some()) {
            let last_run = company.issue(id).and_then(|issue| issue.last_run.as_ref());
            let Some(run) = last_run.filter(|run| company.is_good(run)) else { continue };
            if let Some(held) = record.failure.take_if(|held| ended_at(run) > held.since)
                && !(held.is_cured || held.concerns_one_issue())
                && run.agent == held.agent
                && !company.fallbacks.is_on_a_spare_model(run)
            {
                cures.entry(held.failure).or_insert(ended_at(run));
            }
        }
        for (id, at) in &cures {
            let agents = self.failures.get_mut(id).map(|it| mem::take(&mut it.agents));
            self.cured_agents.extend(agents.into_iter().flatten().map(|(agent, _)| (agent, *at)));
            if id == OUTAGE {
                self.outage_ended_at = *at;
            }
        }
        for held in self.issues.values_mut().filter_map(|record| record.failure.as_mut()) {
            held.is_cured |= cures.contains_key(&held.failure) && !held.concerns_one_issue();
        }
        self.cured_agents.retain(|_, at| company.now - *at < DAY.max(recent(company)));
    }

    fn failing_agents<'a>(&self, company: &Company<'a>) -> BTreeMap<&'a str, FailingAgent> {
        let employed =
            company.agents.iter().filter(|it| it.availability != Availability::Terminated);
        let suspects = employed.clone().filter_map(|agent| {
            let runs = self.telling_runs(company, agent);
            // Runs overlap, so the one that began last need not be the one that ended last.
            let stands = |run: &Run| company.succeeded_at(agent) <= Some(ended_at(run));
            let latest = *runs.first().filter(|run| !company.is_good(run) && stands(run))?;
            let on_record = self.failure_of(agent).map(|(id, _)| id);
            (on_record.is_some() || company.now - ended_at(latest) < recent(company))
                .then_some((agent, runs, latest, on_record))
        });
        let suspects: Vec<_> = suspects.collect();
        let suits_an_outage = |run: &Run| {
            company.fault(run).is(OF_AN_ACCOUNT) && ended_at(run) > self.outage_ended_at
        };
        let was_in_outage = |on_record: Option<&String>| on_record.is_some_and(|id| id == OUTAGE);
        let lately = suspects.iter().filter(|(_, _, run, _)| {
            suits_an_outage(run) && company.now - ended_at(run) < recent(company)
        });
        let is_outage = lately.count() >= AGENTS_IN_AN_OUTAGE
            || suspects.iter().any(|(.., on_record)| was_in_outage(*on_record));

        let put_off = company.issues().iter().filter_map(|issue| issue.put_off.as_ref());
        let waiting = put_off.filter(|run| {
            run.error_code.as_deref() == Some(LIMIT_WAIT)
                && company.now - ended_at(run) < recent(company)
        });
        let waiting: BTreeSet<_> = waiting.map(|run| run.agent.as_str()).collect();
        let failing = suspects.into_iter().filter_map(|(agent, runs, run, on_record)| {
            let fault = company.fault(run);
            let failure = if is_outage && suits_an_outage(run) {
                OUTAGE.into()
            } else if stops_all_work(company, &runs, waiting.contains(&*agent.id))
                || needs_its_spare(company, agent, &runs)
            {
                failure_id(fault.meaning.kind(), &fault.likeness, on_record)
            } else {
                // One issue's full or lost conversation does not change what fails the agent.
                if let Some(known) = self.as_it_was(agent).filter(|_| fault.is(OF_A_CONVERSATION)) {
                    return Some((&*agent.id, known));
                }
                on_record?.clone()
            };
            let latest = LatestFailure {
                kind: fault.meaning.kind(),
                is_of_the_account: fault.is_likeliest(OF_AN_ACCOUNT),
                failed_at: ended_at(run),
                resets_at: company.reset_time(run),
                spare_ran_at: 0,
            };
            Some((&*agent.id, FailingAgent { failure, latest }))
        });
        let mut failing = BTreeMap::from_iter(failing);
        for agent in employed {
            let Some(known) = self.as_it_was(agent) else { continue };
            let on_spare =
                agent.latest_runs.iter().filter(|run| company.fallbacks.is_on_a_spare_model(run));
            let spare_ran_at = on_spare.map(ended_at).fold(known.latest.spare_ran_at, Instant::max);
            if spare_ran_at > 0 {
                let entry = failing.entry(&agent.id).or_insert(known);
                entry.latest.spare_ran_at = spare_ran_at.min(company.now);
            }
        }
        failing
    }

    fn as_it_was(&self, agent: &Agent) -> Option<FailingAgent> {
        let (id, failure) = self.failure_of(agent)?;
        Some(FailingAgent { failure: id.clone(), latest: failure.latest.get(&agent.id)?.clone() })
    }

    /// The agent's latest runs since a cure. Those on an issue at fault are left out, unless the
    /// last few have failed alike on several issues.
    fn telling_runs<'a>(&self, company: &Company, agent: &'a Agent) -> Vec<&'a Run> {
        let cured_at = self.cured_agents.get(&agent.id).copied().unwrap_or(0);
        let mut runs =
            Vec::from_iter(company.own_runs(agent).filter(|it| ended_at(it) >= cured_at));
        let on_faulty_issue = |run: &Run| {
            let record = run.issue.as_ref().and_then(|issue| self.issues.get(issue));
            record.and_then(|it| it.failure.as_ref()).is_some_and(|held| held.is_own)
        };
        let has_spread = runs.first_chunk::<RUNS_IN_A_ROW>().is_some_and(|last @ [latest, ..]| {
            let is_alike =
                |run: &Run| company.fault(run).likeness == company.fault(latest).likeness;
            last.iter().any(|run| run.issue != latest.issue)
                && last.iter().all(|run| !company.is_good(run) && is_alike(run))
        });
        runs.retain(|run| has_spread || !on_faulty_issue(run));
        runs
    }

    fn open_failure(&mut self, company: &Company, id: &str, since: Instant) -> &mut FailureRecord {
        let noticed = FailureRecord { since, probed_at: company.now, ..FailureRecord::default() };
        let failure = self.failures.entry(id.to_owned()).or_insert(noticed);
        failure.since = failure.since.min(since);
        failure.probed_at = failure.probed_at.min(company.now);
        failure
    }

    /// Keeps a record for each failure that holds something up, and no other.
    fn count_the_held(&mut self, company: &Company) {
        let mut groups = BTreeMap::<String, (Instant, Vec<Instant>)>::new();
        for held in self.issues.values().filter_map(|record| record.failure.as_ref()) {
            let (since, resets) =
                groups.entry(held.failure.clone()).or_insert((held.since, Vec::new()));
            *since = held.since.min(*since);
            resets.extend(held.resets_at.filter(|_| !held.is_cured));
        }
        for (id, failure) in self.failures.iter().filter(|(_, it)| !it.latest.is_empty()) {
            let (_, resets) = groups.entry(id.clone()).or_insert((failure.since, Vec::new()));
            let falls_back = |agent: &str| company.fallbacks.has_fallen_back(agent);
            let latest = failure.latest.iter().filter(|(agent, _)| falls_back(agent));
            resets.extend(latest.filter_map(|(_, it)| it.resets_at));
        }
        self.failures.retain(|id, it| !it.agents.is_empty() || groups.contains_key(id));
        for (id, (since, resets)) in groups {
            let failure = self.open_failure(company, &id, since);
            let probed_at = if failure.probes == 0 { 0 } else { failure.probed_at };
            failure.resets_at = resets.into_iter().filter(|at| *at > probed_at).min();
        }
    }
}

/// A watched issue, and the failure that held it at the last sweep.
struct WatchedIssue<'a> {
    company: &'a Company<'a>,
    issue: &'a Issue,
    agent: &'a Agent,
    woken_at: Instant,
    before: Option<HeldBy>,
}

impl WatchedIssue<'_> {
    fn held_by(self, failing_agent: Option<&FailingAgent>) -> Option<HeldBy> {
        let own_run = failed_run(self.issue).filter(|run| {
            let enough =
                self.issue.failed_in_a_row as usize >= RUNS_IN_A_ROW || self.before.is_some();
            run.agent == self.agent.id
                && !self.company.fallbacks.is_on_a_spare_model(run)
                && (enough || will_last(self.company, run))
        });
        let own = own_run.map(|run| self.by_own_run(run));
        match (own, failing_agent) {
            (Some(own), Some(agent))
                if own.concerns_one_issue() && !own.is_cured && own.failure != agent.failure =>
            {
                Some(own)
            }
            (_, Some(FailingAgent { failure, latest })) => {
                let held = self.hold(failure.clone(), latest.kind, latest.failed_at);
                Some(HeldBy { resets_at: latest.resets_at, ..held })
            }
            (own, None) => own.or(self.before.filter(|held| held.is_cured)),
        }
    }

    fn hold(&self, failure: String, kind: Kind, failed_at: Instant) -> HeldBy {
        HeldBy {
            failure,
            kind,
            agent: self.agent.id.clone(),
            since: self.before.as_ref().map_or(failed_at, |held| held.since),
            failed_at,
            resets_at: None,
            is_own: false,
            is_cured: false,
            restarts: self.before.as_ref().map_or(0, |held| held.restarts),
        }
    }

    /// The same words do not prove the same fault: what the agent's other issues do decides.
    fn by_own_run(&self, run: &Run) -> HeldBy {
        let (fault, failed_at) = (self.company.fault(run), ended_at(run));
        let since = self.before.as_ref().map_or(failed_at, |held| held.since);
        let success_at = self.company.succeeded_at(self.agent).filter(|at| *at > since);
        let is_own = !fault.is(OF_AN_ACCOUNT)
            && (self.before.as_ref().is_some_and(|held| held.is_own)
                || success_at.is_some_and(|at| at < failed_at));
        let kind = fault.meaning.kind();
        let so_far = self.before.as_ref().map(|held| &held.failure);
        let mut held = match &self.before {
            Some(held) if held.failed_at >= failed_at && held.is_own == is_own => held.clone(),
            _ => HeldBy {
                is_own,
                resets_at: self.company.reset_time(run),
                ..self.hold(failure_id(kind, &fault.likeness, so_far), kind, failed_at)
            },
        };
        let is_the_agents = !(held.concerns_one_issue() || held.kind == Kind::Workspace);
        // A plain wake's run is tied to no issue, so its success is all that a probe can show.
        let was_probed = self.woken_at > failed_at
            && success_at > Some(self.woken_at)
            && self.issue.live_run.is_none()
            && !OF_A_CONVERSATION.contains(&held.kind);
        held.is_cured |= was_probed || (is_the_agents && success_at > Some(failed_at));
        held
    }
}

impl HeldBy {
    /// Whether no success elsewhere says anything about it.
    fn concerns_one_issue(&self) -> bool {
        self.is_own || OF_A_CONVERSATION.contains(&self.kind)
    }
}

impl IssueRecord {
    /// Runs that a failure spoiled make no loop.
    fn excuse_failed_runs(&mut self, issue: &Issue) {
        let (Some(_), Some(run)) = (&self.failure, failed_run(issue)) else { return };
        let history = self.history.get_or_insert_default();
        history.failing_until = history.failing_until.max(ended_at(run));
    }
}

/// `runs` are the agent's latest, and the first of them is no good. Unless its fault is the
/// account's, it is that issue's until another fails alike. `others_wait`: Paperclip puts off the
/// agent's other runs for a limit.
fn stops_all_work(company: &Company, runs: &[&Run], others_wait: bool) -> bool {
    let (latest, fault) = (runs[0], company.fault(runs[0]));
    let streak = runs.iter().take_while(|run| run.state == latest.state && !company.is_good(run));
    let in_a_row = streak.clone().count() >= RUNS_IN_A_ROW;
    let is_enough = in_a_row || will_last(company, latest);
    let has_spread = streak
        .clone()
        .any(|run| run.issue != latest.issue && company.fault(run).likeness == fault.likeness);
    match latest {
        _ if others_wait && fault.may_be(&[Kind::Limit]) => true,
        _ if latest.issue.is_none() || company.is_empty(latest) || fault.is(OF_AN_ACCOUNT) => {
            is_enough
        }
        _ if fault.is(OF_A_CONVERSATION) => false,
        // Two issues often share a folder that the agent's others do not.
        _ if fault.is(&[Kind::Workspace]) => has_spread && in_a_row,
        _ => has_spread && is_enough,
    }
}

/// With a spare at hand, waiting to be sure costs more than trying it.
fn needs_its_spare(company: &Company, agent: &Agent, runs: &[&Run]) -> bool {
    let (fault, failed) =
        (company.fault(runs[0]), runs.iter().take_while(|it| !company.is_good(it)));
    // A fresh session gets its one run first.
    let may_be_fresh = company.settings.fresh_session && fault.may_be(OF_A_CONVERSATION);
    let enough = match fault.is_likeliest(&[Kind::Provider]) {
        true => RUNS_IN_A_ROW + usize::from(may_be_fresh),
        false => 1,
    };
    company.fallbacks.spares_for(&agent.id).next().is_some()
        && fault.is_likeliest(OF_AN_ACCOUNT)
        && failed.count() >= enough
}

/// Whether one such run shows that the work will not go on within `stallAfter`.
fn will_last(company: &Company, run: &Run) -> bool {
    let fault = company.fault(run);
    let issue = run.issue.as_deref().and_then(|id| company.issue(id));
    let retry_at = issue.and_then(|issue| issue.live_run.as_ref()?.due_at);
    let lifts_at = || company.reset_time(run).max(retry_at);
    fault.is(LASTING)
        || (fault.is(&[Kind::Limit]) && lifts_at() > Some(ended_at(run) + company.stall_after()))
}
