//! Whether the PO agent is invoked, or asked through an issue.

use kiki_wit::agents::Agent;

use crate::{
    errand::Addressee,
    settings::{AskBy, about},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    Invoke { workspace: String },
    Issue(Addressee),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub way: Way,
    /// A sentence for the checklist.
    pub why: String,
    /// The setting insists on a way that is not expected to work.
    pub is_doubtful: bool,
}

pub struct Circumstances<'a> {
    pub agent: &'a Agent,
    /// From [`crate::reach::obstacle`].
    pub obstacle: Option<&'a str>,
    pub project: &'a str,
    /// None if it is not on the server.
    pub workspace: Option<&'a str>,
}

/// The error is a sentence that says why no analysis can run.
pub fn choose(ask_by: AskBy, known: &Circumstances) -> Result<Choice, String> {
    let Circumstances { agent, obstacle, project, workspace } = *known;
    let name = &agent.name;
    let no_folder = format!("{project} has no workspace folder on this server");
    let by_issue = |because: &str| {
        Ok(Choice {
            way: Way::Issue(Addressee::of(agent)),
            why: format!("Kiki asks through an issue in {project}, because {because}."),
            is_doubtful: false,
        })
    };
    let invoked = |workspace: &str, why, is_doubtful| {
        Ok(Choice { way: Way::Invoke { workspace: workspace.into() }, why, is_doubtful })
    };
    let insists = |problem: &str| {
        let fix = "Choose auto, and Kiki asks through an issue";
        about("proposals.askBy", format!("it is invoke, but {problem}. {fix}."))
    };
    match (ask_by, workspace, obstacle) {
        (AskBy::Issue, ..) => by_issue("the settings say so"),
        (AskBy::Auto, _, Some(obstacle)) => by_issue(&format!("{name} {obstacle}")),
        (AskBy::Auto, None, None) => by_issue(&no_folder),
        (AskBy::Invoke, None, _) => Err(insists(&no_folder)),
        (AskBy::Invoke, Some(folder), Some(obstacle)) => {
            invoked(folder, insists(&format!("{name} {obstacle}")), true)
        }
        (AskBy::Auto | AskBy::Invoke, Some(folder), None) => {
            let why =
                format!("Kiki invokes {name}, who runs on the server that has the workspace.");
            invoked(folder, why, false)
        }
    }
}
