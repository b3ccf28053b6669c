//! Reads Paperclip's lists to their ends, and says where it could not.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Deserialize;

use super::PAGE;
use super::api::{Activity, Issue, Paperclip, Project, Refused, Time};
use crate::bindings::tracker::Status;

const MOST_PASSES: usize = 3;
const AUDIT_PAGE: usize = 200;
/// The activity list gives no more than this, and has no further pages.
const ACTIVITY_ROWS: usize = 500;

pub struct Listing<'a> {
    pub paperclip: &'a Paperclip,
    /// The company's path.
    pub base: String,
    pub start: Time,
    /// What the recording lacks, in sentences.
    pub gaps: Vec<String>,
}

impl Listing<'_> {
    /// Those that are open or were touched since the start, and their blockers, but none private.
    pub fn issues(&mut self, projects: &HashMap<String, Project>) -> Result<Vec<Issue>> {
        let all = self.all_issues()?;
        let is_shelved =
            |it: &Issue| matches!(it.status, Status::Backlog | Status::Done | Status::Cancelled);
        let is_active = |it: &&Issue| {
            it.conversation_agent_id.is_none() && (!is_shelved(it) || it.updated_at >= self.start)
        };
        let mut due: Vec<&Issue> = all.values().filter(is_active).collect();
        let mut wanted = HashSet::new();
        while let Some(issue) = due.pop() {
            if is_open_to_all(issue, &all, projects) && wanted.insert(issue.id.clone()) {
                due.extend(issue.blocked_by.iter().filter_map(|blocker| all.get(&blocker.id)));
            }
        }
        let mut issues: Vec<_> = all.into_values().filter(|it| wanted.contains(&it.id)).collect();
        issues.sort_by_key(|issue| (issue.created_at, issue.issue_number));
        Ok(issues)
    }

    /// An issue that changes can slip between two pages, so they are read until none is new.
    fn all_issues(&mut self) -> Result<HashMap<String, Issue>> {
        let path = format!(
            "{}/issues?limit={PAGE}&includeBlockedBy=true&includeRoutineExecutions=true\
             &includePluginOperations=true",
            self.base
        );
        let mut all = HashMap::new();
        for _ in 0..MOST_PASSES {
            let (known, mut read) = (all.len(), 0);
            while read % PAGE == 0 {
                let page: Vec<Issue> = self.paperclip.get(&format!("{path}&offset={read}"))?;
                if page.is_empty() {
                    break;
                }
                read += page.len();
                all.extend(page.into_iter().map(|issue| (issue.id.clone(), issue)));
            }
            if read < PAGE || all.len() == known {
                return Ok(all);
            }
        }
        self.gaps.push("The list of issues kept changing, so a few may be missing.".into());
        Ok(all)
    }

    /// By id, archived ones included.
    pub fn projects(&self) -> Result<HashMap<String, Project>> {
        let all: Vec<Project> =
            self.paperclip.get(&format!("{}/projects?includeArchived=true", self.base))?;
        Ok(all.into_iter().map(|project| (project.id.clone(), project)).collect())
    }

    /// The log's entries about agents or the company, with at least all of these actions.
    pub fn log(&mut self, entity: &str, actions: &[&str]) -> Result<Vec<Activity>> {
        let path = format!("{}/activity?entityType={entity}&limit={ACTIVITY_ROWS}", self.base);
        let newest: Vec<Activity> = self.paperclip.get(&path)?;
        let oldest = newest.iter().map(|entry| entry.created_at).min();
        let Some(cut_at) = oldest.filter(|at| newest.len() >= ACTIVITY_ROWS && *at > self.start)
        else {
            return Ok(newest);
        };
        let audited = actions.iter().map(|action| self.audit(action));
        if let Some(entries) = audited.collect::<Result<Option<Vec<_>>>>()? {
            return Ok(entries.into_iter().flatten().collect());
        }
        self.gaps.push(format!(
            "Changes of {entity} status before {} are missing: Paperclip shows older ones only to \
             a key with the permission audit:view_agent_actions.",
            cut_at.format("%F %R UTC")
        ));
        Ok(newest)
    }

    /// None if this key or this Paperclip has no audit log.
    fn audit(&self, action: &str) -> Result<Option<Vec<Activity>>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Page {
            items: Vec<Activity>,
            next_cursor: Option<String>,
        }
        let base = &self.base;
        let path =
            format!("{base}/audit/agent-actions?actorScope=all&action={action}&limit={AUDIT_PAGE}");
        let (mut entries, mut cursor) = (Vec::new(), String::new());
        loop {
            let page: Page = match self.paperclip.find(&format!("{path}{cursor}")) {
                Ok(Some(page)) => page,
                Err(error) if !error.is::<Refused>() => return Err(error),
                _ => return Ok(None),
            };
            entries.extend(page.items);
            let Some(next) = page.next_cursor else { return Ok(Some(entries)) };
            cursor = format!("&cursor={next}");
        }
    }
}

/// Not if it, an ancestor or a project of theirs is private, or is one that this key cannot see.
fn is_open_to_all(
    issue: &Issue,
    all: &HashMap<String, Issue>,
    projects: &HashMap<String, Project>,
) -> bool {
    let is_open = |visibility: &Option<String>| visibility.as_deref().is_none_or(|it| it == "open");
    let (mut due, mut seen) = (vec![issue], HashSet::new());
    while let Some(issue) = due.pop() {
        let has_privacy = issue.visibility.is_some();
        let in_open_project = issue.project_id.as_ref().is_none_or(|id| {
            projects.get(id).map_or(!has_privacy, |project| is_open(&project.visibility))
        });
        if !is_open(&issue.visibility) || !in_open_project {
            return false;
        }
        let above = [&issue.privacy_root_issue_id, &issue.privacy_parent_issue_id];
        for id in above.into_iter().flatten().filter(|id| seen.insert(*id)) {
            let Some(ancestor) = all.get(id) else { return false };
            due.push(ancestor);
        }
    }
    true
}
