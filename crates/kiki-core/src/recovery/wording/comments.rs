//! What Kiki writes on an issue, and the reasons of its wakes. An agent takes a wake's reason for
//! its request and comments for mere history, so every reason says what is asked. Paperclip shows
//! a plugin's comment folded to one unrendered line, so comments use no markup.

use kiki_wit::{
    agents::Agent,
    tracker::{History, Issue},
};

use super::{explain::explain, reasons::no_lead};
use crate::{
    names::{name, status_name},
    recovery::{
        company::{Company, failed_run},
        diagnosis::{Evidence, Parking, Stall},
        plan::NoLead,
        records::{Phase, Reminders},
        remedies::Offer,
        requests::{CARRY_ON, NAME_A_REVIEWER},
    },
    text::markdown,
    time::{Instant, Span},
};

/// `purpose` is `reminder`, `hand-over`, `probe`, `restart`, `asked` or `remedy`.
pub fn wake_reason(purpose: &str, issue: &Issue, agent: &Agent, request: &str) -> String {
    let (issue, agent) = (&issue.identifier, name(agent));
    format!("kiki: {purpose}: {issue} is assigned to {agent} and is not moving. {request}")
}

/// The prompt of a run that the host cannot tie to the issue.
pub fn plain_wake(Issue { identifier, id, .. }: &Issue, request: &str) -> String {
    format!("Your issue {identifier} (id {id}) is not moving. Read its comments. {request}")
}

/// `reminder 2 of 3`, counted toward whichever limit is nearer.
pub fn reminder_number(company: &Company, reminders: &Reminders) -> String {
    let (limit, no_progress_limit) = (company.settings.limit, company.settings.no_progress_limit);
    let left = limit.saturating_sub(reminders.unanswered);
    match reminders.phase {
        Phase::Reminding if no_progress_limit.saturating_sub(reminders.sent) < left => {
            format!("reminder {} of {no_progress_limit} without progress", reminders.sent)
        }
        Phase::Reminding => format!("reminder {} of {limit}", reminders.unanswered),
        Phase::Escalated | Phase::Retried(_) => "reminder after a cooldown".into(),
    }
}

/// What a reminder asks of the agent.
pub fn request(stall: &Stall) -> &'static str {
    match stall.evidence() {
        Evidence::NoReviewer => NAME_A_REVIEWER,
        Evidence::NeverStarted => {
            "No run has started on it. Start it, or comment on what stops you."
        }
        Evidence::Parked(Parking::BlockerDone) => {
            "What it was blocked on is done. Carry on and update its status, or comment on what \
             stops you."
        }
        Evidence::Parked(_) if failed_run(stall.issue).is_some() => {
            "Paperclip blocked it after a run failed. Finish it, or comment on what stops you."
        }
        Evidence::Parked(_) => {
            "Paperclip blocked it because a run ended without a next step. Finish it, or comment \
             on what stops you."
        }
        _ => CARRY_ON,
    }
}

pub fn reminder(company: &Company, stall: &Stall, number: &str) -> String {
    format!(
        "Kiki, {number}: {}, this issue has been stalled for {}. {}",
        markdown(&name(stall.trouble.agent)),
        Span(company.now - stall.trouble.since),
        request(stall),
    )
}

/// `lead` has the issue by now, or says why nobody does.
pub fn escalation(
    company: &Company,
    grounds: &str,
    lead: Result<&Agent, NoLead>,
    reset: bool,
) -> String {
    let reset = if reset { " The issue is back in todo." } else { "" };
    let next = match lead {
        Ok(lead) => format!(
            "{}, it is now yours: finish it, give it to someone who can, or comment on what \
             stops it.",
            markdown(&name(lead))
        ),
        Err(why) => format!(
            "A person needs to look at it, because {}. Reminders pause for {}; a comment or an \
             edit by a person ends the pause.",
            no_lead(why),
            company.settings.cooldown
        ),
    };
    format!("Kiki, escalation: {}{reset} {next}", markdown(grounds))
}

pub fn stage_warning(
    company: &Company,
    issue: &Issue,
    since: Instant,
    stall: Option<&Stall>,
) -> String {
    let waits = stall.filter(|stall| matches!(stall.evidence(), Evidence::Waiting(_)));
    let advice = match waits.map(|stall| explain(company, &stall.trouble, Some(stall))) {
        Some(it) => markdown(&format!("{} {}", it.evidence, it.advice)),
        None => "Check that its status and its size are still right.".into(),
    };
    let (status, age) = (status_name(issue.status), Span(company.now - since));
    format!("Kiki, long stage: this issue has been in {status} for {age}. {advice}")
}

/// What Kiki writes on an issue when a setting starts a fix.
pub fn fix_by_setting(company: &Company, stall: &Stall, offer: &Offer) -> String {
    let evidence = explain(company, &stall.trouble, Some(stall)).evidence;
    let text = format!("{evidence} Its settings tell Kiki to apply \"{}\".", offer.label);
    let afterwards = match (&offer.spare, stall.evidence()) {
        (Some(_), _) => " That lasts until the failure is over.",
        (None, Evidence::Looping(_)) => " A person can undo that on Kiki's page.",
        _ => "",
    };
    format!("Kiki, fix: {}{afterwards}", markdown(&text))
}

/// Tells a stand-in how far the issue's own agent got, often in the very run that failed.
pub fn so_far(agent: &Agent, history: &History) -> String {
    let is_an_error = |body: &str| {
        let mut errors = history.runs.iter().filter_map(|it| it.run.error.as_deref());
        errors.any(|error| error.contains(body.trim()))
    };
    let mut its = history.comments.iter().filter(|it| it.by == agent.id);
    let words = its.find(|it| !(it.run_failed && is_an_error(&it.body)));
    let quote =
        words.map(|it| format!(" It last wrote:\n\n> {}", it.body.trim().replace('\n', "\n> ")));
    format!("The issue was {}'s.{}", name(agent), quote.unwrap_or_default())
}

/// The title and the description of the issue that blocks a looping one.
pub fn brake(issue: &Issue) -> (String, String) {
    let looping = &issue.identifier;
    let description = format!(
        "Kiki made this issue to block {looping}, whose runs went on without progress. It is not \
         work: do not assign it. Release {looping} on Kiki's page. Or remove this blocker, and \
         assign {looping} again if it has no agent."
    );
    (format!("Kiki's brake on {looping}"), description)
}
