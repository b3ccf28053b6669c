//! What a person sees.

use serde_json::json;

use crate::support::archive::{Export, MONDAY};
use crate::support::{RULE, said};

#[test]
fn the_summary_charts_the_hours_and_shows_no_progress_bar_in_a_pipe() {
    let outcome = Export::sample().run(&["--time-zone", "Europe/Paris"], &[]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let lines: Vec<_> = outcome.stdout.lines().map(str::trim).collect();
    for expected in [
        "Messages: 14 (9 human, 2 bot, 2 system, 1 empty)",
        "Working hours: human messages by hour, Europe/Paris",
        "09:00     0",
        &format!("10:00     8 {} busiest", "█".repeat(40)),
        "11:00     1 █████",
        "Tuesday   1 █████",
        RULE,
    ] {
        assert!(lines.contains(&expected), "no `{expected}` in:\n{}", outcome.stdout);
    }
}

#[test]
fn control_codes_in_an_export_do_not_reach_the_terminal() {
    let codes = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}";
    let rule = format!("From now on, always run the tests {codes} before merging.");
    let export = Export::sample()
        .without("channels.json")
        .file(&format!("odd{codes}/2024-03-04.json"), json!([said("U1", MONDAY, &rule)]))
        .bytes(&format!("odd{codes}/2024-03-05.json"), "[");
    for args in [&[][..], &["--json"]] {
        let outcome = export.run(args, &[]);
        outcome.assert_ends(2, "2024-03-05.json");
        assert!(outcome.stdout.contains("always run the tests"), "{}", outcome.stdout);
        for code in ["\u{1b}", "\u{7}", "\u{9b}", "\u{202e}"] {
            outcome.assert_hides(code);
        }
    }
    assert_eq!(
        export.read().json()["problems"][0]["source"],
        format!("odd{codes}/2024-03-05.json")
    );
}
