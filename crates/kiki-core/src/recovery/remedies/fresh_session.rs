//! Restarts an issue in a new conversation.
//!
//! Paperclip's default engine resumes its conversation whatever a wake says. It keeps one for each
//! configuration, so the issue overrides a key that grants nothing and means nothing to other
//! adapters. The old conversation would return without it, so it stays while that agent has the issue.
//! `mode` is no such key: it makes a read-only Cursor agent autonomous, and fails Codex's second run.

use kiki_wit::{agents::Agent, tracker::Issue};

use super::offer::{Fit, Offer, Target, can_go_on, named, targets};
use crate::recovery::{
    company::{Company, overridden},
    diagnosis::Evidence,
    incidents::Incident,
    records::OF_A_CONVERSATION,
    requests::CARRY_ON,
    steps::{Override, Step},
};

/// Whether a run fails or goes on when a tool needs a permission that nobody can be asked for.
const KEY: &str = "nonInteractivePermissions";
const VALUE: &str = "fail";

pub fn offer<'a>(_: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
    let Evidence::Failing(failing) = incident.evidence() else { return None };
    let likelihood = failing.kinds.iter().position(|kind| OF_A_CONVERSATION.contains(kind))?;
    let targets = targets(incident, |stall| {
        let issue = stall.issue;
        if !can_go_on(stall) || stall.issue.last_run.is_none() {
            return None;
        }
        if !has_default_engine(stall.trouble.agent, issue) {
            let mut target = Target::restart(issue, None);
            *target.steps.last_mut()? = Step::WakeAfresh;
            return Some(target);
        }
        let from = overridden(issue, KEY).map(str::to_owned);
        let change = Override { key: KEY.into(), from, to: Some(VALUE.into()) };
        (change.from != change.to).then(|| Target::restart(issue, [Step::Override(change)]))
    });
    let fit = if likelihood == 0 { Fit::Best } else { Fit::Usual };
    let label = format!("Restart {} in a fresh session", named(&targets));
    Some(Offer {
        request: |_| {
            format!(
                "Its conversation could not go on, so this is a new one. Read the issue's comments. {CARRY_ON}"
            )
        },
        ..Offer::new(fit, label, targets)
    })
}

/// The agent has had another engine since the press, on which this step gives no new session.
pub fn is_outdated(step: &Step, agent: &Agent, issue: &Issue) -> bool {
    matches!(step, Step::Override(it) if it.key == KEY) && !has_default_engine(agent, issue)
}

fn has_default_engine(agent: &Agent, issue: &Issue) -> bool {
    let engine = overridden(issue, "engine").or(agent.engine.as_deref());
    matches!(&*agent.adapter, "claude_local" | "codex_local" | "gemini_local" | "kimi_local")
        && engine.is_none_or(|engine| !engine.trim().eq_ignore_ascii_case("cli"))
}
