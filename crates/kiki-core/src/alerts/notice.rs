//! What is said of an incident outside Paperclip, in plain text. Each channel adds its own markup.

use crate::{
    api::recovery::{Incident, IssueRef},
    quote::{self, Readers},
    recovery::Cost,
    text::count,
};

pub(super) const ISSUES_NAMED: usize = 8;
pub(super) const INCIDENTS_NAMED: usize = 10;

/// It holds only what its readers may see.
pub struct Notice {
    pub headline: String,
    /// The identifier of the issue that it is about, and what may be shown of its title.
    pub subject: Option<(String, Option<String>)>,
    pub evidence: String,
    /// What each quote is, such as "Last words", and the quote in its quotation marks.
    pub quotes: Vec<(&'static str, String)>,
    pub held_up: Option<HeldUp>,
    /// The runs since the last progress, if there were any.
    pub cost: Option<String>,
    pub next_step: String,
}

/// The work that an incident holds up.
pub struct HeldUp {
    pub count: usize,
    /// Those of the first few issues.
    pub identifiers: Vec<String>,
    /// `3 issues since 2026-03-02 09:00 UTC`.
    pub extent: String,
}

impl Notice {
    /// `last_words` is the agent's whole comment.
    pub fn new(incident: &Incident, last_words: Option<&str>, readers: Readers) -> Self {
        let diagnosis = &incident.diagnosis;
        let shown = |sentence: &str| quote::outside(sentence, readers);
        let subject = |issue: &IssueRef| {
            let title = quote::title(&issue.title).filter(|_| readers == Readers::Colleagues);
            (issue.identifier.clone(), title)
        };
        let said = [("Question", diagnosis.question.as_deref()), ("Last words", last_words)];
        let quotes = said.into_iter().filter_map(|(label, text)| {
            Some((label, shown(&quote::marked(&quote::words(text?)?))))
        });
        let since = diagnosis.since.get(..16).unwrap_or_default().replace('T', " ");
        let held_up = (incident.issue_count > 0).then(|| HeldUp {
            count: incident.issue_count,
            identifiers: incident.issues.iter().map(|it| it.identifier.clone()).collect(),
            extent: format!("{} since {since} UTC", count(incident.issue_count, "issue")),
        });
        Self {
            headline: shown(&incident.headline),
            subject: incident.root_issue.as_ref().map(subject),
            evidence: shown(&diagnosis.evidence),
            quotes: quotes.collect(),
            cost: diagnosis.cost.clone(),
            held_up,
            next_step: shown(&diagnosis.advice),
        }
    }
}

/// `5 incidents open, holding up 9 issues`, and a sentence on their runs if they had any.
pub(super) fn extent_of_many<'a>(
    incidents: impl Iterator<Item = &'a Incident> + Clone,
) -> (String, Option<String>) {
    let sum = |part: fn(&Incident) -> u64| incidents.clone().map(part).sum::<u64>();
    let cost = Cost {
        runs: sum(|it| it.diagnosis.runs),
        seconds: sum(|it| it.diagnosis.run_seconds),
        cents: sum(|it| it.diagnosis.cost_cents),
        tokens: sum(|it| it.diagnosis.tokens),
    };
    let (open, held) =
        (count(sum(|_| 1), "incident"), count(sum(|it| it.issue_count as u64), "issue"));
    (
        format!("{open} open, holding up {held}"),
        cost.phrase().map(|it| format!("Since the last progress: {it}.")),
    )
}
