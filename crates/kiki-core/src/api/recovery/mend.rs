//! Pressing a remedy. While an answer has `calls`, the page makes them in order with the person's
//! session, stops at the first that fails, and reports to `POST /incidents/mend/page`.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::recovery::{
    Remedy,
    fixes::{RestCall, RestResult, RunOutcome},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MendState {
    Working,
    Mended,
    Failed,
    /// It is over, with nothing to claim either way.
    Ended,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RemedyOffer {
    pub id: Remedy,
    /// Exactly what it will do.
    pub label: String,
    pub needs_page: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_text: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_agent: bool,
    /// It takes either a model as `text`, or a stand-in as `agentId`.
    #[serde(default, skip_serializing_if = "Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_spare: bool,
    /// Paperclip lets only those who may manage agents do it.
    #[serde(default, skip_serializing_if = "Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_admin: bool,
    /// A question about a stopped run, which the person answers with `runOutcome`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub confirm: Option<String>,
}

/// `POST /incidents/mend`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MendRequest {
    pub incident_id: String,
    pub remedy: Remedy,
    pub text: Option<String>,
    pub agent_id: Option<String>,
    pub run_outcome: Option<RunOutcome>,
    /// The incident's `situation` as the person saw it.
    pub situation: Option<String>,
}

/// The answer of both routes.
#[derive(Serialize, TS)]
pub struct Mending {
    pub mend: Mend,
    pub calls: Vec<RestCall>,
    /// Send it with the results of these calls.
    pub step: u32,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Mend {
    pub incident_id: String,
    pub headline: String,
    pub remedy: Remedy,
    pub label: String,
    pub state: MendState,
    /// Its progress, or why it failed and what to try next.
    pub detail: String,
    pub by: String,
    pub at: String,
}

/// `POST /incidents/mend/page`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PageReport {
    pub incident_id: String,
    /// One for each call that was made, in order.
    pub results: Vec<RestResult>,
    /// With it, a report can be sent again safely.
    #[ts(optional)]
    pub step: Option<u32>,
}
