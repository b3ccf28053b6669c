//! What the editor was handed, and which of its suggestions that bears out.

use std::collections::BTreeSet;

use kiki_signals::{MAX_CONVENTION_CHARS, convention_id, redact, scrub_comment};
use kiki_wit::{
    agents::Agent,
    types::{Run, RunState},
};
use serde::{Deserialize, Serialize};

use crate::{
    api::guidance::{Quote, Suggestion, SuggestionsTaken},
    guidance::{
        statement::{Origin, Statement, Suggested},
        wording::{Refusal, known_roles, refuse, rule_text},
    },
    text::one_line,
    time::Instant,
};

pub const MAX_SUGGESTIONS: usize = 20;
pub const MAX_QUOTES: usize = 10;
const MIN_QUOTE_CHARS: usize = 4;

/// A comment, a reason or a candidate, as the editor gets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub id: String,
    /// Scrubbed.
    pub text: String,
    pub at: Instant,
    pub origin: Origin,
    /// The finder saw a rule in it.
    pub is_likely: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Batch {
    pub agent: String,
    pub at: Instant,
    pub stage: Stage,
    /// A call of the editor's has reached Kiki.
    pub is_answered: bool,
    pub(super) materials: Vec<Material>,
    /// The ids of the rules that it suggested.
    suggestions: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// A run may have been spent.
    Unconfirmed,
    NotStarted(String),
    Running(String),
    Finished,
    Failed(String),
}

impl Stage {
    /// How a run ended, if it did. `run` is none if it no longer exists.
    pub fn after(run: Option<&Run>) -> Option<Self> {
        let failed = |why: &str| Some(Self::Failed(one_line(why, 200)));
        match run.map(|run| (run.state, run.error.as_deref())) {
            None => failed("it no longer exists"),
            Some((RunState::Succeeded, _)) => Some(Self::Finished),
            Some((RunState::Failed, error)) => failed(error.unwrap_or("it gave no reason")),
            Some((RunState::Cancelled, _)) => failed("it was cancelled"),
            Some(_) => None,
        }
    }
}

impl Batch {
    pub(super) fn new(agent: &str, materials: Vec<Material>, at: Instant) -> Self {
        let (agent, suggestions) = (agent.to_owned(), BTreeSet::new());
        Self { agent, at, stage: Stage::Unconfirmed, is_answered: false, materials, suggestions }
    }

    pub fn taken(&self) -> SuggestionsTaken {
        let suggestions = self.suggestions.len();
        SuggestionsTaken { suggestions, room: MAX_SUGGESTIONS.saturating_sub(suggestions) }
    }

    /// A statement for each quote. One quote that is not in its source refuses them all.
    pub fn accept(
        &mut self,
        asked: &Suggestion,
        agents: &[Agent],
    ) -> Result<Vec<Statement>, Refusal> {
        let text = rule_text(&redact(&rule_text(&asked.text)?))?;
        let roles = known_roles(asked.roles.as_deref().unwrap_or_default(), agents)?;
        if !(1..=MAX_QUOTES).contains(&asked.quotes.len()) {
            return refuse(400, format!("A suggestion needs 1 to {MAX_QUOTES} quotes."));
        }
        let statement = |(number, quote)| {
            let (source, quote) = self.quoted(number, quote)?;
            let suggested = Some(Suggested { quote, roles: roles.clone() });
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
