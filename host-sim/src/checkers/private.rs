//! Kiki names no private issue, even one that it knew before it became private.

use super::{Checker, Promised};
use crate::journal::{Entry, Fact, names};

#[derive(Default)]
pub struct Private {
    /// Each secret, and the hook in or after which it became one.
    secrets: Vec<(String, u64)>,
}

impl Checker for Private {
    fn see(&mut self, entry: &Entry, _: &Promised) -> Option<String> {
        let (place, text) = match &entry.fact {
            Fact::Secrets(now) => {
                let since = |word: &String| {
                    let earlier = self.secrets.iter().find(|(known, _)| known == word);
                    (word.clone(), earlier.map_or(entry.hook, |(_, hook)| *hook))
                };
                self.secrets = now.iter().map(since).collect();
                return None;
            }
            Fact::Posted(post) | Fact::Edited(post) => ("Slack", &post.text),
            Fact::Notified { text } => ("the webhook", text),
            Fact::LoggedActivity { message } => ("the activity log", message),
            Fact::Commented { body } => ("a comment", body),
            Fact::Created { description } => ("an issue", description),
            Fact::Woke { reason: text, .. } | Fact::Invoked { prompt: text, .. } => {
                ("a prompt", text)
            }
            Fact::Shown { text } => ("a route's answer", text),
            _ => return None,
        };
        let mut known = self.secrets.iter().filter(|(_, since)| entry.hook > *since);
        let (secret, _) = known.find(|(secret, _)| names(text, secret))?;
        Some(format!("`{secret}` is private, and is named in {place}"))
    }
}
