//! A push is a success only if Kiki says so.

use serde_json::{Value, json};

use crate::support::archive::{Export, GENERAL, MONDAY};
use crate::support::server::{Server, reply, with_header};
use crate::support::{Outcome, said};

const ROUTE: &str = "/api/plugins/kiki/api/profile/patch";
const KEY: &str = "pcp_board_secret";

fn push(export: &Export, url: &str, more: &[&str]) -> Outcome {
    let args = [&["--push", url, "--company", "acme"], more].concat();
    export.run(&args, &[("PAPERCLIP_API_KEY", KEY)])
}

fn kiki() -> Server {
    Server::start(|_| reply(200, json!({ "merged": true })))
}

#[test]
fn sends_the_printed_patch_with_the_key_however_the_address_was_pasted() {
    for ending in ["", "/", "/api", ROUTE] {
        let kiki = kiki();
        let outcome = push(&Export::sample(), &format!("{}{ending}", kiki.url), &["--json"]);
        assert_eq!((outcome.status, &outcome.json()["pushed"]), (0, &json!(true)));
        outcome.assert_hides(KEY);
        let [request] = &kiki.requests("")[..] else { panic!("expected one request") };
        assert_eq!([&request.path, &request.authorization], [ROUTE, &format!("Bearer {KEY}")]);
        let body: Value = serde_json::from_str(&request.body).unwrap();
        assert_eq!(body, json!({ "companyId": "acme", "patch": outcome.json()["patch"] }));
    }
}

#[test]
fn anything_but_kikis_confirmation_is_a_failure_with_advice() {
    let echo = json!({ "error": format!("Bad key {KEY}") }).to_string();
    for (status, body, advice) in [
        (200, "<!doctype html>", "not Kiki's"),
        (200, "{}", "not Kiki's"),
        (401, &echo, "PAPERCLIP_API_KEY"),
        (404, r#"{"error":"Plugin not found"}"#, "Plugin not found"),
        (422, r#"{"error":"The patch is from the future"}"#, "from the future"),
        (502, r#"{"merged":true}"#, "Pushing again is safe"),
    ] {
        let body = body.to_owned();
        let kiki = Server::start(move |_| reply(status, &body));
        let outcome = push(&Export::sample(), &kiki.url, &[]);
        outcome.assert_ends(1, advice);
        outcome.assert_hides(KEY);
        outcome.assert_hides("Kiki confirmed");
        assert_eq!(push(&Export::sample(), &kiki.url, &["--json"]).json()["pushed"], false);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = kiki();
    let location = elsewhere.url.clone();
    let proxy = Server::start(move |_| with_header(reply(307, ""), "location", &location));
    push(&Export::sample(), &proxy.url, &[]).assert_ends(1, "HTTP 307");
    assert!(elsewhere.requests("").is_empty());
}

#[test]
fn an_answer_that_never_comes_is_not_a_success() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let hang_up = std::thread::spawn(move || drop(listener.accept()));
    push(&Export::sample(), &url, &[]).assert_ends(1, "did not confirm the patch: no answer");
    hang_up.join().unwrap();
}

#[test]
fn what_could_be_read_of_a_damaged_export_is_pushed_and_the_status_still_tells() {
    let outcome = push(&Export::sample().bytes(GENERAL, "["), &kiki().url, &[]);
    outcome.assert_ends(2, GENERAL);
    assert!(outcome.stdout.contains("Kiki confirmed"));
}

/// The test's own server, under a spelling that is not loopback.
fn as_another_machine(server: &Server) -> String {
    server.url.replace("127.0.0.1", "0.0.0.0")
}

#[test]
fn the_key_goes_to_another_machine_in_clear_only_on_a_trusted_network() {
    let kiki = kiki();
    let url = as_another_machine(&kiki);
    push(&Export::sample(), &url, &[]).assert_ends(2, "--trust-network");
    assert!(kiki.requests("").is_empty());
    assert_eq!(push(&Export::sample(), &url, &["--trust-network"]).status, 0);
    assert_eq!(kiki.requests("").len(), 1);
}

#[test]
fn another_machine_is_reached_through_the_proxy_and_this_one_is_not() {
    use std::io::BufRead;
    let (kiki, proxy) = (kiki(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let asked = std::thread::spawn(move || {
        std::io::BufReader::new(proxy.accept().unwrap().0).lines().next().unwrap().unwrap()
    });
    let push = |url: &str| {
        Export::sample().run(&["--push", url, "--company", "acme"], &[("HTTPS_PROXY", &address)])
    };
    assert_eq!(push(&kiki.url).status, 0);
    assert_eq!(push(&as_another_machine(&kiki)).status, 1);
    assert!(asked.join().unwrap().starts_with("CONNECT 0.0.0.0:"));
    assert_eq!(kiki.requests("").len(), 1);
}

#[test]
fn thousands_of_conventions_all_arrive_in_requests_that_paperclip_takes() {
    let padding = "and so on ".repeat(12);
    let rule = |n| said("U1", MONDAY + n, &format!("From now on, always lint m{n} {padding}"));
    let export = Export::sample().file(GENERAL, (0..4000).map(rule).collect());
    let kiki = kiki();
    assert_eq!(push(&export, &kiki.url, &[]).status, 0);
    let requests = kiki.requests("");
    assert!(requests.iter().all(|request| request.body.len() < 1_000_000));
    let sent = requests.iter().map(|request| request.body.matches("always lint").count());
    assert_eq!(sent.sum::<usize>(), 4000);

    let mut statuses = [200, 409].into_iter();
    let full = Server::start(move |_| reply(statuses.next().unwrap(), json!({ "merged": true })));
    push(&export, &full.url, &[]).assert_ends(1, "Only 1 of 9 parts were merged");
}
