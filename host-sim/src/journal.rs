//! Everything that happened in a replay. The timeline prints the text; expectations and checkers
//! read the facts.

use serde_json::Value;

use crate::bindings::tracker::{Actor, Change, Party, Status};
use crate::bindings::types::RunState;
use crate::scenario::{Call, UserKind};

pub const KIKI: &str = "kiki";

pub struct Entry {
    /// Milliseconds since the start.
    pub at: i64,
    /// The same, plus every forward jump of the wall clock.
    pub clock: i64,
    /// The wall clock, which is all that Kiki has to tell what came first.
    pub wall: i64,
    /// Counts the hooks, so entries of one hook share a number.
    pub hook: u64,
    pub hook_name: &'static str,
    pub who: String,
    /// Kiki or its page did it in a person's name.
    pub by_proxy: bool,
    /// The issue concerned, as it stood just before.
    pub issue: Option<Standing>,
    /// Empty when the timeline has nothing to show.
    pub text: String,
    pub fact: Fact,
}

impl Entry {
    pub fn issue_id(&self) -> Option<&str> {
        self.issue.as_ref().map(|issue| issue.id.as_str())
    }

    /// What a person did to the issue with their own hands.
    pub fn persons_change(&self) -> Option<&Change> {
        match &self.fact {
            Fact::Changed { by: Actor::Person(_), change } if !self.by_proxy => Some(change),
            _ => None,
        }
    }

    pub fn is_persons_stop(&self) -> bool {
        matches!(self.fact, Fact::RunEnded { by_person: true, .. }) && !self.by_proxy
    }

    pub fn concerns(&self, id: &str) -> bool {
        match &self.fact {
            Fact::Posted(post) | Fact::Edited(post) => post.about.iter().any(|about| about == id),
            Fact::Notified { text } => names(text, id),
            _ => self.issue_id() == Some(id),
        }
    }
}

#[derive(Clone)]
pub struct Standing {
    pub id: String,
    pub status: Status,
    pub assignee: Option<Party>,
    pub has_open_blocker: bool,
    pub blocked_by_host: bool,
    /// Its last blocker was done after it was moved to `blocked`.
    pub is_freed: bool,
    pub is_private: bool,
    /// The agent that the page took it from, while nobody has assigned it since.
    pub taken_from: Option<String>,
    /// The model that it overrides is one that Kiki set.
    pub has_spare_model: bool,
    pub has_live_run: bool,
    pub awaits_person: bool,
    pub is_proposal: bool,
    pub is_analysis: bool,
    pub is_brake: bool,
    /// One of Kiki's brakes blocks it.
    pub is_braked: bool,
    /// Under a pause or a hold, or its agent has reached a daily cap.
    pub is_held: bool,
}

impl Standing {
    pub fn agent(&self) -> Option<&str> {
        match &self.assignee {
            Some(Party::Agent(id)) => Some(id),
            _ => None,
        }
    }
}

pub enum Fact {
    /// Only a line of the timeline.
    Note,
    /// The whole settings, from now on.
    Settings(Value),
    /// A scenario overwrote stored state, so Kiki may have forgotten its counts.
    StateReplaced,
    Changed {
        by: Actor,
        change: Change,
    },
    /// Whoever moved it, the host's unlogged checkout included.
    StatusIs(Status),
    BlockerResolved,
    Deleted,
    /// The issue has become private, or open again.
    PrivacyIs(bool),
    RunStarted {
        agent: String,
        run: usize,
        created_at: i64,
        /// Kiki or its page asked for it.
        for_kiki: bool,
    },
    RunEnded {
        run: usize,
        executed: bool,
        by_person: bool,
        on_spare_model: bool,
        /// It failed with the error of its issue's conversation.
        is_of_the_session: bool,
        /// A model's run that succeeded with no words and no tokens. A script's run needs neither.
        is_empty: bool,
        state: RunState,
        /// Only of a run that failed.
        error: Option<String>,
        resets_in: Option<i64>,
    },
    Reacted {
        user: String,
        kind: UserKind,
        emoji: String,
        ts: String,
        about: Vec<String>,
    },
    ReactionRemoved {
        user: String,
        emoji: String,
        ts: String,
    },
    /// A proposal's title or description was edited.
    TextChanged,
    /// Kiki read that edit for the first time.
    NewTextRead,
    /// The body of a route's answer, if it is an error.
    Answered(Value),
    LiveWake,
    /// The agent's idle timer runs are skipped from now on, and the rest of its policy is as it was.
    SkipsIdleRuns,
    /// A reply in a thread that mentions the bot.
    ToldTheBot {
        user: String,
        kind: UserKind,
        /// The issues that the thread's first message names.
        about: Vec<String>,
    },
    /// A board member pressed a remedy of an incident that held these issues.
    Pressed {
        incident: String,
        remedy: String,
        issues: Vec<String>,
        text: Option<String>,
    },
    /// The identifiers and titles of private issues, from now on.
    Secrets(Vec<String>),
    FaultStruck {
        call: Call,
    },
    PostDeleted {
        ts: String,
    },
    Requested {
        route: String,
        by_board: bool,
        body: Value,
    },

    /// A wake that reached the host. `admitted` is false if it was refused or declined.
    Woke {
        reason: String,
        admitted: bool,
    },
    Invoked {
        agent: String,
        reason: String,
        prompt: String,
        admitted: bool,
    },
    Commented {
        body: String,
    },
    /// Kiki delivered a person's words as theirs.
    CommentedAs {
        body: String,
    },
    BlockerAdded {
        is_brake: bool,
    },
    BlockerRemoved {
        is_brake: bool,
    },
    /// One of the issue's overrides got another value, whoever changed it.
    Overrode {
        key: String,
        before: Option<String>,
        value: Option<String>,
        on_default_engine: bool,
    },
    Updated {
        status: Option<Status>,
        assignee: Option<String>,
    },
    Created {
        description: String,
    },
    LoggedActivity {
        message: String,
    },
    WroteInstructions {
        agent: String,
    },
    Posted(Post),
    Edited(Post),
    /// The webhook's receiver got this text. In the JSON form, its event comes first.
    Notified {
        text: String,
    },
    Logged {
        line: String,
    },
    HookFailed,
    /// The status route has begun to give this state for the proposal.
    ProposalIs(String),
    /// The results route shows a new fix. This stands before the effects of the hook that began it.
    FixBegan(Fix),
    /// The results route has begun to give this state for a fix, or lists it no more: `gone`.
    FixIs {
        number: usize,
        state: String,
        detail: String,
    },
    /// What the status says of a braked issue on which runs still start.
    LoopShown {
        text: String,
    },
    /// The texts in a route's answer, while there are private issues or if it holds a reference.
    Shown {
        text: String,
    },

    /// An expectation or a check of an answer that held.
    Met,
    /// Fails the replay.
    Failure,
}

#[derive(Clone)]
pub struct Fix {
    pub number: usize,
    pub incident: String,
    pub remedy: String,
    pub label: String,
    pub by: String,
    /// The incident's issues, its root and their blockers.
    pub issues: Vec<String>,
    /// Its incident was one of failing runs.
    pub is_for_a_failure: bool,
    /// It came with stored state that the scenario planted, so its past is unknown.
    pub is_inherited: bool,
}

/// Kiki's stored texts keep an issue's name between these.
pub const REFERENCE_MARKS: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

/// A Slack message of Kiki's.
#[derive(Clone)]
pub struct Post {
    pub ts: String,
    pub channel: String,
    pub thread: Option<String>,
    pub text: String,
    pub metadata: Option<Value>,
    /// The issues that it, or its thread's first message, names.
    pub about: Vec<String>,
}

/// Whether the word stands in the text by itself, as `KIK-1` does not in `KIK-12`.
pub fn names(text: &str, word: &str) -> bool {
    let joins = |char: char| char.is_alphanumeric() || char == '-';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(joins) && !text[start + word.len()..].starts_with(joins)
    })
}
