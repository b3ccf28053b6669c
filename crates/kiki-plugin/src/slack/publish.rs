//! Posting a message once. Slack has no idempotency key, so Kiki saves its intent, marks the
//! message, and after an unclear result looks for the mark before it tries again.

use kiki_core::{
    quote,
    slack::{Delivery, Sent},
    stored::Document,
    text::fingerprint,
    time::{Instant, MINUTE, SECOND},
};
use kiki_slack::{Error, Metadata, Post, Ts, Window};
use kiki_wit::context;
use serde_json::json;

use super::Gateway;
use crate::{Failure, failure::CouldNot, sentences::with_names, store::Stored};

/// How far apart Kiki's clock and Slack's may be for the search of a busy channel.
const SKEW: i64 = 10 * MINUTE;
/// How long a post that got no answer may still be on its way.
const IN_TRANSIT: i64 = 30 * SECOND;
const MOST_PAGES: usize = 10;

#[derive(Clone, Copy)]
pub struct Outgoing<'a> {
    /// An id, from [`Gateway::channel`] or from the parent's [`Sent`].
    pub channel: &'a str,
    pub thread: Option<Ts>,
    /// One word, such as `incident`.
    pub kind: &'a str,
    /// Names this message among all of its kind that the company will ever send.
    pub key: &'a str,
    /// Markup: see [`kiki_slack::text`]. Its references and quotes are resolved as it is sent.
    pub text: &'a str,
}

/// A stored document and the place in it of one message's [`Delivery`].
trait Slot {
    fn delivery(&mut self) -> &mut Delivery;
    fn keep(&mut self, delivery: Delivery) -> Result<(), Failure>;
}

impl<T: Document, F: Fn(&mut T) -> &mut Delivery> Slot for (&mut Stored<T>, F) {
    fn delivery(&mut self) -> &mut Delivery {
        self.1(self.0)
    }

    fn keep(&mut self, delivery: Delivery) -> Result<(), Failure> {
        *self.delivery() = delivery;
        self.0.save()
    }
}

/// What is done when Slack does not have the message.
type IfMissing = fn(&Gateway, &mut dyn Slot, Outgoing, &str) -> Result<Result<(), Error>, Failure>;

impl Gateway {
    /// Makes Slack show this text: posts it once, later edits it if the text differs, and otherwise
    /// calls nothing. It saves `document` around each step.
    ///
    /// The outer error is the store's: stop. The inner one is Slack's, and is already in the
    /// status: go on, and call again in a later hook.
    pub fn publish<T: Document>(
        &self,
        document: &mut Stored<T>,
        delivery: impl Fn(&mut T) -> &mut Delivery,
        message: Outgoing,
    ) -> Result<Result<(), Error>, Failure> {
        self.advance(&mut (document, delivery), message, Self::post)
    }

    /// As [`Self::publish`], for a text that only takes back an earlier one. If that never
    /// arrived, nothing is posted.
    pub fn retract<T: Document>(
        &self,
        document: &mut Stored<T>,
        delivery: impl Fn(&mut T) -> &mut Delivery,
        message: Outgoing,
    ) -> Result<Result<(), Error>, Failure> {
        let give_up: IfMissing = |_, slot, _, _| slot.keep(Delivery::Gone).map(Ok);
        self.advance(&mut (document, delivery), message, give_up)
    }

    fn advance(
        &self,
        slot: &mut dyn Slot,
        message: Outgoing,
        if_missing: IfMissing,
    ) -> Result<Result<(), Error>, Failure> {
        if slot.delivery().shows(message.text) {
            return Ok(Ok(()));
        }
        let named = with_names(message.text).could_not("read an issue")?;
        let shown = &quote::outside(&named, self.readers(message.channel));
        let next = match slot.delivery().clone() {
            Delivery::Unsent | Delivery::Gone => return if_missing(self, slot, message, shown),
            Delivery::Posted(sent) => self.edit(sent, message.text, shown),
            Delivery::Intended { channel, at, text } => match self.search(&channel, at, message) {
                Ok(Some(ts)) => {
                    self.memory.borrow_mut().forgive("chat.postMessage");
                    Ok(Delivery::Posted(Sent { channel, ts, text }))
                }
                Ok(None) if (context::now() - at).abs() < IN_TRANSIT => {
                    Err(Error::NoAnswer("an earlier post may still arrive".into()))
                }
                Ok(None) => return if_missing(self, slot, message, shown),
                Err(Error::Gone(_)) => Ok(Delivery::Gone),
                // The operator has given up that channel for another.
                Err(error) if error.is_about_channel() && channel != message.channel => {
                    return if_missing(self, slot, message, shown);
                }
                Err(error) => Err(error),
            },
        };
        match next {
            Ok(next) => slot.keep(next).and_then(|()| self.advance(slot, message, if_missing)),
            Err(error) => Ok(Err(error)),
        }
    }

    fn post(
        &self,
        slot: &mut dyn Slot,
        message: Outgoing,
        shown: &str,
    ) -> Result<Result<(), Error>, Failure> {
        if let Err(error) = self.may_call("chat.postMessage") {
            return Ok(Err(error));
        }
        let (channel, text) = (message.channel.to_owned(), fingerprint(message.text));
        slot.keep(Delivery::Intended { channel: channel.clone(), at: context::now(), text })?;
        let posted = self.client().post(Post {
            channel: &channel,
            text: shown,
            thread: message.thread,
            metadata: Some(&mark(message)),
        });
        match &posted {
            Ok(ts) => slot.keep(Delivery::Posted(Sent { channel, ts: *ts, text }))?,
            Err(Error::Gone(_)) => slot.keep(Delivery::Gone)?,
            Err(error) if error.may_have_applied() => {}
            Err(_) => slot.keep(Delivery::Unsent)?,
        }
        Ok(posted.map(drop))
    }

    fn edit(&self, sent: Sent, text: &str, shown: &str) -> Result<Delivery, Error> {
        match self.client().update(&sent.channel, sent.ts, shown) {
            Ok(()) => {}
            Err(Error::Gone(_)) => return Ok(Delivery::Gone),
            // No retry can help, and the thread can still be written to.
            Err(Error::Refused(code))
                if matches!(&*code, "edit_window_closed" | "cant_update_message") =>
            {
                self.memory.borrow_mut().forgive("chat.update");
            }
            Err(error) => return Err(error),
        }
        Ok(Delivery::Posted(Sent { text: fingerprint(text), ..sent }))
    }

    /// The first page needs no trust in the clock and nearly always settles it. Only if it does
    /// not reach the time of the post is that time searched.
    fn search(&self, channel: &str, at: Instant, message: Outgoing) -> Result<Option<Ts>, Error> {
        let (bot, mark) = (self.fresh_identity()?, mark(message));
        let [oldest, latest] = [at - SKEW, at + SKEW].map(|at| Some(Ts::from_millis(at)));
        let (mut window, mut cursor) = (Window::default(), None::<String>);
        for page_number in 0..MOST_PAGES {
            let page = match message.thread {
                Some(parent) => self.client().replies(channel, parent, window, cursor.as_deref()),
                None => self.client().history(channel, window, cursor.as_deref()),
            }?;
            // Anyone can copy a mark, so the author counts too.
            let found = page.items.iter().find(|each| {
                let by_kiki = each.user == bot.user_id
                    || (!each.bot_id.is_empty() && each.bot_id == bot.bot_id);
                by_kiki && each.metadata.as_deref() == Some(&mark)
            });
            let went_past =
                message.thread.is_none() && page.items.iter().any(|each| Some(each.ts) < oldest);
            if found.is_some() || page.next.is_none() || went_past {
                return Ok(found.map(|found| found.ts));
            }
            (window, cursor) = (Window { oldest, latest }, page.next.filter(|_| page_number > 0));
        }
        Err(Error::NoAnswer("the channel is too busy to search for an earlier post".into()))
    }
}

fn mark(message: Outgoing) -> Metadata {
    Metadata {
        event_type: format!("kiki_{}", message.kind),
        event_payload: json!({ "company": context::company_id(), "key": message.key }),
    }
}
