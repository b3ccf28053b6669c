//! The fixed words of the scenario format.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error};

use crate::bindings::tracker::{Priority, Status};

/// Gives an enum one spelling for both reading and printing.
macro_rules! spell {
    ($name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(match self { $($name::$variant => $word),+ })
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match String::deserialize(deserializer)?.as_str() {
                    $($word => Ok($name::$variant),)+
                    other => Err(D::Error::custom(format!(
                        "unknown value `{other}`, expected one of {}",
                        [$($word),+].join(", "),
                    ))),
                }
            }
        }
    };
}

macro_rules! words {
    ($($name:ident { $($variant:ident = $word:literal),+ $(,)? })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }
        spell!($name { $($variant = $word),+ });
    )+};
}

spell!(Status {
    Backlog = "backlog",
    Todo = "todo",
    InProgress = "in_progress",
    InReview = "in_review",
    Blocked = "blocked",
    Done = "done",
    Cancelled = "cancelled",
    Unknown = "unknown",
});

spell!(Priority {
    Critical = "critical",
    High = "high",
    Medium = "medium",
    Low = "low",
    Unknown = "unknown",
});

words! {
    AgentStatus {
        Idle = "idle",
        Paused = "paused",
        Terminated = "terminated",
        Error = "error",
        OverBudget = "over-budget",
        PendingApproval = "pending-approval",
        Unknown = "unknown",
    }
    Activity { Active = "active", Paused = "paused" }
    Role { Admin = "admin", Operator = "operator", Viewer = "viewer" }
    OnWake {
        Silent = "silent",
        Comments = "comments",
        Finishes = "finishes",
        Fails = "fails",
        Hangs = "hangs",
        Refuses = "refuses",
        Works = "works",
        Reviews = "reviews",
        Blocks = "blocks",
        Requeues = "requeues",
        Empty = "empty",
    }
    Adapter { Model = "model", Process = "process" }
    Outcome { Succeeded = "succeeded", Failed = "failed", Hangs = "hangs", Cancelled = "cancelled" }
    JobKey {
        Heartbeat = "heartbeat",
        Proposals = "proposals",
        Maintenance = "maintenance",
        Signals = "signals",
    }
    Call {
        StateRead = "state.read",
        StateWrite = "state.write",
        IssueUpdate = "issue.update",
        IssueComment = "issue.comment",
        Wake = "wake",
        SlackPost = "slack.post",
        SlackRead = "slack.read",
        SlackUpdate = "slack.update",
        SlackAny = "slack",
        SlackListen = "slack.listen",
        IssueList = "issue.list",
        IssueRead = "issue.read",
        IssueHistory = "issue.history",
        IssueFiled = "issue.filed",
        IssueCreate = "issue.create",
        RunRead = "run.read",
        ActivityLog = "activity.log",
        AgentList = "agent.list",
        Invoke = "invoke",
        InstructionsRead = "instructions.read",
        InstructionsWrite = "instructions.write",
        ProjectRead = "project.read",
        SettingsRead = "settings.read",
        IssueVisible = "issue.visible",
        CommentRead = "comment.read",
        BlockerAdd = "blocker.add",
        BlockerRemove = "blocker.remove",
        BrakeList = "brake.list",
        SpendingRead = "spending.read",
        RightsRead = "rights.read",
        PageCall = "page.call",
    }
    How {
        Refused = "refused",
        Lost = "lost",
        Crash = "crash",
        Unavailable = "unavailable",
        Dropped = "dropped",
        RateLimited = "rate-limited",
    }
    Sabotage { WakeBeforeSave = "wake-before-save", RecordBeforeConfirm = "record-before-confirm" }
    UserKind {
        Member = "member",
        Guest = "guest",
        Bot = "bot",
        Deleted = "deleted",
        External = "external",
    }
    Cause {
        OnHold = "on-hold",
        ProviderOutage = "provider-outage",
        AgentUnavailable = "agent-unavailable",
        HungRun = "hung-run",
        Runaway = "runaway",
        Failing = "failing",
        Looping = "looping",
        DeadBlocker = "dead-blocker",
        Waiting = "waiting",
        Parked = "parked",
        NotAdmitted = "not-admitted",
        NoProgress = "no-progress",
        NoReviewer = "no-reviewer",
        NeverStarted = "never-started",
        Silent = "silent",
        None = "none",
    }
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

    pub fn is_write(self) -> bool {
        matches!(
            self,
            Call::StateWrite
                | Call::IssueUpdate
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
        )
    }
}

/// Stand where an agent's id may.
pub const PERSON: &str = "person";
pub const HOST: &str = "host";
pub const NOBODY: &str = "none";
