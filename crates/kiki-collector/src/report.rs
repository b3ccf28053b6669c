//! A reading as `--json` prints it and as the summary describes it.

use chrono::{DateTime, Offset, TimeZone};
use chrono_tz::Tz;
use kiki_signals::{Counts, HeatMap, Patch, Sighting, Summary, WEEKDAYS};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Failure;
use crate::reading::{Problem, Reading};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    pub counts: &'a Counts,
    pub rhythm: Rhythm,
    pub conventions: Vec<Rule>,
    /// What Kiki would make of this patch alone.
    pub profile: Summary,
    pub patch: &'a Patch,
    pub problems: &'a [Problem],
    pub notes: &'a [String],
    /// Whether Kiki confirmed the patch. Null without `--push`.
    pub pushed: Option<bool>,
}

impl<'a> Report<'a> {
    pub fn new(reading: &'a Reading, zone: Tz, pushed: Option<&Result<(), Failure>>) -> Self {
        let collection = &reading.collection;
        let offsets = offsets(zone);
        Self {
            counts: &collection.counts,
            rhythm: Rhythm::new(&collection.heat_map(&offsets), zone),
            conventions: reading.strong_conventions().map(Rule::from).collect(),
            profile: collection.patch.summary(&offsets),
            patch: &collection.patch,
            problems: &reading.problems,
            notes: &reading.notes,
            pushed: pushed.map(Result::is_ok),
        }
    }
}

/// A zone as `kiki-signals` takes it: the offset in seconds at a Unix time.
fn offsets(zone: Tz) -> impl Fn(i64) -> i32 {
    move |seconds| {
        let utc = DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc();
        zone.offset_from_utc_datetime(&utc).fix().local_minus_utc()
    }
}

/// When people wrote, over all that was read.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rhythm {
    pub time_zone: &'static str,
    /// Human messages in each hour from 00:00.
    pub by_hour: [u32; 24],
    /// Human messages on each day from Monday.
    pub by_day: [u32; 7],
    pub busiest_hour: Option<usize>,
    pub busiest_day: Option<&'static str>,
}

impl Rhythm {
    fn new(heat_map: &HeatMap, zone: Tz) -> Self {
        Self {
            time_zone: zone.name(),
            by_hour: heat_map.by_hour(),
            by_day: heat_map.by_day(),
            busiest_hour: heat_map.busiest_hour().map(|(hour, _)| hour),
            busiest_day: heat_map.busiest_day().map(|(day, _)| WEEKDAYS[day]),
        }
    }
}

/// A sentence that seems to state a team rule. It binds nobody until a board member approves it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub text: String,
    /// The channel's id.
    pub channel: String,
    pub channel_name: String,
    pub ts: String,
    pub link: String,
}

impl From<&Sighting> for Rule {
    fn from(sighting: &Sighting) -> Self {
        Self {
            text: sighting.text.clone(),
            channel: sighting.channel.clone(),
            channel_name: sighting.channel_name.clone(),
            ts: sighting.ts.to_string(),
            link: sighting.link(),
        }
    }
}
