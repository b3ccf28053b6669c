//! From a channel as an operator typed it to one that the bot is in.

use kiki_core::{
    quote::Readers,
    slack::{Joined, channel_reference},
};
use kiki_slack::{Channel, Error, is_channel_id};

use super::Gateway;

/// Ten thousand channels, within the 20 calls a minute that Slack allows.
const MOST_PAGES: usize = 10;

impl Gateway {
    /// The id of a channel to post in. Once found it is remembered, even through a rename.
    pub fn channel(&self, typed: &str) -> Result<String, Error> {
        if let Some(Ok(joined)) = self.memory.borrow().channels.get(typed) {
            return Ok(joined.id.clone());
        }
        let wanted = channel_reference(typed);
        match self.remember(typed, self.find_channel(typed)) {
            // An id can be posted to even while Slack will not describe it.
            Err(error) if is_channel_id(wanted) && !error.is_about_channel() => Ok(wanted.into()),
            found => found,
        }
    }

    /// Who reads the channel with this id, as of the last check.
    pub fn readers(&self, channel: &str) -> Readers {
        let unasked = self.memory.borrow().channels.iter().find_map(|(typed, joined)| {
            let joined = joined.as_ref().ok()?;
            (joined.id == channel && joined.is_shared.is_none()).then(|| typed.clone())
        });
        if let Some(typed) = unasked {
            // After a failure it stays unknown, and so counts as shared.
            let _ = self.remember(&typed, self.client().channel(channel));
        }
        self.memory.borrow().readers(channel)
    }

    /// As [`Self::readers`], but it asks Slack about a channel that no setting names any more.
    pub fn readers_of_any(&self, channel: &str) -> Readers {
        if self.memory.borrow().channels.values().flatten().any(|it| it.id == channel) {
            return self.readers(channel);
        }
        match self.client().channel(channel) {
            Ok(it) if !it.is_ext_shared && !it.is_pending_ext_shared => Readers::Colleagues,
            _ => Readers::Outsiders,
        }
    }

    /// Any channel that the bot can see, joined or not, by name, `#name`, id or link.
    pub fn find_channel(&self, typed: &str) -> Result<Channel, Error> {
        let wanted = channel_reference(typed);
        if is_channel_id(wanted) {
            match self.client().channel(wanted) {
                // A name typed in capitals looks like an id.
                Err(Error::ChannelNotFound) => {}
                found => return found,
            }
        }
        let name = wanted.to_lowercase();
        let mut channels = self.channels()?.iter();
        let found = channels.find(|each| each.id == wanted || each.name.to_lowercase() == name);
        found.cloned().ok_or(Error::ChannelNotFound)
    }

    /// Every unarchived channel that the bot can see, read at most once in a hook. A listing that
    /// was cut short is an error, never a shorter list.
    pub fn channels(&self) -> Result<&[Channel], Error> {
        let listing = self.listing.get_or_init(|| match self.list(true) {
            // Without `groups:read`, the public ones are all that it can see.
            Err(Error::MissingScope(_)) => self.list(false),
            listing => listing,
        });
        listing.as_deref().map_err(Error::clone)
    }

    fn list(&self, private: bool) -> Result<Vec<Channel>, Error> {
        let (mut channels, mut cursor) = (Vec::new(), None);
        for _ in 0..MOST_PAGES {
            let page = self.client().channels(private, cursor.as_deref())?;
            channels.extend(page.items);
            cursor = page.next;
            if cursor.is_none() {
                return Ok(channels);
            }
        }
        Err(Error::TooManyChannels)
    }

    pub(super) fn remember(
        &self,
        typed: &str,
        found: Result<Channel, Error>,
    ) -> Result<String, Error> {
        let joined = found.and_then(|channel| match channel {
            Channel { is_archived: true, .. } => Err(Error::Archived),
            Channel { is_member: false, .. } => Err(Error::NotInChannel),
            Channel { id, name, is_ext_shared, is_pending_ext_shared, .. } => {
                Ok(Joined { id, name, is_shared: Some(is_ext_shared || is_pending_ext_shared) })
            }
        });
        // Other failures say nothing about the channel.
        if joined.as_ref().err().is_none_or(Error::is_about_channel) {
            let entry = joined.clone().map_err(|error| error.to_string());
            self.memory.borrow_mut().channels.insert(typed.to_owned(), entry);
        }
        joined.map(|joined| joined.id)
    }
}
