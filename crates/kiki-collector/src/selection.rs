//! The channels that someone named, and how a name is matched.

use kiki_slack::Channel;
use unicode_normalization::UnicodeNormalization;

/// Channel names or ids. None stands for every public channel.
#[derive(Debug, Clone, Default)]
pub struct Selection(Vec<String>);

impl Selection {
    pub fn new(named: &[String]) -> Self {
        Self(named.iter().map(|name| name.trim().trim_start_matches('#').to_owned()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self, channel: &Channel) -> bool {
        self.0.iter().any(|name| is_called(channel, name))
    }

    /// The names that none of `channels` goes by.
    pub fn missing_from<'a>(
        &self,
        channels: impl IntoIterator<Item = &'a Channel> + Clone,
    ) -> Vec<&str> {
        let known = |name: &str| channels.clone().into_iter().any(|one| is_called(one, name));
        self.0.iter().map(String::as_str).filter(|name| !known(name)).collect()
    }
}

fn is_called(channel: &Channel, name: &str) -> bool {
    channel.id == name || fold(&channel.name) == fold(name)
}

/// One spelling for a name: macOS decomposes accents and Hangul, and people type capitals.
pub fn fold(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// Slack passes a group's direct messages off as a private channel, under such a name.
pub fn is_group_message(name: &str) -> bool {
    name.starts_with("mpdm-")
}
