use std::collections::BTreeSet;

use kiki_core::{
    api::settings::Control,
    health::{Feature, Health},
    settings::{Invalid, Mode, Reaper, Settings},
    settings_page::{Directory, check_draft, form},
    time::{HOUR, MINUTE, Span},
};
use serde_json::{Value, json};

fn parse(saved: Value) -> Settings {
    Settings::parse(&saved.to_string()).unwrap()
}

fn fields(mistakes: &[Invalid]) -> Vec<&str> {
    mistakes.iter().map(|mistake| mistake.field.as_str()).collect()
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
        ("proposals.poAgentId", json!({ "proposals": { "enabled": true, "projectId": "p" } })),
    ];
    for (field, saved) in mistakes {
        assert_eq!(fields(parse(saved).errors()), [field]);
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
    assert_eq!(fields(&warnings), ["reeper", "reaper.stallAfter"]);
    assert!(parse(json!({ "reaper": { "stallAfter": "5m" } })).warnings().is_empty());
}

#[test]
fn every_mistake_of_a_section_is_named_by_its_label() {
    let settings = parse(json!({
        "reaper": { "cooldown": "later", "limit": -1, "stallAfter": "soon" },
        "proposals": { "enabled": true, "channel": "ops", "maxOpen": "many" },
    }));
    let reaper = ["reaper.cooldown", "reaper.limit", "reaper.stallAfter"];
    let proposals = ["maxOpen", "poAgentId", "projectId", "approvers"];
    assert_eq!(fields(&settings.errors()[..3]), reaper);
    assert_eq!(fields(&settings.errors()[3..]), proposals.map(|it| format!("proposals.{it}")));
    assert_eq!(
        settings.errors()[1].to_string(),
        "Non-response limit (reaper.limit): -1 is not a whole number from 1 to 100000."
    );
}

#[test]
fn a_secret_in_plain_text_is_refused_and_never_quoted() {
    for name in ["botToken", "appToken", "proxyLogin"] {
        let refusal = parse(json!({ "slack": { name: "hunter2" } })).slack.unwrap_err();
        assert_eq!(refusal.field, format!("slack.{name}"));
        assert!(refusal.reason.contains("plain text") && !refusal.reason.contains("hunter2"));
    }
}

#[test]
fn the_way_to_slack_exposes_no_secret() {
    let mistakes = [
        ("slack.proxyUrl", json!({ "proxyUrl": "http://me:pw@proxy.invalid:3128" })),
        ("slack.proxyUrl", json!({ "proxyUrl": "proxy.invalid:3128" })),
        ("slack.apiUrl", json!({ "proxyUrl": "http://p.invalid", "apiUrl": "http://localhost/" })),
        ("slack.caCertificates", json!({ "caCertificates": "/etc/ssl/corporate.pem" })),
        ("slack.caCertificates", json!({ "caCertificates": "-----BEGIN PRIVATE KEY-----" })),
    ];
    for (field, slack) in mistakes {
        assert_eq!(fields(parse(json!({ "slack": slack })).errors()), [field]);
    }
}

#[test]
fn a_draft_is_checked_against_the_company_and_slack() {
    let directory = Directory { agents: &[], projects: &[], is_time_zone: |zone| zone == "UTC" };
    let draft = json!({
        "reaper": { "leadAgentId": "Nobody" },
        "slack": { "alertChannel": "ops", "responders": ["U012", "@alice"] },
        "proposals": { "projectId": "Gone", "approvers": "*" },
        "signals": { "timeZone": "Paris" },
    });
    let checked = check_draft(&draft, &json!({}), &directory);
    assert_eq!(
        fields(&checked.mistakes),
        ["reaper.leadAgentId", "proposals.projectId", "signals.timeZone", "slack.responders"]
    );
    assert_eq!(fields(&checked.warnings), ["slack.botToken"]);
    assert!(check_draft(&json!({}), &json!({}), &directory).mistakes.is_empty());
}

#[test]
fn no_two_settings_share_a_label() {
    let fields = form().into_iter().flat_map(|section| section.fields);
    let labels: Vec<_> = fields.map(|field| field.label).collect();
    assert_eq!(BTreeSet::from_iter(&labels).len(), labels.len());
}

const NOBODY: Directory = Directory { agents: &[], projects: &[], is_time_zone: |_| false };

/// Each holds `madeUp`.
const TOKENS: [&str; 15] = [
    "xoxb-1-madeUp",
    " Bearer xoxp-madeUp",
    "xoxe.xoxb-1-madeUp",
    "xoxe-1-madeUp",
    "xoxc-madeUp",
    "#xapp-1-madeUp",
    "xwfp-madeUp",
    "U012, xoxb-madeUp",
    "https://hooks.slack.com/services/T0/B0/madeUp",
    "https://canary.discord.com/api/v10/webhooks/1/madeUp",
    "https://discordapp.com/api/webhooks/1/madeUp",
    "https://api.telegram.org/bot1:madeUp/sendMessage?chat_id=1",
    "1234567890:madeUp-0123456789_0123456789abcdefg",
    "sk-ant-api03-madeUp0123456789abcdef",
    "https://ada:madeUp@example.com",
];

fn only(key: &str, value: Value) -> Value {
    key.rsplit('.').fold(value, |inner, name| json!({ name: inner }))
}

#[test]
fn a_token_in_any_other_field_is_refused_and_never_quoted() {
    let all = form().into_iter().flat_map(|section| section.fields);
    for key in all.filter(|it| it.control != Control::Secret).map(|it| it.key) {
        for token in TOKENS {
            for value in [json!(token), json!(["U1", token]), json!([{ "model": token }])] {
                let draft = only(&key, value);
                let checked = check_draft(&draft, &json!({}), &NOBODY);
                assert_eq!(checked.blocking, [key.as_str()], "{draft}");
                let said = format!("{checked:?} {:?}", parse(draft.clone()));
                assert!(said.contains("Every member") && !said.contains("madeUp"), "{said}");
            }
        }
    }
}

#[test]
fn a_token_as_a_key_or_a_whole_section_is_never_quoted() {
    let token = TOKENS[0];
    for draft in
        [json!(token), json!({ token: 1 }), json!({ "slack": { token: 1 }, "reaper": token })]
    {
        let said = format!("{:?}", check_draft(&draft, &json!({}), &NOBODY));
        assert!(said.contains("Invalid") && !said.contains("madeUp"), "{said}");
    }
}

#[test]
fn a_stored_sentence_loses_the_token_that_it_quotes() {
    for token in TOKENS {
        let stored = format!("Stalled after: {token:?} is not a duration.");
        let detail = Feature::Recovery.check("Last sweep", Health::Broken, stored).detail;
        assert!(detail.ends_with("[secret] is not a duration.") && !detail.contains("madeUp"));
    }
}

#[test]
fn what_only_looks_like_a_token_is_kept() {
    let certificate = "-----BEGIN CERTIFICATE-----\nAKIA0123456789abcdefghij+eyJ0123456789abcdefghij\n-----END CERTIFICATE-----";
    let models = [
        "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3d4e5f6",
        "xai-org/grok-4-0709",
        "claude-sonnet-4-5@20250929",
    ];
    let saved = json!({
        "reaper": { "leadAgentId": "ASIA Sales 2", "fallbacks": models.map(|it| json!({ "model": it })) },
        "slack": { "alertChannel": "xoxo-team", "caCertificates": certificate },
        "signals": { "channels": ["sk-alerts-2026", "https://acme.slack.com/archives/C012AB3CD"] },
    });
    assert_eq!(parse(saved).errors(), []);
}

#[test]
fn only_a_new_mistake_stops_a_save_until_kiki_starts_to_act() {
    let with = |mode: &str, stall_after: &str| {
        json!({
            "reaper": { "mode": mode, "stallAfter": stall_after, "leadAgentId": "Gone" },
            "proposals": { "projectId": "Shop" },
        })
    };
    let check = |draft, saved| check_draft(&draft, &saved, &NOBODY);
    for mode in ["off", "observe"] {
        let checked = check(with(mode, "1h"), with("act", "2h"));
        assert_eq!(fields(&checked.mistakes), ["reaper.leadAgentId", "proposals.projectId"]);
        assert!(checked.blocking.is_empty() && checked.mistakes[1].reason.contains("archived"));
    }
    assert_eq!(check(with("off", "soon"), with("off", "1h")).blocking, ["reaper.stallAfter"]);
    assert_eq!(check(with("act", "1h"), with("off", "1h")).blocking, ["reaper.leadAgentId"]);
}

#[test]
fn a_pasted_address_loses_the_page_that_it_was_copied_from() {
    for (typed, base) in [
        ("https://pc.example.com/ACM/dashboard", "https://pc.example.com"),
        ("https://pc.example.com/ACM/issues/ACM-1?tab=runs#top", "https://pc.example.com"),
        ("http://PC:3100/ACM", "http://PC:3100"),
        ("http://localhost:3100/auth?next=%2F", "http://localhost:3100"),
        ("http://localhost:3100?x=/y", "http://localhost:3100"),
        ("https://example.com/paperclip/", "https://example.com/paperclip"),
    ] {
        let link = parse(json!({ "paperclipUrl": typed })).issue_url("ACM-7");
        assert_eq!(link, Some(format!("{base}/ACM/issues/ACM-7")));
    }
}
