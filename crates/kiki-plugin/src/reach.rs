//! Whether an agent can answer Kiki through a route.

use kiki_core::reach;
use kiki_wit::agents::{self, Agent};

use crate::{Failure, failure::CouldNot};

/// Why it cannot, as the end of a sentence that starts with its name.
pub fn obstacle(agent: &Agent) -> Result<Option<&'static str>, Failure> {
    let on_server = agents::runs_on_server(&agent.id).could_not("find where the agent runs")?;
    Ok(reach::obstacle(agent, on_server))
}
