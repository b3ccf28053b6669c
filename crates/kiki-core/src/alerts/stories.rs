//! Which incidents are told together, and how often. Slack and the webhook both follow these rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    recovery::{
        Cause,
        diagnosis::PARKED_ALIKE,
        incidents::{Ending, IncidentRecord, IncidentRecords, REVIEWS},
    },
    time::{HOUR, Instant, MINUTE},
};

/// This many incidents at once become one summary.
const MANY: usize = 4;
/// An old backlog is diagnosed over several sweeps, and all of it belongs in one summary.
const SUMMARY_STAYS_OPEN: i64 = 5 * MINUTE;
/// The limit on new stories, and again on what follows them.
pub(super) const POSTS_PER_HOUR: u32 = 10;
const REPEAT_AFTER: i64 = 4 * HOUR;
const REPEATS: u32 = 2;

/// What one channel tells of one incident, or of many in a summary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Story {
    pub is_summary: bool,
    pub created_at: Instant,
    /// When it was posted or repeated, or last got something new to tell.
    pub told_at: Instant,
    pub repeats: u32,
}

/// A story as its channel keeps it.
pub(super) trait Message: From<Story> {
    const CAN_BE_EDITED: bool;

    /// Where an incident keeps the key of its message.
    fn key(incident: &IncidentRecord) -> Option<&String>;
    fn key_mut(incident: &mut IncidentRecord) -> &mut Option<String>;

    fn story(&self) -> &Story;
    fn story_mut(&mut self) -> &mut Story;
    /// The channel certainly does not have it yet.
    fn is_unsent(&self) -> bool;
    fn was_deleted(&self) -> bool;
}

impl Story {
    /// A hold, and work that an agent left behind, may be meant so, and are mentioned only once.
    pub(super) fn is_repeat_due(&self, now: Instant, id: &str, incident: &IncidentRecord) -> bool {
        let is_due = self.repeats < REPEATS && now - self.told_at >= REPEAT_AFTER;
        let is_told_once =
            matches!(incident.cause, Cause::OnHold | Cause::Unowned) || id == REVIEWS;
        is_due && incident.is_unheeded() && !is_told_once && !incident.is_left_to_kiki
    }

    /// What a repeat says first.
    pub(super) const STILL_OPEN: &str = "This is still open, and nobody has acknowledged it.";

    /// What the next repeat says last.
    pub(super) fn end_of_repeat(&self) -> &'static str {
        if self.repeats + 1 >= REPEATS { " Kiki will not ask again." } else { "" }
    }
}

/// It follows the clock, so that it rises after a reset, and goes on rising if the clock is set back.
pub(super) fn next_serial(last: &mut Option<i64>, now: Instant) -> i64 {
    *last.insert(last.map_or(now, |last| now.max(last + 1)))
}

/// `room` is what the hour's limit leaves.
pub(super) fn are_told_together(count: usize, room: usize) -> bool {
    count >= MANY || count > room
}

/// Gives each untold incident a message. Without room they wait, and so bunch up.
pub(super) fn assign<M: Message>(
    incidents: &mut IncidentRecords,
    messages: &mut BTreeMap<String, M>,
    last_serial: &mut Option<i64>,
    room: usize,
    now: Instant,
) {
    pass_messages_on(incidents, messages, now);
    // Messages that the channel never took are planned again, lest they all land at once.
    messages.retain(|_, message| !message.is_unsent());
    let untold = incidents.0.values_mut().filter_map(|incident| {
        M::key_mut(incident).take_if(|key| !messages.contains_key(key));
        (M::key(incident).is_none() && incident.is_unheeded()).then_some(incident)
    });
    let untold: Vec<&mut IncidentRecord> = untold.collect();
    if untold.is_empty() {
        return;
    }
    let growing = messages.iter_mut().find(|(_, message)| {
        let story = message.story();
        let recent = now - story.told_at < SUMMARY_STAYS_OPEN && now - story.created_at < HOUR;
        story.is_summary && !message.was_deleted() && recent
    });
    if let Some((key, summary)) = growing {
        // Where they cannot be added to it, they wait for the next summary.
        if M::CAN_BE_EDITED {
            summary.story_mut().told_at = now;
            untold.into_iter().for_each(|incident| *M::key_mut(incident) = Some(key.clone()));
        }
        return;
    }
    if room == 0 {
        return;
    }
    let is_summary = are_told_together(untold.len(), room);
    let serial = next_serial(last_serial, now);
    for (number, incident) in untold.into_iter().enumerate() {
        let key = format!("{serial}-{}", if is_summary { 0 } else { number });
        let story = Story { is_summary, created_at: now, told_at: now, repeats: 0 };
        messages.entry(key.clone()).or_insert(story.into());
        *M::key_mut(incident) = Some(key);
    }
}

/// Failures that turn out to be one outage are one story, and so are issues that turn out to be
/// parked for one reason. The new incident takes up a message of one that it has just replaced.
fn pass_messages_on<M: Message>(
    incidents: &mut IncidentRecords,
    messages: &BTreeMap<String, M>,
    now: Instant,
) {
    let heirs = incidents.0.iter().filter(|(_, it)| M::key(it).is_none() && it.ended.is_none());
    let heirs = heirs.filter_map(|(id, it)| match it.cause {
        Cause::ProviderOutage => Some((id.clone(), Cause::Failing)),
        _ => id.starts_with(PARKED_ALIKE).then(|| (id.clone(), Cause::Parked)),
    });
    for (heir, former_cause) in Vec::from_iter(heirs) {
        let giver = incidents.0.values_mut().find(|it| {
            let message = M::key(it).and_then(|key| messages.get(key));
            it.cause == former_cause
                && it.ended == Some((Ending::Superseded, now))
                && message.is_some_and(|message| !message.story().is_summary)
        });
        let key = giver.and_then(|giver| M::key_mut(giver).take());
        incidents.0.entry(heir).and_modify(|it| *M::key_mut(it) = key);
    }
}

/// The incidents of each message, with their ids.
pub(super) fn by_message<M: Message>(
    incidents: &IncidentRecords,
) -> BTreeMap<&str, Vec<(&str, &IncidentRecord)>> {
    let mut told: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (id, incident) in &incidents.0 {
        if let Some(key) = M::key(incident) {
            told.entry(key).or_default().push((id.as_str(), incident));
        }
    }
    told
}

/// Drops the messages of incidents that are forgotten.
pub(super) fn forget_the_old<M: Message>(
    incidents: &IncidentRecords,
    messages: &mut BTreeMap<String, M>,
) {
    let used: BTreeSet<_> = incidents.0.values().filter_map(M::key).collect();
    messages.retain(|key, _| used.contains(key));
}
