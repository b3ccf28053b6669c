//! When the company and its projects were paused.

use serde_json::{Value, json};

use super::api::{Activity, Company, Project, Time};
use super::{Reel, Steps};

impl Reel<'_> {
    pub(super) fn company_pauses(&self, company: &Company, log: &[Activity]) -> Steps {
        let is_paused = |entry: &Activity| match entry.action.as_str() {
            "company.updated" => entry.details["status"].as_str().map(|it| it != "active"),
            "company.archived" => Some(true),
            "company.reactivated" => Some(false),
            _ => None,
        };
        let mut changes: Vec<_> =
            log.iter().filter_map(|it| Some((it.created_at, is_paused(it)?))).collect();
        changes.sort();
        // A budget's pause, and its end, are not in the log.
        let is_paused_now = company.status != "active";
        if changes.last().is_some_and(|(_, paused)| *paused) != is_paused_now {
            let last = changes.last().map_or(self.start, |(at, _)| *at);
            changes.push((company.paused_at.unwrap_or(last).max(last), is_paused_now));
        }
        let earlier = changes.partition_point(|(at, _)| *at < self.start);
        changes.drain(..earlier.saturating_sub(1));
        changes.dedup_by_key(|(_, paused)| *paused);
        let step = |(at, paused)| {
            let status = if paused { "paused" } else { "active" };
            (self.start.max(at), json!({ "company": { "status": status } }))
        };
        changes.into_iter().skip_while(|(_, paused)| !paused).map(step).collect()
    }

    /// Paperclip keeps only a pause that still lasts.
    pub(super) fn project_pause(&self, project: &Project) -> Option<(Time, Value)> {
        let step =
            json!({ "project": { "id": self.aliases.project(&project.id)?, "status": "paused" } });
        Some((project.paused_at?.max(self.start), step))
    }
}
