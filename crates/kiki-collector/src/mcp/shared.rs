//! What the server's clients and transports have in common.

use chrono_tz::Tz;

use super::{exports::ExportDirs, patches::Patches, slack::Workspace};
use crate::{failure::Failure, push::Kiki, selection::Selection};

/// What all of the server's clients share.
pub struct Shared {
    pub workspace: Workspace,
    pub export_dirs: ExportDirs,
    /// The channels that the operator named, if any.
    pub channels: Selection,
    pub time_zone: Tz,
    pub kiki: Option<Kiki>,
    pub patches: Patches,
}

pub fn stopped(error: impl std::fmt::Display) -> Failure {
    Failure::Failed(format!("The MCP server stopped: {error}"))
}
