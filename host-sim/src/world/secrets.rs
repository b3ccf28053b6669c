//! The words by which a private issue could be recognised.

use super::{Issue, World};
use crate::journal::{Fact, names};
use crate::scenario::HOST;

/// A shorter title could be anybody's words.
const SHORTEST_TITLE: usize = 9;

impl World {
    /// Call it when an issue's privacy or parent may have changed.
    pub(super) fn update_secrets(&mut self) {
        let (private, open): (Vec<_>, Vec<_>) =
            (0..self.issues.all.len()).partition(|number| self.issues.is_private(*number));
        for number in 0..self.issues.all.len() {
            let is_private = private.binary_search(&number).is_ok();
            if std::mem::replace(&mut self.issues[number].was_private, is_private) != is_private {
                self.record(HOST, Some(number), String::new(), Fact::PrivacyIs(is_private));
            }
        }
        let mut secrets = Vec::new();
        for row in private.into_iter().map(|number| &self.issues[number].row) {
            secrets.extend(row.id.contains(char::is_numeric).then(|| row.id.clone()));
            secrets.extend((row.title.len() >= SHORTEST_TITLE).then(|| row.title.clone()));
        }
        secrets.retain(|word| !open.iter().any(|number| says(&self.issues[*number], word)));
        if secrets != self.secrets {
            self.secrets.clone_from(&secrets);
            self.record(HOST, None, String::new(), Fact::Secrets(secrets));
        }
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }
}

fn says(issue: &Issue, word: &str) -> bool {
    let comments = issue.agent_comments.iter().map(|comment| &comment.body);
    comments
        .chain([&issue.row.id, &issue.row.title, &issue.description])
        .any(|text| names(text, word))
}
