//! Whether an agent can answer Kiki through a route.

use kiki_core::{
    health::{Feature, Health},
    names, reach,
    settings::about,
};
use kiki_wit::agents::{self, Agent};

use crate::{Failure, Session, failure::Attempt, status::Status};

/// Why it cannot, as the end of a sentence that starts with its name.
pub fn obstacle(agent: &Agent) -> Result<Option<&'static str>, Failure> {
    let on_server = agents::runs_on_server(&agent.id).could_not("find where the agent runs")?;
    Ok(reach::obstacle(agent, on_server))
}

/// The editor has no other way to answer. Guidance reports one that does not exist.
pub fn report_editor(session: &Session, status: &mut Status) -> Result<(), Failure> {
    const SETTING: &str = "guidance.editorAgentId";
    let guidance = session.settings.guidance.as_ref().ok();
    let Some(typed) = guidance.and_then(|it| it.editor_agent_id.as_deref()) else { return Ok(()) };
    let Ok(editor) = names::agent(SETTING, typed, session.agents()?) else { return Ok(()) };
    if let Some(obstacle) = obstacle(editor)? {
        let complaint = format!(
            "{} {obstacle}. An editor answers through Kiki's route, so choose an agent that runs \
             on Paperclip's server.",
            editor.name
        );
        status.check(Feature::Guidance.check(
            "Editor's route",
            Health::Broken,
            about(SETTING, complaint),
        ));
    }
    Ok(())
}
