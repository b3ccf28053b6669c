//! What the PO agent wrote in Paperclip itself, read as submissions.

use kiki_wit::{
    proposing::{Comment, SubIssue},
    tracker::{FiledIssue, Status},
};

/// Starts a proposal in a comment.
pub(super) const HEADING: &str = "Proposal:";

pub fn is_candidate(issue: &FiledIssue) -> bool {
    issue.status == Status::Backlog && issue.assignee.is_none() && issue.mark.is_none()
}

/// Why a sub-issue of the analysis cannot be a proposal, whatever it says.
pub fn objection(sub: &SubIssue, po_agent: &str) -> Option<&'static str> {
    if sub.author.as_deref() != Some(po_agent) {
        Some("The PO agent did not create it.")
    } else if !is_candidate(&sub.issue) {
        Some("It is assigned or out of the backlog, so it may start with no approval.")
    } else {
        None
    }
}

/// A proposal in a comment.
#[derive(Debug, PartialEq)]
pub struct Written {
    /// Tells it from every other.
    pub place: String,
    pub title: String,
    pub description: String,
}

pub fn written_in(comment: &Comment) -> Vec<Written> {
    let is_markup = |c: char| c.is_whitespace() || "#*_".contains(c);
    let mut found: Vec<Written> = Vec::new();
    for line in comment.body.lines() {
        if let Some(title) = line.trim_start_matches(is_markup).strip_prefix(HEADING) {
            found.push(Written {
                place: format!("{}#{}", comment.id, found.len()),
                title: title.trim_matches(is_markup).into(),
                description: String::new(),
            });
        } else if let Some(latest) = found.last_mut() {
            latest.description += line;
            latest.description.push('\n');
        }
    }
    found
}
