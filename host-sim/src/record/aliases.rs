//! The names that a recording uses: `agent-1` in order of hiring, and `ISSUE-7` by its number.

use std::collections::HashMap;

use super::api::{Agent, Issue, Project};

pub struct Aliases {
    agents: HashMap<String, String>,
    issues: HashMap<String, String>,
    /// Only those that are paused and hold one of the issues.
    projects: HashMap<String, String>,
}

impl Aliases {
    pub fn new(agents: &[Agent], issues: &[Issue], projects: &HashMap<String, Project>) -> Self {
        let mut paused = HashMap::new();
        let is_paused = |id: &&String| projects.get(*id).is_some_and(|it| it.paused_at.is_some());
        for id in issues.iter().filter_map(|issue| issue.project_id.as_ref()).filter(is_paused) {
            let alias = format!("project-{}", paused.len() + 1);
            paused.entry(id.clone()).or_insert(alias);
        }
        let agent = |(place, agent): (usize, &Agent)| (agent.id.clone(), format!("agent-{place}"));
        let issue = |(place, issue): (usize, &Issue)| {
            let number = issue.issue_number.map_or(format!("X{place}"), |it| it.to_string());
            (issue.id.clone(), format!("ISSUE-{number}"))
        };
        Aliases {
            agents: (1..).zip(agents).map(agent).collect(),
            issues: (1..).zip(issues).map(issue).collect(),
            projects: paused,
        }
    }

    pub fn agent(&self, id: &str) -> Option<&str> {
        self.agents.get(id).map(String::as_str)
    }

    pub fn project(&self, id: &str) -> Option<&str> {
        self.projects.get(id).map(String::as_str)
    }

    pub fn issue(&self, id: &str) -> Option<&str> {
        self.issues.get(id).map(String::as_str)
    }
}
