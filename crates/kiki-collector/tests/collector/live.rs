//! `kiki-collector slack`, against a local Slack.

use std::time::Duration;

use serde_json::json;

use crate::support::RULE;
use crate::support::server::{Request, reply, with_header};
use crate::support::slack::{Slack, TOKEN, refusal};

fn is_general(request: &Request, method: &str) -> bool {
    request.path.ends_with(method) && request.field("channel") == "C0GENERAL"
}

#[test]
fn reads_joined_public_channels_with_their_threads_and_late_replies() {
    let slack = Slack::start();
    let outcome = slack.read(&[]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let counts = json!({ "messages": 8, "human": 6, "bot": 2, "system": 0, "empty": 0 });
    assert_eq!(outcome.json()["counts"], counts);
    assert_eq!(outcome.json()["conventions"][0]["text"], RULE);
    for request in slack.0.requests("") {
        assert_eq!(request.authorization, format!("Bearer {TOKEN}"));
        assert!(["", "C0GENERAL", "C0RANDOM0"].contains(&request.field("channel").as_str()));
    }
}

#[test]
fn since_bounds_what_is_read() {
    let messages =
        |since| Slack::start().read(&["--since", since]).json()["counts"]["messages"].clone();
    assert_eq!([messages("7d"), messages("1y"), messages("9999y")], [6, 10, 10]);
}

#[test]
fn reads_private_and_archived_channels_when_named() {
    let outcome = Slack::start().read(&["--channel", "#board", "--channel", "C0ARCHIVE"]);
    assert_eq!((outcome.status, &outcome.json()["counts"]["messages"]), (0, &json!(2)));
}

#[test]
fn reports_each_channel_that_cannot_be_read_and_goes_on() {
    let outcome = Slack::start().read(&["--channel", "outside,genral,random,G0TRIO000"]);
    outcome.assert_ends(1, "#outside: The bot is not in the channel");
    outcome.assert_ends(1, "#genral: Slack has no such channel");
    outcome.assert_ends(1, "#G0TRIO000: Slack has no such channel");
    assert_eq!(outcome.json()["counts"]["messages"], 2);
}

#[test]
fn waits_as_long_as_retry_after_asks_and_loses_nothing() {
    let mut limited = false;
    let slack = Slack::failing(move |request| {
        let midway = is_general(request, "history") && !request.field("cursor").is_empty();
        let first_time = midway && !std::mem::replace(&mut limited, true);
        first_time.then(|| with_header(reply(429, ""), "retry-after", "2"))
    });
    let outcome = slack.read(&[]);
    assert_eq!((outcome.status, &outcome.json()["counts"]["messages"]), (0, &json!(8)));
    let calls = slack.0.requests("history");
    assert_eq!(calls[1].body, calls[2].body);
    assert!(calls[2].at - calls[1].at >= Duration::from_secs(2));
}

#[test]
fn stops_calling_when_slack_asks_for_too_long_a_wait() {
    let slack = Slack::failing(|request| {
        is_general(request, "history").then(|| with_header(reply(429, ""), "retry-after", "86400"))
    });
    let outcome = slack.read(&[]);
    outcome.assert_ends(1, "#general: Slack's rate limit was reached");
    outcome.assert_ends(1, "#random: Not tried");
    assert_eq!(slack.0.requests("history").len(), 1);
}

#[test]
fn tries_a_failed_call_three_times_then_goes_on_with_the_next_channel() {
    let slack = Slack::failing(|request| is_general(request, "history").then(|| reply(503, "")));
    let outcome = slack.read(&[]);
    outcome.assert_ends(1, "#general: Slack gave no usable answer (HTTP 503)");
    assert_eq!(outcome.json()["counts"]["messages"], 2);
    assert_eq!(slack.0.requests("history").len(), 3 + 1);
}

#[test]
fn pages_that_never_end_are_reported() {
    let page = json!({ "ok": true, "messages": [], "response_metadata": { "next_cursor": "x" } });
    let slack =
        Slack::failing(move |request| is_general(request, "history").then(|| reply(200, &page)));
    slack.read(&[]).assert_ends(1, "go round in a circle");
}

#[test]
fn a_thread_deleted_meanwhile_is_skipped_with_a_note() {
    let mut deleted = Some(refusal("thread_not_found"));
    let slack = Slack::failing(move |request| deleted.take_if(|_| is_general(request, "replies")));
    let outcome = slack.read(&[]);
    outcome.assert_ends(0, "Threads deleted from #general while it was read: 1");
    assert_eq!(outcome.json()["counts"]["messages"], 6);
}

#[test]
fn threads_refused_to_the_bot_are_reported_and_a_user_token_reads_them() {
    let slack = Slack::failing(|request| {
        let by_user = request.authorization == "Bearer xoxp-user";
        (by_user != request.path.ends_with("replies")).then(|| refusal("not_allowed_token_type"))
    });
    let outcome = slack.read(&[]);
    outcome.assert_ends(1, "#general: Threads not read: 2 of 2");
    assert_eq!(outcome.json()["counts"]["messages"], 5);
    let outcome = slack.read_with(&[], &[("SLACK_USER_TOKEN", "xoxp-user")]);
    assert_eq!((outcome.status, &outcome.json()["counts"]["messages"]), (0, &json!(8)));
}

#[test]
fn without_the_scope_for_users_messages_are_still_read() {
    let slack = Slack::failing(|request| {
        request.path.ends_with("users.list").then(|| refusal("missing_scope"))
    });
    let outcome = slack.read(&[]);
    outcome.assert_ends(0, "Users were not listed");
    assert_eq!(outcome.json()["counts"]["messages"], 8);
}

#[test]
fn a_refused_token_is_explained_and_never_echoed() {
    Slack::failing(|_| Some(refusal("invalid_auth"))).read(&[]).assert_ends(1, "refused the token");
    let echoing = Slack::failing(|request| Some(refusal(&request.authorization)));
    echoing.read(&[]).assert_ends(1, "refused the call");
}

#[test]
fn a_bot_in_no_channel_is_told_so() {
    let slack = Slack::failing(|_| Some(reply(200, json!({ "ok": true, "channels": [] }))));
    slack.read(&[]).assert_ends(1, "/invite");
}
