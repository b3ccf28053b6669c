//! The profile, conventions, habits and each agent's guidance.

use kiki_signals::{HeatMap, Pattern};
use serde::{Deserialize, Serialize};
use ts_rs::{Config, ExportError, TS};

/// `GET /profile`. With `brief=true` it has no conventions, and no agent's text.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub time_zone: String,
    pub messages: u64,
    pub channels: usize,
    pub oldest_day: Option<String>,
    pub newest_day: Option<String>,
    /// Messages by weekday, Monday first, and by local hour.
    pub heat_map: HeatMap,
    pub patterns: Vec<Habit>,
    /// Strong before weak, then those said most often and to most agents, then the newest.
    pub conventions: Vec<Convention>,
    /// The roles that a convention can be limited to.
    pub roles: Vec<String>,
    pub guidance_enabled: bool,
    pub learns_from_comments: bool,
    pub agents: Vec<AgentGuidance>,
    pub collection: Collection,
}

#[derive(Debug, Serialize, TS)]
pub struct Habit {
    pub id: String,
    /// No agent is told it.
    pub dismissed: bool,
    #[serde(flatten)]
    pub pattern: Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReviewState {
    Candidate,
    Approved,
    Withdrawn,
    Dismissed,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Convention {
    pub id: String,
    pub state: ReviewState,
    /// Goes up with each review. Send it back, so that a stale review is refused.
    pub revision: u32,
    pub text: String,
    /// Its text before any edit, while a source says that.
    pub original: String,
    /// Empty for every role.
    pub roles: Vec<String>,
    /// Most sentences of its kind are no rule, so it does not count as awaiting review.
    pub weak: bool,
    /// The editor agent worded it.
    pub suggested: bool,
    /// The newest 20.
    pub sources: Vec<ConventionSource>,
    /// How often it was said.
    pub count: usize,
    /// To how many agents.
    pub agent_count: usize,
    /// How often people said it to an agent that already had it.
    pub repeated_since_approval: usize,
    /// The ids of its approved neighbours.
    pub similar_to: Vec<String>,
    /// Others that say nearly the same, or the opposite. An approved rule has only approved ones.
    pub neighbours: Vec<Neighbour>,
    /// A mark such as `[address]` in its text. It cannot be approved until that is filled in.
    pub placeholder: Option<String>,
    /// The comment around its words. Only `GET /conventions` gives it, and not for an approved rule.
    pub context: Option<String>,
    /// Of its newest source in Slack.
    pub channel_name: Option<String>,
    /// Of its newest source.
    pub link: Option<String>,
    pub said_at: Option<String>,
    /// While the profile holds a Slack message in these words.
    pub confidence: Option<f64>,
    pub reviewed_by: Option<String>,
    pub reviewed_at: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Neighbour {
    pub id: String,
    pub text: String,
    pub state: ReviewState,
    pub revision: u32,
}

/// The `list` of `GET /conventions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ConventionList {
    Review,
    /// The weak candidates.
    More,
    Approved,
    /// Dismissed or withdrawn.
    SetAside,
}

/// An item of `GET /comments`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WrittenComment {
    pub id: String,
    /// On one line, and scrubbed.
    pub text: String,
    pub link: Option<String>,
    /// Its issue's.
    pub identifier: String,
    pub at: String,
    /// The agent that it was said to.
    pub agent_id: String,
}

/// `POST /comments/dismiss`. Its answer has those that exist.
#[derive(Serialize, Deserialize, TS)]
pub struct CommentsPutAway {
    pub ids: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SourceKind {
    Slack,
    Comment,
    Rejection,
    Person,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConventionSource {
    pub kind: SourceKind,
    /// None for a rule that a person wrote on Kiki's page.
    pub link: Option<String>,
    /// The channel's name, the identifier or the person's user id.
    pub place: String,
    pub at: String,
    /// What was said there.
    pub text: String,
    /// The agent that it was said to.
    pub agent_id: Option<String>,
    /// That agent already had the approved rule.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    Engineer,
    Product,
    Lead,
    General,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentGuidance {
    pub agent_id: String,
    pub name: String,
    pub role: String,
    pub title: Option<String>,
    pub audience: Audience,
    pub text: String,
    /// Of the text, in characters.
    pub length: usize,
    /// Habits that did not fit. Every approved convention does.
    pub left_out: usize,
    pub delivery: DeliveryState,
    pub detail: String,
    pub delivered_at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DeliveryState {
    Off,
    Empty,
    Pending,
    Delivered,
    NoFile,
    Unconfirmed,
    Shared,
    Failed,
}

/// Where the reading of Slack stands.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Collection {
    pub enabled: bool,
    /// The channels that the round under way has yet to read.
    pub channels_left: usize,
    pub last_at: Option<String>,
    pub next_at: Option<String>,
    pub held_up: Option<String>,
    pub channels: Vec<CollectedChannel>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CollectedChannel {
    pub name: String,
    pub read_at: Option<String>,
    pub problem: Option<String>,
}

/// `GET /guidance`
#[derive(Serialize, TS)]
pub struct GuidanceText {
    pub text: String,
}

/// The answer to `POST /profile/patch`.
#[derive(Serialize, TS)]
pub struct PatchMerged {
    pub merged: bool,
    pub changed: bool,
    pub messages: u64,
    pub conventions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReviewAction {
    Approve,
    Edit,
    Dismiss,
    Withdraw,
}

/// `POST /conventions/review`. A field that is left out stays as it is.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ConventionReview {
    pub id: String,
    pub action: ReviewAction,
    pub text: Option<String>,
    pub roles: Option<Vec<String>>,
    /// The revision that the reviewer saw.
    pub revision: Option<u32>,
    /// With `approve`: an approved rule to withdraw in the same step.
    pub replaces: Option<Replaced>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Replaced {
    pub id: String,
    /// The revision that the reviewer saw.
    pub revision: Option<u32>,
}

/// `POST /conventions/write`
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct NewConvention {
    pub text: String,
    pub roles: Option<Vec<String>>,
    /// The id of the comment that it is made from.
    pub source_id: Option<String>,
}

/// `POST /habits/review`, and its answer.
#[derive(Serialize, Deserialize, TS)]
pub struct HabitReview {
    pub id: String,
    pub dismissed: bool,
}

/// `POST /conventions/suggest`
#[derive(Debug, Deserialize)]
pub struct Suggestion {
    /// It is not needed with `repeats`.
    #[serde(default)]
    pub text: String,
    /// The id of the approved rule that the quotes say again.
    pub repeats: Option<String>,
    /// The id of the approved rule that this one changes or reverses.
    pub replaces: Option<String>,
    pub roles: Option<Vec<String>>,
    pub quotes: Vec<Quote>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quote {
    pub source_id: String,
    pub text: String,
}

/// The answer to `POST /conventions/suggest` and `/conventions/done`.
#[derive(Serialize)]
pub struct SuggestionsTaken {
    /// How many the editor has made from this batch.
    pub suggestions: usize,
    /// How many more it may make.
    pub room: usize,
}

pub(super) fn export(config: &Config) -> Result<(), ExportError> {
    Profile::export_all(config)?;
    ConventionList::export_all(config)?;
    WrittenComment::export_all(config)?;
    GuidanceText::export_all(config)?;
    CommentsPutAway::export_all(config)?;
    ConventionReview::export_all(config)?;
    NewConvention::export_all(config)?;
    HabitReview::export_all(config)
}
