//! The fixed words of the scenario format.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::bindings::tracker::{Priority, Status};

/// Prints each word as a scenario spells it.
macro_rules! print_as_spelled {
    ($($name:ty => $spelling:ty),+) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                <$spelling>::serialize(self, f)
            }
        }
    )+};
}

print_as_spelled!(
    Status => StatusWord, Priority => PriorityWord, AgentStatus => Self, OnWake => Self,
    JobKey => Self, Call => Self, How => Self, Sabotage => Self, Cause => Self
);

#[derive(Deserialize, Serialize)]
#[serde(remote = "Status", rename_all = "snake_case")]
enum StatusWord {
    Backlog,
    Todo,
    InProgress,
    InReview,
    Blocked,
    Done,
    Cancelled,
    Unknown,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Priority", rename_all = "snake_case")]
enum PriorityWord {
    Critical,
    High,
    Medium,
    Low,
    Unknown,
}

impl<'de> Deserialize<'de> for Status {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StatusWord::deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Priority {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        PriorityWord::deserialize(deserializer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AgentStatus {
    Idle,
    Paused,
    Terminated,
    Error,
    OverBudget,
    PendingApproval,
    Starting,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    Active,
    Paused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Admin,
    Operator,
    Viewer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnWake {
    Silent,
    Comments,
    Finishes,
    Fails,
    Hangs,
    Refuses,
    Works,
    Reviews,
    Blocks,
    Requeues,
    Empty,
    Passes,
    Mentions,
    FinishesAndFails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adapter {
    Model,
    ClaudeCli,
    Codex,
    CodexCli,
    Gemini,
    Cursor,
    Opencode,
    Process,
    Sandboxed,
    Gateway,
    Runner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Succeeded,
    Failed,
    Hangs,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum JobKey {
    Heartbeat,
    Proposals,
    Maintenance,
    Signals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    #[serde(rename = "state.read")]
    StateRead,
    #[serde(rename = "state.write")]
    StateWrite,
    #[serde(rename = "issue.update")]
    IssueUpdate,
    #[serde(rename = "issue.override")]
    IssueOverride,
    #[serde(rename = "issue.comment")]
    IssueComment,
    Wake,
    #[serde(rename = "slack.post")]
    SlackPost,
    #[serde(rename = "slack.read")]
    SlackRead,
    #[serde(rename = "slack.update")]
    SlackUpdate,
    #[serde(rename = "slack")]
    SlackAny,
    #[serde(rename = "slack.listen")]
    SlackListen,
    #[serde(rename = "webhook.post")]
    WebhookPost,
    #[serde(rename = "issue.list")]
    IssueList,
    #[serde(rename = "issue.read")]
    IssueRead,
    #[serde(rename = "issue.history")]
    IssueHistory,
    #[serde(rename = "issue.filed")]
    IssueFiled,
    #[serde(rename = "issue.create")]
    IssueCreate,
    #[serde(rename = "run.read")]
    RunRead,
    #[serde(rename = "activity.log")]
    ActivityLog,
    #[serde(rename = "agent.list")]
    AgentList,
    Invoke,
    #[serde(rename = "comment.list")]
    CommentList,
    #[serde(rename = "instructions.read")]
    InstructionsRead,
    #[serde(rename = "instructions.write")]
    InstructionsWrite,
    #[serde(rename = "project.read")]
    ProjectRead,
    #[serde(rename = "settings.read")]
    SettingsRead,
    #[serde(rename = "issue.visible")]
    IssueVisible,
    #[serde(rename = "comment.read")]
    CommentRead,
    #[serde(rename = "blocker.add")]
    BlockerAdd,
    #[serde(rename = "blocker.remove")]
    BlockerRemove,
    #[serde(rename = "brake.list")]
    BrakeList,
    #[serde(rename = "spending.read")]
    SpendingRead,
    #[serde(rename = "rights.read")]
    RightsRead,
    #[serde(rename = "page.call")]
    PageCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum How {
    Refused,
    Lost,
    Crash,
    Unavailable,
    Dropped,
    RateLimited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sabotage {
    WakeBeforeSave,
    RecordBeforeConfirm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum UserKind {
    Member,
    Guest,
    Bot,
    Deleted,
    External,
}

/// An issue has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OnHold,
    ProviderOutage,
    AgentUnavailable,
    HungRun,
    Runaway,
    Failing,
    Looping,
    DeadBlocker,
    Waiting,
    Parked,
    NotAdmitted,
    NoProgress,
    NoReviewer,
    NeverStarted,
    Silent,
    Unowned,
    None,
}

impl Activity {
    pub fn verb(self) -> &'static str {
        match self {
            Activity::Active => "resumes",
            Activity::Paused => "pauses",
        }
    }
}

impl Role {
    /// The id of the one board member who has this role.
    pub fn user(self) -> &'static str {
        match self {
            Role::Admin => PERSON,
            Role::Operator => "operator",
            Role::Viewer => "viewer",
        }
    }

    pub fn of_user(user: &str) -> Option<Role> {
        [Role::Admin, Role::Operator, Role::Viewer].into_iter().find(|role| role.user() == user)
    }
}

impl Call {
    pub fn is_slack(self) -> bool {
        matches!(self, Call::SlackPost | Call::SlackRead | Call::SlackUpdate | Call::SlackAny)
    }

    pub fn starts_runs(self) -> bool {
        matches!(self, Call::Wake | Call::Invoke)
    }

    pub fn is_write(self) -> bool {
        matches!(
            self,
            Call::StateWrite
                | Call::IssueUpdate
                | Call::IssueOverride
                | Call::IssueComment
                | Call::IssueCreate
                | Call::BlockerAdd
                | Call::BlockerRemove
                | Call::PageCall
                | Call::Wake
                | Call::Invoke
                | Call::ActivityLog
                | Call::InstructionsWrite
                | Call::SlackPost
                | Call::SlackUpdate
                | Call::WebhookPost
        )
    }
}

/// Stand where an agent's id may.
pub const PERSON: &str = "person";
pub const HOST: &str = "host";
pub const NOBODY: &str = "none";

impl Adapter {
    pub fn name_in_paperclip(self) -> &'static str {
        match self {
            Self::Model | Self::ClaudeCli | Self::Sandboxed => "claude_local",
            Self::Codex | Self::CodexCli => "codex_local",
            Self::Gemini => "gemini_local",
            Self::Cursor => "cursor",
            Self::Opencode => "opencode_local",
            Self::Process => "process",
            Self::Gateway => "openclaw_gateway",
            Self::Runner => "paperclip_runner",
        }
    }

    pub fn engine(self) -> Option<&'static str> {
        matches!(self, Self::ClaudeCli | Self::CodexCli).then_some("cli")
    }
}

/// The issues through which Kiki asks for proposals are `ANALYSIS-1`, `ANALYSIS-2` and so on.
pub const ANALYSIS: &str = "ANALYSIS";
