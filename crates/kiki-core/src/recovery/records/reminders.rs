//! The reminders that one agent has had about one issue since its last progress.
//!
//! | Phase        | After                        | Kiki                  | Next phase       |
//! |--------------|------------------------------|-----------------------|------------------|
//! | `Reminding`  | `stallAfter`, under a limit  | reminds               | `Reminding`      |
//! | `Reminding`  | `stallAfter`, at a limit     | escalates             | `Escalated`      |
//! | `Escalated`  | `cooldown`                   | reminds               | `Retried(1)`     |
//! | `Retried(n)` | `stallAfter` + 2ⁿ `cooldown` | reminds               | `Retried(n + 1)` |
//!
//! A response sets `unanswered` to zero and keeps the phase. Progress deletes the count.
//! A wake that the host declines leaves all of this as it was and only delays the next try.

use serde::{Deserialize, Serialize};

use crate::{
    settings::Reaper,
    time::{DAY, Instant, doubled},
};

const LONGEST_REST: i64 = 7 * DAY;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    #[default]
    Reminding,
    Escalated,
    Retried(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reminders {
    pub agent: String,
    pub phase: Phase,
    /// Reminders since the agent's last response, the latest included.
    pub unanswered: u32,
    pub sent: u32,
    /// The latest reminder or escalation.
    pub last_at: Instant,
    /// A failure can no longer take the latest reminder back: it has, or a probe has followed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refunded: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declined: Option<Declined>,
    /// How many reminders in a row Paperclip took, and then cancelled before their run executed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_put_off: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Declined {
    pub at: Instant,
    pub times: u32,
    pub reason: String,
    /// It will pass by itself, as when the host could not be asked.
    pub transient: bool,
}

impl Reminders {
    pub fn is_escalated(&self) -> bool {
        self.phase != Phase::Reminding
    }

    pub fn must_escalate(&self, settings: &Reaper) -> bool {
        let at_limit = self.unanswered >= settings.limit || self.sent >= settings.no_progress_limit;
        at_limit && !self.is_escalated()
    }

    /// The agent answers, yet the issue gets nowhere.
    pub fn lacks_progress(&self, settings: &Reaper) -> bool {
        self.sent >= settings.no_progress_limit && self.unanswered < settings.limit.min(self.sent)
    }

    /// Whether the stall goes on, however recently a run ended.
    pub fn is_open(&self, settings: &Reaper) -> bool {
        self.unanswered > 0 || self.lacks_progress(settings) || self.declined.is_some()
    }

    /// Whether further reminders are unlikely to help.
    pub fn needs_a_person(&self) -> bool {
        let unreachable = |declined: &Declined| !declined.transient || declined.times >= 3;
        self.is_escalated() || self.declined.as_ref().is_some_and(unreachable)
    }

    /// The earliest time for the next reminder or the escalation.
    pub fn rests_until(&self, settings: &Reaper) -> Instant {
        let (stall_after, cooldown) = (settings.stall_after.0, settings.cooldown.0);
        let rest = match self.phase {
            Phase::Reminding => stall_after,
            Phase::Escalated => cooldown,
            Phase::Retried(round) => stall_after + doubled(cooldown, round, LONGEST_REST),
        };
        let retry_at = self.declined.as_ref().map(|declined| {
            let first_wait = if declined.transient { stall_after } else { cooldown };
            declined.at + doubled(first_wait, declined.times.saturating_sub(1), LONGEST_REST)
        });
        (self.last_at + rest).max(retry_at.unwrap_or(0))
    }

    pub fn remind(&mut self, now: Instant) {
        self.phase = match self.phase {
            Phase::Reminding => Phase::Reminding,
            Phase::Escalated => Phase::Retried(1),
            Phase::Retried(round) => Phase::Retried(round + 1),
        };
        self.unanswered += 1;
        self.sent += 1;
        self.last_at = now;
        self.refunded = false;
        self.declined = None;
    }

    pub(super) fn escalate(&mut self, now: Instant) {
        self.phase = Phase::Escalated;
        self.last_at = now;
    }

    pub(super) fn decline(&mut self, now: Instant, reason: String, transient: bool) {
        let earlier = self.declined.take().filter(|declined| declined.transient == transient);
        let times = earlier.map_or(1, |declined| declined.times + 1);
        self.declined = Some(Declined { at: now, times, reason, transient });
    }

    /// The latest reminder's run was cancelled before it executed, which is a decline after the fact.
    pub(super) fn put_off(&mut self, at: Instant, code: Option<&str>) {
        if !self.refunded && self.sent > 0 {
            self.refund();
            let times = *self.runs_put_off.insert(self.runs_put_off.unwrap_or(0) + 1);
            let reason = format!("its run was cancelled with {:?}", code.unwrap_or("no reason"));
            self.declined = Some(Declined { at, times, reason, transient: true });
            self.refunded = true;
        }
    }

    /// A run that began at this time shows that Paperclip admits wakes again.
    pub(super) fn admit(&mut self, started_at: Instant) {
        self.declined.take_if(|declined| started_at > declined.at);
        self.runs_put_off.take_if(|_| started_at >= self.last_at);
    }

    pub(super) fn refund(&mut self) {
        if !self.refunded && !self.is_escalated() && self.sent > 0 {
            self.unanswered = self.unanswered.saturating_sub(1);
            self.sent -= 1;
            self.refunded = true;
        }
    }
}
