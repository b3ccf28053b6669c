//! What is kept about one issue and about one failure. A time of zero is never.

use std::{collections::BTreeMap, ops::RangeBounds};

use serde::{Deserialize, Serialize};

use super::reminders::Reminders;
use crate::{
    failure::Kind,
    last_words::Gist,
    recovery::{cause::Cause, cost::Cost},
    time::Instant,
};

/// For a healthy issue this is two numbers, since every sweep reads all records.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssueRecord {
    /// The issue's status version.
    pub stage: u32,
    /// When that stage began. Paperclip does not record it.
    pub since: Instant,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub warning: Option<Warning>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub episode: Option<Episode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<Box<HistorySummary>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<HeldBy>>,
    /// When a hold on it was last lifted.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub lifted_at: Instant,
    /// When it left the open statuses. The record stays a while, since closing and reopening an
    /// issue must not clear its counts.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub left_at: Option<Instant>,
}

/// This stage's warning comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Warning {
    Given,
    FailedAt(Instant),
}

/// The last sweep's diagnosis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub cause: Cause,
    pub since: Instant,
    /// The incident that it shares with the issues that were parked together with it.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub batch: Option<String>,
}

/// From noticing a stall until progress, however often the issue stirs in between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Episode {
    pub since: Instant,
    pub noticed_at: Instant,
    /// Kiki woke its agent, so it may count the recovery.
    pub helped: bool,
}

/// What the issue's own history showed, and what Kiki did about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct HistorySummary {
    pub read_at: Instant,
    /// The issue's last update, and the ends of its last run and of one put off, at that reading.
    pub read_through: [Instant; 3],
    pub life_at: Instant,
    pub person_at: Instant,
    /// When a person last changed its status, changed its assignee, and commented.
    #[serde(skip_serializing_if = "is_unset")]
    pub moved_at: Instant,
    #[serde(skip_serializing_if = "is_unset")]
    pub assigned_at: Instant,
    #[serde(skip_serializing_if = "is_unset")]
    pub commented_at: Instant,
    /// When an agent last changed its assignee.
    #[serde(skip_serializing_if = "is_unset")]
    pub passed_at: Instant,
    pub progress_at: Instant,
    /// The first arrival in review since `person_at`.
    #[serde(skip_serializing_if = "is_unset")]
    pub review_at: Instant,
    /// When its agent last finished it, or made that arrival in review.
    #[serde(skip_serializing_if = "is_unset")]
    pub advanced_at: Instant,
    /// When the runs that led to that were set off, unless by Kiki.
    #[serde(skip_serializing_if = "is_unset")]
    pub others_started_at: Instant,
    #[serde(skip_serializing_if = "is_unset")]
    pub response_at: Instant,
    /// The start of the latest run that did not fail, and in which its agent made headway.
    #[serde(skip_serializing_if = "is_unset")]
    pub ran_at: Instant,
    /// The end of the latest run that began under its brake.
    #[serde(skip_serializing_if = "is_unset")]
    pub outran_at: Instant,
    /// Kiki's latest wake of any kind. Progress does not clear it.
    #[serde(skip_serializing_if = "is_unset")]
    pub woken_at: Instant,
    /// When a remedy last failed on it.
    #[serde(skip_serializing_if = "is_unset")]
    pub fix_failed_at: Option<Instant>,
    /// Failed runs up to this time belong to a failure, and make no loop.
    #[serde(skip_serializing_if = "is_unset")]
    pub failing_until: Instant,
    /// The words of a question or confirmation that Paperclip holds open.
    #[serde(skip_serializing_if = "is_unset")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub said: Option<Said>,
    /// The agent that filed it or passed it on, if no person has acted on it since.
    #[serde(skip_serializing_if = "is_unset")]
    pub left_by: Option<String>,
    /// It was closed and opened again since a person last acted on it.
    #[serde(skip_serializing_if = "is_unset")]
    pub reopened: bool,
    #[serde(skip_serializing_if = "is_unset")]
    pub parked: Option<Parked>,
    /// The lead who was given the issue. Progress does not clear it.
    #[serde(skip_serializing_if = "is_unset")]
    pub handed_to: Option<String>,
    /// By setting, how many fixes it has begun since the last progress, and when it last did.
    #[serde(skip_serializing_if = "is_unset")]
    pub fixed_by: BTreeMap<String, (u32, Instant)>,
    /// Of all runs since the last progress.
    #[serde(skip_serializing_if = "is_unset")]
    pub cost: Cost,
    #[serde(skip_serializing_if = "is_unset")]
    pub recent_runs: Option<RecentRuns>,
    /// One for each agent that has been reminded.
    #[serde(skip_serializing_if = "is_unset")]
    pub reminders: Vec<Reminders>,
}

fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What its agent's last words come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    pub gist: Gist,
    /// Equal for the same words on another issue.
    pub likeness: Option<u32>,
}

/// How far an agent has brought its issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Headway {
    None,
    /// It left a comment or some work.
    Responded,
    /// It finished the issue, or brought it to review.
    Advanced,
}

/// How the issue came to be `blocked`, unless an agent did it or nobody knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Parked {
    /// By Paperclip's own recovery.
    FromWork,
    FromReview,
    ByPerson(Instant),
}

/// The runs within `loopWindow` that came after the last progress.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RecentRuns {
    pub cost: Cost,
    pub since: Instant,
    /// What started most of them, as the subject of a sentence. Kept only for a loop.
    #[serde(skip_serializing_if = "is_unset")]
    pub starter: Option<String>,
    /// A comment started one of the latest.
    #[serde(skip_serializing_if = "is_unset")]
    pub is_fed_by_comments: bool,
}

/// Runs that fail alike, from the first of them until all the work that they held up has run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FailureRecord {
    pub since: Instant,
    /// The agents that cannot work at all, and when each first failed in it.
    pub agents: BTreeMap<String, Instant>,
    /// By those agents.
    #[serde(skip_serializing_if = "is_unset")]
    pub latest: BTreeMap<String, LatestFailure>,
    /// The latest probe, or when the failure was noticed.
    pub probed_at: Instant,
    pub probes: u32,
    /// The soonest stated reset time that no probe has followed.
    pub resets_at: Option<Instant>,
}

/// An agent's latest failed run on its own model. Runs on a spare model push it out of sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LatestFailure {
    pub kind: Kind,
    /// Its likeliest cause is a limit, a login or a provider.
    pub is_of_the_account: bool,
    pub failed_at: Instant,
    pub resets_at: Option<Instant>,
    /// The end of the agent's latest run on a spare model.
    pub spare_ran_at: Instant,
}

impl FailureRecord {
    pub fn is_of_the_account(&self, agent: &str) -> bool {
        self.latest.get(agent).is_some_and(|it| it.is_of_the_account)
    }
}

/// The failure that holds an issue up, until a run on that issue succeeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HeldBy {
    pub failure: String,
    pub kind: Kind,
    pub agent: String,
    pub since: Instant,
    /// The end of the latest failed run, the issue's own or its agent's.
    pub failed_at: Instant,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub resets_at: Option<Instant>,
    /// Its agent's other issues run, so the fault is this issue's.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub is_own: bool,
    /// A success has shown that the failure is over, so the issue should be restarted.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub is_cured: bool,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub restarts: u32,
}

impl IssueRecord {
    pub fn reminders(&self, agent: &str) -> Option<&Reminders> {
        self.history.as_ref()?.reminders.iter().find(|it| it.agent == agent)
    }

    pub fn cause(&self) -> Option<Cause> {
        self.verdict.as_ref().map(|verdict| verdict.cause)
    }
}

impl HistorySummary {
    const AGENTS_COUNTED: usize = 16;

    pub(super) fn reminders_mut(&mut self, agent: &str) -> &mut Reminders {
        let known = self.reminders.iter().position(|it| it.agent == agent);
        let index = known.unwrap_or_else(|| {
            if self.reminders.len() == Self::AGENTS_COUNTED {
                self.reminders.remove(0);
            }
            self.reminders.push(Reminders { agent: agent.to_owned(), ..Reminders::default() });
            self.reminders.len() - 1
        });
        &mut self.reminders[index]
    }

    /// Progress clears every count.
    pub(super) fn take_progress(&mut self, at: Instant) {
        if at > self.progress_at {
            self.progress_at = at;
            self.reminders.clear();
            self.fixed_by.clear();
            self.cost = Cost::default();
        }
    }

    /// The one measure of whether a wake or a fix worked. A run's output is no part of it: a real
    /// agent's run shows output although it never reaches its model.
    pub fn headway(&self, span: impl RangeBounds<Instant>) -> Headway {
        match self {
            _ if span.contains(&self.advanced_at) => Headway::Advanced,
            _ if span.contains(&self.response_at) => Headway::Responded,
            _ => Headway::None,
        }
    }

    /// What a diagnosis rests on, so that a new reading can be seen to have changed nothing.
    pub fn grounds(&self) -> impl PartialEq + use<> {
        (self.life_at, self.progress_at, self.response_at, self.parked, self.question.is_some())
    }
}
