use kiki_signals::{Gist, rules_in_comment};

fn strong(comment: &str) -> Vec<String> {
    rules_in_comment(comment).into_iter().filter(|it| !it.weak).map(|it| it.text).collect()
}

#[test]
fn corrections_are_told_from_orders_about_the_task_at_hand() {
    let lines = include_str!("labelled/corrections.txt").lines();
    let labelled = lines.filter_map(|line| line.split_once(' ').filter(|(label, _)| *label != "#"));
    let is_wrong = |(label, text): &(&str, &str)| {
        strong(&text.replace("\\n", "\n")).is_empty() == (*label == "+")
    };
    let wrong = Vec::from_iter(labelled.filter(is_wrong));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_rule_is_kept_without_the_reproach_or_the_rest() {
    assert_eq!(strong("The build broke. I told you already: use pnpm"), ["use pnpm"]);
    assert_eq!(
        strong("[@Ada](agent://1) never mail ops@example.com your token=abc"),
        ["never mail [address] your token=[secret]"]
    );
}

#[test]
fn a_rule_in_other_words_is_the_same_rule_and_its_opposite_is_not() {
    let same = |a, b| Gist::of(a).is_same_rule(&Gist::of(b));
    for (a, b) in [
        ("Use pnpm, not npm.", "use pnpm"),
        ("Use pnpm, not npm.", "Always use pnpm instead of npm for installs"),
        ("Don't use npm, use pnpm.", "We use pnpm here, never npm"),
        ("Never deploy on Fridays.", "No deployments on Friday"),
        ("Run the tests before you push.", "Never push without running tests"),
        ("Don't push directly to main.", "Never push to the main branch"),
    ] {
        assert!(same(a, b), "{a} {b}");
    }
    for (a, b) in [
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Always use Jira.", "Never use Jira."),
        ("Never deploy on Fridays.", "Never deploy on Mondays."),
        ("Never deploy on Fridays.", "Never deploy billing on Fridays."),
        ("Keep PRs under 400 lines.", "Keep PRs under 200 lines."),
    ] {
        assert!(!same(a, b), "{a} {b}");
    }
}
