//! Damage is named and costs no more than it must.

use serde_json::json;

use crate::support::archive::{Export, GENERAL, MONDAY, read_path, read_zip};
use crate::support::said;

#[test]
fn a_damaged_day_is_named_and_the_rest_is_read() {
    let whole = Export::sample().0[GENERAL].clone();
    let cases: [(&[u8], &str); 5] = [
        (&whole[..whole.len() / 2], "ends early"),
        (b"", "ends early"),
        (b"<html>Sign in</html>", "line 1"),
        (br#"{"ok":false}"#, "not a JSON list"),
        (b"[{\"text\":\"caf\xe9\"}]", "not valid UTF-8"),
    ];
    for (content, why) in cases {
        let export = Export::sample().bytes(GENERAL, content);
        for outcome in [export.read(), read_zip(&export.zip())] {
            outcome.assert_ends(2, GENERAL);
            outcome.assert_ends(2, why);
            assert_eq!(outcome.json()["counts"]["messages"], 5);
            assert_eq!(outcome.json()["problems"][0]["source"], GENERAL);
        }
    }
}

#[test]
fn a_damaged_entry_costs_only_itself() {
    let day =
        json!([said("U1", MONDAY, "one"), { "text": "no ts" }, said("U1", MONDAY + 1, "two")]);
    let outcome = Export::sample().file(GENERAL, day).read();
    outcome.assert_ends(2, "1 of its 3 entries");
    assert_eq!(outcome.json()["counts"]["messages"], 7);
}

#[test]
fn a_day_that_rotted_inside_the_zip_is_named() {
    let mut zip = Export::sample().zip();
    let name = zip.windows(GENERAL.len()).position(|bytes| bytes == GENERAL.as_bytes()).unwrap();
    zip[name + GENERAL.len() + 100] ^= 0xff;
    let outcome = read_zip(&zip);
    outcome.assert_ends(2, GENERAL);
    assert_eq!(outcome.json()["counts"]["messages"], 5);
}

#[test]
fn a_damaged_list_ends_the_reading() {
    for list in ["users.json", "channels.json", "groups.json"] {
        let outcome = Export::sample().bytes(list, "[{").read();
        outcome.assert_ends(2, list);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn what_is_not_an_export_is_refused_with_the_cause() {
    let zip = Export::sample().zip();
    read_zip(&zip[..zip.len() / 2]).assert_ends(2, "cut short");
    read_zip(b"[]").assert_ends(2, "neither a folder nor a readable zip");
    Export::default().bytes("package.json", "{}").read().assert_ends(2, "not a Slack export");
    read_path(&tempfile::tempdir().unwrap().path().join("absent")).assert_ends(2, "absent");
}

#[test]
fn a_channel_whose_days_are_renamed_or_placeholders_is_named() {
    for name in [".2024-03-04.json.icloud", "2024-03-04.json.txt", "March 4.json", "2024-03-04"] {
        let export =
            Export::sample().without("개발/2024-03-04.json").bytes(&format!("개발/{name}"), "x");
        for outcome in [export.read(), read_zip(&export.zip())] {
            outcome.assert_ends(2, name);
            assert_eq!(outcome.json()["problems"][0]["source"], "개발");
            assert_eq!(outcome.json()["counts"]["messages"], 13);
        }
    }
    let canvas = Export::sample().bytes("general/canvas_in_the_conversation.json", "[]");
    assert_eq!(canvas.read().status, 0);
    Export::sample().bytes(".groups.json.icloud", "").read().assert_ends(2, "cloud placeholder");
}

#[test]
fn a_channel_without_days_is_named() {
    let export = Export::sample().without("개발/2024-03-04.json");
    export.read().assert_ends(0, "No day files for #개발");
    export.run(&["--channel", "개발"], &[]).assert_ends(2, "no day files for this channel");
}

#[test]
fn half_an_emoji_costs_only_itself() {
    let whole = Export::sample().read().json();
    let cut = Export::sample().rewrite(|text| {
        text.replace("\"ana\"", "\"ana\\ud83d\"").replace("script.", "script.\\ud83d").into()
    });
    assert_eq!(cut.read().json(), whole);
    let users = b"[{\"id\":\"U1\",\"name\":\"ana\xf0\x9f\"},{\"id\":\"UB\",\"is_bot\":true}]";
    assert_eq!(Export::sample().bytes("users.json", users).read().json(), whole);
}

#[test]
fn a_day_too_large_to_hold_is_read_item_by_item() {
    let message = |n| {
        crate::support::with(said("U1", MONDAY + n, "Hi"), json!({ "blocks": "x".repeat(9000) }))
    };
    let day = format!("\u{feff}{}", json!(Vec::from_iter((0..1000).map(message))));
    let outcome = Export::sample().bytes(GENERAL, day.as_bytes()).read();
    assert_eq!((outcome.status, &outcome.json()["counts"]["messages"]), (0, &json!(1005)));
    let cut = Export::sample().bytes(GENERAL, &day[..day.len() - 100]).read();
    cut.assert_ends(2, "Damaged after 999 entries (it ends early)");
}
