//! Channels, users and the bot itself, as the Web API returns them and as exports store them.

use serde::{Deserialize, Serialize};

use crate::{
    Ts,
    lenient::{nullable, typed},
    message::is_slackbot,
};

/// Whose token this is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// The workspace's address, such as `https://example.slack.com/`.
    #[serde(deserialize_with = "nullable")]
    pub url: String,
    #[serde(deserialize_with = "typed")]
    pub team: String,
    #[serde(deserialize_with = "nullable")]
    pub team_id: String,
    #[serde(deserialize_with = "nullable")]
    pub user_id: String,
    /// Empty for a user token.
    #[serde(deserialize_with = "nullable")]
    pub bot_id: String,
}

impl Identity {
    pub fn as_user(&self) -> User {
        let (id, team_id) = (self.user_id.clone(), self.team_id.clone());
        User { id, team_id, is_bot: true, ..User::default() }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Channel {
    pub id: String,
    #[serde(default, deserialize_with = "typed")]
    pub name: String,
    #[serde(default, deserialize_with = "nullable")]
    pub is_private: bool,
    #[serde(default, deserialize_with = "nullable")]
    pub is_archived: bool,
    /// Whether the token's owner has joined it. Exports do not say.
    #[serde(default, deserialize_with = "nullable")]
    pub is_member: bool,
    #[serde(default, deserialize_with = "nullable")]
    pub is_ext_shared: bool,
    /// Another organisation has been invited, and will see its history.
    #[serde(default, deserialize_with = "nullable")]
    pub is_pending_ext_shared: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct User {
    pub id: String,
    #[serde(default, deserialize_with = "typed")]
    pub name: String,
    #[serde(default, deserialize_with = "typed")]
    pub real_name: String,
    #[serde(default, deserialize_with = "nullable")]
    pub team_id: String,
    #[serde(default, deserialize_with = "nullable")]
    pub deleted: bool,
    #[serde(default, deserialize_with = "nullable")]
    pub is_bot: bool,
    #[serde(default, deserialize_with = "nullable")]
    pub is_app_user: bool,
    /// A guest.
    #[serde(default, deserialize_with = "nullable")]
    pub is_restricted: bool,
    /// A guest of one channel.
    #[serde(default, deserialize_with = "nullable")]
    pub is_ultra_restricted: bool,
    /// From another organisation, through Slack Connect.
    #[serde(default, deserialize_with = "nullable")]
    pub is_stranger: bool,
    #[serde(default)]
    enterprise_user: Option<EnterpriseUser>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
struct EnterpriseUser {
    /// On Enterprise Grid, every workspace that the user belongs to.
    #[serde(default, deserialize_with = "nullable")]
    teams: Vec<String>,
}

impl User {
    /// A person with an active, full account in this workspace: no bot, guest or outsider.
    pub fn is_full_member_of(&self, team_id: &str) -> bool {
        let bot = self.is_bot || self.is_app_user || is_slackbot(&self.id);
        let guest = self.is_restricted || self.is_ultra_restricted || self.is_stranger;
        // Someone who shares a Slack Connect channel with the bot shows only by their team.
        let mut other_teams = self.enterprise_user.iter().flat_map(|user| &user.teams);
        let belongs = self.team_id == team_id || other_teams.any(|team| team == team_id);
        belongs && !bot && !guest && !self.deleted
    }

    pub fn display_name(&self) -> &str {
        [&self.real_name, &self.name].into_iter().find(|name| !name.is_empty()).unwrap_or(&self.id)
    }
}

/// Channel names are lower case, so an id cannot be mistaken for one.
pub fn is_channel_id(text: &str) -> bool {
    text.len() >= 9
        && text.starts_with(['C', 'G'])
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// A link to a message. `workspace_url` is [`Identity::url`]; an export has none, and then Slack
/// finds the workspace from the reader's session.
pub fn permalink(workspace_url: Option<&str>, channel: &str, ts: Ts, parent: Option<Ts>) -> String {
    let base = workspace_url.filter(|url| !url.is_empty()).unwrap_or("https://slack.com");
    let link = format!("{}/archives/{channel}/p{}", base.trim_end_matches('/'), ts.micros());
    match parent {
        Some(parent) => format!("{link}?thread_ts={parent}&cid={channel}"),
        None => link,
    }
}
