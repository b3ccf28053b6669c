//! The error codes and families that name a kind. Any other says only where a run failed, such as
//! `setup_failed`, or is unknown, and nothing is guessed from its spelling.

use super::kinds::Kind;

/// An adapter may put its own name in front, as in `claude_auth_required`.
const CODES: [(Kind, &str); 8] = [
    (
        Kind::Limit,
        "provider_quota provider_limit_wait usage_limit quota_exhausted quota_exceeded \
         insufficient_quota rate_limit_error rate_limit_exceeded gateway_rate_limited",
    ),
    (
        Kind::Login,
        "auth_required gateway_auth_failed authentication_error invalid_api_key api_key_missing \
         refresh_token_reused refresh_token_expired refresh_token_invalidated",
    ),
    (
        Kind::Provider,
        "transient_upstream overloaded_error provider_transport_failed network_unavailable \
         gateway_connect_failed gateway_upstream_error",
    ),
    (Kind::Context, "context_length_exceeded context_window_exceeded"),
    (Kind::Session, "session_not_found poisoned_previous_message_id"),
    (Kind::Workspace, "workspace_validation_failed workspace_git_scan_failed"),
    (
        Kind::SetUp,
        "model_not_found engine_unavailable backend_missing cli_version_incompatible \
         pairing_required url_missing url_invalid url_protocol runs_unsupported",
    ),
    (
        Kind::Timeout,
        "acpx_timeout handshake_timeout wait_timeout gateway_timeout output_inactivity_monitor \
         execution_finalization_deadline_exceeded",
    ),
];

pub fn kind(code: &str) -> Option<Kind> {
    let is_listed = |listed: &str| {
        // Paperclip gives GitHub's refusals codes of the same form.
        let adapter = code.strip_suffix(listed).filter(|it| *it != "github_");
        adapter.is_some_and(|it| it.is_empty() || it.ends_with('_'))
    };
    let found = CODES.iter().find(|(_, codes)| codes.split(' ').any(is_listed));
    found.map(|(kind, _)| *kind).or((code == "timeout").then_some(Kind::Timeout))
}

/// For the timeouts that a longer limit does not cure.
pub fn advice(adapter: &str, code: &str) -> Option<&'static str> {
    match (adapter, code) {
        (_, "acpx_handshake_timeout") => Some(
            "The agent's program did not start in time. Check that its machine is not overloaded, \
             and try again.",
        ),
        ("codex_local", "acpx_timeout") => Some(
            "Codex also runs out of time when it cannot reach its provider, so check that first. \
             Otherwise raise the timeout in the agent's configuration, or split the issue.",
        ),
        _ => None,
    }
}
