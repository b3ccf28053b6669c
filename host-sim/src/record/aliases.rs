//! The names that a recording uses: `agent-1` in order of hiring, and `ISSUE-7` by its number.

use std::collections::HashMap;

use super::api::{Agent, Issue};

pub struct Aliases {
    agents: HashMap<String, String>,
    issues: HashMap<String, String>,
}

impl Aliases {
    pub fn new(agents: &[Agent], issues: &[Issue]) -> Self {
        let agent = |(place, agent): (usize, &Agent)| (agent.id.clone(), format!("agent-{place}"));
        let issue = |(place, issue): (usize, &Issue)| {
            let number = issue.issue_number.map_or(format!("X{place}"), |it| it.to_string());
            (issue.id.clone(), format!("ISSUE-{number}"))
        };
        Aliases {
            agents: (1..).zip(agents).map(agent).collect(),
            issues: (1..).zip(issues).map(issue).collect(),
        }
    }

    pub fn agent(&self, id: &str) -> Option<&str> {
        self.agents.get(id).map(String::as_str)
    }

    pub fn issue(&self, id: &str) -> Option<&str> {
        self.issues.get(id).map(String::as_str)
    }
}
