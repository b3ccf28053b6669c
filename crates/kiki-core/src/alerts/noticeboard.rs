//! The incidents that people know of: which Slack message tells of each, and what the webhook was told.

use std::collections::BTreeMap;

use kiki_slack::Ts;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    digest::Digest,
    hourly::HourlyCount,
    stories::{self, Message, POSTS_PER_HOUR, Story},
    webhook::WebhookOutbox,
};
use crate::{
    recovery::{
        Remedy,
        incidents::{Attention, IncidentRecord, IncidentRecords},
        results::Outbox,
    },
    references,
    slack::{Delivery, Sent},
    stored::Document,
    time::{Instant, MINUTE},
};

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
    #[serde(default)]
    pub webhook: WebhookOutbox,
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
    #[serde(flatten)]
    pub story: Story,
    pub delivery: Delivery,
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
        self.story.repeats += 1;
        self.repeat = Delivery::Unsent;
        self.story.told_at = now;
    }
}

impl From<Story> for Alert {
    fn from(story: Story) -> Self {
        Self { story, ..Self::default() }
    }
}

impl Message for Alert {
    const CAN_BE_EDITED: bool = true;

    fn key(incident: &IncidentRecord) -> Option<&String> {
        incident.alert.as_ref()
    }

    fn key_mut(incident: &mut IncidentRecord) -> &mut Option<String> {
        &mut incident.alert
    }

    fn story(&self) -> &Story {
        &self.story
    }

    fn story_mut(&mut self) -> &mut Story {
        &mut self.story
    }

    fn is_unsent(&self) -> bool {
        self.delivery == Delivery::Unsent
    }

    fn was_deleted(&self) -> bool {
        self.delivery == Delivery::Gone
    }
}

impl Noticeboard {
    pub fn alert(&mut self, key: &str) -> &mut Alert {
        self.alerts.entry(key.to_owned()).or_default()
    }

    /// Whether a message tells of this incident alone.
    pub fn has_own_message(&self, incident: &str) -> bool {
        let key = self.incidents.0.get(incident).and_then(|record| record.alert.as_ref());
        key.and_then(|key| self.alerts.get(key)).is_some_and(|alert| !alert.story.is_summary)
    }

    /// A reply that waits to be posted, with its message's key and place.
    pub fn next_note(&self) -> Option<(String, Sent, Note)> {
        self.alerts.iter().find_map(|(key, alert)| {
            Some((key.clone(), alert.delivery.sent()?.clone(), alert.notes.first()?.clone()))
        })
    }

    /// Drops the messages of incidents that are forgotten, and counts older than an hour.
    pub fn tidy(&mut self, now: Instant) {
        stories::forget_the_old(&self.incidents, &mut self.alerts);
        self.webhook.tidy(now, &self.incidents);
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

    pub fn assign_alerts(&mut self, now: Instant) {
        let room = self.posts.left(POSTS_PER_HOUR);
        stories::assign(&mut self.incidents, &mut self.alerts, &mut self.last_serial, room, now);
    }

    /// The incidents of each message, with their ids.
    pub fn by_alert(&self) -> BTreeMap<&str, Vec<(&str, &IncidentRecord)>> {
        stories::by_message::<Alert>(&self.incidents)
    }

    /// The keys of posted messages with an incident that passes the test.
    fn posted(&self, wanted: impl Fn(&Alert, &str, &IncidentRecord) -> bool) -> Vec<String> {
        let found = self.by_alert().into_iter().filter(|(key, incidents)| {
            let alert = self.alerts.get(*key).filter(|alert| alert.delivery.sent().is_some());
            alert.is_some_and(|alert| incidents.iter().any(|(id, it)| wanted(alert, id, it)))
        });
        found.map(|(key, _)| key.to_owned()).collect()
    }

    pub fn repeats_due(&self, now: Instant) -> Vec<String> {
        let mut due =
            self.posted(|alert, id, incident| alert.story.is_repeat_due(now, id, incident));
        due.truncate(self.repeats.left(POSTS_PER_HOUR));
        due
    }

    /// Messages take turns by the clock, which needs no write.
    pub fn to_poll(&self, now: Instant, has_responders: bool) -> Vec<String> {
        let mut keys = self.posted(|alert, _, incident| {
            let is_acknowledged = matches!(incident.attention, Attention::Acknowledged { .. });
            incident.ended.is_none()
                && (!is_acknowledged || (has_responders && !alert.story.is_summary))
        });
        let first = ((now / MINUTE) as usize).wrapping_mul(POLLS_PER_JOB).checked_rem(keys.len());
        keys.rotate_left(first.unwrap_or(0));
        keys.truncate(POLLS_PER_JOB);
        keys
    }
}
