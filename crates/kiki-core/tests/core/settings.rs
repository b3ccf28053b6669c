use kiki_core::{
    settings::{Mode, Reaper, Settings},
    time::{HOUR, MINUTE, Span},
};
use serde_json::{Value, json};

fn parse(saved: Value) -> Settings {
    Settings::parse(&saved.to_string()).unwrap()
}

#[test]
fn blank_and_null_fields_take_their_defaults() {
    let saved = json!({ "paperclipUrl": "", "reaper": { "stallAfter": " ", "leadAgentId": null } });
    assert_eq!(parse(saved), parse(json!({})));
    assert_eq!(parse(json!({})).reaper.unwrap().mode, Mode::Observe);
}

#[test]
fn durations_are_read_as_people_type_them() {
    for typed in ["90m", " 90 min ", "1h30m", "1h 30m", "90M", "1.5h", "5400s"] {
        let Reaper { stall_after, .. } =
            parse(json!({ "reaper": { "stallAfter": typed } })).reaper.unwrap();
        assert_eq!(stall_after, Span(HOUR + 30 * MINUTE), "{typed}");
    }
}

#[test]
fn a_mistake_names_its_field_and_stops_that_feature_alone() {
    let mistakes = [
        ("reaper.stallAfter", json!({ "reaper": { "stallAfter": "30" } })),
        ("reaper.stallAfter", json!({ "reaper": { "stallAfter": 30 } })),
        ("reaper.cooldown", json!({ "reaper": { "cooldown": "0s" } })),
        ("reaper.stallafter", json!({ "reaper": { "stallafter": "1h" } })),
        ("reaper.limit", json!({ "reaper": { "limit": 0 } })),
        ("reaper.mode", json!({ "reaper": { "mode": "on" } })),
        ("paperclipUrl", json!({ "paperclipUrl": "paperclip.example.com" })),
        ("slack.apiUrl", json!({ "slack": { "apiUrl": "http://localhost.example.com/" } })),
        ("slack.apiUrl", json!({ "slack": { "apiUrl": "http://localhost:1@example.com/" } })),
        ("proposals.poAgentId", json!({ "proposals": { "enabled": true } })),
    ];
    for (field, saved) in mistakes {
        let settings = parse(saved);
        let named: Vec<_> = settings.errors().iter().map(|error| error.field.as_str()).collect();
        assert_eq!(named, [field]);
    }
}

#[test]
fn slack_may_be_plain_http_on_loopback() {
    for url in ["http://127.0.0.1:4000/api/", "http://localhost/api", "http://[::1]:80/"] {
        assert!(parse(json!({ "slack": { "apiUrl": url } })).slack.is_ok(), "{url}");
    }
}

#[test]
fn a_list_may_be_typed_on_one_line() {
    for approvers in [json!(["U1", "U2"]), json!(["U1, U2", ""]), json!("U1 U2")] {
        let proposals = parse(json!({ "proposals": { "approvers": approvers } })).proposals;
        assert_eq!(proposals.unwrap().approvers, ["U1", "U2"]);
    }
}

#[test]
fn a_short_stall_time_and_an_unknown_section_are_warned_about() {
    let warnings = parse(json!({ "reaper": { "stallAfter": "299s" }, "reeper": {} })).warnings();
    assert!(warnings[0].starts_with("reeper:") && warnings[1].starts_with("reaper.stallAfter:"));
    assert!(parse(json!({ "reaper": { "stallAfter": "5m" } })).warnings().is_empty());
}
