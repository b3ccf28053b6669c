use crate::{in_general, said};

fn rules_in(text: &str) -> Vec<String> {
    let found = in_general(&[said(0, "U1", text)]).patch;
    found.sightings().iter().filter(|it| !it.weak).map(|it| it.text.clone()).collect()
}

#[derive(Default)]
struct Score {
    language: String,
    found: usize,
    missed: Vec<String>,
    mistaken: Vec<String>,
    others: usize,
}

impl Score {
    fn precision(&self) -> f64 {
        self.found as f64 / (self.found + self.mistaken.len()) as f64
    }

    fn recall(&self) -> f64 {
        self.found as f64 / (self.found + self.missed.len()) as f64
    }
}

fn scores(labelled: &str) -> Vec<Score> {
    let mut scores = Vec::<Score>::new();
    for line in labelled.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            scores.push(Score { language: line.into(), ..Score::default() });
            continue;
        }
        let score = scores.last_mut().unwrap();
        let (label, text) = line.split_at(2);
        match (label, rules_in(&text.replace("\\n", "\n")).is_empty()) {
            ("+ ", false) => score.found += 1,
            ("+ ", true) => score.missed.push(text.into()),
            ("- ", false) => score.mistaken.push(text.into()),
            ("- ", true) => score.others += 1,
            _ => panic!("no label: {line}"),
        }
    }
    assert!(!scores.is_empty());
    for score in &scores {
        let (rules, others) =
            (score.found + score.missed.len(), score.others + score.mistaken.len());
        let (language, precision, recall) = (&score.language, score.precision(), score.recall());
        println!(
            "{language} {rules} rules, {others} others: precision {precision:.2}, recall {recall:.2}"
        );
    }
    scores
}

#[test]
fn the_tuning_lines_are_nearly_all_told_apart() {
    let tuning = [include_str!("labelled/tuning.txt"), include_str!("labelled/community.txt")];
    let scores = Vec::from_iter(tuning.into_iter().flat_map(scores));
    for score in &scores {
        println!("missed: {:#?}\nmistaken: {:#?}", score.missed, score.mistaken);
    }
    assert!(scores.iter().all(|score| score.precision() >= 0.95 && score.recall() >= 0.9));
}

/// Some of these can be told apart only by knowing the product that they speak of.
#[test]
fn most_rules_in_replies_are_told_from_help() {
    let scores = scores(include_str!("labelled/replies.txt"));
    assert!(scores.iter().all(|score| score.precision() >= 0.8 && score.recall() >= 0.8));
}

#[test]
fn each_rule_of_a_list_is_its_own_convention() {
    let mut found =
        rules_in("Team rules:\n• two reviewers\u{a0}per change\n• Never skip CI.\nThanks!");
    found.sort();
    assert_eq!(found, ["Never skip CI.", "two reviewers per change"]);
}

/// It names no line, so that a failure cannot be mended by fitting the rules to it.
#[test]
fn lines_that_no_rule_was_tuned_on_reach_the_target() {
    let scores = scores(include_str!("labelled/held-out.txt"));
    assert!(scores.iter().all(|score| score.precision() >= 0.85 && score.recall() >= 0.7));
}
