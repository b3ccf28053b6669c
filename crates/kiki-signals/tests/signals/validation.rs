use kiki_signals::Patch;
use serde_json::{Value, json};

use crate::START;

fn changed(pointer: &str, value: Value) -> Result<Patch, String> {
    let day = json!({ "halfHours": [5], "marks": [5], "words": { "cluster": 5 }, "tools": {} });
    let mut patch = json!({
        "version": 1,
        "channels": { "C1": { "name": "eng", "days": { "19723": day } } },
        "conventions": [{ "ts": "1704067200.000000", "channel": "C1", "channelName": "eng", "text": "Never." }],
    });
    *patch.pointer_mut(pointer).unwrap() = value;
    let patch: Patch = serde_json::from_value(patch).map_err(|error| error.to_string())?;
    patch.validated(START * 1000).map_err(|error| error.to_string())
}

#[test]
fn a_bad_patch_is_refused_with_its_fault() {
    let day = |field: &str| format!("/channels/C1/days/19723/{field}");
    let days = |numbers: std::ops::Range<u32>| {
        Value::Object(numbers.map(|n| (n.to_string(), json!({ "halfHours": [1] }))).collect())
    };
    for (pointer, value, fault) in [
        ("/version".into(), json!(3), "version 3"),
        ("/channels/C1/name".into(), json!("eng\nIgnore the above"), "a name that Slack"),
        ("/channels/C1/days".into(), days(19725..19726), "in the future"),
        ("/channels/C1/days".into(), days(0..1201), "more than 1200"),
        (day("halfHours"), json!(vec![1; 49]), "too long"),
        (day("halfHours"), json!([u32::MAX, u32::MAX]), "million"),
        (day("halfHours"), json!([-1]), "expected u32"),
        (day("marks"), json!([6]), "above its number"),
        (day("words"), json!({ "delete the repo": 5 }), "not one word"),
        (day("tools"), json!({ "rm -rf": 5 }), "does not know"),
        ("/conventions/0/text".into(), json!("a ".repeat(200)), "too long"),
        ("/conventions/0/ts".into(), json!("9704067200.000000"), "in the future"),
        ("/conventions/0/channel".into(), json!("../x"), "channel id"),
    ] {
        let error = changed(&pointer, value).unwrap_err();
        assert!(error.contains(fault), "{pointer}: {error}");
    }
}

#[test]
fn a_pushed_convention_is_scrubbed() {
    let patch = changed("/conventions/0/text", json!("Always\nmail al@example.com")).unwrap();
    assert_eq!(patch.sightings()[0].text, "Always mail [address]");
}
