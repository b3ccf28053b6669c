//! What agents, projects, issues and statuses are called. Settings name the first two by id or by name.

use kiki_wit::{
    agents::{Agent, Availability},
    projects::Project,
    tracker::{Issue, Status},
};

use crate::{references, settings::Invalid, text::one_line};

/// The error is a sentence that names `field`.
pub fn agent<'a>(field: &str, typed: &str, agents: &'a [Agent]) -> Result<&'a Agent, String> {
    find_agent(typed, agents).map_err(|reason| Invalid::new(field, reason).to_string())
}

/// The error is a sentence that names `field`.
pub fn project<'a>(field: &str, typed: &str, all: &'a [Project]) -> Result<&'a Project, String> {
    find_project(typed, all).map_err(|reason| Invalid::new(field, reason).to_string())
}

pub(crate) fn find_agent<'a>(typed: &str, agents: &'a [Agent]) -> Result<&'a Agent, String> {
    // A terminated agent keeps its name, which its successor often takes.
    let candidates = agents
        .iter()
        .filter(|agent| agent.availability != Availability::Terminated || agent.id == typed)
        .map(|agent| (agent.id.as_str(), agent.name.as_str(), agent));
    resolve("agent", "", typed.trim_start_matches('@'), candidates.collect())
}

pub(crate) fn find_project<'a>(typed: &str, all: &'a [Project]) -> Result<&'a Project, String> {
    let candidates = all.iter().map(|project| (&*project.id, &*project.name, project));
    resolve("project", ", or it is archived", typed, candidates.collect())
}

fn resolve<T: Copy>(
    kind: &str,
    or_else: &str,
    typed: &str,
    candidates: Vec<(&str, &str, T)>,
) -> Result<T, String> {
    if let Some((.., found)) = candidates.iter().find(|(id, ..)| id.eq_ignore_ascii_case(typed)) {
        return Ok(*found);
    }
    let wanted = typed.to_lowercase();
    let mut named = candidates.iter().filter(|(_, name, _)| name.trim().to_lowercase() == wanted);
    let shown = || one_line(typed, 80);
    match (named.next(), named.next()) {
        (Some((.., found)), None) => Ok(*found),
        (Some(_), Some(_)) => Err(format!("several {kind}s are named {:?}. Use an id", shown())),
        (None, _) => Err(format!("no {kind} has the name or id {:?}{or_else}", shown())),
    }
}

/// An issue's name, fit for a sentence that may be stored.
pub fn issue(issue: &Issue) -> String {
    references::to(&issue.identifier)
}

/// An agent's name, fit for a sentence.
pub fn name(agent: &Agent) -> String {
    one_line(&agent.name, 60)
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Backlog => "backlog",
        Status::Todo => "todo",
        Status::InProgress => "in_progress",
        Status::InReview => "in_review",
        Status::Blocked => "blocked",
        Status::Done => "done",
        Status::Cancelled => "cancelled",
        Status::Unknown => "an unknown status",
    }
}
