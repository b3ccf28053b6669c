//! What an agent last wrote on an issue, so that a question in a comment reaches a person.

use std::collections::BTreeMap;

use kiki_wit::tracker::AgentComment;

use crate::{
    api::recovery as api, failure::without_secrets, recovery::Remedy, text::one_line, time::MINUTE,
};

/// Paperclip's follow-up runs bury a question under "I am still waiting" within this time.
const SAME_EXCHANGE: i64 = 15 * MINUTE;
/// In characters. A long comment asks its question at the end.
const KEPT_OF_START: usize = 160;
const KEPT_OF_END: usize = 340;

/// By issue, as one line of plain text without secrets.
pub struct LastWords(BTreeMap<String, String>);

impl LastWords {
    /// `comments` has each issue's newest first.
    pub fn new(comments: &[AgentComment]) -> Self {
        let mut by_issue = BTreeMap::<&String, Vec<&AgentComment>>::new();
        comments.iter().for_each(|it| by_issue.entry(&it.issue).or_default().push(it));
        let words = by_issue.into_iter().map(|(issue, comments)| {
            let mut meant = comments.iter().filter(|it| !it.run_failed);
            let newest = meant.clone().next().unwrap_or(&comments[0]);
            let question = meant.find(|it| newest.at - it.at <= SAME_EXCHANGE && asks(&it.body));
            (issue.clone(), shortened(&question.unwrap_or(newest).body))
        });
        Self(words.filter(|(_, words)| !words.is_empty()).collect())
    }

    pub fn add_to_stall(&self, stall: &mut api::Stall) {
        stall.diagnosis.last_words = self.0.get(&stall.issue.issue_id).cloned();
    }

    /// A question makes an answer the best remedy, unless runs must be stopped first.
    pub fn add_to_incident(&self, incident: &mut api::Incident) {
        let words = incident.issue_ids.first().and_then(|lead| self.0.get(lead));
        if words.is_some_and(|words| asks(words)) {
            incident.remedies.sort_by_key(|it| !matches!(it.id, Remedy::Brake | Remedy::Answer));
        }
        incident.diagnosis.last_words = words.cloned();
    }
}

fn asks(words: &str) -> bool {
    words.split_whitespace().any(|word| word.contains(['?', '？', '؟']) && !word.contains("://"))
}

fn shortened(body: &str) -> String {
    let line: Vec<char> = one_line(&without_secrets(body), usize::MAX).chars().collect();
    match line.len().checked_sub(KEPT_OF_END).filter(|end| *end > KEPT_OF_START) {
        Some(end) => line[..KEPT_OF_START].iter().chain(&['…']).chain(&line[end..]).collect(),
        None => line.into_iter().collect(),
    }
}
