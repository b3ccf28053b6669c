//! Live Slack as clients may see it: the channels that the operator named, or else the public
//! ones that the bot has joined.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use kiki_signals::Collector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::{Call, page};
use crate::failure::Failure;
use crate::live::{Api, Found, LONG_WAIT, Slack};
use crate::reading::{Problem, Reading, collector_knowing};
use crate::selection::Selection;

/// Clients give up on a call after a minute, so a longer rate limit is returned as an error.
const SHORT_WAIT: Duration = Duration::from_secs(20);
/// Slack allows each of these lists only 20 times a minute, and paging would soon spend that.
const KEEP_CHANNELS: Duration = Duration::from_secs(10);
const KEEP_USERS: Duration = Duration::from_secs(600);

pub struct Workspace {
    api: Option<Api>,
    allowed: Selection,
    channels: Recent<Found>,
    classifier: Recent<Collector>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListChannels {
    /// The last result's nextCursor.
    cursor: Option<String>,
    /// 50 by default.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Channels {
    channels: Vec<Accessible>,
    /// Absent on the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    /// Channels that the operator named and Slack does not show.
    problems: Vec<Problem>,
}

#[derive(Serialize, JsonSchema)]
struct Accessible {
    id: String,
    name: String,
    private: bool,
}

impl Workspace {
    pub fn from_env(allowed: Selection) -> Result<Self, Failure> {
        let (channels, classifier) = (Recent::new(KEEP_CHANNELS), Recent::new(KEEP_USERS));
        Ok(Self { api: Api::if_configured()?, allowed, channels, classifier })
    }

    pub fn list_channels(&self, asked: &ListChannels, call: &Call) -> Result<Channels, Failure> {
        let found = self.find(&self.slack(call)?, &[])?;
        let (channels, next_cursor) = page(&found.channels, asked.cursor.as_deref(), asked.limit)?;
        let channels = channels.iter().map(|channel| Accessible {
            id: channel.id.clone(),
            name: channel.name.clone(),
            private: channel.is_private,
        });
        Ok(Channels { channels: channels.collect(), next_cursor, problems: found.problems })
    }

    pub fn collect(
        &self,
        named: &[String],
        since: Duration,
        call: &Call,
    ) -> Result<Reading, Failure> {
        let slack = Slack::new(self.api()?, LONG_WAIT, call);
        slack.collect(self.find(&slack, named)?, since)
    }

    pub fn slack<'a>(&'a self, call: &'a Call) -> Result<Slack<'a>, Failure> {
        Ok(Slack::new(self.api()?, SHORT_WAIT, call))
    }

    /// The accessible channels, narrowed to `named` if there are any.
    pub fn find(&self, slack: &Slack, named: &[String]) -> Result<Found, Failure> {
        let all = self.channels.get(|| slack.channels(&self.allowed))?;
        let asked = Selection::new(named);
        if asked.is_empty() {
            return Ok(Found::clone(&all));
        }
        if let Some(name) = asked.missing_from(&all.channels).first() {
            return Err(Failure::BadInput(format!(
                "#{name} is not an accessible channel; list_channels shows those that are. The bot \
                 must have joined it, and a private one must be named by the operator with --channel."
            )));
        }
        let channels = all.channels.iter().filter(|channel| asked.names(channel)).cloned();
        Ok(Found { channels: channels.collect(), problems: Vec::new() })
    }

    /// Tells people from bots.
    pub fn classifier(&self, slack: &Slack) -> Result<Arc<Collector>, Failure> {
        self.classifier.get(|| match slack.users() {
            // Bots nearly always mark their own messages too.
            Err(Failure::Slack(kiki_slack::Error::MissingScope(_))) => Ok(Collector::default()),
            users => Ok(collector_knowing(&users?)),
        })
    }

    fn api(&self) -> Result<&Api, Failure> {
        self.api.as_ref().ok_or_else(Api::not_configured)
    }
}

/// A value that is fetched again once it is older than its lifetime.
struct Recent<T> {
    lifetime: Duration,
    kept: Mutex<Option<(Instant, Arc<T>)>>,
}

impl<T> Recent<T> {
    fn new(lifetime: Duration) -> Self {
        Self { lifetime, kept: Mutex::default() }
    }

    fn get(&self, fetch: impl FnOnce() -> Result<T, Failure>) -> Result<Arc<T>, Failure> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = kept().clone().filter(|(at, _)| at.elapsed() < self.lifetime) {
            return Ok(value);
        }
        let value = Arc::new(fetch()?);
        *kept() = Some((Instant::now(), value.clone()));
        Ok(value)
    }
}
