//! What the PO agent submits, and the checks that it must pass.

use kiki_wit::tracker::{Draft, FiledIssue, Status};
use serde::{Deserialize, Serialize};

use super::{mark, paths};
use crate::text::{markdown, one_line};

pub const MOST_TITLE: usize = 200;
pub const MOST_RATIONALE: usize = 4000;
pub const MOST_PATHS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub title: String,
    pub rationale: String,
    pub paths: Vec<String>,
}

/// A submission that passed every check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accepted {
    pub submission: Submission,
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
        let printable = |c: &char| matches!(c, '\n' | '\t') || !c.is_control();
        let rationale: String = self.rationale.trim().chars().filter(printable).collect();
        let mut mends = Vec::new();
        if title.chars().count() > MOST_TITLE || mark::essence(&title).is_empty() {
            mends.push(format!("Give a title in words, of at most {MOST_TITLE} characters."));
        }
        if !(1..=MOST_RATIONALE).contains(&rationale.chars().count()) {
            mends.push(format!(
                "Give a rationale of at most {MOST_RATIONALE} characters: what is wrong, and why \
                 it is worth mending."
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

    /// The checks against the workspace, where `real` is what each path leads to, and against
    /// every earlier proposal.
    pub fn accept(
        self,
        workspace: &str,
        real: &[Option<String>],
        marked: &[FiledIssue],
    ) -> Result<Accepted, Refusal> {
        let (mut inside, mut mends) = (Vec::new(), Vec::new());
        for (index, path) in self.paths.iter().enumerate() {
            match paths::inside(path, real.get(index).and_then(Option::as_deref), workspace) {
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
            return Ok(Accepted { submission: self, mark });
        };
        let fate = match earlier.status {
            Status::Cancelled => "was rejected",
            Status::Done => "is finished",
            _ => "is already filed and open",
        };
        Err(Refusal::Repeat { identifier: earlier.identifier.clone(), fate })
    }
}

impl Accepted {
    pub fn draft(&self, project: &str) -> Draft {
        let Submission { title, rationale, paths } = &self.submission;
        let mut description = format!("{}\n\nPaths that Kiki verified:\n\n", markdown(rationale));
        for path in paths {
            description += &format!("- `{}`\n", path.replace('`', "'"));
        }
        description += "\nThis is a maintenance proposal. Work on it only once a person has \
                        moved it out of the backlog.";
        Draft {
            title: title.clone(),
            description,
            project: project.into(),
            mark: self.mark.clone(),
        }
    }
}
