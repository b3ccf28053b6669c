//! One use of a remedy, and its task on each issue.

use kiki_wit::tracker::Issue;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    recovery::{
        cause::Cause,
        company::Company,
        fallback::{Fallback, Spare, Stay},
        remedies::Remedy,
        results::{EntryKind, News, Subject},
        steps::{Effect, PageStep, Step, Undo},
    },
    time::Instant,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub incident: String,
    pub cause: Cause,
    pub headline: String,
    /// The incident's first issue.
    pub subject: Subject,
    pub remedy: Remedy,
    pub label: String,
    pub by: Requester,
    pub at: Instant,
    pub state: FixState,
    /// What its wakes ask, and what its comments say unless there is an answer.
    pub(super) request: String,
    pub(super) comment: String,
    pub(super) answer: Option<String>,
    /// Who is to get the issues, or whose policy it changes.
    pub(super) agent: Option<String>,
    /// What the issues carry on with, if it is a fallback.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) spare: Option<Spare>,
    pub(super) run_outcome: Option<RunOutcome>,
    pub(super) uses_page: bool,
    /// One call of the page, such as a resume, can start runs on all its issues.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) frees_all: bool,
    /// What the page has yet to do.
    pub(super) page: Vec<PageStep>,
    /// How many reports of the page it has taken.
    #[serde(default)]
    pub reports: u32,
    pub(super) tasks: Vec<Task>,
    /// When it began, the page finished, or a task last had its turn.
    pub(super) moved_at: Instant,
    /// One of its runs has got past the failure.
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
    /// By its key.
    Setting(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FixState {
    /// Since the page was last given calls.
    AwaitingPage(Instant),
    Working,
    /// With the hold on the issue's tree, if that is the brake.
    Holding(Option<String>),
    Ended {
        how: Ending,
        at: Instant,
        detail: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Mended,
    Failed,
    /// Paperclip did not let the person do it, which says nothing of the remedy.
    Forbidden,
    /// There is nothing to claim either way.
    Closed,
}

/// What a stopped run had done, in Paperclip's words. Only a person can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    NotPerformed,
    Mixed,
    Completed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    pub subject: Subject,
    pub saw: Situation,
    /// What Kiki does before the page's calls. It is empty once that is done.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening: Vec<Step>,
    pub steps: Vec<Step>,
    /// What is yet to be put back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undo: Vec<Undo>,
    pub expects: Effect,
    pub tries: u32,
    /// Its first turn that got as far as the wake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_at: Option<Instant>,
    pub state: TaskState,
    /// Only a fallback's is used.
    #[serde(default, skip_serializing_if = "Stay::is_unused")]
    pub stay: Stay,
}

/// The issue as it was when the fix began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Situation {
    pub assignee: Option<String>,
    /// Its running run.
    pub run: Option<String>,
    /// Its status version, if it was in the backlog or cancelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closed_in: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum TaskState {
    Waiting,
    /// Runs that begin from this time on are its own.
    Started(Instant),
    Ran,
    /// It was changed as promised, and needed no run.
    Changed,
    Skipped,
    /// It was not woken, because its run would have failed too.
    Withheld,
    Failed {
        at: Instant,
        why: String,
    },
}

impl Requester {
    pub fn name(&self) -> &str {
        match self {
            Self::Board { name, .. } | Self::Slack { name, .. } => name,
            Self::Setting(_) => "Kiki",
        }
    }

    /// For the activity log. Anybody can claim a name, but not a user id.
    pub fn signature(&self) -> String {
        match self {
            Self::Board { user, name } if user != name => format!("{name} ({user})"),
            Self::Slack { name, .. } => format!("{name} (in Slack)"),
            _ => self.name().to_owned(),
        }
    }

    pub fn board_user(&self) -> Option<&str> {
        match self {
            Self::Board { user, .. } => Some(user),
            _ => None,
        }
    }

    pub fn is_person(&self) -> bool {
        !matches!(self, Self::Setting(_))
    }
}

impl Task {
    pub fn is_open(&self) -> bool {
        matches!(self.state, TaskState::Waiting | TaskState::Started(_))
    }

    /// Whether the issue has a change that is to be put back.
    pub fn shows_on(&self, issue: &Issue) -> bool {
        self.undo.iter().any(|undo| undo.applies_to(issue))
    }

    pub fn has_page_step(&self, test: impl Fn(&PageStep) -> bool) -> bool {
        self.steps.iter().filter_map(Step::page).any(test)
    }
}

impl Fix {
    pub fn is_at_work(&self) -> bool {
        matches!(self.state, FixState::AwaitingPage(_) | FixState::Working)
    }

    /// Such fixes come and go all night, and their incident tells of them all.
    pub fn is_a_fallback_by_setting(&self) -> bool {
        self.spare.is_some() && !self.by.is_person()
    }

    pub fn ended(&self) -> Option<(Ending, Instant)> {
        match self.state {
            FixState::Ended { how, at, .. } => Some((how, at)),
            _ => None,
        }
    }

    /// Whether it failed to get this issue running.
    pub fn failed_on(&self, issue: &str) -> bool {
        let mut failed =
            self.tasks.iter().filter(|it| matches!(it.state, TaskState::Failed { .. }));
        failed.any(|task| task.subject.issue_id == issue)
    }

    pub(super) fn fallbacks(&self, company: &Company) -> impl Iterator<Item = Fallback> {
        self.tasks.iter().filter_map(|task| {
            let (spare, owner) = (self.spare.clone()?, task.saw.assignee.clone()?);
            let (subject, mut stay) = (task.subject.clone(), task.stay.clone());
            // Only the issue can show whether Kiki's change was made. A closed one is read to undo it.
            let issue = company.issue(&subject.issue_id);
            stay.is_applied |= issue.map_or(!task.undo.is_empty(), |it| task.shows_on(it));
            Some(Fallback { subject, owner, spare, is_proven: self.is_proven, stay })
        })
    }

    /// The agent who is to work on the task's issue.
    pub(super) fn agent_of<'a>(&'a self, task: &'a Task) -> Option<&'a str> {
        self.agent.as_deref().or(task.saw.assignee.as_deref())
    }

    /// A line for the journal, and for the history of each of its issues.
    pub(super) fn news(&self, now: Instant, text: String) -> News {
        let mut news = News::new(now);
        let issues = self.tasks.iter().map(|task| task.subject.issue_id.clone());
        news.note_for_all(self.subject.clone(), issues, EntryKind::Mend, text);
        news
    }
}
