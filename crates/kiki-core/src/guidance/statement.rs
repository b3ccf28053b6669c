//! One time that somebody stated a rule, and where.

use kiki_signals::Sighting;
use kiki_wit::comments::Comment;
use serde::{Deserialize, Serialize};

use crate::{settings::Settings, time::Instant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub text: String,
    pub at: Instant,
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub weak: bool,
    /// Set if the text is the editor's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggested: Option<Suggested>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggested {
    /// The person's words that the editor made the rule from.
    pub quote: String,
    pub roles: Vec<String>,
    /// The id of the approved rule that it changes or reverses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Origin {
    Slack {
        channel: String,
        channel_name: String,
        link: String,
    },
    Comment {
        id: String,
        issue: String,
        identifier: String,
        agent: String,
    },
    /// The reason for rejecting a proposal.
    Rejection {
        issue: String,
        identifier: String,
    },
    /// Written on Kiki's page.
    Person {
        user: String,
    },
}

impl Origin {
    pub fn issue(&self) -> Option<&String> {
        match self {
            Self::Comment { issue, .. } | Self::Rejection { issue, .. } => Some(issue),
            Self::Slack { .. } | Self::Person { .. } => None,
        }
    }

    pub fn comment(&self) -> Option<&String> {
        if let Self::Comment { id, .. } = self { Some(id) } else { None }
    }

    pub fn agent(&self) -> Option<&String> {
        if let Self::Comment { agent, .. } = self { Some(agent) } else { None }
    }

    pub fn channel(&self) -> Option<&String> {
        if let Self::Slack { channel, .. } = self { Some(channel) } else { None }
    }

    /// A link into Paperclip is relative unless the settings give its address.
    pub fn link(&self, settings: &Settings) -> Option<String> {
        let issue = |identifier: &str| {
            let (prefix, _) = identifier.rsplit_once('-')?;
            settings.issue_url(identifier).or(Some(format!("/{prefix}/issues/{identifier}")))
        };
        match self {
            Self::Slack { link, .. } => Some(link.clone()),
            Self::Comment { id, identifier, .. } => {
                Some(format!("{}#comment-{id}", issue(identifier)?))
            }
            Self::Rejection { identifier, .. } => issue(identifier),
            Self::Person { .. } => None,
        }
    }

    /// The same for one message, though its channel is renamed or its issue reassigned.
    pub fn key(&self) -> &str {
        match self {
            Self::Slack { link: key, .. }
            | Self::Comment { id: key, .. }
            | Self::Rejection { issue: key, .. }
            | Self::Person { user: key } => key,
        }
    }
}

impl From<&Comment> for Origin {
    fn from(comment: &Comment) -> Self {
        let Comment { id, issue, identifier, agent, .. } = comment;
        let [id, issue, identifier, agent] = [id, issue, identifier, agent].map(String::clone);
        Self::Comment { id, issue, identifier, agent }
    }
}

impl Statement {
    pub fn new(text: String, at: Instant, origin: Origin) -> Self {
        Self { text, at, origin, weak: false, suggested: None }
    }

    /// The person's own words.
    pub fn said(&self) -> &str {
        self.suggested.as_ref().map_or(&self.text, |suggested| &suggested.quote)
    }
}

impl From<&Sighting> for Statement {
    fn from(sighting: &Sighting) -> Self {
        let (channel, channel_name) = (sighting.channel.clone(), sighting.channel_name.clone());
        let origin = Origin::Slack { channel, channel_name, link: sighting.link() };
        Self {
            weak: sighting.weak,
            ..Self::new(sighting.text.clone(), sighting.ts.millis(), origin)
        }
    }
}
