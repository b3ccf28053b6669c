//! Exports as people have them all read alike.

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::support::archive::{DATE, Export, FLAGS, GENERAL, MONDAY, read_zip, set_header_field};
use crate::support::{Outcome, RULE, with};

#[track_caller]
fn assert_reads_as_sample(outcome: &Outcome) {
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    assert_eq!(outcome.json(), Export::sample().read().json());
}

#[track_caller]
fn assert_alike_zipped_or_not(export: &Export) {
    assert_reads_as_sample(&export.read());
    assert_reads_as_sample(&read_zip(&export.zip()));
}

#[test]
fn counts_each_kind_of_message_and_finds_only_peoples_rules() {
    let report = Export::sample().read().json();
    let counts = json!({ "messages": 14, "human": 9, "bot": 2, "system": 2, "empty": 1 });
    assert_eq!(report["counts"], counts);
    let rules = report["conventions"].as_array().unwrap();
    assert_eq!(rules.len(), 2, "{rules:?}");
    let rule = rules.iter().find(|rule| rule["text"] == RULE).unwrap();
    assert_eq!([&rule["channel"], &rule["channelName"]], ["C0GENERAL", "general"]);
    assert_eq!(rule["ts"], format!("{MONDAY}.000100"));
    assert_eq!(report["profile"]["conventions"].as_array().unwrap().len(), 2);
}

#[test]
fn the_time_zone_moves_the_hours_and_days_but_not_the_patch() {
    let utc = Export::sample().read().json();
    let hawaii = Export::sample().run(&["--json", "--time-zone", "pacific/honolulu"], &[]).json();
    let peak =
        |report: &Value| json!([report["rhythm"]["busiestHour"], report["rhythm"]["busiestDay"]]);
    assert_eq!([peak(&utc), peak(&hawaii)], [json!([9, "Monday"]), json!([23, "Sunday"])]);
    assert_eq!(utc["patch"], hawaii["patch"]);
}

#[test]
fn wrapping_folders_change_nothing() {
    assert_alike_zipped_or_not(&Export::sample());
    assert_alike_zipped_or_not(
        &Export::sample().rename(|path| format!("Backup/Acme Mar 2024/{path}")),
    );
    assert_alike_zipped_or_not(&Export::sample().rename(|path| format!("./{path}")));
}

#[test]
fn macos_litter_and_other_files_change_nothing() {
    let apple_double = *b"\0\x05\x16\x07";
    let export = Export::sample()
        .bytes("__MACOSX/general/._2024-03-04.json", apple_double)
        .bytes("__MACOSX/._channels.json", apple_double)
        .bytes("general/._2024-03-04.json", apple_double)
        .bytes("general/.DS_Store", "Bud1")
        .bytes("general/canvas_in_the_conversation.json", "{}")
        .bytes("general/attachments/chart.png", "PNG")
        .bytes("integration_logs.json", "[]");
    assert_alike_zipped_or_not(&export);
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let marked = |text: &str| format!("\u{feff}{text}\r\n");
    assert_alike_zipped_or_not(&Export::sample().rewrite(|text| marked(text).into_bytes()));
    let utf16 = |text: &str| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_alike_zipped_or_not(&Export::sample().rewrite(utf16));
}

#[test]
fn decomposed_folder_names_change_nothing() {
    assert_alike_zipped_or_not(&Export::sample().rename(|path| path.nfd().collect()));
}

#[test]
fn a_zip_without_the_utf8_flag_or_valid_dates_changes_nothing() {
    let mut zip = Export::sample().zip();
    set_header_field(&mut zip, FLAGS, &[0, 0]);
    set_header_field(&mut zip, DATE, &[0, 0]);
    assert_reads_as_sample(&read_zip(&zip));
}

#[test]
fn a_zip_with_windows_separators_changes_nothing() {
    let export = Export::sample().rename(|path| format!("export\\{}", path.replace('/', "\\")));
    assert_reads_as_sample(&read_zip(&export.zip()));
}

#[test]
fn null_in_place_of_absent_fields_changes_nothing() {
    let nulls = json!({
        "subtype": null, "bot_id": null, "bot_profile": null, "thread_ts": null, "hidden": null,
        "reactions": null, "reply_count": null, "is_bot": null, "name": null, "is_private": null,
    });
    assert_alike_zipped_or_not(&Export::sample().rewrite(|text| {
        let items: Vec<Value> = serde_json::from_str(text).unwrap();
        let items = items.into_iter().map(|item| with(nulls.clone(), item)).chain([Value::Null]);
        Value::from_iter(items).to_string().into_bytes()
    }));
}

#[test]
fn a_message_in_two_files_or_two_exports_counts_once() {
    let copy = Export::sample().0[GENERAL].clone();
    assert_alike_zipped_or_not(&Export::sample().bytes("general/2024-03-04 (1).json", copy));
    let mut both = Export::sample().rename(|path| format!("march/{path}"));
    both.0.extend(Export::sample().rename(|path| format!("april/{path}")).0);
    assert_alike_zipped_or_not(&both);
}

#[test]
fn an_enterprise_grid_export_changes_nothing() {
    assert_alike_zipped_or_not(&Export::sample().rename(|path| match path {
        "users.json" => "org_users.json".to_owned(),
        _ => format!("teams/acme/{path}"),
    }));
}

#[test]
fn without_its_lists_an_export_is_read_with_a_warning() {
    let outcome = Export::sample().without("users.json").without("channels.json").read();
    outcome.assert_ends(0, "lists no users");
    outcome.assert_ends(0, "without a Slack id");
    assert_eq!(outcome.json()["counts"]["messages"], 14);
}

#[test]
fn an_export_with_no_messages_yields_nothing() {
    let outcome = Export::default().file("channels.json", json!([])).read();
    assert_eq!(outcome.status, 0);
    assert_eq!(outcome.json()["counts"]["messages"], 0);
    assert_eq!(outcome.json()["profile"]["patterns"], json!([]));
}
