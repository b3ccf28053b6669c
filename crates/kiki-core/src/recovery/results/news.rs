//! Lines and totals on their way to the journal.
//!
//! Two documents cannot be written at once. So news is saved in the document whose change it tells
//! of, under a rising number, and the journal remembers the last number that it took from each.
//! A crash neither loses news nor doubles it.

use kiki_wit::tracker::Issue;
use serde::{Deserialize, Serialize};

use super::totals::{EntryKind, Totals};
use crate::{recovery::cause::Cause, time::Instant};

/// While the journal cannot be written, each document keeps this much for it.
const NEWS_KEPT: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub at: Instant,
    #[serde(flatten)]
    pub subject: Subject,
    /// The ids of the other issues in whose history it belongs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    pub kind: EntryKind,
    pub text: String,
    /// Kiki only observed: this is what it would have done.
    pub observed: bool,
}

/// The issue that a line is about. Both are empty for a line about an agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    pub issue_id: String,
    pub identifier: String,
}

impl From<&Issue> for Subject {
    fn from(issue: &Issue) -> Self {
        Self { issue_id: issue.id.clone(), identifier: issue.identifier.clone() }
    }
}

/// The runs and tokens that one wake set off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub agent: String,
    pub cause: Option<Cause>,
    #[serde(default)]
    pub runs: u64,
    pub tokens: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub at: Instant,
    pub entries: Vec<Entry>,
    pub totals: Totals,
    pub spent: Option<Spent>,
}

impl News {
    pub fn new(at: Instant) -> Self {
        Self { at, ..Self::default() }
    }

    pub fn line(at: Instant, subject: impl Into<Subject>, kind: EntryKind, text: String) -> Self {
        let mut news = Self::new(at);
        news.note(subject, kind, text);
        news
    }

    pub fn note(&mut self, subject: impl Into<Subject>, kind: EntryKind, text: String) {
        self.note_for_all(subject.into(), [], kind, text);
    }

    /// One line in the journal, which is also in the history of each of `issues`.
    pub fn note_for_all(
        &mut self,
        subject: Subject,
        issues: impl IntoIterator<Item = String>,
        kind: EntryKind,
        text: String,
    ) {
        let also = issues.into_iter().filter(|id| *id != subject.issue_id).collect();
        self.entries.push(Entry { at: self.at, subject, also, kind, text, observed: false });
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outbox {
    last: i64,
    waiting: Vec<(i64, News)>,
}

impl Outbox {
    pub fn push(&mut self, news: News) {
        if news == News::new(news.at) {
            return;
        }
        // Numbers follow the clock, so that they still rise after a document is started afresh.
        self.last = (self.last + 1).max(news.at * 1000);
        self.waiting.push((self.last, news));
        self.waiting.drain(..self.waiting.len().saturating_sub(NEWS_KEPT));
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn waiting(&self) -> &[(i64, News)] {
        &self.waiting
    }

    /// Call this only once the journal that took the news has been saved.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
