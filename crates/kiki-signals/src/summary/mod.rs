//! Reads a profile: the patterns that have enough evidence, in the team's time zone.

mod evidence;
mod finding;
mod habits;
mod rhythm;
mod topics;

use std::collections::BTreeMap;

use chrono::DateTime;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Profile, Zone, convention_id, profile::day::DAY_SECONDS};
use evidence::{Evidence, History};
pub use finding::{Area, Finding, Language, Pattern, WEEKDAYS};
pub use rhythm::HeatMap;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The human messages that the profile rests on.
    pub messages: u64,
    pub channels: usize,
    /// As YYYY-MM-DD, in UTC.
    pub oldest_day: Option<String>,
    /// Patterns fade counting back from this day.
    pub newest_day: Option<String>,
    pub heat_map: HeatMap,
    pub patterns: Vec<Pattern>,
    /// Newest first.
    pub conventions: Vec<Convention>,
}

/// A candidate rule, and the newest message that states it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Convention {
    pub id: String,
    pub text: String,
    pub channel: String,
    pub channel_name: String,
    pub ts: String,
    pub link: String,
    /// The messages that state it, up to 20.
    pub count: u64,
    pub confidence: f64,
    /// Most sentences of its kind are no rule.
    pub weak: bool,
}

impl Profile {
    pub fn summary(&self, zone: Zone) -> Summary {
        let history = History::of(self);
        let mut patterns = habits::communication(&history);
        patterns.extend(rhythm::patterns(&history, zone));
        patterns.extend(habits::decisions(&history));
        patterns.extend(topics::patterns(self, &history));
        let date =
            |seconds| DateTime::from_timestamp(seconds, 0).map(|at| at.date_naive().to_string());
        Summary {
            messages: self.messages(),
            channels: self.channels.len(),
            oldest_day: self.period().and_then(|(start, _)| date(start)),
            newest_day: self.period().and_then(|(_, end)| date(end - 1)),
            heat_map: HeatMap::of(self.days().map(|(n, day)| (n, &day.half_hours[..])), zone),
            patterns,
            conventions: self.candidates(),
        }
    }

    /// The candidate conventions, newest first. They lose confidence with age, but stay.
    pub fn candidates(&self) -> Vec<Convention> {
        let history = History::of(self);
        let mut found: Vec<(Convention, Evidence)> = Vec::new();
        let mut places = BTreeMap::new();
        for sighting in &self.conventions {
            let id = convention_id(&sighting.text);
            let place = *places.entry(id.clone()).or_insert_with(|| {
                let convention = Convention {
                    id,
                    text: sighting.text.clone(),
                    channel: sighting.channel.clone(),
                    channel_name: sighting.channel_name.clone(),
                    ts: sighting.ts.to_string(),
                    link: sighting.link(),
                    count: 0,
                    confidence: 0.0,
                    weak: true,
                };
                found.push((convention, Evidence::default()));
                found.len() - 1
            });
            found[place].0.weak &= sighting.weak;
            found[place].1.add(1, history.weight((sighting.ts.seconds() / DAY_SECONDS) as u32));
        }
        // One fresh message says as much for a convention as ten do for a pattern.
        let rated = |(convention, seen): (Convention, Evidence)| Convention {
            count: seen.count,
            confidence: Evidence { weight: seen.weight * 10.0, ..seen }.confidence(),
            ..convention
        };
        found.into_iter().map(rated).collect()
    }
}
