//! Agents, and the settings that name one.

use serde_json::{Map, Value, json};

use super::api::{Activity, Agent};
use super::{Reel, Steps};
use crate::scenario::{Adapter, unknown_setting};

/// None for the default, which also stands in for an adapter that the simulator lacks.
fn adapter_of(agent: &Agent) -> Option<Adapter> {
    use Adapter::*;
    let engine = agent.adapter_config.engine.as_str().filter(|engine| *engine == "cli");
    [ClaudeCli, Codex, CodexCli, Gemini, Cursor, Opencode, Process, Gateway, Runner]
        .into_iter()
        .find(|it| it.name_in_paperclip() == agent.adapter_type && it.engine() == engine)
}

impl Reel<'_> {
    /// The agent at the start. Its pauses go to `steps`.
    pub(super) fn agent(&self, agent: &Agent, log: &[Activity], steps: &mut Steps) -> Value {
        let id = self.aliases.agent(&agent.id);
        let is_starting = matches!(
            agent.lifecycle_state.as_deref(),
            Some("preparing" | "verifying" | "resuming")
        );
        let now = match (agent.status.as_str(), agent.pause_reason.as_deref()) {
            ("paused", _) if is_starting => "starting",
            ("paused", Some("budget")) => "over-budget",
            ("pending_approval", _) => "pending-approval",
            (status @ ("paused" | "terminated"), _) => status,
            _ => "idle",
        };
        let logged = log.iter().filter(|entry| entry.entity_id == agent.id).filter_map(|entry| {
            let status = match entry.action.as_str() {
                "agent.paused" => "paused",
                "agent.resumed" => "idle",
                "agent.terminated" => "terminated",
                _ => return None,
            };
            Some((entry.created_at, status))
        });
        // A budget stop is not in the agent's log.
        let stopped = agent.paused_at.filter(|_| now == "over-budget").map(|at| (at, now));
        let mut changes: Vec<_> = logged.chain(stopped).collect();
        changes.sort();
        let (before, during) =
            changes.split_at(changes.partition_point(|(at, _)| *at < self.start));
        let at_start = match (before.last(), during.first()) {
            (_, None) => now,
            (_, Some((_, "idle"))) => "paused",
            (last, _) => last.map_or("idle", |(_, status)| status),
        };
        steps.extend(
            during.iter().map(|(at, it)| (*at, json!({ "agent": { "id": id, "status": it } }))),
        );
        json!({
            "id": id,
            "status": at_start,
            "reportsTo": agent.reports_to.as_ref().and_then(|lead| self.aliases.agent(lead)),
            "wakeOnDemand": agent.runtime_config["heartbeat"]["wakeOnDemand"].as_bool(),
            "maxDailyRuns": agent.runtime_config["heartbeat"]["maxDailyRuns"].as_u64(),
            "adapter": adapter_of(agent),
            // A wake that only the replay sends has no effect and takes no time.
            "runLasts": "0s",
        })
    }

    /// The company's own, if Kiki is installed, but in `act` so that the replay shows its deeds.
    pub(super) fn reaper_settings(&self, saved: &Value, agents: &[Agent]) -> Value {
        let mut reaper = saved["configJson"]["reaper"].as_object().cloned().unwrap_or_default();
        reaper.retain(|key, _| {
            unknown_setting(&Map::from_iter([(format!("reaper.{key}"), Value::Null)])).is_none()
        });
        let mut reaper = Value::Object(reaper);
        let typed = reaper["leadAgentId"].as_str().map(str::trim).unwrap_or_default();
        let lead = agents.iter().find(|it| it.id == typed || it.name.eq_ignore_ascii_case(typed));
        reaper["leadAgentId"] = lead.and_then(|lead| self.aliases.agent(&lead.id)).into();
        reaper["mode"] = "act".into();
        reaper
    }
}
