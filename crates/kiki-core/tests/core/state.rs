//! What a released Kiki stored must open whole in every later one.

use std::{fs, path::Path};

use kiki_core::{
    alerts, guidance, proposals,
    recovery::{self, attempts::Attempts, fixes::Fixes, records::IssueRecords, results::Journal},
    references, report, slack,
    stored::{self, Document, Unreadable},
};
use serde_json::Value;

fn reopened<T: Document>(text: &str) -> String {
    stored::encode(&stored::decode::<T>(text).unwrap())
}

#[test]
fn every_fixture_opens_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/state");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let reopen = match name.split('.').next().unwrap() {
            "attempts" => reopened::<Attempts>,
            "mends" => reopened::<Fixes>,
            "conventions" => reopened::<guidance::Reviews>,
            "corrections" => reopened::<guidance::Corrections>,
            "exemptions" => reopened::<recovery::Exemptions>,
            "guidance" => reopened::<guidance::Issued>,
            "history" => reopened::<recovery::results::Archive>,
            "incidents" => reopened::<alerts::Noticeboard>,
            "journal" => reopened::<Journal>,
            "profile" => reopened::<kiki_signals::Profile>,
            "proposals" => reopened::<proposals::Ledger>,
            "reaper" => reopened::<IssueRecords>,
            "signals" => reopened::<guidance::Progress>,
            "slack" => reopened::<slack::Memory>,
            "sweep" => reopened::<report::LastSweep>,
            other => panic!("no document has the key {other}"),
        };
        let stored = fs::read_to_string(&file).unwrap();
        let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let (before, after) = (json(&stored), json(&reopen(&stored)));
        if before["version"] == after["version"] {
            assert_eq!(after, before, "{name}");
        }
        let readable = |data: &Value| json(&references::resolve(&data.to_string(), &[]));
        let (before, after) = (readable(&before), readable(&after));
        let kept = values(&after["data"]);
        let lost =
            Vec::from_iter(values(&before["data"]).into_iter().filter(|it| !kept.contains(it)));
        assert_eq!(lost, [&Value::Null; 0], "{name}");
    }
}

/// Every text and number, wherever a migration may move it.
fn values(data: &Value) -> Vec<&Value> {
    match data {
        Value::Array(items) => items.iter().flat_map(values).collect(),
        Value::Object(fields) => fields.values().flat_map(values).collect(),
        Value::Null | Value::Bool(_) => Vec::new(),
        Value::Number(_) | Value::String(_) => vec![data],
    }
}

#[test]
fn an_unreadable_document_is_never_taken_for_an_empty_one() {
    let why = |text| stored::decode::<IssueRecords>(text).unwrap_err();
    for damaged in ["", "null", "{}", r#"{"version":1}"#, r#"{"version":1,"data":{}}"#] {
        assert!(matches!(why(damaged), Unreadable::Damaged(_)), "{damaged}");
    }
    for newer in [r#"{"version":99,"data":[]}"#, r#"{"version":99}"#] {
        assert_eq!(why(newer), Unreadable::Newer(99));
    }
}
