//! What a rule's text and roles must be like, whoever gives them.

use kiki_signals::{MAX_CONVENTION_CHARS, placeholder_in};
use kiki_wit::agents::Agent;

use super::block;
use crate::text::one_line;

const PAPERCLIP_ROLES: &str =
    "ceo cto cmo cfo security engineer designer pm qa devops researcher general";

/// Why a request changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub status: u16,
    /// It says what to fix.
    pub message: String,
}

pub fn refuse<T>(status: u16, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, message: message.into() })
}

/// The roles that a convention can be limited to.
pub fn roles(agents: &[Agent]) -> Vec<String> {
    let mut roles: Vec<String> = PAPERCLIP_ROLES.split(' ').map(str::to_owned).collect();
    for role in agents.iter().map(|agent| agent.role.to_lowercase()) {
        if !role.is_empty() && !roles.contains(&role) {
            roles.push(role);
        }
    }
    roles
}

pub fn known_roles(typed: &[String], agents: &[Agent]) -> Result<Vec<String>, Refusal> {
    let typed: Vec<String> = typed.iter().map(|role| role.trim().to_lowercase()).collect();
    let known = roles(agents);
    if let Some(unknown) = typed.iter().find(|role| !known.contains(role)) {
        let (unknown, known) = (one_line(unknown, 40), known.join(", "));
        return refuse(400, format!("{unknown:?} is not a role. The roles are {known}."));
    }
    Ok(known.into_iter().filter(|role| typed.contains(role)).collect())
}

/// Refuses a text in which a word is still missing.
pub fn complete(text: &str) -> Result<(), Refusal> {
    placeholder_in(text).map_or(Ok(()), |mark| {
        refuse(
            400,
            format!(
                "The text holds {mark}, where Kiki left something out. Write what belongs there."
            ),
        )
    })
}

/// The text on one line, which agents get exactly so.
pub fn rule_text(typed: &str) -> Result<String, Refusal> {
    let text = one_line(typed, usize::MAX);
    let length = text.chars().count();
    if !(1..=MAX_CONVENTION_CHARS).contains(&length) {
        return refuse(
            400,
            format!("The text must have 1 to {MAX_CONVENTION_CHARS} characters, and has {length}."),
        );
    }
    if block::inert(&text) != text {
        return refuse(
            400,
            "The text may not hold \"kiki:guidance\", which marks Kiki's block, or a \"<!--\" \
             that it does not close, which would hide the rules after it. Word it without them.",
        );
    }
    Ok(text)
}
