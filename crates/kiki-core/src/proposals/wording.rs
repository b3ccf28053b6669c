//! What Kiki says about a proposal, in Slack and on its page.

use kiki_slack::text::{code, escape, fit, line, link};

use super::{Decider, Hitch, Outcome, Proposal, Start};
use crate::{settings::Settings, text::one_line};

/// Shares of a message's 4,000 bytes, so that how to decide is never what gets cut.
const TITLE_BYTES: usize = 620;
const RATIONALE_BYTES: usize = 1600;
const PATHS_BYTES: usize = 900;

/// The agent's words are quoted, so they cannot pass for Kiki's.
pub fn message(proposal: &Proposal, settings: &Settings) -> String {
    let issue = match settings.issue_url(&proposal.identifier) {
        Some(url) => link(&url, &proposal.identifier),
        None => line(&proposal.identifier),
    };
    let title = fit(&line(&proposal.submission.title), TITLE_BYTES);
    let rationale = proposal.submission.rationale.replace(['\u{2028}', '\u{2029}'], "\n");
    let lines = rationale.lines().filter(|each| !each.trim().is_empty());
    let quoted: Vec<_> = lines.map(|each| format!("> {}", escape(each))).collect();
    let rationale = fit(&quoted.join("\n"), RATIONALE_BYTES);
    let state = match proposal.settled() {
        None => "React with :white_check_mark: to approve or :x: to reject, and give a reason in \
                 the thread. Only approvers count."
            .to_owned(),
        Some((_, outcome)) => format!("{} *{}*", icon(outcome), line(&headline(outcome))),
    };
    let paths = path_list(&proposal.submission.paths);
    format!("*Proposal* {issue}: {title}\n{rationale}\nPaths: {paths}\n{state}")
}

fn path_list(paths: &[String]) -> String {
    let mut list = Vec::new();
    for (listed, path) in paths.iter().map(|path| code(path)).enumerate() {
        if list.iter().map(String::len).sum::<usize>() + path.len() > PATHS_BYTES {
            list.push(format!("{} more in the issue", paths.len() - listed));
            break;
        }
        list.push(path);
    }
    list.join(", ")
}

/// None while the wake is still under way: the thread gets one notice, with the result.
pub fn outcome_note(proposal: &Proposal) -> Option<String> {
    match proposal.settled()? {
        (_, Outcome::Approved { start, .. }) if start.is_under_way() => None,
        (_, settled) => Some(line(&outcome(&proposal.identifier, settled))),
    }
}

pub fn outcome(issue: &str, outcome: &Outcome) -> String {
    let rest = match outcome {
        Outcome::Approved { start, .. } => format!("{issue} moved to todo. {}", started(start)),
        Outcome::Rejected { .. } => format!("{issue} is cancelled."),
        Outcome::Moved(_) => "That stands, and reactions no longer count.".into(),
        Outcome::Deleted => "Reactions no longer count.".into(),
    };
    format!("{} {rest}", headline(outcome))
}

fn headline(outcome: &Outcome) -> String {
    let who = |by: &Decider| match by {
        Decider::Slack { name, .. } => name.clone(),
        Decider::Board(_) => "a board member in Paperclip".to_owned(),
    };
    match outcome {
        Outcome::Approved { by, .. } => format!("Approved by {}.", who(by)),
        Outcome::Rejected { by } => format!("Rejected by {}.", who(by)),
        Outcome::Moved(status) => format!("Moved to {status} in Paperclip."),
        Outcome::Deleted => "The issue was deleted or hidden in Paperclip.".into(),
    }
}

/// For the activity log, where a board member is known by their id.
pub fn log_line(proposal: &Proposal) -> Option<String> {
    let (verb, by) = match proposal.settled()?.1 {
        Outcome::Approved { by, .. } => ("approved", by),
        Outcome::Rejected { by } => ("rejected", by),
        Outcome::Moved(_) | Outcome::Deleted => return None,
    };
    Some(match by {
        Decider::Slack { id, name } => format!("{name} ({id}) {verb} this proposal in Slack."),
        Decider::Board(id) => format!("{id} {verb} this proposal on Kiki's page."),
    })
}

fn icon(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Approved { .. } => ":white_check_mark:",
        Outcome::Rejected { .. } => ":x:",
        Outcome::Moved(_) | Outcome::Deleted => ":information_source:",
    }
}

fn started(start: &Start) -> String {
    match start {
        Start::NeedsAssignee(None) => "It needs an assignee before work can start.".into(),
        Start::NeedsAssignee(Some(why)) => format!("It needs an assignee. {why}"),
        Start::AlreadyAssigned => "It keeps the assignee that it had; Kiki woke nobody.".into(),
        Start::Due { agent, .. } | Start::Asked { agent, .. } => {
            format!("Kiki is waking {}.", agent.name)
        }
        Start::Run { agent, run } => {
            format!("It was assigned to {}, and run {run} was queued.", agent.name)
        }
        Start::NotStarted { agent, why } => {
            format!("Kiki saw no run of {} start: {}.", agent.name, one_line(why, 300))
        }
    }
}

pub fn hitch(hitch: &Hitch) -> String {
    match hitch {
        Hitch::Conflict => "Both an approval and a rejection are on this proposal, so nothing is \
                            decided. Remove one, or decide on Kiki's page."
            .into(),
        Hitch::ReactionsCut => "Slack does not list everyone who reacted, so nothing is decided. \
                                Decide on Kiki's page."
            .into(),
        Hitch::Tracker(why) => format!(
            "Paperclip did not confirm the move: {}. The proposal stays pending, and Kiki retries \
             every minute.",
            one_line(why, 300)
        ),
    }
}

pub(super) fn hitch_note(why: &Hitch) -> String {
    line(&hitch(why))
}

/// Paperclip reruns a plugin's issue for as long as an agent leaves it in progress.
pub fn wake_reason(issue: &str) -> String {
    format!(
        "kiki: proposal {issue} was approved and is yours. When you stop, move it to in_review, \
         done or blocked."
    )
}
