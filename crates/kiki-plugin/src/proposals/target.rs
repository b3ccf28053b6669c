//! The agent, project and workspace that the settings name. A 409 says which setting to mend.

use kiki_core::names;
use kiki_wit::{
    agents::{Agent, Availability},
    projects::{self, Project},
};

use super::Desk;
use crate::{Failure, failure::Attempt};

impl<'a> Desk<'a> {
    pub(super) fn po_agent(&self) -> Result<&'a Agent, Failure> {
        let typed = self.settings.po_agent_id.as_deref().unwrap_or_default();
        names::agent("proposals.poAgentId", typed, self.session.agents()?).map_err(unusable)
    }

    pub(super) fn po_agent_that_can_run(&self) -> Result<&'a Agent, Failure> {
        let agent = self.po_agent()?;
        let why = match agent.availability {
            Availability::Available if agent.wakes_on_demand => return Ok(agent),
            Availability::Available => "has wake on demand switched off",
            Availability::Unknown => "has a status that Kiki does not know",
            Availability::Paused => "is paused",
            Availability::OverBudget => "is over budget",
            Availability::PendingApproval => "waits for the board's approval",
            Availability::Terminated => "is terminated",
        };
        Err(unusable(format!("proposals.poAgentId: {} {why}, so no analysis can run.", agent.name)))
    }

    pub(super) fn project(&self) -> Result<Project, Failure> {
        let all = projects::all().could_not("list the projects")?;
        let typed = self.settings.project_id.as_deref().unwrap_or_default();
        names::project("proposals.projectId", typed, &all).cloned().map_err(unusable)
    }

    pub(super) fn target(&self) -> Result<Target, Failure> {
        Target::of(self.project()?)
    }
}

pub struct Target {
    pub project: Project,
    pub workspace: String,
}

impl Target {
    pub fn of(project: Project) -> Result<Self, Failure> {
        match projects::workspace(&project.id).could_not("find the project's workspace")? {
            Some(workspace) => Ok(Self { project, workspace }),
            None => Err(unusable(format!(
                "proposals.projectId: {} has no workspace folder on this server. Give the project \
                 a primary workspace that exists.",
                project.name
            ))),
        }
    }

    pub fn real_paths(&self, paths: &[String]) -> Result<Vec<Option<String>>, Failure> {
        projects::real_paths(&self.project.id, paths).could_not("check the paths")
    }
}

fn unusable(mend: String) -> Failure {
    Failure::new(409, mend)
}
