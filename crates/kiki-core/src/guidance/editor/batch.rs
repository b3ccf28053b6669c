//! What the editor was handed, and which of its suggestions that bears out.

use std::collections::BTreeSet;

use kiki_signals::{MAX_CONVENTION_CHARS, convention_id, redact_comment, scrub_comment};
use kiki_wit::{agents::Agent, proposing::Comment};
use serde::{Deserialize, Serialize};

use super::material::Material;
use crate::{
    api::guidance::{Quote, Suggestion, SuggestionsTaken},
    errand::{Errand, LATE_ANSWERS, Phase},
    guidance::{
        reviews::{Review, Reviews},
        statement::{Statement, Suggested},
        wording::{Refusal, known_roles, refuse, rule_text},
    },
    text::one_line,
    time::Instant,
};

pub const MAX_SUGGESTIONS: usize = 20;
pub const MAX_QUOTES: usize = 10;
const MIN_QUOTE_CHARS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Batch {
    pub agent: String,
    pub errand: Errand,
    /// A call or a comment of the editor's has reached Kiki.
    pub is_answered: bool,
    pub(super) materials: Vec<Material>,
    /// The ids of the rules that it suggested.
    pub(super) suggestions: BTreeSet<String>,
    /// More was waiting than fitted.
    #[serde(default)]
    pub(super) left_some: bool,
    /// Its errand is over, and what the editor did not get waits again.
    #[serde(default)]
    pub is_settled: bool,
    /// Why the first suggestion that was refused in its comments was.
    #[serde(default)]
    pub refusal: Option<String>,
}

impl Batch {
    pub fn taken(&self) -> SuggestionsTaken {
        let suggestions = self.suggestions.len();
        SuggestionsTaken { suggestions, room: MAX_SUGGESTIONS.saturating_sub(suggestions) }
    }

    /// An invoked run that ends in silence may have had no network to answer over.
    pub fn was_read(&self) -> bool {
        self.is_answered || self.errand.issue.is_some() && self.errand.phase == Phase::Finished
    }

    /// Whether nothing more is to come of its errand.
    pub fn is_over(&self, now: Instant) -> bool {
        let ended_at = self.errand.issue.as_ref().and_then(|issue| issue.ended_at);
        match self.errand.phase {
            Phase::Unconfirmed => self.errand.is_overdue(now),
            Phase::Finished if !self.is_answered => {
                ended_at.is_none_or(|at| (now - at).abs() >= LATE_ANSWERS)
            }
            _ => !self.errand.is_under_way(),
        }
    }

    /// Takes the suggestions in what the editor wrote on its issue. Reading them again adds nothing.
    pub fn accept_written(
        &mut self,
        comments: &[Comment],
        agents: &[Agent],
        reviews: &Reviews,
    ) -> Vec<Statement> {
        self.is_answered |= !comments.is_empty();
        let written = comments.iter().flat_map(|comment| suggestions_in(&comment.body));
        let judged = written.take(2 * MAX_SUGGESTIONS).map(|it| self.accept(&it?, agents, reviews));
        let judged = Vec::from_iter(judged);
        self.refusal = judged.iter().find_map(|it| Some(it.as_ref().err()?.message.clone()));
        judged.into_iter().flatten().flatten().collect()
    }

    /// A statement for each quote. One quote that is not in its source refuses them all.
    pub fn accept(
        &mut self,
        asked: &Suggestion,
        agents: &[Agent],
        reviews: &Reviews,
    ) -> Result<Vec<Statement>, Refusal> {
        let [repeated, replaced] =
            [&asked.repeats, &asked.replaces].map(|id| approved(id, reviews));
        let text = match repeated? {
            Some(rule) => rule.text.clone(),
            None => rule_text(&redact_comment(&rule_text(&asked.text)?))?,
        };
        let replaces = replaced?.and(asked.replaces.clone());
        let roles = known_roles(asked.roles.as_deref().unwrap_or_default(), agents)?;
        if !(1..=MAX_QUOTES).contains(&asked.quotes.len()) {
            return refuse(400, format!("A suggestion needs 1 to {MAX_QUOTES} quotes."));
        }
        let statement = |(number, quote)| {
            let (source, quote) = self.quoted(number, quote)?;
            let suggested =
                Some(Suggested { quote, roles: roles.clone(), replaces: replaces.clone() });
            Ok(Statement {
                suggested,
                ..Statement::new(text.clone(), source.at, source.origin.clone())
            })
        };
        let statements = (1..).zip(&asked.quotes).map(statement).collect::<Result<_, _>>()?;
        let id = convention_id(&text);
        if self.taken().room == 0 && !self.suggestions.contains(&id) {
            return refuse(
                409,
                format!("A batch yields at most {MAX_SUGGESTIONS} suggestions. Stop here."),
            );
        }
        self.suggestions.insert(id);
        Ok(statements)
    }

    fn quoted(&self, number: usize, quote: &Quote) -> Result<(&Material, String), Refusal> {
        let Some(source) = self.materials.iter().find(|it| it.id == quote.source_id) else {
            let fix = "Use a sourceId from the batch that Kiki handed you.";
            return refuse(422, format!("The sourceId of quote {number} is unknown. {fix}"));
        };
        // The editor may have read the comment itself, with its markup.
        let forms = [one_line(&quote.text, usize::MAX), scrub_comment(&quote.text)];
        let is_there = |words: &&String| {
            words.chars().count() >= MIN_QUOTE_CHARS && source.text.contains(*words)
        };
        match forms.iter().find(is_there) {
            Some(words) => Ok((source, one_line(words, MAX_CONVENTION_CHARS))),
            None => refuse(
                422,
                format!(
                    "The text of quote {number} is not in its source. Copy at least \
                     {MIN_QUOTE_CHARS} characters of that source's text exactly, or drop the rule."
                ),
            ),
        }
    }
}

fn approved<'a>(id: &Option<String>, reviews: &'a Reviews) -> Result<Option<&'a Review>, Refusal> {
    let Some(id) = id.as_ref().filter(|id| !id.is_empty()) else { return Ok(None) };
    match reviews.conventions.get(id).filter(|review| review.is_approved()) {
        None => refuse(422, "\"repeats\" and \"replaces\" take the ruleId of an approved rule."),
        found => Ok(found),
    }
}

/// The JSON objects in a comment that are suggestions, wherever a model has put them.
fn suggestions_in(comment: &str) -> Vec<Result<Suggestion, Refusal>> {
    let (mut found, mut rest) = (Vec::new(), comment);
    while let Some(start) = rest.find('{') {
        let mut objects = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        let suggestion = objects.next().and_then(Result::ok);
        rest = &rest[start + if suggestion.is_some() { objects.byte_offset() } else { 1 }..];
        found.extend(suggestion.map(Ok));
    }
    if comment.matches("\"quotes\"").count() > found.len() {
        found.push(refuse(400, "It is not JSON of the form that Kiki asked for."));
    }
    found
}
