//! Each incident from its opening to a day after its end.
//!
//! | From         | When                          | To                                   |
//! |--------------|-------------------------------|--------------------------------------|
//! | nothing      | a sweep reports its root      | open                                 |
//! | open         | a person dismisses it         | acknowledged, or snoozed for a day   |
//! | dismissed    | its cause changes             | open, with the same message          |
//! | any          | no sweep reports its root     | ended                                |
//! | ended        | it is reported within a day   | as it was, with the same message     |

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Alert, Digest, Report};
use crate::{
    order::{Positions, ranked},
    reaper::{Cause, Finding, Ration, Scene},
    stored::Document,
    time::{DAY, Instant, readable},
};

const ENDED_KEPT: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Book {
    pub incidents: BTreeMap<String, Incident>,
    /// Slack messages, by key.
    pub alerts: BTreeMap<String, Alert>,
    pub posts: Ration,
    pub repeats: Ration,
    /// Lines for the activity log that got no answer.
    pub doubtful_lines: Ration,
    pub digest: Option<Digest>,
}

impl Document for Book {
    const KEY: &'static str = "incidents";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Incident {
    pub cause: Cause,
    pub headline: String,
    /// The issue that explained it, whose fate tells how it ended.
    pub issue: String,
    pub attention: Attention,
    /// The activity log has a line about it.
    pub logged: bool,
    /// The key of the message that tells of it.
    pub alert: Option<String>,
    pub ended: Option<(Ending, Instant)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Attention {
    Open,
    Acknowledged { by: String },
    Snoozed { by: String, until: Instant },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Resolved,
    Exempted,
    /// The work is still not moving, for a reason that is told elsewhere or needs no person.
    Superseded,
}

impl Attention {
    pub fn snooze(by: String, now: Instant) -> Self {
        Self::Snoozed { by, until: now + DAY }
    }

    /// What a reaction means, given who made it and when.
    pub fn from_emoji(emoji: &str) -> Option<fn(String, Instant) -> Self> {
        match emoji {
            "eyes" => Some(|by, _| Self::Acknowledged { by }),
            "zzz" => Some(Self::snooze),
            _ => None,
        }
    }

    /// A sentence in plain text, unless it is open.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::Open => None,
            Self::Acknowledged { by } => Some(format!("Acknowledged by {by}.")),
            Self::Snoozed { by, until } => {
                Some(format!("Snoozed by {by} until {}.", readable(*until)))
            }
        }
    }
}

impl Book {
    pub fn reconcile(&mut self, scene: &Scene, findings: &[Finding], reports: &[Report]) {
        let now = scene.now;
        for report in reports {
            self.open(report, now);
        }

        let reported = Positions::of(reports.iter().map(|report| &report.id));
        let found = Positions::of(findings.iter().map(|finding| &finding.issue.id));
        for (_, incident) in self.incidents.iter_mut().filter(|(id, _)| reported.get(id).is_none())
        {
            let ending = match &incident.issue {
                issue if scene.exemptions.0.contains_key(issue) => Ending::Exempted,
                // A cause that comes first only hides this one.
                issue
                    if found
                        .get(issue)
                        .is_some_and(|at| findings[at].cause() <= incident.cause) =>
                {
                    Ending::Superseded
                }
                _ => Ending::Resolved,
            };
            let (known, at) = incident.ended.get_or_insert((ending, now));
            *at = now.min(*at);
            if *known == Ending::Superseded {
                *known = ending;
            }
        }
        self.forget_the_old(now);
    }

    /// Opens the incident, or brings it up to date.
    pub fn open(&mut self, report: &Report, now: Instant) -> &mut Incident {
        let incident = self.incidents.entry(report.id.clone()).or_insert_with(|| Incident {
            cause: report.cause(),
            headline: String::new(),
            issue: String::new(),
            attention: Attention::Open,
            logged: false,
            alert: None,
            ended: None,
        });
        let changed = incident.cause != report.cause();
        let rested = matches!(incident.attention, Attention::Snoozed { until, .. } if until <= now);
        if changed || rested {
            incident.attention = Attention::Open;
        }
        let reopened = incident.ended.take().is_some();
        if changed || (reopened && incident.attention == Attention::Open) {
            incident.logged = false;
        }
        let alert = incident.alert.as_ref().and_then(|key| self.alerts.get_mut(key));
        if let Some(alert) = alert.filter(|_| changed || reopened) {
            alert.renew(now);
        }
        incident.cause = report.cause();
        incident.headline = report.headline();
        incident.issue.clone_from(&report.lead.issue.id);
        incident
    }

    fn forget_the_old(&mut self, now: Instant) {
        let age = |incident: &Incident| incident.ended.map(|(_, at)| now - at);
        let ages = ranked(self.incidents.values().filter_map(age), |age| [*age, 0, 0, 0]);
        // One that ended just now still has its message to mend.
        let too_old = ages.get(ENDED_KEPT).map_or(DAY, |age| (*age).clamp(1, DAY));
        self.incidents.retain(|_, incident| age(incident).is_none_or(|age| age < too_old));
        let used = Positions::of(self.incidents.values().filter_map(|it| it.alert.as_ref()));
        self.alerts.retain(|key, _| used.get(key).is_some());
        self.posts.expire(now);
        self.repeats.expire(now);
        self.doubtful_lines.expire(now);
    }

    pub fn open_incident(&mut self, id: &str) -> Option<&mut Incident> {
        self.incidents.get_mut(id).filter(|incident| incident.ended.is_none())
    }
}
