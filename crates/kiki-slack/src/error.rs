//! What can go wrong with a call. Each message says what to mend, and none quotes a reply's body.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no token to send, for this reason.
    #[error("Slack was not called: {0}")]
    NoToken(String),
    /// Nothing was sent.
    #[error("Slack cannot be reached ({0}). Check the network and Slack's address.")]
    Unreachable(String),
    /// The call was sent and no usable answer came: a write may have been applied.
    #[error("Slack gave no usable answer ({0}). Check Slack's status page and its address.")]
    NoAnswer(String),
    #[error("Slack's rate limit was reached. It asks for a wait of {seconds} s.")]
    RateLimited { seconds: u32 },
    #[error("Slack refused the token ({0}). Copy the Bot User OAuth Token from the app's page.")]
    BadToken(String),
    #[error("The Slack app lacks the scope {0}. Add it and reinstall the app.")]
    MissingScope(String),
    #[error("The bot is not in the channel. Invite it there with /invite.")]
    NotInChannel,
    #[error("Slack has no such channel. Check the name; if it is private, invite the bot to it.")]
    ChannelNotFound,
    #[error("The channel is archived. Unarchive it or choose another.")]
    Archived,
    #[error("The workspace has too many channels to search by name. Give the channel's id.")]
    TooManyChannels,
    /// The message, thread or user does not exist, or no longer does.
    #[error("Slack cannot find it ({0}).")]
    Gone(String),
    /// Any other `ok: false`, with Slack's code.
    #[error("Slack refused the call ({0}).")]
    Refused(String),
}

impl Error {
    /// Whether a write that failed this way may have been applied all the same.
    pub fn may_have_applied(&self) -> bool {
        matches!(self, Self::NoAnswer(_))
    }

    /// Whether the fault lies with one channel, so that calls about others can go on.
    pub fn is_about_channel(&self) -> bool {
        matches!(
            self,
            Self::NotInChannel | Self::ChannelNotFound | Self::Archived | Self::TooManyChannels
        )
    }

    pub(crate) fn from_code(code: &str, needed: &str, retry_after: u32) -> Self {
        let named = || identifier(code);
        match code {
            "ratelimited" | "rate_limited" => Self::RateLimited { seconds: retry_after },
            "not_authed"
            | "invalid_auth"
            | "token_revoked"
            | "token_expired"
            | "account_inactive"
            | "not_allowed_token_type" => Self::BadToken(named()),
            "missing_scope" => Self::MissingScope(identifier(needed)),
            "not_in_channel" => Self::NotInChannel,
            "channel_not_found" => Self::ChannelNotFound,
            "is_archived" => Self::Archived,
            "message_not_found" | "thread_not_found" | "user_not_found" | "user_not_visible" => {
                Self::Gone(named())
            }
            "internal_error" | "fatal_error" | "request_timeout" | "service_unavailable" => {
                Self::NoAnswer(named())
            }
            _ => Self::Refused(named()),
        }
    }
}

/// Codes and scopes are short and have no `-`, so a proxy that echoes a token cannot get it shown.
fn identifier(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_:.,".contains(c);
    let shown = (1..=100).contains(&text.len()) && text.chars().all(plain);
    if shown { text } else { "unnamed" }.to_owned()
}
