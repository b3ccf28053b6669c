//! Each issue's own lines, so that a busy company's journal does not push them out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::news::{Entry, Subject};
use crate::{
    stored::Document,
    text::fingerprint,
    time::{DAY, Instant},
};

const PARTS: u32 = 64;
const LINES_FOR_AN_ISSUE: usize = 20;
const KEPT_FOR: i64 = 90 * DAY;

/// One part of the archive, oldest first. A line is kept for the issues in its `also`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Archive(Vec<Entry>);

impl Document for Archive {
    const KEY: &'static str = "history";
}

impl Archive {
    /// The key of the part that has this issue's lines.
    pub fn key(issue: &str) -> String {
        format!("{}.{}", Self::KEY, fingerprint(issue) % PARTS)
    }

    /// By key, the lines that each part should take.
    pub fn share_out(lines: Vec<Entry>) -> BTreeMap<String, Vec<Entry>> {
        let mut parts = BTreeMap::<String, Vec<Entry>>::new();
        for mut line in lines {
            let mut issues = BTreeMap::<String, Vec<_>>::new();
            for issue in line.also.drain(..) {
                issues.entry(Self::key(&issue)).or_default().push(issue);
            }
            for (key, also) in issues {
                parts.entry(key).or_default().push(Entry { also, ..line.clone() });
            }
        }
        parts
    }

    /// After a crash the same lines come again.
    pub fn take(&mut self, now: Instant, mut lines: Vec<Entry>) {
        lines.retain(|line| !self.0.contains(line));
        self.0.extend(lines);
        self.0.sort_by_key(|line| line.at);
        let mut counts = BTreeMap::<String, usize>::new();
        for line in self.0.iter_mut().rev() {
            line.also.retain(|issue| {
                let count = counts.entry(issue.clone()).or_default();
                *count += 1;
                *count <= LINES_FOR_AN_ISSUE
            });
        }
        self.0.retain(|line| !line.also.is_empty() && now - line.at < KEPT_FOR);
    }

    /// Oldest first. A line that several issues share names none of them but this one.
    pub fn about(&self, issue: &str) -> impl Iterator<Item = Entry> {
        self.0.iter().filter(move |line| line.also.iter().any(|it| it == issue)).map(move |line| {
            let shared = Subject { issue_id: issue.to_owned(), identifier: String::new() };
            let subject =
                if line.subject.issue_id == issue { line.subject.clone() } else { shared };
            Entry { subject, also: Vec::new(), text: line.text.clone(), ..*line }
        })
    }
}
