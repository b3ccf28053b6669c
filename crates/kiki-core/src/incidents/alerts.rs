//! Which Slack message tells of which incident, when it is repeated, and what a reaction does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Attention, Book, Incident};
use crate::{
    slack::Delivery,
    time::{DAY, HOUR, Instant, MINUTE},
};

/// This many new incidents at once become one summary.
const MANY: usize = 4;
/// An old backlog is diagnosed over several sweeps, and all of it belongs in one summary.
const SUMMARY_STAYS_OPEN: i64 = 5 * MINUTE;
const POSTS_PER_HOUR: u32 = 10;
const REPEAT_AFTER: i64 = 4 * HOUR;
const REPEATS: u32 = 2;
const POLLS_PER_JOB: usize = 10;
const REACTIONS_KEPT: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    pub is_summary: bool,
    pub created_at: Instant,
    /// When it was posted or repeated, or last got something new to tell.
    pub told_at: Instant,
    pub delivery: Delivery,
    pub repeats: u32,
    /// The repeat that is being posted.
    pub repeat: Delivery,
    /// Reactions that have had their effect, as `emoji user`. Polling shows them again and again.
    pub reactions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    pub due_at: Instant,
    pub delivery: Delivery,
}

impl Digest {
    pub fn first(now: Instant) -> Self {
        Self { due_at: now + 7 * DAY, delivery: Delivery::Unsent }
    }

    /// Weeks that were missed are skipped.
    pub fn next(&self, now: Instant) -> Self {
        Self::first(now - (now - self.due_at) % (7 * DAY))
    }
}

impl Alert {
    pub(super) fn renew(&mut self, now: Instant) {
        self.told_at = now;
    }

    pub fn finish_repeat(&mut self, now: Instant) {
        self.repeats += 1;
        self.repeat = Delivery::Unsent;
        self.told_at = now;
    }

    pub fn is_new(&self, reaction: &String) -> bool {
        !self.reactions.contains(reaction) && self.reactions.len() < REACTIONS_KEPT
    }
}

impl Incident {
    pub(super) fn is_unheeded(&self) -> bool {
        self.ended.is_none() && self.attention == Attention::Open
    }
}

impl Book {
    /// Gives each untold incident a message. Past the hour's ration they wait, and so bunch up.
    pub fn assign_alerts(&mut self, now: Instant) {
        // Messages that Slack never took are planned again, lest they all land at once.
        self.alerts.retain(|_, alert| alert.delivery != Delivery::Unsent);
        let alerts = &self.alerts;
        let untold = self.incidents.values_mut().filter_map(|incident| {
            incident.alert.take_if(|key| !alerts.contains_key(key));
            (incident.alert.is_none() && incident.is_unheeded()).then_some(incident)
        });
        let untold: Vec<&mut Incident> = untold.collect();
        if untold.is_empty() {
            return;
        }
        let growing = self.alerts.iter_mut().find(|(_, alert)| {
            let recent = now - alert.told_at < SUMMARY_STAYS_OPEN && now - alert.created_at < HOUR;
            alert.is_summary && alert.delivery != Delivery::Gone && recent
        });
        if let Some((key, summary)) = growing {
            summary.renew(now);
            untold.into_iter().for_each(|incident| incident.alert = Some(key.clone()));
            return;
        }
        let room = self.posts.left(POSTS_PER_HOUR);
        let is_summary = untold.len() >= MANY || untold.len() > room;
        for (number, incident) in untold.into_iter().enumerate().filter(|_| room > 0) {
            let key = format!("{now}-{}", if is_summary { 0 } else { number });
            let alert = Alert { is_summary, created_at: now, told_at: now, ..Alert::default() };
            self.alerts.entry(key.clone()).or_insert(alert);
            incident.alert = Some(key);
        }
    }

    /// The incidents of each message, with their ids.
    pub fn by_alert(&self) -> BTreeMap<&str, Vec<(&str, &Incident)>> {
        let mut told: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (id, incident) in &self.incidents {
            if let Some(key) = &incident.alert {
                told.entry(key).or_default().push((id.as_str(), incident));
            }
        }
        told
    }

    /// The keys of posted messages with an incident that passes the test.
    fn posted(&self, wanted: impl Fn(&Alert, &Incident) -> bool) -> Vec<String> {
        let found = self.by_alert().into_iter().filter(|(key, incidents)| {
            let alert = self.alerts.get(*key).filter(|alert| alert.delivery.sent().is_some());
            alert.is_some_and(|alert| incidents.iter().any(|(_, it)| wanted(alert, it)))
        });
        found.map(|(key, _)| key.to_owned()).collect()
    }

    pub fn repeats_due(&self, now: Instant) -> Vec<String> {
        let mut due = self.posted(|alert, incident| {
            incident.is_unheeded() && alert.repeats < REPEATS && now - alert.told_at >= REPEAT_AFTER
        });
        due.truncate(self.repeats.left(POSTS_PER_HOUR));
        due
    }

    /// Messages take turns by the clock, which needs no write.
    pub fn to_poll(&self, now: Instant) -> Vec<String> {
        let mut keys = self.posted(|_, incident| {
            incident.ended.is_none()
                && !matches!(incident.attention, Attention::Acknowledged { .. })
        });
        let first = ((now / MINUTE) as usize).wrapping_mul(POLLS_PER_JOB).checked_rem(keys.len());
        keys.rotate_left(first.unwrap_or(0));
        keys.truncate(POLLS_PER_JOB);
        keys
    }

    /// Applies a person's reaction to the message's open incidents, and says so if there were any.
    pub fn attend(&mut self, alert: &str, attention: &Attention) -> Option<String> {
        let told = self.incidents.values_mut().filter(|incident| {
            let acknowledged = matches!(incident.attention, Attention::Acknowledged { .. });
            incident.alert.as_deref() == Some(alert) && incident.ended.is_none() && !acknowledged
        });
        let attended = told.map(|incident| {
            incident.attention = attention.clone();
            incident.headline.clone()
        });
        let subject = match attended.collect::<Vec<_>>().as_slice() {
            [] => return None,
            [headline] => headline.clone(),
            many => format!("{} incidents", many.len()),
        };
        Some(format!("{subject}. {}", attention.describe()?))
    }
}
