use std::cell::RefCell;

use kiki_slack::*;
use serde_json::json;

/// Gives one answer to every call, and keeps the last call's arguments.
struct Canned(Reply, RefCell<Vec<String>>);

impl Transport for Canned {
    fn send(&self, _method: &str, arguments: &[(&str, &str)]) -> Result<Reply, Error> {
        self.1.replace(arguments.iter().map(|(name, value)| format!("{name}={value}")).collect());
        Ok(self.0.clone())
    }
}

fn answering(status: u16, body: impl ToString) -> Canned {
    Canned(Reply { status, retry_after_seconds: None, body: body.to_string() }, RefCell::default())
}

fn failure(slack: Canned) -> Error {
    Client::new(&slack).post(Post { channel: "C1", text: "hi", ..Post::default() }).unwrap_err()
}

fn ts(text: &str) -> Ts {
    text.parse().unwrap()
}

#[test]
fn a_429_gives_its_wait_or_a_minute() {
    let mut slack = answering(429, "");
    slack.0.retry_after_seconds = Some(7);
    assert_eq!(failure(slack), Error::RateLimited { seconds: 7 });
    assert_eq!(failure(answering(429, "")), Error::RateLimited { seconds: 60 });
}

#[test]
fn a_missing_scope_is_named() {
    let body = json!({"ok": false, "error": "missing_scope", "needed": "chat:write"});
    assert_eq!(failure(answering(200, body)), Error::MissingScope("chat:write".into()));
}

#[test]
fn a_write_may_have_applied_only_when_the_answer_is_unclear() {
    let refusal = |code| answering(200, json!({"ok": false, "error": code}));
    for unclear in [
        refusal("internal_error"),
        answering(502, "<html>"),
        answering(200, "<html>"),
        answering(200, json!({"ok": true})),
    ] {
        assert!(failure(unclear).may_have_applied());
    }
    for clear in [refusal("not_in_channel"), refusal("invalid_auth"), answering(404, "")] {
        assert!(!failure(clear).may_have_applied());
    }
}

#[test]
fn an_echoed_token_stays_out_of_the_error() {
    for body in [json!({"ok": false, "error": "bad xoxb-123"}), json!({"ok": "xoxb-123"})] {
        assert!(!failure(answering(200, body)).to_string().contains("xoxb"));
    }
}

#[test]
fn an_empty_page_with_a_cursor_is_not_the_end() {
    for (cursor, next) in [("abc", Some("abc".to_owned())), ("", None)] {
        let body =
            json!({"ok": true, "messages": [], "response_metadata": {"next_cursor": cursor}});
        let page = Client::new(&answering(200, body)).history("C1", Window::default(), None);
        assert_eq!(page.unwrap().next, next);
    }
}

#[test]
fn replies_leave_out_the_parent_and_whatever_is_outside_the_window() {
    let messages = ["5.000000", "6.000000", "7.000000"].map(|ts| json!({"ts": ts}));
    let slack = answering(200, json!({"ok": true, "messages": messages}));
    let window = Window { oldest: Some(ts("1.5")), latest: Some(ts("7")) };
    let page = Client::new(&slack).replies("C1", ts("5"), window, None).unwrap();
    assert_eq!(page.items.iter().map(|message| message.ts).collect::<Vec<_>>(), [ts("6")]);
    assert!(slack.1.borrow().contains(&"oldest=1.500000".to_owned()));
}

#[test]
fn a_timestamp_keeps_six_decimals_and_refuses_anything_else() {
    assert_eq!(ts("1700000000.000200").to_string(), "1700000000.000200");
    assert_eq!(ts("1700000000.1234567").to_string(), "1700000000.123456");
    for bad in ["", ".5", "-1.0", "1e9", "1.2.3", "99999999999999999999.0"] {
        assert_eq!(bad.parse::<Ts>(), Err(BadTs), "{bad}");
    }
}

#[test]
fn null_fields_read_as_absent_ones() {
    let message = json!({
        "ts": "1.000001", "user": null, "text": null, "subtype": null, "bot_id": null,
        "bot_profile": null, "hidden": null, "thread_ts": null, "parent_user_id": null,
        "reply_count": null, "latest_reply": "", "reactions": null, "metadata": null,
    });
    let message: Message = serde_json::from_value(message).unwrap();
    assert_eq!(message, Message { ts: ts("1.000001"), ..Message::default() });
    assert!(!message.is_from_bot());
}

#[test]
fn only_an_active_person_of_the_workspace_is_a_full_member() {
    let is_member = |field: &str, value| {
        let mut user = json!({"id": "U1", "team_id": "T1"});
        user[field] = value;
        serde_json::from_value::<User>(user).unwrap().is_full_member_of("T1")
    };
    assert!(is_member("name", json!("ada")));
    for flag in ["is_bot", "is_restricted", "is_ultra_restricted", "is_stranger", "deleted"] {
        assert!(!is_member(flag, json!(true)), "{flag}");
    }
    assert!(!is_member("team_id", json!("T2")));
    assert!(!is_member("id", json!("USLACKBOT")));
}

#[test]
fn escaped_text_holds_no_mention_or_link_and_reads_back_the_same() {
    let hostile = "<!channel> <@U1> <https://example.com|the docs> &lt;";
    assert!(!text::escape(hostile).contains(['<', '>']));
    assert_eq!(text::as_typed(&text::escape(hostile)), hostile);
    assert_eq!(text::link("http://a/b|c", "x> <!here"), "<http://a/b%7Cc|x&gt; &lt;!here>");
    assert_eq!(text::code("a`\n*b*\u{202e}"), "`a' *b*`");
}

#[test]
fn a_message_reads_back_as_typed_with_the_addresses_of_its_links() {
    for (markup, typed) in [
        ("<https://a.example/a_b.svg?x=1&amp;y=2#top>", "https://a.example/a_b.svg?x=1&y=2#top"),
        ("<https://a.example/v2|this spec>", "this spec (https://a.example/v2)"),
        ("<http://setup.py|setup.py> <mailto:a@b.example|a@b.example>", "setup.py a@b.example"),
        ("<#C1|ops> <@U1> <!subteam^S1|@admins>", "#ops @U1 @admins"),
    ] {
        assert_eq!(text::as_typed(markup), typed);
    }
}

#[test]
fn a_line_is_tidied_whichever_one_thing_is_wrong_with_it() {
    for untidy in ["a b", " a b", "a b ", "a  b", "a\tb", "a\u{a0}b", "a b\u{7f}", "a b\u{202e}"] {
        assert_eq!(text::line(untidy), "a b", "{untidy:?}");
    }
    let lines = ["a&b", "a<b", "a>b", ""].map(text::line);
    assert_eq!(lines, ["a&amp;b", "a&lt;b", "a&gt;b", ""]);
}

#[test]
fn a_cut_never_splits_a_character_an_entity_or_a_link() {
    assert_eq!(text::fit("ab &amp; cd", 9), "ab …");
    assert_eq!(text::fit("ab <http://a|b> cd", 14), "ab …");
    assert_eq!(text::fit("日本語です", 10), "日本…");
}

#[test]
fn skin_tones_and_aliases_give_one_name() {
    for name in ["+1", "thumbsup", "+1::skin-tone-3", ":thumbsup::skin-tone-6:"] {
        assert_eq!(emoji::normalise(name), "+1");
    }
    assert_eq!(emoji::normalise("thumbsdown"), "-1");
}

#[test]
fn a_permalink_to_a_reply_names_its_thread() {
    let link = permalink(Some("https://a.slack.com/"), "C1", ts("17.000002"), Some(ts("16.5")));
    assert_eq!(link, "https://a.slack.com/archives/C1/p17000002?thread_ts=16.500000&cid=C1");
}

#[test]
#[ignore = "reads the Java SDK's sample replies from ../shared/data"]
fn replies_with_every_field_present_are_read() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/slack-api-replies");
    let sample = |file: &str| {
        let mut gzip = std::process::Command::new("gzip");
        let json = gzip.args(["-dcf", &format!("{folder}/{file}")]).output().unwrap().stdout;
        let mut body: serde_json::Value = serde_json::from_slice(&json).unwrap();
        body["ok"] = json!(true);
        answering(200, body)
    };
    let (all, at) = (Window::default(), ts("1"));
    assert_eq!(Client::new(&sample("auth.test.json")).identity().unwrap().bot_id, "B00000000");
    assert_eq!(Client::new(&sample("users.info.json")).user("U").unwrap().id, "U00000000");
    assert_eq!(Client::new(&sample("users.list.json")).users(None).unwrap().items.len(), 1);
    let channels = Client::new(&sample("conversations.list.json")).channels(true, None);
    assert_eq!(channels.unwrap().items.len(), 1);
    let history = Client::new(&sample("conversations.history.json.gz")).history("C", all, None);
    assert!(history.unwrap().items[0].is_from_bot());
    let thread = Client::new(&sample("conversations.replies.json.gz")).replies("C", at, all, None);
    assert_eq!(thread.unwrap().items.len(), 1);
    assert_eq!(Client::new(&sample("reactions.get.json.gz")).reactions("C", at).unwrap().len(), 1);
    Client::new(&sample("chat.postMessage.json.gz")).post(Post::default()).unwrap();
    Client::new(&sample("chat.update.json.gz")).update("C", at, "").unwrap();
}
