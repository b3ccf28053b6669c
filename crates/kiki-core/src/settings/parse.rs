//! From the saved JSON, as forms and people write it, to checked settings.

use std::net::IpAddr;

use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Invalid, Proposals, Reaper, Settings, Slack};
use crate::text::one_line;

impl Settings {
    /// Blank and null fields take their defaults, and space around a value is dropped.
    pub fn parse(json: &str) -> Result<Self, Invalid> {
        let mut saved: Map<String, Value> = serde_json::from_str(json)
            .map_err(|error| invalid("settings", format!("not a JSON object ({error})")))?;
        saved.retain(|_, value| tidy(value));
        Ok(Self {
            paperclip_url: section(&mut saved, "paperclipUrl").and_then(check_paperclip_url),
            reaper: section(&mut saved, "reaper").and_then(check_reaper),
            slack: section(&mut saved, "slack").and_then(check_slack),
            proposals: section(&mut saved, "proposals").and_then(check_proposals),
            signals: section(&mut saved, "signals"),
            guidance: section(&mut saved, "guidance"),
            unknown_keys: saved.keys().map(|key| one_line(key, 60)).collect(),
        })
    }
}

/// Returns whether anything is left of the value.
fn tidy(value: &mut Value) -> bool {
    match value {
        Value::Null => return false,
        Value::String(text) => {
            *text = text.trim().to_owned();
            return !text.is_empty();
        }
        Value::Array(items) => items.retain_mut(tidy),
        Value::Object(fields) => fields.retain(|_, field| tidy(field)),
        Value::Bool(_) | Value::Number(_) => {}
    }
    true
}

fn section<T: DeserializeOwned + Default>(
    saved: &mut Map<String, Value>,
    key: &str,
) -> Result<T, Invalid> {
    let Some(value) = saved.remove(key) else { return Ok(T::default()) };
    serde_path_to_error::deserialize(value).map_err(|error| {
        let field = match error.path().iter().len() {
            0 => key.to_owned(),
            _ => format!("{key}.{}", error.path()),
        };
        invalid(&one_line(&field, 80), one_line(&error.inner().to_string(), 400))
    })
}

/// A list, whose entries may themselves be typed as `a, b`.
pub(super) fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let entries = match Value::deserialize(deserializer)? {
        Value::String(entry) => vec![entry],
        other => Vec::deserialize(other).map_err(serde::de::Error::custom)?,
    };
    let words = entries.iter().flat_map(|entry| entry.split([',', ' ', '\n']));
    Ok(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
}

fn invalid(field: &str, reason: impl Into<String>) -> Invalid {
    Invalid { field: field.into(), reason: reason.into() }
}

fn require(holds: bool, field: &str, reason: &str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(invalid(field, reason)) }
}

fn check_count(field: &str, value: u32, least: u32) -> Result<(), Invalid> {
    let reason = format!("{value} is not from {least} to 100000");
    require((least..=100_000).contains(&value), field, &reason)
}

fn check_paperclip_url(url: Option<String>) -> Result<Option<String>, Invalid> {
    let Some(url) = url else { return Ok(None) };
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    let fits_a_link = !url.contains(|c: char| c.is_whitespace() || "<>|".contains(c));
    require(is_web && fits_a_link, "paperclipUrl", "write it like https://paperclip.example.com")?;
    Ok(Some(url.trim_end_matches('/').to_owned()))
}

fn check_reaper(reaper: Reaper) -> Result<Reaper, Invalid> {
    check_count("reaper.limit", reaper.limit, 1)?;
    check_count("reaper.noProgressLimit", reaper.no_progress_limit, 1)?;
    check_count("reaper.wakesPerSweep", reaper.wakes_per_sweep, 1)?;
    check_count("reaper.wakesPerHour", reaper.wakes_per_hour, 1)?;
    check_count("reaper.loopRuns", reaper.loop_runs, 2)?;
    Ok(reaper)
}

fn check_slack(slack: Slack) -> Result<Slack, Invalid> {
    let private = slack.api_url.starts_with("https://")
        || slack.api_url.strip_prefix("http://").is_some_and(is_loopback);
    require(private, "slack.apiUrl", "it must be https, or http on loopback")?;
    Ok(slack)
}

fn is_loopback(address: &str) -> bool {
    let authority = address.split('/').next().unwrap_or_default();
    let host = match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => authority,
    };
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn check_proposals(proposals: Proposals) -> Result<Proposals, Invalid> {
    check_count("proposals.maxOpen", proposals.max_open, 1)?;
    if proposals.enabled {
        let needed = "it is required when proposals are enabled";
        require(proposals.po_agent_id.is_some(), "proposals.poAgentId", needed)?;
        require(proposals.project_id.is_some(), "proposals.projectId", needed)?;
        require(
            proposals.channel.is_none() || !proposals.approvers.is_empty(),
            "proposals.approvers",
            "it is required with a channel: give Slack user ids, or * for any full member",
        )?;
    }
    Ok(proposals)
}
