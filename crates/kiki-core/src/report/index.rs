//! The saved report: where its stalls, incidents and exemptions lie, and how they are looked up.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    shelf::{Class, Item, Query, Reader, Shelf, Unreadable},
    views::Report,
};
use crate::{
    api::recovery::{ExemptIssue, Incident, IncidentState, IssueRef, Page, Stall},
    recovery::{Cause, incidents::id_for_root},
    settings::Mode,
    stored::Document,
    time::{Instant, MINUTE},
};

const ISSUE_IDS_KEPT: usize = 20;
const ISSUES_KEPT: usize = 3;
/// What a page may take for each item of its `limit`.
const BYTES_FOR_AN_ITEM: usize = 1_950;
const USUAL_PAGE: usize = 50;
const LONGEST_PAGE: usize = 200;
const LONGEST_SEARCH: usize = 200;

/// It can be made again at any time, so a damaged one is simply replaced.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Index {
    /// The mode in which it was made. None until a report has been saved.
    pub mode: Option<Mode>,
    stalls: Shelf,
    incidents: Shelf,
    exempt: Shelf,
}

impl Document for Index {
    const KEY: &'static str = "report";
    const VERSION: u32 = 2;

    /// The chunks of an older report lack fields, so it is made again.
    fn migrate(_: u32, _: serde_json::Value) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(Self::default())
    }
}

pub type OfOneIssue = (Vec<Stall>, Vec<Incident>, Vec<ExemptIssue>);

/// What a paged route was asked for.
#[derive(Default)]
pub struct Filter {
    pub cause: Option<Cause>,
    /// True for stalls that only wait or are on hold, and false for the others.
    pub waiting: Option<bool>,
    /// Only the stalls that are in no incident.
    pub ungrouped: bool,
    /// The id of an issue or of an incident.
    pub key: Option<String>,
    /// In lower case. Each must occur.
    pub words: Vec<String>,
    pub offset: usize,
    pub limit: usize,
}

impl Filter {
    /// The error is a sentence that names the parameter.
    pub fn parse<'a>(query: impl Fn(&str) -> Option<&'a str>) -> Result<Self, String> {
        let given = |name| query(name).map(str::trim).filter(|value| !value.is_empty());
        let invalid = |name, must| format!("The query's {name} must be {must}.");
        let limit = given("limit").map_or(Some(USUAL_PAGE), |it| it.parse().ok());
        let limit = limit.filter(|limit| (1..=LONGEST_PAGE).contains(limit));
        let offset = given("cursor").map_or(Some(0), |it| it.parse().ok());
        let cause = given("cause").map(|it| serde_json::from_value(it.into())).transpose();
        let words = given("q").unwrap_or_default();
        if words.chars().count() > LONGEST_SEARCH {
            return Err(invalid("q", format!("at most {LONGEST_SEARCH} characters")));
        }
        Ok(Self {
            cause: cause
                .map_err(|_| invalid("cause", "a cause, such as silent or hung-run".into()))?,
            waiting: given("waiting")
                .map(str::parse)
                .transpose()
                .map_err(|_| invalid("waiting", "true or false".into()))?,
            ungrouped: given("incidentId") == Some("none"),
            key: given("incidentId").filter(|id| *id != "none").map(str::to_owned),
            words: words.split_whitespace().map(str::to_lowercase).collect(),
            offset: offset
                .ok_or_else(|| invalid("cursor", "the next of an earlier page".into()))?,
            limit: limit.ok_or_else(|| {
                invalid("limit", format!("a whole number from 1 to {LONGEST_PAGE}"))
            })?,
        })
    }

    pub fn about(id: &str) -> Self {
        Self { key: Some(id.to_owned()), limit: usize::MAX, ..Self::default() }
    }

    /// Ends a page of long items early. The next page goes on from there.
    pub fn shorten<T: Serialize>(&self, page: &mut Page<T>) {
        let mut room = self.limit.max(USUAL_PAGE) * BYTES_FOR_AN_ITEM;
        let overflows = |item: &T| {
            let bytes = serde_json::to_vec(item).map_or(0, |text| text.len());
            room = room.saturating_sub(bytes);
            room == 0
        };
        if let Some(fitting) = page.items.iter().position(overflows).map(|it| it.max(1)) {
            page.items.truncate(fitting);
            page.next =
                Some(self.offset + fitting).filter(|it| *it < page.total).map(|it| it.to_string());
        }
    }

    fn fits(&self, (cause, is_grouped): Class) -> bool {
        self.cause.is_none_or(|wanted| cause == Some(wanted))
            && self.waiting.is_none_or(|wanted| cause.is_some_and(|it| it.is_stuck() != wanted))
            && !(self.ungrouped && is_grouped)
    }

    fn finds<'a>(&self, issues: impl IntoIterator<Item = &'a IssueRef>, other: &[&str]) -> bool {
        let names = issues.into_iter().map(|it| format!("{} {}", it.identifier, it.title));
        let text = names.chain([other.join(" ")]).collect::<Vec<_>>().join(" ").to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }

    fn page<T: Item>(
        &self,
        shelf: &Shelf,
        search: &dyn Fn(&T) -> bool,
        read: Reader,
    ) -> Result<Page<T>, Unreadable> {
        let query = Query {
            class: &|class| self.fits(class),
            key: self.key.as_deref(),
            search: Some(search).filter(|_| !self.words.is_empty()),
            offset: self.offset,
            limit: self.limit,
        };
        shelf.page(&query, read)
    }
}

impl Index {
    /// Takes in a report, and returns the keys and texts to write before the index itself.
    pub fn refill(&mut self, report: &Report) -> Vec<(String, String)> {
        let mut incidents = report.incidents.clone();
        incidents.sort_by_key(|incident| incident.state != IncidentState::Open);
        for incident in &mut incidents {
            incident.issue_ids.truncate(ISSUE_IDS_KEPT);
            incident.issues.truncate(ISSUES_KEPT);
        }
        let mut writes = Vec::new();
        self.mode = Some(report.mode);
        self.stalls = self.stalls.refill(&report.stalls, &mut writes);
        self.incidents = self.incidents.refill(&incidents, &mut writes);
        self.exempt = self.exempt.refill(&report.exempt, &mut writes);
        writes
    }

    /// Checks one chunk. They take turns by the clock, so a damaged one heals by itself.
    pub fn inspect(&mut self, now: Instant, read: Reader) {
        let minute = (now / MINUTE) as usize;
        match minute % 3 {
            0 => self.stalls.inspect::<Stall>(minute / 3, read),
            1 => self.incidents.inspect::<Incident>(minute / 3, read),
            _ => self.exempt.inspect::<ExemptIssue>(minute / 3, read),
        }
    }

    pub fn stalls(&self, filter: &Filter, read: Reader) -> Result<Page<Stall>, Unreadable> {
        let search = |it: &Stall| filter.finds([&it.issue], &[&it.diagnosis.agent_name]);
        filter.page(&self.stalls, &search, read)
    }

    /// Words find an incident by its headline, its root, its agent, or any issue that it holds up.
    pub fn incidents(&self, filter: &Filter, read: Reader) -> Result<Page<Incident>, Unreadable> {
        let mut by_stall = BTreeSet::new();
        if !filter.words.is_empty() {
            let all =
                Filter { words: filter.words.clone(), limit: usize::MAX, ..Filter::default() };
            by_stall
                .extend(self.stalls(&all, read)?.items.into_iter().filter_map(|it| it.incident_id));
        }
        let search = |it: &Incident| {
            by_stall.contains(&it.id)
                || filter.finds(&it.root_issue, &[&it.headline, &it.diagnosis.agent_name])
        };
        filter.page(&self.incidents, &search, read)
    }

    /// One issue's stall, the incidents that hold it up or have it as their root, and its exemption.
    pub fn about_issue(&self, id: &str, read: Reader) -> Result<OfOneIssue, Unreadable> {
        let stalls = self.stalls(&Filter::about(id), read)?.items;
        let as_root = id_for_root(id);
        let ids: BTreeSet<_> =
            stalls.iter().filter_map(|it| it.incident_id.as_ref()).chain([&as_root]).collect();
        let mut incidents = Vec::new();
        for id in ids {
            incidents.extend(self.incidents(&Filter::about(id), read)?.items);
        }
        Ok((stalls, incidents, self.exempt(&Filter::about(id), read)?.items))
    }

    pub fn exempt(&self, filter: &Filter, read: Reader) -> Result<Page<ExemptIssue>, Unreadable> {
        filter.page(&self.exempt, &|it: &ExemptIssue| filter.finds([&it.issue], &[]), read)
    }
}

impl Item for Stall {
    const SHELF: &'static str = "stalls";

    fn id(&self) -> &str {
        &self.issue.issue_id
    }

    fn class(&self) -> Class {
        (Some(self.diagnosis.cause), self.incident_id.is_some())
    }

    fn keys(&self) -> Vec<&str> {
        [self.id()].into_iter().chain(self.incident_id.as_deref()).collect()
    }
}

impl Item for Incident {
    const SHELF: &'static str = "incidents";

    fn id(&self) -> &str {
        &self.id
    }

    fn class(&self) -> Class {
        (Some(self.diagnosis.cause), true)
    }

    fn keys(&self) -> Vec<&str> {
        vec![&self.id]
    }
}

impl Item for ExemptIssue {
    const SHELF: &'static str = "exempt";

    fn id(&self) -> &str {
        &self.issue.issue_id
    }

    fn class(&self) -> Class {
        (None, false)
    }

    fn keys(&self) -> Vec<&str> {
        vec![self.id()]
    }
}
