//! Issues that the PO agent created itself, read as submissions.

use kiki_wit::tracker::{FiledIssue, Status};

use super::{Submission, paths, submission::MOST_RATIONALE};

const MOST_MENTIONS: usize = 200;

pub fn is_candidate(issue: &FiledIssue) -> bool {
    issue.status == Status::Backlog && issue.assignee.is_none() && issue.mark.is_none()
}

/// The words of an issue's text that may be paths.
pub struct Mentions {
    /// Clearly meant as paths, so each must pass the checks.
    cited: Vec<String>,
    /// Such as `Makefile`, Node.js or and/or: a path only if it exists.
    pub possible: Vec<String>,
}

impl Mentions {
    pub fn of(issue: &FiledIssue) -> Self {
        let mut mentions = Self { cited: Vec::new(), possible: Vec::new() };
        // Between backticks, every second piece is code.
        for (index, piece) in issue.description.split('`').enumerate() {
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

    /// `real` is where each of the possible paths leads.
    pub fn into_submission(mut self, issue: &FiledIssue, real: &[Option<String>]) -> Submission {
        let existing = self.possible.into_iter().zip(real).filter(|(_, real)| real.is_some());
        self.cited.extend(existing.map(|(path, _)| path));
        // The issue keeps its whole text.
        let rationale = issue.description.chars().take(MOST_RATIONALE).collect();
        Submission { title: issue.title.clone(), rationale, paths: self.cited }
    }
}
