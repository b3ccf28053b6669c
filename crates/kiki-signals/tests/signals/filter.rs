use kiki_signals::{Collector, Counts, Kind};
use kiki_slack::Message;
use serde_json::json;

use crate::{collect, said, user};

fn kind_of(fields: &str) -> Kind {
    let message: Message = serde_json::from_str(&format!(r#"{{"ts":"1.0",{fields}}}"#)).unwrap();
    let mut collector = Collector::default();
    collector.know_user(&user(json!({ "id": "UBOT", "is_bot": true })));
    collector.classify(&message)
}

#[test]
fn a_bot_is_told_by_any_sign_before_anything_else() {
    for fields in [
        r#""subtype":"bot_message""#,
        r#""user":"U1","text":"hi","bot_id":"B1""#,
        r#""user":"U1","text":"hi","bot_profile":{"id":"B1"}"#,
        r#""user":"USLACKBOT","text":"hi""#,
        r#""user":"UBOT","subtype":"channel_join""#,
    ] {
        assert_eq!(kind_of(fields), Kind::Bot, "{fields}");
    }
}

#[test]
fn notices_and_unknown_subtypes_are_system_messages() {
    for fields in [
        r#""text":"no user""#,
        r#""user":"U1","text":"hi","hidden":true"#,
        r#""user":"U1","text":"hi","subtype":"invented_next_year""#,
        r#""user":"U1","text":"<@U1|al> has joined the channel""#,
        r#""user":"U1","text":"<@U1> 님이 채널에 참여함""#,
    ] {
        assert_eq!(kind_of(fields), Kind::System, "{fields}");
    }
}

#[test]
fn the_rest_are_human_unless_blank() {
    assert_eq!(kind_of(r#""user":"U1","text":" \n""#), Kind::Empty);
    for fields in [
        r#""user":"U1","text":"<@U2> has joined the channel, say hello""#,
        r#""user":"U1","text":"look","subtype":"file_share","bot_id":null"#,
        r#""user":"U1","text":"hi","subtype":"thread_broadcast","bot_profile":{}"#,
    ] {
        assert_eq!(kind_of(fields), Kind::Human, "{fields}");
    }
}

#[test]
fn a_message_counts_once_in_each_channel() {
    let message = said(0, "U1", "hi");
    let counts = collect([("a", &message), ("a", &message), ("b", &message)]).counts;
    assert_eq!(counts, Counts { messages: 2, human: 2, ..Counts::default() });
}

#[test]
fn people_of_another_organisation_are_not_the_team() {
    let mut collector = Collector::default();
    collector.know_user(&user(json!({ "id": "U1", "team_id": "T1" })));
    collector.know_user(&user(json!({ "id": "U2", "team_id": "T2", "is_stranger": true })));
    for (author, team, is_shared, expected) in [
        ("U1", "", true, Kind::Human),
        ("U2", "", false, Kind::System),
        ("UNLISTED", "T2", false, Kind::System),
        ("UNLISTED", "T1", true, Kind::Human),
        ("UNLISTED", "", true, Kind::System),
        ("UNLISTED", "", false, Kind::Human),
    ] {
        collector.expect_outsiders(is_shared);
        let message = Message { user_team: team.into(), ..said(0, author, "Never push.") };
        assert_eq!(collector.classify(&message), expected, "{author} {team} {is_shared}");
    }
}
