//! The component's imports, served from the simulated world. A file per WIT interface.

mod agents;
mod comments;
mod context;
mod instructions;
mod people;
mod projects;
mod proposing;
mod slack;
mod state;
mod tracker;
mod webhook;

use crate::bindings::types::HostError;
use crate::bindings::{hooks, types};
use crate::world::World;

impl hooks::Host for World {}
impl types::Host for World {}

/// How a request for a run ended, for the timeline.
fn refusal(error: &HostError) -> String {
    match error {
        HostError::Refused(reason) => format!("refused: {reason}"),
        _ => "not found".into(),
    }
}
