//! Settings name an agent or a project by its id or by its name.

use kiki_wit::{
    agents::{Agent, Availability},
    projects::Project,
};

/// The error is a sentence that names `field`.
pub fn agent<'a>(field: &str, typed: &str, agents: &'a [Agent]) -> Result<&'a Agent, String> {
    // A terminated agent keeps its name, which its successor often takes.
    let candidates = agents
        .iter()
        .filter(|agent| agent.availability != Availability::Terminated || agent.id == typed)
        .map(|agent| (agent.id.as_str(), agent.name.as_str(), agent));
    resolve(field, "agent", typed.trim_start_matches('@'), candidates.collect())
}

/// The error is a sentence that names `field`.
pub fn project<'a>(field: &str, typed: &str, all: &'a [Project]) -> Result<&'a Project, String> {
    let candidates = all.iter().map(|project| (&*project.id, &*project.name, project));
    resolve(field, "project", typed, candidates.collect())
}

fn resolve<T: Copy>(
    field: &str,
    kind: &str,
    typed: &str,
    candidates: Vec<(&str, &str, T)>,
) -> Result<T, String> {
    if let Some((.., found)) = candidates.iter().find(|(id, ..)| id.eq_ignore_ascii_case(typed)) {
        return Ok(*found);
    }
    let wanted = typed.to_lowercase();
    let mut named = candidates.iter().filter(|(_, name, _)| name.trim().to_lowercase() == wanted);
    match (named.next(), named.next()) {
        (Some((.., found)), None) => Ok(*found),
        (Some(_), Some(_)) => {
            Err(format!("{field}: several {kind}s are named {typed:?}. Use an id."))
        }
        (None, _) => Err(format!("{field}: no {kind} has the name or id {typed:?}.")),
    }
}
