//! What people told agents in comments and in their reasons for rejecting proposals, and how far
//! Kiki has read.

use std::{cmp::Reverse, collections::BTreeSet};

use kiki_signals::{
    Found, Gist, MAX_CANDIDATES, keep_candidates, rules_in_comment, sentences_in_comment,
};
use kiki_wit::comments::{Comment, Position};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    editor::{Editor, Material},
    reviews::Reviews,
    statement::{Origin, Statement},
};
use crate::{
    stored::Document,
    text::fingerprint,
    time::{DAY, Instant, MINUTE},
};

pub const FIRST_READING: i64 = 90 * DAY;
/// A comment is dated before it is saved, so it can turn up behind one that was read already.
const SETTLES_WITHIN: i64 = 2 * MINUTE;
/// Proposals' ledger holds fewer.
const REJECTIONS_KEPT: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Corrections {
    /// The time and id of the comment up to which all are read.
    read_to: Option<(Instant, String)>,
    /// The ids of later comments that are read too.
    read_ahead: BTreeSet<String>,
    /// The last reading came to the newest comment.
    pub is_caught_up: bool,
    /// For each reason that is read, its proposal's issue and a digest of it. Oldest first.
    rejections: Vec<String>,
    /// Newest first.
    pub statements: Vec<Statement>,
    /// None without an editor.
    pub editor: Option<Editor>,
}

impl Document for Corrections {
    const KEY: &'static str = "corrections";
    const VERSION: u32 = 2;

    /// In version 1 the editor could only be invoked, and its batch had a stage of its own.
    fn migrate(_: u32, mut data: Value) -> serde_json::Result<Value> {
        if let Some(batch) = data.pointer_mut("/editor/batch").filter(|batch| batch.is_object()) {
            let phase = match batch["stage"].get("notStarted") {
                Some(why) => json!({ "not-started": why }),
                None => batch["stage"].clone(),
            };
            batch["errand"] = json!({ "at": batch["at"], "phase": phase, "notAdopted": [] });
        }
        Ok(data)
    }
}

/// Something that a person wrote, in Markdown.
pub struct Written {
    pub text: String,
    pub at: Instant,
    pub origin: Origin,
}

impl Corrections {
    /// A new editor gets the comments that were read before it came.
    pub fn welcome_editor(&mut self) -> &mut Editor {
        if self.editor.is_none() {
            *self = Self { statements: std::mem::take(&mut self.statements), ..Self::default() };
        }
        self.editor.get_or_insert_default()
    }

    /// Where reading goes on. After the clock is set back, that is from the new time.
    pub fn position(&mut self, now: Instant) -> Position {
        let start = |at| (at, String::new());
        let (at, id) = match self.read_to.take() {
            None => start(now - FIRST_READING),
            Some((at, _)) if at > now => start(now - SETTLES_WITHIN),
            Some(known) => known,
        };
        self.read_to = Some((at, id.clone()));
        Position { at, id }
    }

    /// Moves on past a page of comments, and gives those that were not read before.
    pub fn pass(&mut self, page: Vec<Comment>, now: Instant) -> Vec<Written> {
        let mut new = Vec::new();
        for comment in page {
            let (origin, Comment { id, at, body, .. }) = (Origin::from(&comment), comment);
            let is_new = if at <= now - SETTLES_WITHIN {
                self.read_to = Some((at, id.clone()));
                !self.read_ahead.remove(&id)
            } else {
                self.read_ahead.insert(id.clone())
            };
            new.extend(is_new.then_some(Written { text: body, at, origin }));
        }
        new
    }

    /// Whether this reason is new, or has grown by another reply. It is not the next time.
    pub fn pass_rejection(&mut self, reason: &Written, now: Instant) -> bool {
        let mark = format!("{} {:08x}", reason.origin.key(), fingerprint(&reason.text));
        let is_new = reason.at >= now - FIRST_READING && !self.rejections.contains(&mark);
        self.rejections.extend(is_new.then_some(mark));
        self.rejections.drain(..self.rejections.len().saturating_sub(REJECTIONS_KEPT));
        is_new
    }

    /// Keeps the rules that were stated, and whatever says a rule again that is or was approved.
    pub fn learn(&mut self, all: Vec<Written>, reviews: &Reviews, now: Instant) {
        if let Some(editor) = &mut self.editor {
            let materials =
                all.iter().filter_map(|it| Material::written(&it.text, it.at, &it.origin));
            editor.receive(materials.collect(), now);
        }
        let approved = reviews.conventions.values().filter(|review| review.approved_at.is_some());
        let approved = approved.flat_map(|review| [&review.text, &review.original]);
        let approved = Vec::from_iter(approved.map(|text| Gist::of(text)));
        let is_approved = |text: &String| {
            let gist = Gist::of(text);
            approved.iter().any(|rule| rule.is_same_rule(&gist))
        };
        let mut new = Vec::new();
        for Written { text, at, origin } in all {
            let mut found = rules_in_comment(&text);
            if !approved.is_empty() {
                let mut sentences = sentences_in_comment(&text);
                // A rule can have several sentences.
                if sentences.len() > 1 && is_approved(&sentences.join(" ")) {
                    (found, sentences) = (Vec::new(), vec![sentences.join(" ")]);
                }
                let again = sentences.into_iter().filter(is_approved);
                found.extend(again.map(|text| Found { text, weak: true }));
            }
            let stated = |Found { text, weak }| Statement {
                weak,
                ..Statement::new(text, at, origin.clone())
            };
            new.extend(found.into_iter().map(stated));
        }
        self.add(new, reviews);
    }

    /// A statement that is known already changes nothing.
    pub fn add(&mut self, new: Vec<Statement>, reviews: &Reviews) {
        let statements = &mut self.statements;
        statements.extend(new);
        let mut seen = BTreeSet::new();
        statements.retain(|it| {
            seen.insert((it.origin.key().to_owned(), it.text.clone(), it.suggested.is_some()))
        });
        if statements.len() > MAX_CANDIDATES {
            statements.retain(|statement| !reviews.has_decided(&statement.text));
        }
        statements.sort_by_key(|statement| Reverse(statement.at));
        keep_candidates(statements, |statement| (&statement.text, statement.weak));
    }

    /// Forgets all that came from elsewhere.
    pub fn retain(&mut self, keep: impl Fn(&Origin) -> bool) {
        self.statements.retain(|statement| keep(&statement.origin));
        if let Some(editor) = &mut self.editor {
            editor.retain(|material| keep(&material.origin));
        }
    }

    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        let stated = self.statements.iter().map(|statement| &statement.origin);
        stated.chain(self.editor.iter().flat_map(Editor::origins))
    }
}
