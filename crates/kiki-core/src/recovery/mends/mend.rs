//! One pressed remedy, and its part on each issue.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    recovery::{
        cause::Cause,
        incidents::PageStep,
        remedy::{Remedy, RunOutcome},
        results::{EntryKind, News, Subject},
    },
    text::count,
    time::Instant,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mend {
    pub incident: String,
    pub cause: Cause,
    pub headline: String,
    /// The incident's lead issue.
    pub subject: Subject,
    pub remedy: Remedy,
    pub label: String,
    pub by: Requester,
    pub at: Instant,
    pub stage: Stage,
    pub(super) answer: Option<String>,
    pub(super) agent: Option<String>,
    pub(super) run_outcome: Option<RunOutcome>,
    pub(super) uses_page: bool,
    /// What the page has yet to do.
    pub(super) page: Vec<PageStep>,
    pub(super) tasks: Vec<Task>,
    /// One of its issues has had a run that did not fail.
    pub(super) is_proven: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Requester {
    Board {
        user: String,
        name: String,
    },
    /// `ask` names the reaction or reply, so that it is acted on once.
    Slack {
        name: String,
        ask: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// Since the page was last given calls.
    AwaitingPage(Instant),
    Working,
    /// With the hold on the issue's tree, if that is the brake.
    Holding(Option<String>),
    Mended {
        at: Instant,
        detail: String,
    },
    Failed {
        at: Instant,
        detail: String,
    },
    Closed {
        at: Instant,
        detail: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MendState {
    Working,
    Mended,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    #[serde(flatten)]
    pub subject: Subject,
    /// Who held the issue when the person pressed.
    pub assignee: Option<String>,
    pub wakes: bool,
    pub drops: Vec<String>,
    /// A call of the page's starts its run, so Kiki sends no wake unless that run fails to come.
    pub by_page: bool,
    /// Its run had begun before the press, so what that run achieves is not the remedy's doing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_running: bool,
    pub tries: u32,
    pub state: TaskState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum TaskState {
    Waiting,
    Started(Instant),
    Ran,
    /// It was changed as promised, and needed no run.
    Changed,
    /// Somebody else closed, moved or stopped it first.
    Skipped,
    Failed {
        at: Instant,
        why: String,
    },
}

impl Requester {
    pub fn name(&self) -> &str {
        match self {
            Self::Board { name, .. } | Self::Slack { name, .. } => name,
        }
    }

    /// For the activity log. Anybody can claim a name, but not a user id.
    pub fn signature(&self) -> String {
        match self {
            Self::Board { user, name } if user != name => format!("{name} ({user})"),
            Self::Board { name, .. } => name.clone(),
            Self::Slack { name, .. } => format!("{name} (in Slack)"),
        }
    }

    pub fn board_user(&self) -> Option<&str> {
        match self {
            Self::Board { user, .. } => Some(user),
            Self::Slack { .. } => None,
        }
    }
}

impl Mend {
    /// Whatever restarts a loop's issue takes its brake off too.
    pub(super) fn releases(&self) -> bool {
        self.cause == Cause::Looping && self.remedy != Remedy::Brake
    }

    pub fn is_at_work(&self) -> bool {
        matches!(self.stage, Stage::AwaitingPage(_) | Stage::Working)
    }

    /// Whether a sweep still has anything to check or to forget about it.
    pub fn is_watched(&self) -> bool {
        self.ended_at().is_none() || !self.tasks.is_empty()
    }

    pub fn ended_at(&self) -> Option<Instant> {
        match self.stage {
            Stage::Mended { at, .. } | Stage::Failed { at, .. } | Stage::Closed { at, .. } => {
                Some(at)
            }
            Stage::AwaitingPage(_) | Stage::Working | Stage::Holding(_) => None,
        }
    }

    /// The issues that it failed to get running.
    pub fn failed_issues(&self) -> impl Iterator<Item = &str> {
        let failed =
            self.tasks.iter().filter(|task| matches!(task.state, TaskState::Failed { .. }));
        failed.map(|task| task.subject.issue_id.as_str())
    }

    /// Only a run makes it `Mended`, so a brake that holds is still `Working`.
    pub fn state(&self) -> MendState {
        match self.stage {
            Stage::Mended { .. } => MendState::Mended,
            Stage::Failed { .. } => MendState::Failed,
            _ => MendState::Working,
        }
    }

    pub fn detail(&self) -> String {
        match &self.stage {
            Stage::AwaitingPage(_) => {
                "Kiki's page is making the calls that only a person may.".into()
            }
            Stage::Holding(_) => "The brake is on, and stays on until it is released.".into(),
            Stage::Mended { detail, .. }
            | Stage::Failed { detail, .. }
            | Stage::Closed { detail, .. } => detail.clone(),
            Stage::Working => self.progress(),
        }
    }

    fn progress(&self) -> String {
        let waiting = self.count(|state| *state == TaskState::Waiting);
        let started = self.count(|state| matches!(state, TaskState::Started(_)));
        let ran = self.count(|state| *state == TaskState::Ran);
        let turn = match self.may_start(1) {
            true => "the wake budget",
            false => "the first run to show that the failure is over",
        };
        match (self.tasks.len(), waiting) {
            (1, 0) => "Kiki has started it, and watches whether it runs.".into(),
            (1, _) => "It waits for the wake budget.".into(),
            (all, 0) => format!("Of {}, {ran} ran and {started} started.", count(all, "issue")),
            (all, _) => format!(
                "Of {}, {ran} ran, {started} started and {waiting} wait for {turn}.",
                count(all, "issue")
            ),
        }
    }

    pub(super) fn count(&self, test: impl Fn(&TaskState) -> bool) -> usize {
        self.tasks.iter().filter(|task| test(&task.state)).count()
    }

    /// While a failure lasts, each wake costs three runs. So one issue tries it first.
    pub(super) fn tries_one_first(&self) -> bool {
        self.remedy == Remedy::Restart && self.cause.is_failure() && !self.is_proven
    }

    pub(super) fn may_start(&self, place: usize) -> bool {
        let first = self.tasks.iter().position(|task| task.state != TaskState::Skipped);
        !self.tries_one_first() || Some(place) == first
    }

    /// Moves to a stage in which it no longer works, and returns the journal's line about that.
    pub(super) fn end(&mut self, now: Instant, stage: Stage) -> News {
        self.stage = stage;
        (self.answer, self.page) = (None, Vec::new());
        let text = match self.stage {
            Stage::Mended { .. } => format!("Fixed by \"{}\". {}", self.label, self.detail()),
            Stage::Failed { .. } => format!("\"{}\" did not fix it. {}", self.label, self.detail()),
            _ => format!("\"{}\" is done. {}", self.label, self.detail()),
        };
        let mut news = News::line(now, self.subject.clone(), EntryKind::Mend, text);
        news.totals.mends = matches!(self.stage, Stage::Mended { .. }).into();
        news.totals.failed_mends = matches!(self.stage, Stage::Failed { .. }).into();
        news
    }
}
