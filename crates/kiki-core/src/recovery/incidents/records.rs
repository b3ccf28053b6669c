//! Each incident from its opening to a day after its end.
//!
//! | From         | When                          | To                                   |
//! |--------------|-------------------------------|--------------------------------------|
//! | nothing      | a sweep finds its root        | open                                 |
//! | open         | a person dismisses it         | acknowledged, or snoozed for a day   |
//! | dismissed    | its cause changes, or is undone | open, with the same message        |
//! | any          | no sweep finds its root       | ended                                |
//! | ended        | it is back with its first issue | open, with the same message        |
//! | ended        | its root holds up other work  | put aside, for a new incident        |
//!
//! A dismissal outlasts an end that was no cure.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use super::group::{Incident, root_in};
use crate::{
    recovery::{
        cause::Cause,
        company::{ById, Company, running},
        diagnosis::{Evidence, Stall},
        records::IssueRecords,
        results::Subject,
    },
    time::{DAY, Instant, readable},
};

const ENDED_KEPT: usize = 500;

/// By id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IncidentRecords(pub BTreeMap<String, IncidentRecord>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IncidentRecord {
    pub cause: Cause,
    pub headline: String,
    /// The issue that explained it, whose fate tells how it ended. Empty if there was none.
    pub issue: String,
    #[serde(default)]
    pub identifier: String,
    /// When it opened or came back.
    #[serde(default)]
    pub opened_at: Instant,
    pub attention: Attention,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_left_to_kiki: bool,
    /// The activity log has a line about it.
    pub logged: bool,
    /// The key of the Slack message that tells of it.
    pub alert: Option<String>,
    /// The same for the webhook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub webhook: Option<String>,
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
    /// Its issue was hidden, deleted or made private.
    OutOfSight,
}

/// Why an incident that people know of needs their attention again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Renewal {
    NewCause,
    Returned,
    /// No fallback is left.
    NeedsAPerson,
}

impl Ending {
    /// Why the incident is closed, if not because the work runs again.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Self::Resolved => None,
            Self::Exempted => Some("A board member exempted the issue."),
            Self::Superseded => {
                Some("The work is not moving yet, for another reason: see Kiki's page.")
            }
            Self::OutOfSight => Some("Kiki can no longer see the issue that this was about."),
        }
    }
}

impl Renewal {
    /// What is said before the headline.
    pub fn lead(self) -> &'static str {
        match self {
            Self::NewCause => "The cause has changed",
            Self::Returned => "It is back",
            Self::NeedsAPerson => "No fallback is left, so this needs a person",
        }
    }
}

impl Attention {
    pub fn snooze(by: String, now: Instant) -> Self {
        Self::Snoozed { by, until: now + DAY }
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

impl IncidentRecord {
    pub fn subject(&self) -> Subject {
        Subject { issue_id: self.issue.clone(), identifier: self.identifier.clone() }
    }

    pub fn is_unheeded(&self) -> bool {
        self.ended.is_none() && self.attention == Attention::Open
    }
}

impl IncidentRecords {
    pub fn open_incident(&mut self, id: &str) -> Option<&mut IncidentRecord> {
        self.0.get_mut(id).filter(|record| record.ended.is_none())
    }

    /// Opens each incident or brings it up to date, and returns those that need attention again.
    pub fn open(&mut self, company: &Company, incidents: &[Incident]) -> Vec<(String, Renewal)> {
        let renewed = |it: &Incident| Some((it.id.clone(), self.open_one(company, it)?));
        incidents.iter().filter_map(renewed).collect()
    }

    fn open_one(&mut self, company: &Company, incident: &Incident) -> Option<Renewal> {
        let cause = incident.cause();
        self.put_aside_if_another(incident);
        let record = self.0.entry(incident.id.clone()).or_insert_with(|| IncidentRecord {
            cause,
            headline: String::new(),
            issue: String::new(),
            identifier: String::new(),
            opened_at: company.now,
            attention: Attention::Open,
            is_left_to_kiki: false,
            logged: false,
            alert: None,
            webhook: None,
            ended: None,
        });
        let changed = record.cause != cause;
        let rested =
            matches!(record.attention, Attention::Snoozed { until, .. } if until <= company.now);
        let ended_at = record.ended.take().map(|(_, at)| at);
        record.opened_at = ended_at.map_or(record.opened_at, |_| company.now);
        // Work that ran and was then stopped again has a new trouble. One that only stirred has not.
        let last_run = incident.lead().and_then(|lead| lead.issue.last_run.as_ref());
        let is_anew = ended_at
            .is_some_and(|at| last_run.is_some_and(|run| run.ended_at >= Some(at)))
            && cause.stops_runs();
        if changed || rested || is_anew {
            record.attention = Attention::Open;
        }
        // One that is back within moments was never really over.
        let returned = ended_at.is_some_and(|at| company.is_long_ago(at));
        let was_left_to_kiki = record.is_left_to_kiki;
        // The restarts after a cure need no person either.
        record.is_left_to_kiki =
            incident.is_left_to_kiki || (was_left_to_kiki && incident.is_ending());
        let renewal = match record.attention {
            _ if changed => Some(Renewal::NewCause),
            Attention::Open if returned => Some(Renewal::Returned),
            _ => (was_left_to_kiki && !record.is_left_to_kiki).then_some(Renewal::NeedsAPerson),
        };
        record.logged &= renewal.is_none();
        record.cause = cause;
        record.headline = incident.headline(company);
        let lead = incident.lead().map_or(Subject::default(), |lead| lead.issue.into());
        (record.issue, record.identifier) = (lead.issue_id, lead.identifier);
        renewal
    }

    /// An ended incident keeps its record under another key, since its message may still need an edit.
    fn put_aside_if_another(&mut self, incident: &Incident) {
        let Some(record) = self.0.get(&incident.id) else { return };
        let is_the_same = incident.held.iter().any(|stall| stall.issue.id == record.issue)
            || (incident.held.is_empty() && record.issue.is_empty());
        if let Some((_, at)) = record.ended.filter(|_| !is_the_same) {
            let record = self.0.remove(&incident.id);
            self.0.extend(record.map(|record| (format!("{at}@{}", incident.id), record)));
        }
    }

    /// The issues that the company no longer lists, of incidents whose message may still change.
    pub fn unlisted_issues(&self, company: &Company) -> Vec<String> {
        let may_change =
            |it: &IncidentRecord| matches!(it.ended, None | Some((Ending::Superseded, _)));
        let open = self.0.iter().filter(|(_, it)| may_change(it));
        let named = open.flat_map(|(id, record)| issues_named(id, record));
        named.filter(|it| company.issue(it).is_none()).map(str::to_owned).collect()
    }

    /// Ends the incidents that were not found. `out_of_sight` are issues that Kiki may no longer see.
    pub fn close(
        &mut self,
        company: &Company,
        issues: &IssueRecords,
        stalls: &[Rc<Stall>],
        incidents: &[Incident],
        out_of_sight: &BTreeSet<String>,
    ) {
        let found: ById<&str, ()> = incidents.iter().map(|it| (it.id.as_str(), ())).collect();
        // A stand-in that finishes its issue after the failure holds nothing up.
        let is_finishing = |it: &Stall| {
            matches!(it.evidence(), Evidence::BeingFixed(fix) if fix.is_quiet)
                && running(it.issue).is_some()
        };
        let causes: ById<&str, Cause> = stalls
            .iter()
            .filter(|it| !is_finishing(it))
            .map(|it| (&*it.issue.id, it.cause()))
            .collect();
        for (id, record) in self.0.iter_mut().filter(|(id, _)| !found.contains_key(id.as_str())) {
            let issue = &record.issue;
            let may_reopen = issues.issues.get(issue).is_some_and(|it| it.may_reopen(company));
            let ending = match causes.get(issue.as_str()) {
                _ if issues_named(id, record).any(|it| out_of_sight.contains(it)) => {
                    Ending::OutOfSight
                }
                _ if company.exemptions.0.contains_key(issue) => Ending::Exempted,
                Some(cause) if cause.hides(record.cause) => Ending::Superseded,
                _ if may_reopen && record.ended.is_none() => continue,
                _ => Ending::Resolved,
            };
            let (known, at) = record.ended.get_or_insert((ending, company.now));
            *at = company.now.min(*at);
            if *known == Ending::Superseded {
                *known = ending;
            }
        }
        self.forget_the_old(company.now);
    }

    fn forget_the_old(&mut self, now: Instant) {
        let age = |record: &IncidentRecord| record.ended.map(|(_, at)| now - at);
        let mut ages: Vec<_> = self.0.values().filter_map(age).collect();
        ages.sort_unstable();
        // One that ended just now still has its message to edit.
        let too_old = ages.get(ENDED_KEPT).map_or(DAY, |age| (*age).clamp(1, DAY));
        self.0.retain(|_, record| age(record).is_none_or(|age| age < too_old));
    }
}

pub fn id_before_it_was_put_aside(key: &str) -> &str {
    key.split_once('@').filter(|(at, _)| at.parse::<Instant>().is_ok()).map_or(key, |(_, id)| id)
}

/// Its first issue, and its root.
fn issues_named<'a>(id: &'a str, record: &'a IncidentRecord) -> impl Iterator<Item = &'a str> {
    [record.issue.as_str()].into_iter().chain(root_in(id)).filter(|it| !it.is_empty())
}
