//! Whether an agent can call Kiki's routes and read the server's disk.

use kiki_wit::agents::Agent;

/// Paperclip's adapter whose agents act only through a fixed set of tools.
pub const RUNNER: &str = "paperclip_runner";

/// Why it cannot, as the end of a sentence that starts with its name. `on_server` is what
/// `agents.runs-on-server` says.
pub fn obstacle(agent: &Agent, on_server: Option<bool>) -> Option<&'static str> {
    let adapter = agent.adapter.as_str();
    let is_local = adapter.ends_with("_local") || matches!(adapter, "process" | "cursor");
    match on_server {
        _ if adapter == RUNNER => Some("is on Paperclip's Runner, which calls no plugin's routes"),
        _ if !is_local => Some("has an adapter that does not run it on Paperclip's server"),
        Some(false) => Some("runs in a sandbox or on another machine"),
        None => Some("has an environment of its own, in which it has not run yet"),
        Some(true) => None,
    }
}
