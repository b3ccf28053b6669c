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

/// It names no line, so that a failure cannot be mended by fitting a phrase to it.
#[test]
fn what_is_offered_from_chat_is_a_rule() {
    let sets = [
        include_str!("labelled/tuning.txt"),
        include_str!("labelled/community.txt"),
        include_str!("labelled/replies.txt"),
        include_str!("labelled/held-out.txt"),
    ];
    let scores = Vec::from_iter(sets.into_iter().flat_map(scores));
    for language in ["[English]", "[French]", "[Korean]", "[Japanese]"] {
        let own = || scores.iter().filter(|score| score.language == language);
        let found: usize = own().map(|score| score.found).sum();
        let mistaken: usize = own().map(|score| score.mistaken.len()).sum();
        assert!(found >= 20 && mistaken * 9 <= found, "{language}: {found} and {mistaken} wrong");
    }
}

#[test]
fn a_line_that_starts_with_rule_is_taken_whole_in_any_language() {
    for (said, rule) in [
        ("Rule: tabs", "tabs"),
        (
            "lol\nRULE: Keine Deploys am Freitag. Wirklich?\nDanke",
            "Keine Deploys am Freitag. Wirklich?",
        ),
        ("<@U1> *rule:* 周五不要部署", "周五不要部署"),
        ("• Rule：レビューは二人で", "レビューは二人で"),
    ] {
        assert_eq!(rules_in(said), [rule]);
    }
    for other in ["Rule:", "Ruler: 30 cm", "&gt; Rule: quoted", "```\nrule: all\n```"] {
        assert_eq!(rules_in(other), [""; 0], "{other}");
    }
    let long = &rules_in(&format!("Rule: {}", "word ".repeat(80)))[0];
    assert_eq!((long.chars().count(), kiki_signals::placeholder_in(long)), (280, Some("[…]")));
}

#[test]
fn each_rule_of_a_list_is_its_own_convention() {
    let mut found =
        rules_in("Team rules:\n• two reviewers\u{a0}per change\n• Never skip CI.\nThanks!");
    found.sort();
    assert_eq!(found, ["Never skip CI.", "two reviewers per change"]);
}
