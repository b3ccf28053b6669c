//! Mistakes in arguments and variables end with status 2, before anything is called.

use crate::support::archive::Export;
use crate::support::run;
use crate::support::server::{Server, reply};

#[test]
fn bad_arguments_are_explained() {
    let export = Export::sample();
    export.run(&["--time-zone", "Paris"], &[]).assert_ends(2, "IANA time zone");
    export.run(&["--company", "acme"], &[]).assert_ends(2, "--push");
    export.run(&["--push", "paperclip"], &[]).assert_ends(2, "--company");
    export.run(&["--push", "paperclip", "--company", "acme"], &[]).assert_ends(2, "https://");
    export.run(&["--channel", "genral"], &[]).assert_ends(2, "#genral");
    run(&["slack", "--since", "90"], &[]).assert_ends(2, "such as 12h or 90d");
    run(&["serve", "--http", "web"], &[]).assert_ends(2, "PORT or IP:PORT");
    run(&["serve", "--export-dir", "absent"], &[]).assert_ends(2, "absent is not a folder");
}

#[test]
fn a_missing_or_mangled_token_is_explained_and_not_shown() {
    let slack = Server::start(|_| reply(500, ""));
    let url = ("SLACK_API_URL", slack.url.as_str());
    run(&["slack"], &[url]).assert_ends(2, "SLACK_BOT_TOKEN is not set");
    let outcome = run(&["slack"], &[url, ("SLACK_BOT_TOKEN", "xoxb-first\nhalf")]);
    outcome.assert_ends(2, "SLACK_BOT_TOKEN holds");
    outcome.assert_hides("xoxb-first");
    assert!(slack.requests("").is_empty());
}

/// No token is set, so nothing could be sent even if the check failed.
#[test]
fn a_slack_address_in_clear_is_refused_unless_on_loopback() {
    let with_url = |url| run(&["slack"], &[("SLACK_API_URL", url)]);
    for url in ["http://slack.invalid/api", "http://127.0.0.1.invalid", "http://localhost.invalid"]
    {
        with_url(url).assert_ends(2, "must be https, or http on loopback");
    }
    for url in ["https://slack.invalid/api/", "http://localhost/api", "http://[::1]/api/"] {
        with_url(url).assert_ends(2, "SLACK_BOT_TOKEN is not set");
    }
    let outcome = with_url("http://127.0.0.1:hunter2@slack.invalid/");
    outcome.assert_ends(2, "password");
    outcome.assert_hides("hunter2");
}

#[test]
fn a_stdio_server_whose_client_leaves_at_once_ends_quietly() {
    let outcome = run(&["serve"], &[]);
    assert_eq!((outcome.status, outcome.stdout.as_str(), outcome.stderr.as_str()), (0, "", ""));
}

/// The port is taken, so nothing could be served even if the check failed.
#[test]
fn serving_other_machines_needs_a_token() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let everywhere = format!("0.0.0.0:{}", taken.local_addr().unwrap().port());
    let serve = |env| run(&["serve", "--http", &everywhere], env);
    serve(&[]).assert_ends(2, "Set KIKI_COLLECTOR_TOKEN");
    serve(&[("KIKI_COLLECTOR_TOKEN", " ")]).assert_ends(2, "Set KIKI_COLLECTOR_TOKEN");
}
