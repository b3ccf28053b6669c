//! The finder on lines from outside the project. A part of them, picked by a hash of their text,
//! is kept apart: no rule may be tuned on it, so no test names a line of it.

use kiki_signals::{Found, rules_in_chat, rules_in_comment};
use serde_json::Value;
use sha2::{Digest, Sha256};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/rules");

struct Counts {
    right: u32,
    wrong: u32,
    rules: u32,
}

/// The strong candidates, on the part for tuning and on the part kept apart,
/// which has one line in `every`.
fn measure(lines: &[(String, String)], every: u8, find: fn(&str) -> Vec<Found>) -> [Counts; 2] {
    [false, true].map(|apart| {
        let (mut right, mut wrong, mut rules, mut only_weak, mut others) = (0, 0, 0, 0, 0);
        for (label, text) in lines {
            if (Sha256::digest(text)[0] % every == 0) != apart || label == "maybe" {
                continue;
            }
            let (found, is_rule) = (find(text), label == "rule");
            let strong = found.iter().find(|it| !it.weak);
            rules += u32::from(is_rule);
            others += u32::from(!is_rule);
            right += u32::from(is_rule && strong.is_some());
            wrong += u32::from(!is_rule && strong.is_some());
            only_weak += u32::from(is_rule && strong.is_none() && !found.is_empty());
            if !apart && is_rule != strong.is_some() {
                println!("  {label}: {:.200}", strong.map_or(text, |it| &it.text));
            }
        }
        let part = if apart { "kept apart" } else { "for tuning" };
        println!(
            "{part}: {right} of {rules} rules found, {only_weak} more as weak; {wrong} of {others} others"
        );
        Counts { right, wrong, rules }
    })
}

#[test]
#[ignore = "reads ../shared/data, which is not part of the project"]
fn real_chat() {
    let file = std::fs::read_to_string(format!("{FOLDER}/dev-chat.jsonl")).unwrap();
    let line = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        (row["label"].as_str().unwrap().to_owned(), row["text"].as_str().unwrap().to_owned())
    };
    // Look-alikes of rules are far commoner here than in the chat that these lines come from.
    let parts = measure(&Vec::from_iter(file.lines().map(line)), 6, rules_in_chat);
    assert!(parts.iter().all(|counts| counts.wrong == 0));
}

#[test]
#[ignore = "reads ../shared/data, which is not part of the project"]
fn corrections_to_agents() {
    let file = std::fs::read_to_string(format!("{FOLDER}/corrections-dev.tsv")).unwrap();
    let lines = file.lines().filter_map(|line| line.split_once('\t'));
    let lines = Vec::from_iter(lines.map(|(label, text)| (label.to_owned(), text.to_owned())));
    let parts = measure(&lines, 3, rules_in_comment);
    assert!(parts.iter().all(|it| it.right >= 9 * it.wrong && it.right * 10 >= it.rules * 6));
}
