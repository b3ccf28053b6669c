use kiki_core::failure::{Kind, meaning};

fn kind(code: Option<&str>, family: Option<&str>, words: &str) -> Kind {
    meaning("claude_local", code, family, words).kind()
}

/// As scenarios write an error: a leading `some_code: ` is its code.
fn kind_of(error: &str) -> Kind {
    let is_code = |code: &str| code.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    match error.split_once(": ").filter(|(code, _)| is_code(code)) {
        Some((code, words)) => kind(Some(code), None, words),
        None => kind(None, None, error),
    }
}

fn assert_all(expected: Kind, errors: &[&str]) {
    let named = errors.iter().map(|error| (kind_of(error), error));
    let wrong: Vec<_> = named.filter(|(kind, _)| *kind != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

/// A table has a heading, then a kind, a source and an error on each line.
fn assert_table(table: &str) {
    let is_wrong = |line: &&str| {
        let [expected, _, error] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        expected != "any" && serde_json::to_value(kind_of(error)).unwrap() != expected
    };
    let wrong: Vec<_> = table.lines().skip(1).filter(is_wrong).collect();
    let named: Vec<_> =
        wrong.iter().map(|line| (kind_of(line.rsplit('\t').next().unwrap()), line)).collect();
    assert!(named.is_empty(), "{} are wrong: {named:#?}", named.len());
}

/// Each line is an error that a real run ended with, and its report in `paperclipai/paperclip`.
#[test]
fn reported_errors_get_their_kind() {
    assert_table(include_str!("reported.tsv"));
}

/// Some lines are from adapters' source and public reports, and the rest are worded as those tools
/// word things. The kinds are model-labelled.
#[test]
fn other_adapters_errors_get_their_kind() {
    assert_table(include_str!("adapters.tsv"));
}

#[test]
fn limits() {
    assert_all(
        Kind::Limit,
        &[
            "429 Too Many Requests",
            "rate_limit_error",
            "insufficient_quota",
            "provider_quota: the run ended",
            "Your credit balance is too low to access the API.",
            "TerminalQuotaError: You have exhausted your capacity on this model.",
            "claude_transient_upstream: You’ve hit your weekly limit · resets 5pm (America/Detroit)",
            "claude_transient_upstream: API Error: 429",
            r#"{"error":{"code":429,"status":"RESOURCE_EXHAUSTED"}}"#,
            "ThrottlingException: slow down",
            "This request requires more credits, or fewer max_tokens.",
            "exceeded retry limit, last status: 429",
            "5-hour limit reached",
            "claude_auth_required: You've hit your limit · resets 2:30am (UTC)",
            "403 Key limit exceeded",
            "You've hit your limit while running git status",
        ],
    );
}

#[test]
fn logins() {
    assert_all(
        Kind::Login,
        &[
            "claude_auth_required",
            "gemini_auth_required: exit code 41",
            "refresh_token_reused: the run ended",
            "Not logged in · Please run /login",
            "unexpected status 401 Unauthorized",
            "API key not valid. Please pass a valid API key.",
            "Your access token could not be refreshed. Please log out and sign in again.",
            "acpx_session_init_failed: Authentication required",
            "ProviderAuthError: no credentials for this provider",
            "The security token included in the request is expired",
            "This organization has been disabled.",
            "API Error: 403",
            "configuration_incomplete: no credentials are bound",
        ],
    );
}

#[test]
fn providers() {
    assert_all(
        Kind::Provider,
        &[
            r#"API Error: 529 {"type":"overloaded_error"}"#,
            "acpx_turn_failed: ACP agent reported a terminal service failure.",
            "acpx_turn_failed: ACP agent reported a terminal connection failure.",
            "claude_transient_upstream: something new",
            "claude_transient_upstream: Request timed out",
            "getaddrinfo EAI_AGAIN api.example.com",
            "504 Gateway Timeout",
            "Selected model is at capacity. Please try a different model.",
            "connect ECONNREFUSED 127.0.0.1:18789",
            "TypeError: fetch failed",
            "HTTP 500",
            "gateway closed (1006): abnormal closure",
        ],
    );
}

#[test]
fn contexts() {
    assert_all(
        Kind::Context,
        &[
            "context_length_exceeded",
            "This model's maximum context length is 128000 tokens.",
            "Codex ran out of room in the model's context window.",
            "The input token count (1200000) exceeds the maximum number of tokens allowed",
            "claude_transient_upstream: prompt is too long: 210000 tokens > 200000 maximum",
            "413 Request Entity Too Large",
            "/bin/sh: Argument list too long",
        ],
    );
}

#[test]
fn workspaces() {
    assert_all(
        Kind::Workspace,
        &[
            "ENOSPC: no space left on device, write",
            "Disk quota exceeded",
            "fatal: detected dubious ownership in repository at '/srv/app'",
            "Not inside a trusted directory and --skip-git-repo-check was not specified.",
            r#"Working directory does not exist: "/srv/app""#,
            "setup_failed: Failed to clone the project: Authentication failed",
            "EACCES: permission denied, mkdir '/srv/app'",
        ],
    );
}

#[test]
fn set_ups() {
    assert_all(
        Kind::SetUp,
        &[
            "spawn codex ENOENT",
            "bash: gemini: command not found",
            "configuration_incomplete: configuration incomplete: see the agent's page",
            "adapter_engine_unavailable: nothing to run",
            "openclaw_gateway_pairing_required: approve the device",
            "ProviderModelNotFoundError",
            "The model `gpt-9` does not exist or you do not have access to it.",
            "error: unknown option '--effort'",
            "Process adapter missing command",
        ],
    );
}

#[test]
fn timeouts() {
    assert_all(
        Kind::Timeout,
        &[
            "timeout: ",
            "Timed out after 600s",
            "context deadline exceeded",
            "openclaw_gateway_wait_timeout: no answer",
        ],
    );
}

#[test]
fn words_that_only_look_like_a_providers_are_unknown() {
    assert_all(
        Kind::Unknown,
        &[
            "adapter_failed: git push: Authentication failed for the remote",
            "fatal: Authentication failed for 'https://example.com/a.git/'",
            "no branch for PAP-429",
            "could not merge #503",
            "cannot open src/fix-auth/index.ts",
            "syntax error in rate-limit.ts",
            "unexpected token at line 401",
            "500 files were left over",
            "GitHub API rate limit exceeded",
            "npm error 401 Unauthorized",
            "password authentication failed for user app",
            "Reached maximum number of turns (40)",
            "Reached heap limit",
            "exit code 1",
            "",
        ],
    );
}

#[test]
fn a_code_or_family_that_names_a_kind_outranks_the_words() {
    assert_eq!(kind(Some("timeout"), None, "429"), Kind::Timeout);
    assert_eq!(kind(Some("adapter_failed"), Some("provider_quota"), "fetch failed"), Kind::Limit);
    assert_eq!(kind(Some("adapter_failed"), Some("transient_upstream"), "?"), Kind::Provider);
}

#[test]
fn a_general_or_unknown_code_or_status_names_no_kind() {
    assert_all(
        Kind::Unknown,
        &[
            "setup_failed: something new",
            "acpx_session_init_failed: Internal error",
            "acpx_backend_unavailable: something new",
            "github_auth_required: something new",
            "tenant_limit_reached: something new",
            "workspace_git_scan_timeout: something new",
            "adapter_failed: API Error: 418",
            "acpx_turn_failed: ACP agent reported a terminal unknown failure.",
        ],
    );
}

#[test]
fn lost_sessions() {
    assert_all(
        Kind::Session,
        &[
            "claude_transient_upstream: No conversation found with session ID: 35814092",
            "state db missing rollout path for thread 0199aaaa",
            "NotFoundError: Resource not found: /data/opencode/storage/session/global/ses_1.json",
            "acpx_session_init_failed: session/load failed",
            "Previous response with id 'resp_1' not found.",
        ],
    );
}

fn meaning_of_category(adapter: &str, category: &str, second_line: &str) -> (Vec<Kind>, String) {
    let words = format!("ACP agent reported a terminal {category} failure.\n{second_line}");
    let meaning = meaning(adapter, Some("acpx_turn_failed"), None, &words);
    (meaning.kinds, meaning.advice)
}

#[test]
fn a_category_alone_means_all_that_the_adapter_puts_in_it() {
    use Kind::*;
    let cases: [(_, _, &[Kind], &[&str]); 7] = [
        ("claude_local", "access", &[Login], &["API key"]),
        ("claude_local", "service", &[Provider], &["status page"]),
        ("claude_local", "request", &[Context, SetUp], &["fresh session", "model"]),
        (
            "codex_local",
            "service",
            &[Provider, Login, Context, SetUp],
            &["down", "API key", "fresh session", "model"],
        ),
        ("codex_local", "limit", &[Limit], &["rate limit", "usage limit", "credit"]),
        ("gemini_local", "service", &[Provider], &["status page"]),
        ("gemini_local", "request", &[], &["read its log"]),
    ];
    for (adapter, category, expected, cures) in cases {
        let (kinds, advice) = meaning_of_category(adapter, category, "");
        assert_eq!(kinds, expected, "{adapter} {category}");
        assert!(cures.iter().all(|cure| advice.contains(cure)), "{advice}");
    }
}

#[test]
fn the_providers_own_sentence_decides_a_category() {
    for (adapter, category, sentence, expected) in [
        ("codex_local", "service", "unexpected status 401 Unauthorized", vec![Kind::Login]),
        ("codex_local", "service", "unexpected status 404", vec![Kind::SetUp]),
        ("claude_local", "request", "Prompt is too long", vec![Kind::Context]),
        ("claude_local", "request", "Something new", vec![Kind::Context, Kind::SetUp]),
        ("claude_local", "limit", "Please try again later.", vec![Kind::Limit]),
        ("claude_local", "limit", "Reached maximum number of turns (40)", vec![]),
    ] {
        assert_eq!(meaning_of_category(adapter, category, sentence).0, expected, "{sentence}");
    }
}

#[test]
fn the_end_of_a_huge_error_is_read() {
    let error = format!("{} Invalid API key", "ログ ".repeat(1_000_000));
    assert_eq!(kind_of(&error), Kind::Login);
}
