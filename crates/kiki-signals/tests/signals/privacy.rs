use kiki_signals::{Collector, redact, scrub};
use proptest::prelude::*;

use crate::{in_general, json, said, user};

#[test]
fn addresses_and_secrets_are_removed() {
    // Built in parts, so that no scanner takes them for real ones.
    let (slack, aws) = (["xoxb", "1234", "abcdEFGH"].join("-"), format!("AKIA{}", "Q".repeat(16)));
    for (text, kept) in [
        ("mail <mailto:al@example.com|al@example.com> first", "mail [address] first"),
        ("mail josé@exemple.fr.", "mail [address]."),
        ("必ずops@example.jpへ連絡", "必ず[address]へ連絡"),
        ("ask <@U123|al> in <#C1|ops>", "ask [person] in #ops"),
        ("see <https://wiki.example.com/a?key=b|the wiki>", "see the wiki"),
        ("see <https://wiki.example.com/a|wiki.example.com/a>", "see [address]"),
        ("see <https://example.com|password: swordfish>", "see password: [secret]"),
        ("use postgres://al:pw@db/main or db.example.internal", "use [address] or [address]"),
        ("via 10.0.0.12:22 or fe80::1", "via [address] or [address]"),
        ("call +33 6 12 34 56 78 or (415) 555-0134", "call +[number] or ([number]"),
        (&format!("use `{slack}` and {aws}"), "use `[secret]` and [secret]"),
        ("set API_KEY=swordfish", "set API_KEY=[secret]"),
        ("the password is swordfish", "the password is [secret]"),
        ("log in with password hunter2", "log in with password [secret]"),
        (
            "password for www.example.com/a/long/way/into/the/shop hunter22",
            "password for [address] [secret]",
        ),
        ("mot de passe : espadon", "mot de passe : [secret]"),
        ("비밀번호는 swordfish입니다", "비밀번호는 [secret]입니다"),
        ("sign with 9f86d081884c7d659a2feaa0c55ad015", "sign with [secret]"),
        ("a\u{202e}b\u{200b}c\0", "abc"),
    ] {
        assert_eq!(scrub(text), kept);
    }
}

#[test]
fn ordinary_rules_stay_whole() {
    for text in [
        "Never commit a password or token to package.json, e.g. in v2.10.3.",
        "A password is required, and keys are rotated every 90 days.",
        "Use `useDeferredValue` and feature/PROJ-123 from 2026-03-01, not @here.",
        "A risk-assessment is due by 17:00.",
        "Merge only when CI passes: build-2024 included.",
        "Test with the keyboard: tab-order2 matters, and so does the monkey: always.",
        "Sign tokens with ed25519, and keep them out of .env.local or pnpm@latest.",
    ] {
        assert_eq!(scrub(text), text);
    }
}

proptest! {
    #[test]
    fn redacting_what_was_scrubbed_changes_nothing(text in "(password|key|is| |:|=|@|\\.|com|[0-9]{3}|[a-z]{4}|-|は){0,14}") {
        let once = scrub(&text);
        prop_assert_eq!(redact(&once), once);
    }
}

#[test]
fn a_patch_holds_no_person_and_no_passing_remark() {
    let mut collector = Collector::default();
    collector.know_user(&user(
        serde_json::json!({ "id": "U0ALICE", "name": "alice", "real_name": "Alice Martin" }),
    ));
    let channel = collector.channel("C1", "general");
    for n in 0..9 {
        let text =
            "alice and Bartholomew saw <@U0BOB> at carol@example.com, 田中さん 민수님 pipeline";
        collector.add(channel, &said(n, "U0ALICE", text));
    }
    collector.add(channel, &said(10, "U0ALICE", "my diagnosis came back"));
    let patch = json(&collector.finish().patch).to_lowercase();
    assert!(patch.contains("pipeline"));
    for word in ["alice", "bartholomew", "u0bob", "carol", "example", "田中", "민수", "diagnosis"]
    {
        assert!(!patch.contains(word), "{word} in {patch}");
    }
}

#[test]
fn only_the_sentence_that_states_a_rule_is_kept() {
    let text =
        "Bob broke prod. From now on, mail ops@example.com before a deploy. Lunch is at noon.";
    let found = in_general(&[said(0, "U1", text)]).patch;
    let found = found.sightings();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].text, "From now on, mail [address] before a deploy.");
}
