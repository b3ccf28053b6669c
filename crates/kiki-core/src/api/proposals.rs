//! The routes about maintenance proposals. Every text is plain, and times are ISO 8601 in UTC.

use serde::{Deserialize, Serialize};
use ts_rs::{Config, ExportError, TS};

pub(super) fn export(config: &Config) -> Result<(), ExportError> {
    Proposals::export_all(config)?;
    DecideRequest::export_all(config)?;
    AnalysisStarted::export_all(config)
}

/// `GET /proposals`
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Proposals {
    /// The pending ones, oldest first, and then the settled ones, latest first.
    pub proposals: Vec<Proposal>,
    /// None while proposals are off or their settings are invalid.
    pub analysis: Option<Analysis>,
    /// Why the settings are invalid, or why no analysis can run.
    pub problem: Option<String>,
    pub shares: Shares,
    /// The agents that can be given an approved proposal now.
    pub assignees: Vec<Assignee>,
    /// Who gets it if the approver picks nobody.
    pub default_assignee: Option<Assignee>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Assignee {
    pub id: String,
    pub name: String,
}

/// Of the proposals that Kiki still keeps. One that was moved in Paperclip is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct Shares {
    pub decided: usize,
    /// Of those decided.
    pub approved: usize,
    /// Of those approved.
    pub finished: usize,
}

/// What `GET /status` gives of a proposal.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProposalFacts {
    pub issue_id: String,
    /// Empty, like the rationale and the paths, once the issue is deleted or private.
    pub identifier: String,
    pub state: ProposalState,
    pub title: String,
    pub rationale: String,
    pub paths: Vec<String>,
    pub proposed_at: String,
    pub slack_url: Option<String>,
    /// What holds up a pending one, or how a settled one was settled.
    pub detail: Option<String>,
    pub decided_at: Option<String>,
    pub decided_via: Option<DecidedVia>,
    /// A name, or the user id of a board member who gave none.
    pub decided_by: Option<String>,
    pub decided_by_id: Option<String>,
    pub reason: Option<String>,
    pub run_id: Option<String>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    #[serde(flatten)]
    pub facts: ProposalFacts,
    /// The workspace was not on the server, so the paths may not exist.
    pub paths_unchecked: bool,
    /// It is pending, and no rejection of it is known.
    pub may_be_approved: bool,
    /// The issue's description goes on past `rationale`.
    pub is_cut: bool,
    /// Changes with the issue's title and description. Send it with an approval.
    pub text_version: Option<String>,
    pub text_changed_at: Option<String>,
    /// What became of it once it had left the backlog.
    pub work: Option<Work>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProposalState {
    #[default]
    Pending,
    Approved,
    Rejected,
    Moved,
    Deleted,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DecidedVia {
    Slack,
    Page,
    Paperclip,
}

#[derive(Debug, Serialize, TS)]
pub struct Work {
    pub stage: WorkStage,
    /// Why it is not moving.
    pub detail: Option<String>,
    /// Of every run on the issue.
    pub tokens: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum WorkStage {
    NotStarted,
    Started,
    Stuck,
    Finished,
    Abandoned,
}

/// What `GET /status` gives of the latest analysis.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AnalysisFacts {
    pub state: AnalysisState,
    pub detail: String,
    pub last_at: Option<String>,
    /// None: as soon as it can.
    pub next_at: Option<String>,
    /// How many more proposals may wait. With none, no analysis starts.
    pub room: usize,
    pub not_adopted: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    #[serde(flatten)]
    pub facts: AnalysisFacts,
    /// The identifier of the issue through which Kiki asked.
    pub issue: Option<String>,
    /// The lines of `notAdopted`, each with its issue.
    pub refused: Vec<RefusedOffer>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RefusedOffer {
    /// The issue that holds the offer.
    pub issue_id: Option<String>,
    pub line: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AnalysisState {
    Never,
    Running,
    Finished,
    Failed,
    NotStarted,
    Unconfirmed,
}

/// `POST /proposals/decide`, which gives the [`Proposal`].
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DecideRequest {
    pub issue_id: String,
    pub decision: Verdict,
    #[ts(optional)]
    pub reason: Option<String>,
    /// Of the text that the person saw. Without it, the text that Kiki last showed.
    #[ts(optional)]
    pub text_version: Option<String>,
    /// For an approval, in place of `proposals.assigneeAgentId`.
    #[ts(optional)]
    pub assignee_agent_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Approve,
    Reject,
}

/// `POST /proposals/analyse`
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AnalysisStarted {
    /// None if the issue was made and Paperclip did not confirm the wake.
    pub run_id: Option<String>,
    /// Set if Kiki asked through an issue.
    pub issue_id: Option<String>,
}
