//! The parts of Paperclip's REST API that a recording needs. No type here has a field for a title.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use kiki_http::Uri;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::bindings::tracker::Status;
use crate::scenario::BadInput;

const TIMEOUT: Duration = Duration::from_secs(120);
const LARGEST_ANSWER: u64 = 1 << 30;

pub type Time = DateTime<Utc>;

#[derive(Debug, thiserror::Error)]
#[error("Paperclip refused {path} ({status}): set PAPERCLIP_API_KEY to a board member's key")]
pub struct Refused {
    path: String,
    status: u16,
}

pub struct Paperclip {
    base: String,
    token: Option<String>,
    client: ureq::Agent,
}

impl Paperclip {
    /// `url` may be any address of the server, such as that of one of its pages.
    pub fn at(url: &str, token: Option<String>, trust_network: bool) -> Result<Self, BadInput> {
        let uri: Uri = url.trim().parse().unwrap_or_default();
        let (Some(scheme @ ("http" | "https")), Some(server)) = (uri.scheme_str(), uri.authority())
        else {
            return Err(BadInput(format!(
                "`{url}` is not an address such as http://127.0.0.1:3100"
            )));
        };
        if token.is_some() {
            kiki_http::may_send_key(&uri, trust_network).map_err(|it| BadInput(it.to_string()))?;
        }
        let client = kiki_http::agent(&uri, TIMEOUT);
        Ok(Paperclip { base: format!("{scheme}://{server}/api"), token, client })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.find(path)?.with_context(|| format!("Paperclip has no {path}"))
    }

    /// None if there is no such thing.
    pub fn find<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let mut request = self.client.get(format!("{}{path}", self.base));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {}", token.trim()));
        }
        let mut response =
            request.call().with_context(|| format!("could not reach {}", self.base))?;
        match response.status().as_u16() {
            200 => {}
            404 => return Ok(None),
            status @ (401 | 403) => return Err(Refused { path: path.into(), status }.into()),
            status => bail!("Paperclip answered {status} to {path}"),
        }
        let body = response.body_mut().with_config().limit(LARGEST_ANSWER).read_json();
        body.map(Some).with_context(|| format!("the answer to {path} is not what Paperclip sends"))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Company {
    pub status: String,
    pub paused_at: Option<Time>,
    pub created_at: Time,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub id: String,
    pub visibility: Option<String>,
    pub paused_at: Option<Time>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub id: String,
    /// Only to find a lead whom the settings name.
    pub name: String,
    pub status: String,
    #[serde(default)]
    pub adapter_type: String,
    #[serde(default)]
    pub adapter_config: AdapterConfig,
    /// From a Paperclip that prepares its agents in the background.
    pub lifecycle_state: Option<String>,
    pub pause_reason: Option<String>,
    pub paused_at: Option<Time>,
    pub reports_to: Option<String>,
    #[serde(default)]
    pub runtime_config: Value,
    pub created_at: Time,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Issue {
    pub id: String,
    pub issue_number: Option<u64>,
    #[serde(deserialize_with = "any_status")]
    pub status: Status,
    pub priority: String,
    pub assignee_agent_id: Option<String>,
    pub assignee_user_id: Option<String>,
    pub created_by_agent_id: Option<String>,
    pub parent_id: Option<String>,
    pub project_id: Option<String>,
    /// These three come from a Paperclip that has private work.
    pub visibility: Option<String>,
    pub privacy_root_issue_id: Option<String>,
    pub privacy_parent_issue_id: Option<String>,
    #[serde(default)]
    pub blocked_by: Vec<Reference>,
    #[serde(default)]
    pub execution_state: Value,
    pub monitor_next_check_at: Option<Time>,
    pub conversation_agent_id: Option<String>,
    pub created_at: Time,
    pub updated_at: Time,
}

#[derive(Deserialize)]
pub struct Reference {
    pub id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: String,
    pub agent_id: String,
    pub status: String,
    pub created_at: Time,
    pub started_at: Option<Time>,
    pub scheduled_retry_at: Option<Time>,
    pub last_output_at: Option<Time>,
    pub finished_at: Option<Time>,
    pub error: Option<String>,
    pub error_code: Option<String>,
    #[serde(default)]
    pub usage_json: Value,
    #[serde(default)]
    pub result_json: Value,
    #[serde(default)]
    pub context_snapshot: Value,
}

#[derive(Default, Deserialize)]
pub struct AdapterConfig {
    #[serde(default)]
    pub engine: Value,
}

impl Run {
    pub fn issue(&self) -> Option<&str> {
        self.context_snapshot["issueId"].as_str()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub action: String,
    pub actor_type: String,
    pub actor_id: String,
    pub entity_id: String,
    pub run_id: Option<String>,
    #[serde(default)]
    pub details: Value,
    pub created_at: Time,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    /// Only to tell the comment that a run with nothing to say leaves.
    #[serde(default)]
    pub body: String,
    pub author_agent_id: Option<String>,
    pub author_user_id: Option<String>,
    pub created_by_run_id: Option<String>,
    pub created_at: Time,
}

/// An approval or a question.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub status: String,
    pub created_at: Time,
    pub decided_at: Option<Time>,
    pub resolved_at: Option<Time>,
    pub updated_at: Time,
}

/// A status that this version does not know is `unknown`.
pub fn known_status(word: &str) -> Status {
    serde_json::from_value(word.into()).unwrap_or(Status::Unknown)
}

fn any_status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Status, D::Error> {
    Ok(known_status(&String::deserialize(deserializer)?))
}
