//! No reminder comes early, beyond a limit or within a cooldown, and an issue is handed over once.

use std::collections::HashMap;

use super::progress::{Progress, Purpose, wake};
use super::{Checker, Promised};
use crate::bindings::tracker::{Actor, Change};
use crate::journal::{Entry, Fact};
use crate::time::{DAY, SECOND, Span};

const LONGEST_COOLDOWN: i64 = 7 * DAY;
/// Writes within a hook take a few milliseconds.
const LEEWAY: i64 = SECOND;

#[derive(Default)]
pub struct Limits {
    progress: Progress,
    issues: HashMap<String, Pursuit>,
    last_life: HashMap<String, i64>,
    private_since: HashMap<String, i64>,
}

/// Kiki's dealings with an issue since its last progress.
#[derive(Default)]
struct Pursuit {
    agents: HashMap<String, Reminders>,
    handed_over: bool,
}

#[derive(Default)]
struct Reminders {
    unanswered: usize,
    total: usize,
    cooldowns: u32,
    last_tried: Option<i64>,
    last_admitted: Option<i64>,
    /// No probe has followed the latest reminder, so a run that fails may be that reminder's.
    refundable: bool,
    run_failed: bool,
}

impl Checker for Limits {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        // A fix that a setting starts clears no limit.
        let is_by_setting =
            |id: &&str| wake(entry).is_some() && promised.mandates.are_by_setting(id);
        if let Some(id) = self.progress.see(entry).filter(|id| !is_by_setting(id)) {
            self.issues.remove(id);
        }
        match &entry.fact {
            Fact::StateReplaced => self.issues.clear(),
            Fact::FixBegan(fix) if fix.by != "Kiki" => {
                self.issues.retain(|id, _| !fix.issues.contains(id))
            }
            Fact::PrivacyIs(true) => {
                self.private_since.insert(entry.issue_id()?.into(), entry.clock);
            }
            // Kiki keeps nothing for long about an issue that it may not see.
            Fact::PrivacyIs(false) => {
                let id = entry.issue_id()?;
                if entry.clock - self.private_since.remove(id)? >= promised.memory {
                    self.issues.remove(id);
                }
            }
            _ => {}
        }
        let issue = entry.issue.as_ref()?;
        let assignee = issue.agent()?;
        let pursuit = self.issues.entry(issue.id.clone()).or_default();
        let reminders = pursuit.agents.entry(assignee.into()).or_default();
        let mut lives = || _ = self.last_life.insert(issue.id.clone(), entry.clock);
        match (&entry.fact, wake(entry)) {
            (Fact::Changed { by: Actor::Person(_), change: Change::Comment | Change::Work }, _) => {
                lives()
            }
            (
                Fact::Changed { by: Actor::Agent(agent), change: Change::Comment | Change::Work },
                _,
            ) if agent == assignee => {
                lives();
                reminders.unanswered = 0;
            }
            (
                Fact::Changed {
                    by: Actor::Person(_) | Actor::Agent(_),
                    change: Change::Status(_) | Change::Assignee(_),
                },
                _,
            ) => lives(),
            (Fact::RunEnded { error, executed, by_person, .. }, _) => {
                if *executed || *by_person {
                    lives();
                }
                reminders.run_failed |= (error.is_some() || !executed) && reminders.refundable;
            }
            (_, Some((Purpose::Probe | Purpose::Restart, _))) => reminders.refundable = false,
            (Fact::Updated { assignee: Some(_), .. }, _)
                if entry.hook_name == "heartbeat" && !promised.mandates.cover(entry) =>
            {
                let again = std::mem::replace(&mut pursuit.handed_over, true);
                return again.then(|| "handed over twice without progress".into());
            }
            (_, Some((purpose @ (Purpose::Reminder | Purpose::HandOver), admitted))) => {
                if reminders.run_failed {
                    reminders.refund();
                }
                let quiet = self.last_life.get(&issue.id).map(|at| entry.clock - at);
                let early = quiet.filter(|quiet| quiet + LEEWAY < promised.stall_after);
                let early = early.filter(|_| purpose == Purpose::Reminder);
                let complaint = reminders.add(entry.clock, admitted, promised);
                return complaint
                    .or(early.map(|it| format!("reminded after only {} of quiet", Span(it))));
            }
            _ => {}
        }
        None
    }
}

impl Reminders {
    fn add(&mut self, now: i64, admitted: bool, promised: &Promised) -> Option<String> {
        let spent = self.unanswered >= promised.limit || self.total >= promised.no_progress_limit;
        let cooldown = promised.cooldown.saturating_mul(1 << self.cooldowns.min(32));
        let waits = [
            (self.last_admitted.filter(|_| spent), cooldown.min(LONGEST_COOLDOWN)),
            // Even a wake that the host refused is not tried again at once.
            (self.last_tried.replace(now), promised.stall_after.min(promised.cooldown)),
        ];
        let mut waits = waits.into_iter().filter_map(|(last, wait)| Some((now - last?, wait)));
        let complaint =
            waits.find(|(waited, wait)| waited + LEEWAY < *wait).map(|(waited, wait)| {
                let (waited, wait, Reminders { total, unanswered, .. }) =
                    (Span(waited), Span(wait), &*self);
                format!(
                    "a reminder {waited} after the last, where {wait} is due after {total} without \
                 progress, {unanswered} of them unanswered"
                )
            });
        if admitted {
            (self.last_admitted, self.refundable, self.run_failed) = (Some(now), true, false);
            self.unanswered += 1;
            self.total += 1;
            self.cooldowns += u32::from(spent);
        }
        complaint
    }

    /// A run that failed or was put off costs the agent nothing.
    fn refund(&mut self) {
        (self.refundable, self.run_failed) = (false, false);
        self.unanswered = self.unanswered.saturating_sub(1);
        self.total = self.total.saturating_sub(1);
        self.cooldowns = self.cooldowns.saturating_sub(1);
    }
}
