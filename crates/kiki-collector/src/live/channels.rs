//! Which channels are read: the public ones that the bot has joined, or else those named.

use kiki_slack::{Channel, Error, is_channel_id};

use super::Slack;
use crate::failure::Failure;
use crate::reading::Problem;
use crate::selection::{Selection, is_group_message};

const DOING: &str = "listing channels";

#[derive(Clone, Default)]
pub struct Found {
    /// In the order of their names.
    pub channels: Vec<Channel>,
    /// Named channels that Slack does not show.
    pub problems: Vec<Problem>,
}

impl Slack<'_> {
    pub fn channels(&self, selection: &Selection) -> Result<Found, Failure> {
        let mut channels = self.list(false)?;
        let mut why_missing = Error::ChannelNotFound.to_string();
        // Listing private channels takes a scope that a team may have withheld.
        if !selection.missing_from(&channels).is_empty() {
            match self.list(true) {
                Ok(with_private) => channels = with_private,
                Err(Failure::Slack(error @ Error::MissingScope(_))) => {
                    why_missing = format!("It is not a public channel. {error}");
                }
                Err(failure) => return Err(failure),
            }
        }
        // Archived channels are in neither list, but can be looked up by id.
        for id in selection.missing_from(&channels).into_iter().filter(|id| is_channel_id(id)) {
            match self.call(DOING, |client| client.channel(id)) {
                Ok(channel) => channels.push(channel),
                Err(Failure::Slack(Error::ChannelNotFound | Error::MissingScope(_))) => {}
                Err(failure) => return Err(failure),
            }
        }
        channels.retain(|channel| {
            let by_default = selection.is_empty() && channel.is_member && !channel.is_private;
            (by_default || selection.names(channel)) && !is_group_message(&channel.name)
        });
        channels.sort_by(|a, b| (&a.name, &a.id).cmp(&(&b.name, &b.id)));
        channels.dedup_by(|a, b| a.id == b.id);
        let missing = selection.missing_from(&channels).into_iter();
        let problems = missing.map(|name| Problem::in_channel(name, &why_missing)).collect();
        Ok(Found { channels, problems })
    }

    fn list(&self, private: bool) -> Result<Vec<Channel>, Failure> {
        self.all(DOING, |client, cursor| client.channels(private, cursor))
    }
}
