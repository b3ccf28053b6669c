//! No wake goes into a known failure, but for a probe and for the one issue with which a fix tries it.

use std::collections::{HashMap, HashSet};

use super::mandates::Mandate;
use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
use crate::bindings::tracker::{Actor, Change, Status};
use crate::bindings::types::RunState;
use crate::journal::{Entry, Fact, Standing};
use crate::time::{HOUR, MINUTE, SECOND};

const FAILURES_THAT_TELL: usize = 3;
/// Older failures on other issues say little about an agent.
const LATELY: i64 = 6 * HOUR;
/// A first run that has lasted this long lets the other issues follow.
const TRIAL: i64 = 5 * MINUTE;

struct Failure {
    issue: Option<String>,
    error: String,
    is_of_the_session: bool,
    created_at: i64,
    /// How many mandates there were when it ended.
    mandates: usize,
    ended_at: i64,
}

#[derive(Default)]
pub struct KnownFailure {
    created_at: HashMap<usize, i64>,
    /// Once the clock is set back, a failure can seem older than the success before it.
    succeeded_at: i64,
    /// Each agent's failed runs since the company's last success.
    failures: HashMap<String, Vec<Failure>>,
    /// Agents whose failure a success has ended. One more failed run does not bring it back.
    recovered: HashSet<String>,
    /// The issue that each fix tries first, and since when.
    trials: HashMap<usize, (String, i64)>,
    /// Each live run on an issue of a fix, whoever started it, with that fix and its start.
    running: Vec<(usize, usize, i64)>,
    /// Fixes since whose press a run has succeeded, or has lasted.
    proven: HashSet<usize>,
}

impl Checker for KnownFailure {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        self.follow(entry, promised);
        let (purpose, true) = wake(entry)? else { return None };
        let issue = entry.issue.as_ref().filter(|it| !it.has_live_run && !it.has_spare_model)?;
        let failures = self.failures.get(issue.agent()?).map_or(&[][..], Vec::as_slice);
        let complaint = match purpose {
            Purpose::Reminder | Purpose::HandOver | Purpose::Restart => first([(
                keeps_failing(failures, issue, entry.wall),
                "woke an agent whose runs keep failing, and not as a probe",
            )]),
            Purpose::Remedy => {
                // A press on its incident leaves out an issue that a setting's fix has in hand.
                let fixes = promised.mandates.restarting(&issue.id);
                let (place, fix) = fixes.max_by_key(|(_, it)| !it.is_asked_for)?;
                // Once the clock is set back, an earlier failure can seem to follow the press.
                let follows = |it: &&Failure| it.mandates > place && fix.precedes(it.created_at);
                let since =
                    &failures[failures.len() - failures.iter().rev().take_while(follows).count()..];
                let enough =
                    if self.recovered.contains(issue.agent()?) { FAILURES_THAT_TELL } else { 1 };
                let is_trying = fix.is_for_a_failure
                    && fix.remedy == "restart"
                    && failures.len() - since.len() >= enough;
                let has_failed = (is_trying && since.iter().any(|it| it.is_of(fix)))
                    || keeps_failing(since, issue, entry.wall);
                let trial = is_trying
                    .then(|| self.trials.insert(place, (issue.id.clone(), entry.clock)))
                    .flatten();
                let is_early = trial
                    .is_some_and(|(first, _)| first != issue.id && !fix.is_overruled_on(&first));
                first([
                    (has_failed, "a fix woke an agent whose runs have failed since the press"),
                    (
                        is_early && !self.proven.contains(&place),
                        "a fix woke a second issue before its first had shown that the failure is over",
                    ),
                ])
            }
            _ => None,
        };
        complaint.map(String::from)
    }
}

impl KnownFailure {
    fn follow(&mut self, entry: &Entry, promised: &Promised) {
        let lasting = self.trials.iter().filter(|(_, (_, at))| entry.clock - at + SECOND >= TRIAL);
        self.proven.extend(lasting.map(|(place, _)| place));
        let lasting = self.running.iter().filter(|(.., at)| entry.clock - at + SECOND >= TRIAL);
        self.proven.extend(lasting.map(|(_, place, _)| place));
        let is_done = entry.issue.as_ref().is_some_and(|it| it.status == Status::Done);
        match &entry.fact {
            Fact::RunStarted { run, created_at, .. } => {
                self.created_at.insert(*run, *created_at);
                let fixes = promised.mandates.restarting(entry.issue_id().unwrap_or_default());
                self.running.extend(fixes.map(|(place, _)| (*run, place, entry.clock)));
            }
            Fact::RunEnded {
                run,
                state,
                error,
                executed,
                on_spare_model,
                is_of_the_session,
                ..
            } => {
                self.trials.retain(|_, (issue, _)| Some(issue.as_str()) != entry.issue_id());
                self.running.retain(|(live, ..)| live != run);
                let created_at = self.created_at.remove(run).unwrap_or_default();
                if *state == RunState::Succeeded || (is_done && error.is_some()) {
                    self.recovered.extend(self.failures.drain().map(|(agent, _)| agent));
                    self.succeeded_at = self.succeeded_at.max(entry.wall);
                    self.proven.extend(0..promised.mandates.all.len());
                } else if let Some(error) = error.clone()
                    && entry.wall >= self.succeeded_at
                    && !on_spare_model
                    && entry.issue.as_ref().is_none_or(|it| !it.is_private)
                {
                    let issue = entry.issue_id().map(String::from);
                    let failure = Failure {
                        issue,
                        error,
                        is_of_the_session: *is_of_the_session,
                        created_at,
                        mandates: promised.mandates.all.len(),
                        ended_at: entry.wall,
                    };
                    self.failures.entry(entry.who.clone()).or_default().push(failure);
                } else if *state == RunState::Cancelled && (*executed || entry.is_persons_stop()) {
                    // Its latest run has not failed.
                    self.failures.remove(&entry.who);
                }
            }
            // An agent that is heard from has got past the failure, however young its run is.
            Fact::Changed { by: Actor::Agent(_), change: Change::Comment | Change::Work } => {
                let fixes = promised.mandates.restarting(entry.issue_id().unwrap_or_default());
                let is_running = |place: &usize| self.running.iter().any(|(_, it, _)| it == place);
                self.proven.extend(fixes.map(|(place, _)| place).filter(is_running));
            }
            // Kiki no longer sees those runs as failures.
            Fact::PrivacyIs(true) | Fact::StatusIs(Status::Done) | Fact::Deleted => {
                self.trials.retain(|_, (issue, _)| Some(issue.as_str()) != entry.issue_id());
                let is_elsewhere = |it: &Failure| it.issue.as_deref() != entry.issue_id();
                self.failures.retain(|_, failures| failures.iter().all(is_elsewhere));
            }
            _ => {}
        }
    }
}

impl Failure {
    fn is_of(&self, fix: &Mandate) -> bool {
        self.issue.as_ref().is_some_and(|id| fix.covers(id))
    }
}

/// The latest runs failed alike, on this issue or lately on several.
fn keeps_failing(failures: &[Failure], issue: &Standing, now: i64) -> bool {
    let Some(latest @ [oldest, ..]) = failures.last_chunk::<FAILURES_THAT_TELL>() else {
        return false;
    };
    let are_its_own = latest.iter().all(|it| it.issue.as_ref() == Some(&issue.id));
    let are_the_agents = latest.iter().any(|it| it.issue != oldest.issue)
        && !latest.iter().any(|it| it.is_of_the_session)
        && now - oldest.ended_at < LATELY;
    latest.iter().all(|it| it.error == oldest.error) && (are_its_own || are_the_agents)
}
