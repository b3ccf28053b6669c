//! Puts what an agent last wrote beside its stall, so that a question in a comment reaches a person.

use std::collections::BTreeMap;

use kiki_signals::without_secrets;
use kiki_wit::tracker::AgentComment;

use crate::{api::recovery as api, last_words, quote, text::one_line};

/// In characters. A long comment asks its question at the end.
const KEPT_OF_START: usize = 160;
const KEPT_OF_END: usize = 340;

/// Agents' comments, by issue.
#[derive(Default)]
pub struct LastWords(BTreeMap<String, Vec<AgentComment>>);

impl LastWords {
    /// `comments` has each issue's newest first.
    pub fn new(comments: &[AgentComment]) -> Self {
        let mut by_issue = BTreeMap::<_, Vec<_>>::new();
        comments
            .iter()
            .for_each(|it| by_issue.entry(it.issue.clone()).or_default().push(it.clone()));
        Self(by_issue)
    }

    /// What the incident's agent wrote on its first issue, whole and with any secret still in it.
    pub fn of_incident(&self, incident: &api::Incident) -> Option<&str> {
        self.of(incident.issue_ids.first()?, &incident.diagnosis)
    }

    pub fn add_to_stall(&self, stall: &mut api::Stall) {
        let words = self.of(&stall.issue.issue_id, &stall.diagnosis);
        stall.diagnosis.last_words = words.and_then(for_the_page);
    }

    pub fn add_to_incident(&self, incident: &mut api::Incident) {
        incident.diagnosis.last_words = self.of_incident(incident).and_then(for_the_page);
    }

    fn of(&self, issue: &str, diagnosis: &api::Diagnosis) -> Option<&str> {
        Some(&last_words::of(self.0.get(issue)?, &diagnosis.agent_id)?.body)
    }
}

/// One line of plain text without secrets.
fn for_the_page(body: &str) -> Option<String> {
    let plain = without_secrets(&quote::readable(body));
    let line: Vec<char> = one_line(&plain, usize::MAX).chars().collect();
    match line.len().checked_sub(KEPT_OF_END).filter(|end| *end > KEPT_OF_START) {
        Some(end) => Some(line[..KEPT_OF_START].iter().chain(&['…']).chain(&line[end..]).collect()),
        None => (!line.is_empty()).then(|| line.into_iter().collect()),
    }
}
