//! What the webhook has been told, and so what it is owed.
//!
//! No text waits here. Each sweep compares the incidents with what was last said of them, so a
//! receiver that was down gets what matters now, and nothing that has since turned private.
//!
//! | Last said | Now                                   | Owed            |
//! |-----------|---------------------------------------|-----------------|
//! | nothing   | open, and not dismissed               | its opening     |
//! | open      | another cause, or no fallback is left | that change     |
//! | open      | unheeded for hours                    | a repeat        |
//! | open      | over                                  | its end         |
//! | over      | open, and not dismissed               | that it is back |
//!
//! What was said counts only for the address that took it. So a new address is told anew, and
//! trying one that fails loses nothing.

use std::collections::BTreeMap;

use kiki_wit::{types::HostError, webhook::Progress};
use serde::{Deserialize, Serialize};

use super::receiver::{Outcome, Receiver};
use crate::{
    alerts::{
        hourly::HourlyCount,
        stories::{self, Message, POSTS_PER_HOUR, Story, are_told_together, next_serial},
    },
    recovery::{
        Cause,
        incidents::{Ending, IncidentRecord, IncidentRecords, Renewal},
    },
    settings::WebhookFormat,
    text::fingerprint,
    time::{HOUR, Instant},
};

/// Discord and Telegram take only a few messages in quick succession.
const NOTICES_PER_SWEEP: usize = 5;
/// An incident that gave way to another cause is usually resolved soon, and its end waits for that.
const SUPERSEDED_END_WAITS: i64 = HOUR;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WebhookOutbox {
    /// A fingerprint of the present address.
    address: u32,
    pub receiver: Receiver,
    messages: BTreeMap<String, Told>,
    openings: HourlyCount,
    /// Every notice that is no opening.
    sequels: HourlyCount,
    last_serial: Option<i64>,
    /// The number and the notices of the batch that the host is sending.
    under_way: Option<(i64, Vec<Owed>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Told {
    story: Story,
    said: Option<Said>,
    /// A post of it got no answer.
    may_have_arrived: bool,
}

/// Of a summary, only `is_over` counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Said {
    address: u32,
    cause: Cause,
    is_left_to_kiki: bool,
    is_over: bool,
}

/// In the order in which they are sent. An end comes before the opening of an incident with its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Occasion {
    End,
    Opening,
    Renewal(Renewal),
    Repeat,
}

/// One notice, and what it will have said of each message's incidents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owed {
    pub(super) occasion: Occasion,
    said: Vec<(String, Said)>,
}

impl From<Story> for Told {
    fn from(story: Story) -> Self {
        Self { story, said: None, may_have_arrived: false }
    }
}

impl Message for Told {
    const CAN_BE_EDITED: bool = false;

    fn key(incident: &IncidentRecord) -> Option<&String> {
        incident.webhook.as_ref()
    }

    fn key_mut(incident: &mut IncidentRecord) -> &mut Option<String> {
        &mut incident.webhook
    }

    fn story(&self) -> &Story {
        &self.story
    }

    fn story_mut(&mut self) -> &mut Story {
        &mut self.story
    }

    fn is_unsent(&self) -> bool {
        self.said.is_none() && !self.may_have_arrived
    }

    fn was_deleted(&self) -> bool {
        false
    }
}

impl Told {
    fn owed(
        &self,
        now: Instant,
        address: u32,
        incidents: &[(&str, &IncidentRecord)],
    ) -> Option<(Occasion, Said)> {
        let is_over = incidents.iter().all(|(_, it)| {
            it.ended.is_some_and(|(how, at)| {
                how != Ending::Superseded || now - at >= SUPERSEDED_END_WAITS
            })
        });
        let (_, first) = incidents.first()?;
        let (cause, is_left_to_kiki) = (first.cause, first.is_left_to_kiki);
        let said = Said { address, cause, is_left_to_kiki, is_over };
        let is_unheeded = incidents.iter().any(|(_, it)| it.is_unheeded());
        let can_change = !self.story.is_summary && first.ended.is_none();
        let occasion = match self.said {
            Some(last) if last.address != address => is_unheeded.then_some(Occasion::Opening)?,
            Some(last) if last.is_over => {
                is_unheeded.then_some(Occasion::Renewal(Renewal::Returned))?
            }
            _ if is_over => Occasion::End,
            None => is_unheeded.then_some(Occasion::Opening)?,
            Some(last) if can_change && last.cause != said.cause => {
                Occasion::Renewal(Renewal::NewCause)
            }
            Some(last) if can_change && last.is_left_to_kiki && !said.is_left_to_kiki => {
                Occasion::Renewal(Renewal::NeedsAPerson)
            }
            Some(_) => {
                let is_due = incidents.iter().any(|(id, it)| self.story.is_repeat_due(now, id, it));
                is_due.then_some(Occasion::Repeat)?
            }
        };
        Some((occasion, said))
    }
}

impl WebhookOutbox {
    pub fn follow(&mut self, address: &str, format: WebhookFormat) {
        self.address = fingerprint(address);
        self.receiver.follow(address, format);
    }

    pub fn tidy(&mut self, now: Instant, incidents: &IncidentRecords) {
        stories::forget_the_old(incidents, &mut self.messages);
        self.openings.expire(now);
        self.sequels.expire(now);
    }

    /// A summary cannot be edited to show that one of its incidents has changed, so that one is
    /// told anew.
    pub fn leave_summary(&self, incident: &mut IncidentRecord) {
        let is_summary =
            |key: &mut String| self.messages.get(key).is_some_and(|it| it.story.is_summary);
        incident.webhook.take_if(is_summary);
    }

    /// The notices to send now.
    pub fn plan(&mut self, now: Instant, incidents: &mut IncidentRecords) -> Vec<Owed> {
        if self.under_way.is_some() || self.receiver.is_resting(now) {
            return Vec::new();
        }
        let room = self.openings.left(POSTS_PER_HOUR);
        stories::assign(incidents, &mut self.messages, &mut self.last_serial, room, now);
        let mut by_occasion = BTreeMap::<_, Vec<_>>::new();
        for (key, its) in stories::by_message::<Told>(incidents) {
            if let Some((occasion, said)) =
                self.messages.get(key).and_then(|it| it.owed(now, self.address, &its))
            {
                by_occasion.entry(occasion).or_default().push((key.to_owned(), said));
            }
        }
        let (mut notices, mut rooms) = (Vec::new(), [room, self.sequels.left(POSTS_PER_HOUR)]);
        for (occasion, said) in by_occasion {
            let room = &mut rooms[usize::from(occasion != Occasion::Opening)];
            let together = if are_told_together(said.len(), *room) { said.len() } else { 1 };
            for said in said.chunks(together).take(*room) {
                notices.push(Owed { occasion, said: said.to_vec() });
                *room -= 1;
            }
        }
        // A notice that the receiver will not take must not hold up the others.
        let first = self.receiver.refusals().checked_rem(notices.len());
        notices.rotate_left(first.unwrap_or(0));
        notices.truncate(NOTICES_PER_SWEEP);
        notices
    }

    /// The incidents that a notice is about, each with its id and its story.
    pub(super) fn subjects<'a>(
        &'a self,
        owed: &Owed,
        incidents: &'a IncidentRecords,
    ) -> Vec<(&'a str, &'a IncidentRecord, &'a Story)> {
        let by_message = stories::by_message::<Told>(incidents);
        let stories = owed.said.iter().filter_map(|(key, _)| {
            Some((by_message.get(key.as_str())?, &self.messages.get(key)?.story))
        });
        let all =
            stories.flat_map(|(its, story)| its.iter().map(move |(id, it)| (*id, *it, story)));
        let is_meant = |it: &IncidentRecord| match owed.occasion {
            Occasion::Opening | Occasion::Repeat => it.is_unheeded(),
            Occasion::Renewal(_) => it.ended.is_none(),
            Occasion::End => true,
        };
        all.filter(|(_, it, _)| is_meant(it)).collect()
    }

    /// Returns the batch's number. Save before the host starts on it.
    pub fn begin(&mut self, now: Instant, notices: Vec<Owed>) -> i64 {
        self.under_way.insert((next_serial(&mut self.last_serial, now), notices)).0
    }

    /// Takes in what came of the batch under way, if it has ended.
    pub fn collect(&mut self, now: Instant, progress_of: impl Fn(i64) -> Progress) {
        let Some((number, notices)) = self.under_way.clone() else { return };
        let outcomes = match progress_of(number) {
            Progress::UnderWay => return,
            Progress::Ended(outcomes) => outcomes,
            Progress::Forgotten => {
                vec![Err(HostError::OutcomeUnknown("Kiki was restarted".into())); notices.len()]
            }
        };
        self.under_way = None;
        for (notice, outcome) in notices.iter().zip(&outcomes) {
            self.settle(now, notice, outcome);
        }
        let is_its_answer =
            notices.iter().flat_map(|it| &it.said).all(|(_, it)| it.address == self.address);
        if let Some(last) = outcomes.last().filter(|_| is_its_answer) {
            self.receiver.note(now, last);
        }
    }

    fn settle(&mut self, now: Instant, Owed { occasion, said }: &Owed, outcome: &Outcome) {
        let was_accepted = Receiver::accepted(outcome);
        if was_accepted {
            let is_opening = *occasion == Occasion::Opening;
            if is_opening { &mut self.openings } else { &mut self.sequels }.spend(now);
        }
        for (key, said) in said {
            let Some(told) = self.messages.get_mut(key) else { continue };
            told.may_have_arrived |= matches!(outcome, Err(HostError::OutcomeUnknown(_)));
            if was_accepted {
                (told.said, told.story.told_at) = (Some(*said), now);
                told.story.repeats += u32::from(*occasion == Occasion::Repeat);
            }
        }
    }
}
