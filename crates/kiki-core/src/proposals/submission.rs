//! What the PO agent submits, and the checks that it must pass.

use kiki_wit::tracker::{Draft, FiledIssue, Status};
use serde::{Deserialize, Serialize};

use super::{mark, paths};
use crate::text::{markdown, one_line};

pub const MOST_TITLE: usize = 200;
pub const MOST_RATIONALE: usize = 4000;
pub const MOST_PATHS: usize = 20;

/// The project's folder on the server.
pub struct Workspace<'a> {
    pub root: &'a str,
    /// Where each cited path leads.
    pub real: &'a [Option<String>],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub title: String,
    pub rationale: String,
    pub paths: Vec<String>,
}

/// A submission that passed every check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accepted {
    pub submission: Submission,
    #[serde(default)]
    pub paths_unchecked: bool,
    pub mark: String,
}

/// Each says what the agent should do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{}", .0.join(" "))]
    Mend(Vec<String>),
    #[error("This repeats {identifier}, which {fate}. Propose something else.")]
    Repeat { identifier: String, fate: &'static str },
    #[error(
        "There is no room: proposals.maxOpen is {0}, and that many wait for a decision. Submit no \
         more in this run."
    )]
    Full(u32),
}

impl Submission {
    /// The checks that need no host. It reports every mistake, so that one retry is enough.
    pub fn tidy(self) -> Result<Self, Refusal> {
        let title = one_line(&self.title, MOST_TITLE + 1);
        let rationale = printable(&self.rationale);
        let mut mends = Vec::new();
        if title.chars().count() > MOST_TITLE || mark::essence(&title).is_empty() {
            mends.push(format!("Give a title in words, of at most {MOST_TITLE} characters."));
        }
        if !(1..=MOST_RATIONALE).contains(&rationale.chars().count()) {
            mends.push(format!(
                "Give a rationale of at most {MOST_RATIONALE} characters: what is wrong, and why \
                 it is worth fixing."
            ));
        }
        if !(1..=MOST_PATHS).contains(&self.paths.len()) {
            mends.push(format!("Cite 1 to {MOST_PATHS} paths in the workspace as evidence."));
        }
        let mut paths = Vec::new();
        for typed in self.paths.iter().take(MOST_PATHS) {
            match paths::tidy(typed) {
                Ok(path) if paths.contains(&path) => {}
                Ok(path) => paths.push(path),
                Err(mend) => mends.push(mend),
            }
        }
        if mends.is_empty() {
            Ok(Self { title, rationale, paths })
        } else {
            Err(Refusal::Mend(mends))
        }
    }

    /// The checks against the workspace, if it can be seen, and against every earlier proposal.
    pub fn accept(
        self,
        workspace: Option<Workspace>,
        marked: &[FiledIssue],
    ) -> Result<Accepted, Refusal> {
        let (mut inside, mut mends) = (Vec::new(), Vec::new());
        for (index, path) in self.paths.iter().enumerate() {
            let checked =
                workspace.as_ref().map_or(Ok(path.clone()), |Workspace { root, real }| {
                    paths::inside(path, real.get(index).and_then(Option::as_deref), root)
                });
            match checked {
                Ok(path) => inside.push(path),
                Err(mend) => mends.push(mend),
            }
        }
        if !mends.is_empty() {
            return Err(Refusal::Mend(mends));
        }
        let mark = mark::of(&self.title, &inside);
        let repeated = |issue: &&FiledIssue| issue.mark.iter().any(|m| mark::repeats(m, &mark));
        let Some(earlier) = marked.iter().find(repeated) else {
            return Ok(Accepted { submission: self, paths_unchecked: workspace.is_none(), mark });
        };
        let fate = match earlier.status {
            Status::Cancelled => "was rejected",
            Status::Done => "is finished",
            _ => "is already filed and open",
        };
        Err(Refusal::Repeat { identifier: earlier.identifier.clone(), fate })
    }

    /// What Kiki adds to the rationale in an issue that it files.
    fn footer(&self, paths_unchecked: bool) -> String {
        let heading = match paths_unchecked {
            true => "Paths, which Kiki did not check because the workspace is not on its server:",
            false => "Paths that Kiki verified:",
        };
        let mut footer = format!("\n\n{heading}\n\n");
        for path in &self.paths {
            footer += &format!("- `{}`\n", path.replace('`', "'"));
        }
        footer
            + "\nThis is a maintenance proposal. Work on it only once a person has moved it out \
               of the backlog."
    }

    /// A description without Kiki's own additions.
    fn rationale_in(&self, description: &str, paths_unchecked: bool) -> String {
        match description.trim_end().strip_suffix(&self.footer(paths_unchecked)) {
            Some(escaped) => printable(&unescaped(escaped)),
            None => printable(description),
        }
    }

    /// Whether an issue with this text says what the submission says.
    pub(super) fn is_text_of(&self, title: &str, description: &str, paths_unchecked: bool) -> bool {
        let as_adopted = printable(&String::from_iter(description.chars().take(MOST_RATIONALE)));
        let readings = [self.rationale_in(description, paths_unchecked), as_adopted];
        one_line(title, MOST_TITLE + 1) == self.title
            && readings.iter().any(|it| it.trim() == self.rationale.trim())
    }

    /// After an edit of the issue. Only the paths that it still names are listed as its paths.
    pub(super) fn revised(&self, title: &str, description: &str, paths_unchecked: bool) -> Self {
        let rationale = self.rationale_in(description, paths_unchecked);
        let still_named = self.paths.iter().filter(|path| description.contains(path.as_str()));
        Self {
            title: one_line(title, MOST_TITLE),
            rationale: rationale.chars().take(MOST_RATIONALE).collect(),
            paths: still_named.cloned().collect(),
        }
    }

    /// Whether the description says more than the rationale holds.
    pub(super) fn cuts(&self, description: &str, paths_unchecked: bool) -> bool {
        self.rationale_in(description, paths_unchecked).chars().count() > MOST_RATIONALE
    }
}

impl Accepted {
    pub fn draft(&self, project: &str) -> Draft {
        let Self { submission, paths_unchecked, mark } = self;
        Draft {
            title: submission.title.clone(),
            description: markdown(&submission.rationale) + &submission.footer(*paths_unchecked),
            project: project.into(),
            mark: mark.clone(),
        }
    }
}

fn printable(text: &str) -> String {
    text.trim().chars().filter(|c| matches!(c, '\n' | '\t') || !c.is_control()).collect()
}

/// Undoes [`markdown`].
fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && next.is_ascii_punctuation());
        plain.push(escaped.unwrap_or(character));
    }
    plain
}
