//! The agents, project and workspace that the settings name. A 409 says which setting to fix.

use kiki_core::{
    names,
    proposals::{
        Workspace,
        asking::{self, Choice, Circumstances},
        why_idle,
    },
    settings::about,
};
use kiki_wit::{
    agents::Agent,
    projects::{self, Project},
};

use super::desk::Desk;
use crate::{Failure, failure::CouldNot, reach};

impl<'a> Desk<'a> {
    pub(super) fn po_agent(&self) -> Result<&'a Agent, Failure> {
        let typed = self.settings.po_agent_id.as_deref().unwrap_or_default();
        names::agent("proposals.poAgentId", typed, self.session.agents()?).map_err(unusable)
    }

    pub(super) fn po_agent_that_can_run(&self) -> Result<&'a Agent, Failure> {
        let agent = self.po_agent()?;
        let Some(why) = why_idle(agent) else { return Ok(agent) };
        let complaint = format!("{} {why}, so no analysis can run.", agent.name);
        Err(unusable(about("proposals.poAgentId", complaint)))
    }

    pub(super) fn target(&self) -> Result<Target, Failure> {
        let all = projects::all().could_not("list the projects")?;
        let typed = self.settings.project_id.as_deref().unwrap_or_default();
        let project = names::project("proposals.projectId", typed, &all).map_err(unusable)?.clone();
        let workspace =
            projects::workspace(&project.id).could_not("find the project's workspace")?;
        Ok(Target { project, workspace })
    }

    pub(super) fn way_to_ask(&self, agent: &Agent, target: &Target) -> Result<Choice, Failure> {
        let known = Circumstances {
            agent,
            obstacle: reach::obstacle(agent)?,
            project: &target.project.name,
            workspace: target.workspace.as_deref(),
        };
        asking::choose(self.settings.ask_by, &known).map_err(unusable)
    }
}

pub struct Target {
    pub project: Project,
    /// None if it is not on the server.
    pub workspace: Option<String>,
}

impl Target {
    /// `real` is from [`Self::real_paths`].
    pub fn seen<'a>(&'a self, real: Option<&'a [Option<String>]>) -> Option<Workspace<'a>> {
        Some(Workspace { root: self.workspace.as_deref()?, real: real? })
    }

    /// Where each path leads, if the workspace can be seen.
    pub fn real_paths(&self, paths: &[String]) -> Result<Option<Vec<Option<String>>>, Failure> {
        let read = |_| projects::real_paths(&self.project.id, paths).could_not("check the paths");
        self.workspace.as_ref().map(read).transpose()
    }
}

fn unusable(fix: String) -> Failure {
    Failure::new(409, fix)
}
