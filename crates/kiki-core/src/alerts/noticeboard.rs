//! The incidents that people know of: which Slack message tells of each, and when it is repeated.

use std::collections::{BTreeMap, BTreeSet};

use kiki_slack::Ts;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{digest::Digest, hourly::HourlyCount};
use crate::{
    recovery::{
        Cause, Remedy,
        diagnosis::PARKED_ALIKE,
        incidents::{Attention, Ending, IncidentRecord, IncidentRecords, REVIEWS},
        results::Outbox,
    },
    references,
    slack::{Delivery, Sent},
    stored::Document,
    time::{HOUR, Instant, MINUTE},
};

/// This many new incidents at once become one summary.
const MANY: usize = 4;
/// An old backlog is diagnosed over several sweeps, and all of it belongs in one summary.
const SUMMARY_STAYS_OPEN: i64 = 5 * MINUTE;
pub(super) const POSTS_PER_HOUR: u32 = 10;
const REPEAT_AFTER: i64 = 4 * HOUR;
const REPEATS: u32 = 2;
const POLLS_PER_JOB: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Noticeboard {
    pub incidents: IncidentRecords,
    /// Slack messages, by key.
    pub alerts: BTreeMap<String, Alert>,
    pub posts: HourlyCount,
    /// Replies in threads that no person asked for.
    pub repeats: HourlyCount,
    /// Lines for the activity log that got no answer.
    pub doubtful_lines: HourlyCount,
    pub digest: Option<Digest>,
    /// The alert channel, as typed, in which the messages of open incidents are known to be.
    #[serde(default)]
    pub channel: Option<String>,
    /// Remedies that responders asked for, until each has been pressed.
    #[serde(default)]
    pub asks: Vec<Ask>,
    #[serde(default)]
    pub news: Outbox,
    /// The number in the latest key of a message or a reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_serial: Option<i64>,
}

impl Document for Noticeboard {
    const KEY: &'static str = "incidents";
    const VERSION: u32 = 3;

    fn migrate(from: u32, mut data: Value) -> serde_json::Result<Value> {
        // An ask's text is a person's answer.
        let fields = data.as_object_mut().into_iter().flatten().filter(|_| from == 2);
        fields
            .filter(|(key, _)| *key != "asks")
            .for_each(|(_, it)| references::add_to_sentences(it));
        let alerts = data.get_mut("alerts").and_then(Value::as_object_mut).into_iter().flatten();
        for alert in alerts.filter_map(|(_, alert)| alert.as_object_mut()) {
            if let Some(told) = alert.remove("mendTold").filter(Value::is_array) {
                alert.insert(
                    "fixTold".into(),
                    json!([told[0], if told[1] == true { 2 } else { 0 }]),
                );
            }
        }
        Ok(data)
    }
}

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
    /// What the message offers as Slack shows it now.
    #[serde(default)]
    pub named: Named,
    /// The last reply in its thread that has been read.
    #[serde(default)]
    pub read_until: Option<Ts>,
    /// Replies that have yet to be posted. An edit notifies nobody.
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The start and the stage of the fix that the thread last heard of.
    #[serde(default)]
    pub fix_told: Option<(Instant, u8)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    /// What `:wrench:` applies.
    pub remedy: Option<Remedy>,
    pub situation: Option<String>,
    /// Markup that leads to the incident on Kiki's page.
    pub page: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub id: String,
    pub alert: String,
    pub incident: String,
    /// The responder's name.
    pub by: String,
    pub remedy: Remedy,
    pub text: Option<String>,
    pub situation: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub key: String,
    /// Markup.
    pub text: String,
    pub delivery: Delivery,
}

impl Alert {
    pub fn finish_repeat(&mut self, now: Instant) {
        self.repeats += 1;
        self.repeat = Delivery::Unsent;
        self.told_at = now;
    }
}

/// It follows the clock, so that it rises after a reset, and goes on rising if the clock is set back.
pub(super) fn next_serial(last: &mut Option<i64>, now: Instant) -> i64 {
    *last.insert(last.map_or(now, |last| now.max(last + 1)))
}

impl Noticeboard {
    pub fn alert(&mut self, key: &str) -> &mut Alert {
        self.alerts.entry(key.to_owned()).or_default()
    }

    /// Whether a message tells of this incident alone.
    pub fn has_own_message(&self, incident: &str) -> bool {
        let key = self.incidents.0.get(incident).and_then(|record| record.alert.as_ref());
        key.and_then(|key| self.alerts.get(key)).is_some_and(|alert| !alert.is_summary)
    }

    /// A reply that waits to be posted, with its message's key and place.
    pub fn next_note(&self) -> Option<(String, Sent, Note)> {
        self.alerts.iter().find_map(|(key, alert)| {
            Some((key.clone(), alert.delivery.sent()?.clone(), alert.notes.first()?.clone()))
        })
    }

    /// Drops the messages of incidents that are forgotten, and counts older than an hour.
    pub fn tidy(&mut self, now: Instant) {
        let used: BTreeSet<_> =
            self.incidents.0.values().filter_map(|it| it.alert.as_ref()).collect();
        self.alerts.retain(|key, _| used.contains(key));
        self.posts.expire(now);
        self.repeats.expire(now);
        self.doubtful_lines.expire(now);
    }

    /// Incidents that nobody has heeded are told again in the channel with this id.
    pub fn move_to(&mut self, typed: &str, id: &str) {
        self.channel = Some(typed.to_owned());
        for record in self.incidents.0.values_mut().filter(|record| record.is_unheeded()) {
            let is_elsewhere = |key: &mut String| {
                let sent = self.alerts.get(key).and_then(|alert| alert.delivery.sent());
                sent.is_some_and(|sent| sent.channel != id)
            };
            record.alert.take_if(is_elsewhere);
        }
    }

    /// Gives each untold incident a message. Past the hour's limit they wait, and so bunch up.
    pub fn assign_alerts(&mut self, now: Instant) {
        self.pass_messages_on(now);
        // Messages that Slack never took are planned again, lest they all land at once.
        self.alerts.retain(|_, alert| alert.delivery != Delivery::Unsent);
        let alerts = &self.alerts;
        let untold = self.incidents.0.values_mut().filter_map(|incident| {
            incident.alert.take_if(|key| !alerts.contains_key(key));
            (incident.alert.is_none() && incident.is_unheeded()).then_some(incident)
        });
        let untold: Vec<&mut IncidentRecord> = untold.collect();
        if untold.is_empty() {
            return;
        }
        let growing = self.alerts.iter_mut().find(|(_, alert)| {
            let recent = now - alert.told_at < SUMMARY_STAYS_OPEN && now - alert.created_at < HOUR;
            alert.is_summary && alert.delivery != Delivery::Gone && recent
        });
        if let Some((key, summary)) = growing {
            summary.told_at = now;
            untold.into_iter().for_each(|incident| incident.alert = Some(key.clone()));
            return;
        }
        let room = self.posts.left(POSTS_PER_HOUR);
        if room == 0 {
            return;
        }
        let is_summary = untold.len() >= MANY || untold.len() > room;
        let serial = next_serial(&mut self.last_serial, now);
        for (number, incident) in untold.into_iter().enumerate() {
            let key = format!("{serial}-{}", if is_summary { 0 } else { number });
            let alert = Alert { is_summary, created_at: now, told_at: now, ..Alert::default() };
            self.alerts.entry(key.clone()).or_insert(alert);
            incident.alert = Some(key);
        }
    }

    /// Failures that turn out to be one outage are one story, and so are issues that turn out to be
    /// parked for one reason. The new incident takes up a message of one that it has just replaced.
    fn pass_messages_on(&mut self, now: Instant) {
        let heirs =
            self.incidents.0.iter().filter(|(_, it)| it.alert.is_none() && it.ended.is_none());
        let heirs = heirs.filter_map(|(id, it)| match it.cause {
            Cause::ProviderOutage => Some((id.clone(), Cause::Failing)),
            _ => id.starts_with(PARKED_ALIKE).then(|| (id.clone(), Cause::Parked)),
        });
        for (heir, former_cause) in Vec::from_iter(heirs) {
            let alerts = &self.alerts;
            let giver = self.incidents.0.values_mut().find(|it| {
                let alert = it.alert.as_ref().and_then(|key| alerts.get(key));
                it.cause == former_cause
                    && it.ended == Some((Ending::Superseded, now))
                    && alert.is_some_and(|alert| !alert.is_summary)
            });
            let key = giver.and_then(|giver| giver.alert.take());
            self.incidents.0.entry(heir).and_modify(|it| it.alert = key);
        }
    }

    /// The incidents of each message, with their ids.
    pub fn by_alert(&self) -> BTreeMap<&str, Vec<(&str, &IncidentRecord)>> {
        let mut told: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (id, incident) in &self.incidents.0 {
            if let Some(key) = &incident.alert {
                told.entry(key).or_default().push((id.as_str(), incident));
            }
        }
        told
    }

    /// The keys of posted messages with an incident that passes the test.
    fn posted(&self, wanted: impl Fn(&Alert, &str, &IncidentRecord) -> bool) -> Vec<String> {
        let found = self.by_alert().into_iter().filter(|(key, incidents)| {
            let alert = self.alerts.get(*key).filter(|alert| alert.delivery.sent().is_some());
            alert.is_some_and(|alert| incidents.iter().any(|(id, it)| wanted(alert, id, it)))
        });
        found.map(|(key, _)| key.to_owned()).collect()
    }

    /// A hold, and work that an agent left behind, may be meant so, and are mentioned only once.
    pub fn repeats_due(&self, now: Instant) -> Vec<String> {
        let mut due = self.posted(|alert, id, incident| {
            let is_due = alert.repeats < REPEATS && now - alert.told_at >= REPEAT_AFTER;
            let is_told_once =
                matches!(incident.cause, Cause::OnHold | Cause::Unowned) || id == REVIEWS;
            is_due && incident.is_unheeded() && !is_told_once && !incident.is_left_to_kiki
        });
        due.truncate(self.repeats.left(POSTS_PER_HOUR));
        due
    }

    /// Messages take turns by the clock, which needs no write.
    pub fn to_poll(&self, now: Instant, has_responders: bool) -> Vec<String> {
        let mut keys = self.posted(|alert, _, incident| {
            let is_acknowledged = matches!(incident.attention, Attention::Acknowledged { .. });
            incident.ended.is_none() && (!is_acknowledged || (has_responders && !alert.is_summary))
        });
        let first = ((now / MINUTE) as usize).wrapping_mul(POLLS_PER_JOB).checked_rem(keys.len());
        keys.rotate_left(first.unwrap_or(0));
        keys.truncate(POLLS_PER_JOB);
        keys
    }
}
