//! What the PO agent wrote in Paperclip itself, read as submissions.

use kiki_wit::{
    proposing::{Comment, SubIssue},
    tracker::{FiledIssue, Status},
};

use super::{Submission, paths, submission::MOST_RATIONALE};

const MOST_MENTIONS: usize = 200;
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

/// The words of an issue's text that may be paths.
pub struct Mentions {
    /// Clearly meant as paths, so each must pass the checks.
    cited: Vec<String>,
    /// Such as `Makefile`, Node.js or and/or: a path only if it exists.
    pub possible: Vec<String>,
}

impl Mentions {
    pub fn of(description: &str) -> Self {
        let mut mentions = Self { cited: Vec::new(), possible: Vec::new() };
        // Between backticks, every second piece is code.
        for (index, piece) in description.split('`').enumerate() {
            let is_code = index % 2 == 1 && !piece.contains(char::is_whitespace);
            let words = piece.split(|c: char| c.is_whitespace() || "()[]<>\"',;".contains(c));
            if is_code && !piece.contains("()") {
                mentions.add(piece, true);
            } else {
                words.for_each(|word| mentions.add(word.trim_matches('*'), false));
            }
        }
        mentions
    }

    fn add(&mut self, word: &str, is_code: bool) {
        let path = word.split([':', '#']).next().unwrap_or(word);
        let path = if path.ends_with("..") { path } else { path.trim_end_matches(['.', '!', '?']) };
        if word.contains("://") || word.starts_with(['@', '$']) || path.len() < 2 {
            return;
        }
        let has_extension = path.rsplit('/').next().is_some_and(|name| name.contains('.'));
        let is_rooted = ["/", "./", "../"].iter().any(|root| path.starts_with(root));
        let (list, path) = if path.contains('/') && (is_code || has_extension || is_rooted) {
            (&mut self.cited, Ok(path.to_owned()))
        } else if is_code || has_extension || path.contains('/') {
            (&mut self.possible, paths::tidy(path))
        } else {
            return;
        };
        let is_new = |path: &String| list.len() < MOST_MENTIONS && !list.contains(path);
        if let Some(path) = path.ok().filter(is_new) {
            list.push(path);
        }
    }

    /// `real` is where each of the possible paths leads; none if the workspace cannot be seen.
    pub fn into_submission(
        mut self,
        title: &str,
        description: &str,
        real: Option<&[Option<String>]>,
    ) -> Submission {
        match real {
            Some(real) => {
                let existing = self.possible.into_iter().zip(real).filter(|(_, it)| it.is_some());
                self.cited.extend(existing.map(|(path, _)| path));
            }
            None if self.cited.is_empty() => {
                let is_file = |word: &String| {
                    description.contains(&format!("`{word}"))
                        || word.rsplit_once('.').is_some_and(|(_, extension)| extension.len() > 1)
                };
                self.cited.extend(self.possible.into_iter().filter(is_file));
            }
            None => {}
        }
        // The issue keeps its whole text.
        let rationale = description.chars().take(MOST_RATIONALE).collect();
        Submission { title: title.into(), rationale, paths: self.cited }
    }
}
