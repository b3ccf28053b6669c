//! What a proposal's thread and issue are owed, and when they are worth reading.

use super::{
    Decider, Hitch, Proposal, State,
    note::{Note, Topic},
    wording,
};
use crate::{
    errand::Remark,
    slack::Delivery,
    time::{DAY, HOUR, Instant, MINUTE},
};

const OVERDUE_AFTER: i64 = 3 * DAY;
/// How long Kiki tries to put a reason on the issue.
const REMARK_LAPSES: i64 = DAY;

impl Proposal {
    /// The mark in Slack of the message that had this many before it.
    pub fn message_key(&self, number: u32) -> String {
        match number {
            0 => self.issue.clone(),
            _ => format!("{}#{number}", self.issue),
        }
    }

    /// Adds a note for the thread, unless it has one on this topic or there is no thread.
    pub fn say(&mut self, topic: Topic, text: String) {
        if self.message.sent().is_some() && self.notes.iter().all(|note| note.topic != topic) {
            self.notes.push(Note { topic, text, delivery: Delivery::Unsent });
        }
    }

    pub fn hold(&mut self, why: Option<Hitch>) {
        let State::Pending { hitch, .. } = &mut self.state else { return };
        *hitch = why.clone();
        match why {
            Some(why @ Hitch::Conflict) => self.say(Topic::Conflict, wording::hitch_note(&why)),
            Some(why @ Hitch::Tracker(_)) => self.say(Topic::Tracker, wording::hitch_note(&why)),
            Some(Hitch::ReactionsCut) | None => {}
        }
    }

    /// Call it when the reactions have just been read, and decide nothing.
    pub fn mention_if_overdue(&mut self, now: Instant) {
        if now - self.seen.changed_at.unwrap_or(self.proposed_at) >= OVERDUE_AFTER {
            self.say(Topic::Overdue, wording::OVERDUE.into());
        }
    }

    /// A new text is posted even if it was decided first, since Slack was promised it.
    pub fn awaits_post(&self, now: Instant) -> bool {
        let is_wanted = self.is_pending() || (self.seen.reposts > 0 && self.decider().is_some());
        self.message == Delivery::Unsent
            && is_wanted
            && !self.is_withheld
            && self.seen.may_post(now)
    }

    /// Once the outcome is in the thread, no change of wording or settings edits the message again.
    pub fn is_finished_in_slack(&self) -> bool {
        let told = |note: &Note| note.topic == Topic::Outcome && note.delivery.shows(&note.text);
        self.message == Delivery::Gone || self.notes.iter().any(told)
    }

    pub fn owes_reason_on_issue(&self, now: Instant) -> bool {
        let is_recent = self.settled().is_some_and(|(at, _)| now - at < REMARK_LAPSES);
        is_recent && self.reason_on_issue != Remark::Made && !self.is_withheld
    }

    /// Whether each job has to read the issue. Nothing is said of one that was not just read.
    pub fn is_watched(&self, now: Instant) -> bool {
        self.is_pending()
            || (self.went_ahead() && self.work.as_ref().is_none_or(|it| it.is_worth_following(now)))
            || self.awaits_post(now)
            || (self.message != Delivery::Unsent && !self.is_finished_in_slack())
            || self.owes_reason_on_issue(now)
    }

    /// The Slack user whose replies in the thread are the reason.
    pub fn decider_in_thread(&self) -> Option<&str> {
        match self.decider()? {
            Decider::Slack { id, .. } => self.message.sent().map(|_| id.as_str()),
            Decider::Board { .. } => None,
        }
    }

    /// People often react first and explain afterwards, in several replies, above all when they say no.
    pub fn awaits_reason(&self, now: Instant) -> bool {
        let patience = if self.was_turned_down() { HOUR } else { 5 * MINUTE };
        let is_recent = self.settled().is_some_and(|(at, _)| (at..at + patience).contains(&now));
        is_recent && self.decider_in_thread().is_some()
    }
}
