//! What Kiki says about a proposal, in Slack and on its page.

use kiki_slack::text::{code, escape, fit, line, link};
use serde_json::json;

use super::{Decider, Hitch, Outcome, Proposal, Start, Submission};
use crate::{
    quote::{self, Readers},
    settings::Settings,
    text::{markdown, one_line},
};

/// Shares of a message's 4,000 bytes, so that how to decide is never what gets cut.
const TITLE_BYTES: usize = 620;
const RATIONALE_BYTES: usize = 1600;
const PATHS_BYTES: usize = 800;

pub const OUTDATED: &str = ":information_source: This proposal's text was changed, so reactions \
    on this message no longer count. While it waits, Kiki shows the new text in a new message.";
pub(super) const OVERDUE: &str = "This proposal has waited three days, and holds a place that a \
    new one could have. Approve it or reject it.";
pub(super) const WITHHELD: &str = "The issue was deleted, hidden or made private in Paperclip.";

/// The agent's words are quoted, so they cannot pass for Kiki's.
pub fn message(proposal: &Proposal, settings: &Settings, readers: Readers) -> String {
    if proposal.is_withheld {
        return format!("*Proposal*\n:information_source: *{WITHHELD}*");
    }
    let issue = match settings.issue_url(&proposal.identifier) {
        Some(url) => link(&url, &proposal.identifier),
        None => line(&proposal.identifier),
    };
    let mut lines = match readers {
        Readers::Colleagues => contents(proposal, &issue),
        Readers::Outsiders => vec![format!("*Proposal* {issue}: its text is in Paperclip.")],
    };
    if proposal.paths_unchecked {
        lines.push(
            ":warning: The paths were not checked: the workspace is not on the server.".into(),
        );
    }
    match proposal.settled() {
        Some((_, outcome)) => {
            lines.push(format!("{} *{}*", icon(outcome), line(&headline(outcome))))
        }
        None => {
            if proposal.seen.reposts > 0 {
                lines.push("*The text was changed.* Earlier reactions do not count.".into());
            }
            let how = "React with :white_check_mark: to approve or :x: to reject, and give a \
                       reason in the thread. Only approvers count.";
            lines.push(how.into());
        }
    }
    lines.join("\n")
}

fn contents(proposal: &Proposal, issue: &str) -> Vec<String> {
    let Submission { title, rationale, paths, .. } = &proposal.submission;
    let rationale = rationale.replace(['\u{2028}', '\u{2029}'], "\n");
    let (shown_title, shown) = (quote::passage(title), quote::passage(&rationale));
    let is_whole = shown_title == *title && shown == rationale && !proposal.seen.is_cut;
    let written = shown.lines().filter(|each| !each.trim().is_empty());
    let quoted = Vec::from_iter(written.map(|each| format!("> {}", escape(each)))).join("\n");
    let title = fit(&line(&shown_title), TITLE_BYTES);
    let mut lines = vec![format!("*Proposal* {issue}: {title}"), fit(&quoted, RATIONALE_BYTES)];
    if quoted.len() > RATIONALE_BYTES || !is_whole {
        lines.push("The text goes on in the issue.".into());
    }
    if !paths.is_empty() {
        lines.push(format!("Paths: {}", path_list(paths)));
    }
    lines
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
pub fn outcome_note(proposal: &Proposal, readers: Readers) -> Option<String> {
    match proposal.settled()? {
        (_, Outcome::Approved { start, .. }) if start.is_under_way() => None,
        _ if proposal.is_withheld => Some(format!("{WITHHELD} Reactions no longer count.")),
        (_, settled) => {
            let note = line(&outcome(&proposal.identifier, settled));
            Some(match reason_from_page(proposal).filter(|_| readers == Readers::Colleagues) {
                Some(reason) => format!("{note}\n> {}", line(&quote::passage(reason))),
                None => note,
            })
        }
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

fn reason_from_page(proposal: &Proposal) -> Option<&str> {
    proposal.reason.as_deref().filter(|_| proposal.decider().is_some_and(Decider::is_on_page))
}

/// The comment that puts the decider's reason on the issue, in Markdown.
pub fn reason_comment(proposal: &Proposal) -> Option<String> {
    let headline = markdown(&headline(proposal.settled()?.1));
    Some(format!("{headline} Their reason:\n\n> {}", markdown(reason_from_page(proposal)?)))
}

pub fn who(by: &Decider) -> &str {
    if by.is_on_page() && by.name() == by.id() { "a board member in Paperclip" } else { by.name() }
}

fn headline(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Approved { by, .. } => format!("Approved by {}.", who(by)),
        Outcome::Rejected { by } => format!("Rejected by {}.", who(by)),
        Outcome::Moved(status) => format!("Moved to {status} in Paperclip."),
        Outcome::Deleted => WITHHELD.into(),
    }
}

/// The answer to an approval of a text that the issue no longer has.
pub fn changed(proposal: &Proposal) -> String {
    let Submission { title, rationale, .. } = &proposal.submission;
    format!(
        "The text of {} was changed, so nothing was approved. Read it and decide again. It is now \
         {}: {}",
        proposal.identifier,
        json!(title),
        json!(one_line(rationale, 300))
    )
}

/// For the activity log, which has the id too: anybody can claim any name.
pub fn log_line(proposal: &Proposal) -> Option<String> {
    let by = proposal.decider()?;
    let verb = if proposal.was_turned_down() { "rejected" } else { "approved" };
    let place = if by.is_on_page() { "on Kiki's page" } else { "in Slack" };
    Some(format!("{} {verb} this proposal {place}.", signed(by.name(), by.id())))
}

pub fn signed(name: &str, id: &str) -> String {
    if name == id { id.into() } else { format!("{name} ({id})") }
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
                            decided. Remove one, or reject it on Kiki's page."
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
pub fn wake_reason(proposal: &Proposal) -> String {
    let (issue, title) = (&proposal.identifier, json!(proposal.submission.title));
    let said = reason_from_page(proposal).map(|it| format!(" The approver said: {}.", json!(it)));
    format!(
        "kiki: proposal: {issue}, {title}, was approved and is yours. Do what its description \
         says.{} When you stop, move it to in_review, done or blocked.",
        said.unwrap_or_default()
    )
}
