//! A replay's result, for people and for programs.

mod html;
mod stats;
mod timeline;

use serde_json::{Value, json};

pub use self::html::html_page;
pub use self::stats::{grouped, stats_table};
use crate::journal::{Fact, KIKI};
use crate::replay::Replayed;
use crate::scenario::ScenarioFile;
use crate::time::Span;

const RECORDING_NOTICE: &str = "This is a recording: its agents cannot react to wakes they never \
    got, so it shows when Kiki would have acted, not what would have come of it.";

pub struct Report<'a> {
    pub file: &'a ScenarioFile,
    pub replayed: &'a Replayed,
}

/// A line of the timeline.
struct Line<'a> {
    at: i64,
    who: &'a str,
    issue: Option<&'a str>,
    text: String,
    is_failure: bool,
}

impl Report<'_> {
    /// `full` keeps long texts whole and repeats unfolded.
    pub fn text(&self, full: bool) -> String {
        let mut text = format!("{}\n", self.file.name);
        for heading in self.file.scenario.about.as_deref().into_iter().chain(self.notice()) {
            text += &format!("{}\n", timeline::one_line(heading));
        }
        format!("{text}\n{}\n{}\n", timeline::render(&self.lines(), full), self.verdict())
    }

    pub fn json(&self) -> Value {
        let shown = |line: &Line| {
            let at = Span(line.at).to_string();
            json!({ "at": at, "ms": line.at, "who": line.who, "issue": line.issue, "text": line.text })
        };
        let lines = self.lines();
        let [wakes, comments, posts] = self.totals();
        json!({
            "file": self.file.name,
            "about": self.file.scenario.about,
            "notice": self.notice(),
            "ok": self.replayed.passed(),
            "invalidSettings": self.replayed.invalid_settings.as_ref().map(|(_, error)| error),
            "totals": { "wakes": wakes, "comments": comments, "posts": posts },
            "failures": lines.iter().filter(|line| line.is_failure).map(shown).collect::<Value>(),
            "timeline": lines.iter().map(shown).collect::<Value>(),
            "status": self.replayed.status,
            "stats": self.replayed.stats,
        })
    }

    fn notice(&self) -> Option<&'static str> {
        self.file.is_recording.then_some(RECORDING_NOTICE)
    }

    fn lines(&self) -> Vec<Line<'_>> {
        let entries = self.replayed.journal.iter().filter(|entry| !entry.text.is_empty());
        let happened = entries.map(|entry| Line {
            at: entry.at,
            who: &entry.who,
            issue: entry.issue_id(),
            text: entry.text.clone(),
            is_failure: matches!(entry.fact, Fact::Failure),
        });
        let broken = self.replayed.violations.iter().map(|violation| Line {
            at: violation.at,
            who: "FAILED",
            issue: violation.issue.as_deref(),
            text: format!("invariant {}: {}", violation.rule, violation.text),
            is_failure: true,
        });
        let mut lines: Vec<_> = happened.chain(broken).collect();
        lines.sort_by_key(|line| line.at);
        lines
    }

    /// Kiki's wakes, comments and top-level posts.
    fn totals(&self) -> [usize; 3] {
        let facts = || self.replayed.journal.iter().filter(|it| it.who == KIKI).map(|it| &it.fact);
        [
            facts().filter(|fact| matches!(fact, Fact::Woke { .. })).count(),
            facts().filter(|fact| matches!(fact, Fact::Commented { .. })).count(),
            facts().filter(|fact| matches!(fact, Fact::Posted(it) if it.thread.is_none())).count(),
        ]
    }

    fn verdict(&self) -> String {
        let [wakes, comments, posts] = self.totals();
        let verdict = match self.replayed.failures().count() + self.replayed.violations.len() {
            0 => "ok".into(),
            failures => format!("FAILED with {}", counted(failures, "failure")),
        };
        let totals = [(wakes, "wake"), (comments, "comment"), (posts, "post")];
        let totals = totals.map(|(count, noun)| counted(count, noun)).join(", ");
        let totals = format!("{totals} in {}", self.file.scenario.until);
        match &self.replayed.invalid_settings {
            None => format!("{verdict}: {totals}"),
            Some((at, error)) => {
                let (at, error) = (Span(*at), timeline::one_line(error));
                let failed = if self.replayed.passed() { "" } else { &format!("{verdict}, and ") };
                format!("{failed}INVALID SETTINGS at {at}: {totals}. {error}")
            }
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
