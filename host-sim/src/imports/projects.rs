use std::collections::BTreeSet;

use crate::bindings::projects::{Host, Project};
use crate::bindings::types::HostError;
use crate::scenario::Call;
use crate::world::{Answer, WORKSPACE, World};

impl World {
    /// The project of proposals, which exists if it is configured.
    pub fn project(&self) -> Option<&str> {
        self.settings.string("/proposals/projectId")
    }

    pub(super) fn require_project(&self, id: &str) -> Result<(), HostError> {
        if self.project() == Some(id) { Ok(()) } else { Err(HostError::NotFound) }
    }
}

impl Host for World {
    fn all(&mut self) -> Answer<Vec<Project>> {
        self.serve(Call::ProjectRead, "", |world| {
            let named = world.issues.all.iter().filter_map(|issue| issue.project.as_deref());
            let ids: BTreeSet<_> = named.chain(world.project()).collect();
            Ok(ids.into_iter().map(|id| Project { id: id.into(), name: id.into() }).collect())
        })
    }

    fn workspace(&mut self, id: String) -> Answer<Option<String>> {
        self.serve(Call::ProjectRead, "", |world| {
            world.require_project(&id)?;
            Ok(world.files.cloned.then(|| WORKSPACE.into()))
        })
    }

    fn real_paths(&mut self, id: String, paths: Vec<String>) -> Answer<Vec<Option<String>>> {
        self.serve(Call::ProjectRead, "", |world| {
            world.require_project(&id)?;
            Ok(paths.iter().map(|path| world.files.real_path(path)).collect())
        })
    }
}
