//! Nothing is posted, filed or said twice.

use std::collections::{HashMap, HashSet};

use super::{Checker, Promised};
use crate::journal::{Entry, Fact};
use crate::time::SECOND;

#[derive(Default)]
pub struct Once {
    /// The `ts` of each message, by its channel and its metadata, or else its thread and text.
    posts: HashMap<String, String>,
    /// Proposals whose text has changed, which are posted once for each text.
    revised: HashSet<String>,
    /// Kiki's latest comment on each issue, and when.
    comments: HashMap<String, (String, i64)>,
}

impl Checker for Once {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        match &entry.fact {
            Fact::StateReplaced => *self = Once::default(),
            Fact::TextChanged => drop(self.revised.insert(entry.issue_id()?.into())),
            // A second fix says so in the same words.
            Fact::FixBegan(fix) => self.comments.retain(|issue, _| !fix.issues.contains(issue)),
            Fact::PostDeleted { ts } => self.posts.retain(|_, posted| posted != ts),
            Fact::Posted(post) => {
                let identity = match (&post.metadata, &entry.issue) {
                    (_, Some(issue))
                        if issue.is_proposal
                            && !self.revised.contains(&issue.id)
                            && entry.hook_name != "heartbeat"
                            && post.thread.is_none() =>
                    {
                        issue.id.clone()
                    }
                    (Some(metadata), _) => metadata.to_string(),
                    (None, _) => format!("{:?} {}", post.thread, post.text),
                };
                let key = format!("{} {identity}", post.channel);
                return self
                    .posts
                    .insert(key, post.ts.clone())
                    .map(|_| format!("posted {identity} twice"));
            }
            Fact::Commented { body } if entry.hook_name == "heartbeat" => {
                let latest = (body.clone(), entry.clock);
                let (before, at) = self.comments.insert(entry.issue_id()?.into(), latest)?;
                let at_once =
                    entry.clock - at + SECOND < promised.stall_after.min(promised.cooldown);
                return (before == *body && at_once).then(|| "made the same comment twice".into());
            }
            _ => {}
        }
        None
    }
}
