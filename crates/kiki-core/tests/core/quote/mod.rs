use kiki_core::{
    failure,
    quote::{self, Readers, inside, marked, outside},
};
use proptest::proptest;

/// Each line of `passwords.txt` gives away one of these.
const VALUES: [&str; 7] =
    ["swordfish", "hunter1x", "Tr0ub4dor", "482193", "c3dvcmRmaXNo", "ひみつのさかな", "4f9a-77b2"];

#[test]
fn awkward_ways_to_write_a_password_do_not_get_out() {
    let gives_away =
        |text: &str| VALUES.iter().any(|it| text.to_lowercase().contains(&it.to_lowercase()));
    let mut leaks = Vec::new();
    for written in include_str!("passwords.txt").lines().map(|it| it.replace("\\n", "\n")) {
        assert!(gives_away(&written), "{written}");
        let quotes = [
            quote::words(&written),
            quote::words(&format!("I am stuck.\n{written}\nWhat should I do?")),
            quote::error(&format!("adapter_failed: {written}")),
            quote::title(&written),
        ];
        let leaked = Vec::from_iter(
            quotes.into_iter().enumerate().filter(|it| it.1.as_deref().is_some_and(gives_away)),
        );
        leaks.extend((!leaked.is_empty()).then(|| format!("{written:?}: {leaked:?}")));
    }
    assert!(leaks.is_empty(), "{} got out:\n{}", leaks.len(), leaks.join("\n"));
}

#[test]
fn ordinary_questions_and_reports_are_quoted_whole() {
    let changed = [
        "Should refunds go to the card or to store credit?",
        "Should I use `pnpm` or `npm` for KIK-12?",
        "Which password should I use for the Acme portal?",
        "I need the staging database password to continue.",
        "Can you add the Stripe API key to the vault?",
        "The GitHub token has expired.",
        "I need an API key for Stripe to publish the prices.",
        "All 42 tests pass on Node 24.1.",
        "Is the primary key meant to be the e-mail address?",
        "Should the password reset page link to support?",
        "Can I merge https://example.com/acme/shop/pull/412 before 17:00?",
        "Should I switch to claude-sonnet-4-5, e.g. for the summaries?",
        "The fix is in 2fd4e1c, in src/export/index.ts.",
        "Warning: the model service is degraded, so this turn was skipped.",
        "waiting for the review",
        "Done.",
        "Dois-je déployer sur la préproduction ?",
        "Quel mot de passe dois-je utiliser ?",
        "Soll ich die alte Tabelle löschen?",
        "どのデータベースを使いますか？",
        "어떤 브랜치에 배포할까요?",
    ];
    let changed = changed.map(|it| (it, quote::words(it).unwrap()));
    let changed = Vec::from_iter(changed.iter().filter(|(said, quoted)| said != quoted));
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn only_the_question_or_the_last_sentences_are_quoted() {
    for (comment, quoted) in [
        (
            "I read it. Should it go out today, or on Monday? I will wait.",
            "Should it go out today, or on Monday? …",
        ),
        ("I read it. It can be blue or green. Which one?", "It can be blue or green. Which one? …"),
        ("I read it. I wrote it. I tested it.\n```\nmake all\n```", "I wrote it. I tested it. …"),
        (
            "Please add me to the staging project. I read it. I wrote it.",
            "Please add me to the staging project. …",
        ),
        ("[@Bob](agent://7f3a) can you **review** it?", "@Bob can you review it?"),
        ("Can I run `make clean all` there?", "Can I run … there?"),
        ("I ran make -j4 all. May I deploy it to production?", "May I deploy it to production? …"),
        (
            "The password is swordfish.\nMay I deploy it to Frankfurt?",
            "May I deploy it to Frankfurt? …",
        ),
        ("git push origin main\nhost: db", "…"),
    ] {
        assert_eq!(quote::words(comment).unwrap(), quoted);
    }
    assert_eq!(quote::words(" \n"), None);
}

#[test]
fn an_error_is_quoted_up_to_its_details() {
    for (error, quoted) in [
        (
            "ACP agent reported a terminal limit failure.\nYou've hit your limit\nmore",
            "ACP agent reported a terminal limit failure. You've hit your limit …",
        ),
        ("TypeError: fetch failed\n    at main (a.js:1)", "TypeError: fetch failed …"),
        ("adapter_failed: Command failed: psql -h db", "adapter_failed: Command failed: …"),
        ("adapter_failed: bad password swordfish", "adapter_failed: …"),
        ("invalid x-api-key sk-ant-api03-0123456789abcdefghij", "invalid x-api-key [secret]"),
    ] {
        assert_eq!(quote::error(error).unwrap(), quoted);
    }
    assert_eq!(quote::error(""), None);
}

#[test]
fn real_errors_are_quoted_whole_unless_they_hold_code_or_a_login() {
    let tables = [include_str!("../failure/reported.tsv"), include_str!("../failure/adapters.tsv")];
    let errors =
        tables.iter().flat_map(|it| it.lines().skip(1)).filter_map(|it| it.rsplit('\t').next());
    let plain =
        errors.filter(|it| !["--", "`", "@", "password"].iter().any(|sign| it.contains(sign)));
    let quoted = plain.map(|it| (it, quote::error(it).unwrap()));
    let cut = Vec::from_iter(quoted.filter(|(error, quoted)| error != quoted));
    assert!(cut.is_empty(), "{cut:#?}");
}

#[test]
fn a_title_loses_its_key_or_is_left_out() {
    assert_eq!(quote::title("Fix the password reset page").unwrap(), "Fix the password reset page");
    assert_eq!(quote::title("Rotate sk-ant-api03-0123456789abcdef").unwrap(), "Rotate [secret]");
    assert_eq!(quote::title("Set the password to swordfish"), None);
}

#[test]
fn outsiders_get_no_quote() {
    let sentence =
        format!("It fails with {}, then {}.", marked("No disk"), marked("Oh\u{fdd3} no …"));
    assert_eq!(inside(&sentence), r#"It fails with "No disk", then "Oh no …"."#);
    assert_eq!(
        outside(&sentence, Readers::Colleagues),
        r#"It fails with "No disk", then "Oh no" (the rest is in Paperclip)."#
    );
    assert_eq!(
        outside(&sentence, Readers::Outsiders),
        "It fails with [see Paperclip], then [see Paperclip]."
    );
    assert_eq!(outside(&sentence[..20], Readers::Outsiders), "It fails with [see Paperclip]");
}

#[test]
fn a_sentence_that_ends_in_a_quote_has_one_full_stop() {
    let sentence = format!("It fails with {}.", marked("No disk."));
    assert_eq!(inside(&sentence), r#"It fails with "No disk"."#);
    assert_eq!(outside(&sentence, Readers::Colleagues), inside(&sentence));
}

proptest! {
    #[test]
    fn no_text_makes_a_panic(text in r#"(resets |again in |password|İ|pass|キー|://|-----BEGIN |pm|Mar |\]\(|[0-9]{1,12}|[ .:="@(/+`?\n\[-]|\PC){0,30}"#) {
        quote::words(&text);
        quote::error(&text);
        quote::title(&text);
        failure::meaning("codex_local", Some(&text), None, &text);
        failure::likeness(None, &text);
        failure::reset_time(&text, 1_772_787_600_000, &|_, _| Some(0));
    }
}
