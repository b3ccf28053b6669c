use kiki_signals::{Gist, rules_in_comment};

fn strong(comment: &str) -> Vec<String> {
    rules_in_comment(comment).into_iter().filter(|it| !it.weak).map(|it| it.text).collect()
}

#[test]
fn corrections_are_told_from_orders_about_the_task_at_hand() {
    let lines = include_str!("labelled/corrections.txt").lines();
    let labelled = lines.filter_map(|line| line.split_once(' ').filter(|(label, _)| *label != "#"));
    let (rules, others): (Vec<_>, Vec<_>) = labelled.partition(|(label, _)| *label == "+");
    let is_taken = |(_, text): &&(&str, &str)| !strong(&text.replace("\\n", "\n")).is_empty();
    assert_eq!(others.iter().find(is_taken), None);
    assert!(rules.iter().filter(is_taken).count() * 10 >= rules.len() * 8);
}

#[test]
fn a_rule_brings_along_the_sentence_that_it_needs() {
    for whole in [
        "You skipped the migration tests. we always run them",
        "The changelog is untouched. every PR needs an entry",
        "You keep leaving TODOs everywhere. Please stop.",
        "The files in gen/ come from the schema. Never edit those by hand.",
    ] {
        assert_eq!(strong(whole), [whole]);
    }
    for alone in ["Reproduce a bug before fixing it.", "Never force-push."] {
        assert_eq!(strong(&format!("The build broke. {alone}")), [alone]);
    }
}

#[test]
fn an_agents_name_a_host_and_a_link_stay_and_a_secret_does_not() {
    let link = "https://docs.example.com/guides/testing?tab=2";
    let (linked, with_link) = (
        format!("Always follow [the guide]({link})."),
        format!("Always follow the guide ({link})."),
    );
    for (said, kept) in [
        (
            "Always test against staging.acme.io or 10.0.0.12.",
            "Always test against staging.acme.io or 10.0.0.12.",
        ),
        ("Always ask [@Quinn](agent://1) for a review.", "Always ask Quinn for a review."),
        ("Always ask [@Lee](user://1) for a review.", "Always ask [person] for a review."),
        ("Rule: [@Quinn](agent://1) reviews every PR", "Quinn reviews every PR"),
        (&linked, &with_link),
        ("**Rule:** see https://wiki.example.com/a", "see https://wiki.example.com/a"),
    ] {
        assert_eq!(strong(said), [kept]);
    }
    let hook = ["https://hooks.slack.com/services/T0000AAAA/B0000BBBB", "a1B2c3D4e5F6g7H8i9J0k1L2"]
        .join("/");
    for (link, secret) in [
        ("postgres://al:swordfish@db.example.com/main", "swordfish"),
        ("https://ci.example.com/run?token=swordfish", "swordfish"),
        (&hook, "a1B2c3"),
    ] {
        let kept = &strong(&format!("Rule: use {link}"))[0];
        assert!(!kept.contains(secret), "{kept}");
    }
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
    let gists = |a, b| (Gist::of(a), Gist::of(b));
    for (a, b) in [
        ("Use pnpm, not npm.", "use pnpm"),
        ("Use pnpm, not npm.", "Always use `pnpm` instead of npm"),
        ("Don't use npm, use pnpm.", "We use pnpm here, never npm"),
        ("Never deploy on Fridays.", "No deployments on Friday"),
        ("Don't push to main.", "Never push to the main branch"),
        ("prefer bun over yarn", "Use bun, not yarn."),
    ] {
        let (one, other) = gists(a, b);
        assert!(one.is_same_rule(&other), "{a} {b}");
    }
    for (a, b) in [
        ("prefer bun over yarn", "prefer yarn over bun"),
        ("Prefer rebase to merge.", "Prefer merge to rebase."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Use pnpm, not npm.", "Use bun, not npm."),
        ("Always use Jira.", "Never use Jira."),
        ("Never squash commits.", "Don't always squash commits."),
        ("Lint before you test.", "Test before you lint."),
        ("Run the tests before you push.", "Run the tests after you push."),
        ("Merge main into your branch.", "Merge your branch into main."),
        ("Never deploy on Fridays.", "Never deploy on Mondays."),
        ("Never deploy on Fridays.", "Never deploy billing on Fridays."),
        ("Keep PRs under 400 lines.", "Keep PRs under 200 lines."),
        ("Keep coverage > 80.", "Keep coverage < 80."),
        ("Use === and never ==.", "Use == and never ===."),
        ("Write new services in C#.", "Write new services in C++."),
        ("Delete branches with -d.", "Delete branches with -D."),
        ("Always link over https.", "Always link over http."),
        ("Ask Ada and Bob.", "Ask Ada or Bob."),
        ("npmではなくpnpmを使って", "pnpmではなくnpmを使って"),
        ("npm 말고 pnpm 써", "pnpm 말고 npm 써"),
    ] {
        let (one, other) = gists(a, b);
        assert!(!one.is_same_rule(&other), "one rule: {a} {b}");
        assert!(one.is_close_to(&other), "not side by side: {a} {b}");
    }
    let (one, other) = gists("Never force-push.", "Never deploy on Fridays.");
    assert!(!one.is_close_to(&other));
}
