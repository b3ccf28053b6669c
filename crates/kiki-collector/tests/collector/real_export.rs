//! A meetup community's real export, against figures that a separate script counted.

use serde_json::json;

use crate::support::run;

#[test]
#[ignore = "reads ../shared/data, which is not part of the project"]
fn a_real_export_gives_the_known_counts_and_peaks_and_next_to_no_conventions() {
    let export = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/houstondatavis");
    let outcome = run(&["export", export, "--json", "--time-zone", "America/Chicago"], &[]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let report = outcome.json();
    let counts = json!({ "messages": 1382, "human": 1025, "bot": 1, "system": 356, "empty": 0 });
    assert_eq!(report["counts"], counts);
    let rhythm = &report["rhythm"];
    assert_eq!([&rhythm["busiestHour"], &rhythm["byHour"][11]], [11, 96]);
    assert_eq!(json!([rhythm["busiestDay"], rhythm["byDay"][0]]), json!(["Monday", 202]));
    assert!(report["conventions"].as_array().unwrap().len() <= 1, "{}", report["conventions"]);
}
