//! What a released Kiki stored must open whole in every later one.

use std::{fs, path::Path};

use kiki_core::{
    document::{self, Document, Unreadable},
    guidance, incidents, outcomes, proposals, reaper, slack,
};
use serde_json::Value;

fn reopened<T: Document>(text: &str) -> String {
    document::encode(&document::decode::<T>(text).unwrap())
}

#[test]
fn every_fixture_opens_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/state");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let reopen = match name.split('.').next().unwrap() {
            "conventions" => reopened::<guidance::Reviews>,
            "exemptions" => reopened::<reaper::Exemptions>,
            "guidance" => reopened::<guidance::Issued>,
            "incidents" => reopened::<incidents::Book>,
            "journal" => reopened::<outcomes::Journal>,
            "profile" => reopened::<kiki_signals::Profile>,
            "proposals" => reopened::<proposals::Ledger>,
            "reaper" => reopened::<reaper::Ledger>,
            "signals" => reopened::<guidance::Progress>,
            "slack" => reopened::<slack::Memory>,
            "sweep" => reopened::<outcomes::Pulse>,
            other => panic!("no document has the key {other}"),
        };
        let stored = fs::read_to_string(&file).unwrap();
        let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        assert_eq!(json(&reopen(&stored)), json(&stored), "{name}");
    }
}

#[test]
fn an_unreadable_document_is_never_taken_for_an_empty_one() {
    let why = |text| document::decode::<reaper::Ledger>(text).unwrap_err();
    for damaged in ["", "null", "{}", r#"{"version":1}"#, r#"{"version":1,"data":{}}"#] {
        assert!(matches!(why(damaged), Unreadable::Damaged(_)), "{damaged}");
    }
    assert_eq!(why(r#"{"version":2,"data":[]}"#), Unreadable::Newer(2));
}
