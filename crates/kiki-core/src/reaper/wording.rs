//! What Kiki writes on an issue, and the reasons of its wakes. Paperclip shows a plugin's comment
//! folded to one unrendered line, so these use no markup.

use kiki_wit::{
    agents::Agent,
    tracker::{Issue, Status},
};

use super::{Finding, Phase, Scene, Tally, Why, explain::explain};
use crate::{
    text::{count, markdown, one_line},
    time::{Instant, Span},
};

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
        Status::Unknown => "unknown",
    }
}

/// `kind` is `reminder`, `hand-over`, `probe` or `asked`.
pub fn wake_reason(kind: &str, issue: &Issue, agent: &Agent) -> String {
    format!("kiki: {kind}: {} is assigned to {} and is not moving", issue.identifier, name(agent))
}

/// The prompt of a run that the host cannot tie to the issue.
pub fn plain_wake(Issue { identifier, id, .. }: &Issue) -> String {
    format!(
        "Your issue {identifier} (id {id}) is not moving. Read its comments and carry on with it."
    )
}

/// `reminder 2 of 3`, counted toward whichever limit is nearer.
pub fn reminder_number(scene: &Scene, tally: &Tally) -> String {
    let (limit, no_progress_limit) = (scene.settings.limit, scene.settings.no_progress_limit);
    let left = limit.saturating_sub(tally.unanswered);
    match tally.phase {
        Phase::Reminding if no_progress_limit.saturating_sub(tally.reminders) < left => {
            format!("reminder {} of {no_progress_limit} without progress", tally.reminders)
        }
        Phase::Reminding => format!("reminder {} of {limit}", tally.unanswered),
        Phase::Escalated | Phase::Retried(_) => "reminder after a cooldown".into(),
    }
}

pub fn reminder(scene: &Scene, finding: &Finding, tally: &Tally) -> String {
    let request = match finding.why {
        Why::NoReviewer => "It is in review, but nobody is asked to review it. Name a reviewer.",
        Why::NeverStarted => "No run has started on it. Start it, or comment on what stops you.",
        Why::Parked { .. } => {
            "Paperclip blocked it because a run ended without a next step. Finish it, or comment \
             on what stops you."
        }
        _ => "Carry on and update its status, or comment on what stops you.",
    };
    format!(
        "Kiki, {}: {}, this issue has been stalled for {}. {request}",
        reminder_number(scene, tally),
        markdown(&name(finding.agent)),
        Span(scene.now - finding.since),
    )
}

/// Why reminders stopped, as a sentence in plain text.
pub fn grounds(scene: &Scene, agent: &Agent, tally: &Tally) -> String {
    if tally.lacks_progress(scene.settings) || tally.unanswered == 0 {
        format!("{} to {} brought no progress.", count(tally.reminders, "reminder"), name(agent))
    } else {
        format!("{} did not answer {}.", name(agent), count(tally.unanswered, "reminder"))
    }
}

/// `lead` has the issue by now, or says why nobody does.
pub fn escalation(scene: &Scene, grounds: &str, lead: Result<&Agent, &str>, reset: bool) -> String {
    let reset = if reset { " The issue is back in todo." } else { "" };
    let next = match lead {
        Ok(lead) => format!(
            "{}, it is now yours: finish it, give it to someone who can, or comment on what \
             stops it.",
            markdown(&name(lead))
        ),
        Err(why) => format!(
            "A person needs to look at it, because {why}. Reminders pause for {}; a comment or an \
             edit by a person ends the pause.",
            scene.settings.cooldown
        ),
    };
    format!("Kiki, escalation: {}{reset} {next}", markdown(grounds))
}

pub fn stage_warning(
    scene: &Scene,
    issue: &Issue,
    since: Instant,
    found: Option<&Finding>,
) -> String {
    let waits = found.filter(|finding| matches!(finding.why, Why::Waiting(_)));
    let advice = match waits.map(|finding| explain(scene, finding)) {
        Some(it) => markdown(&format!("{} {}", it.evidence, it.advice)),
        None => "Check that its status and its size are still right.".into(),
    };
    let (status, age) = (status_name(issue.status), Span(scene.now - since));
    format!("Kiki, long stage: this issue has been in {status} for {age}. {advice}")
}
