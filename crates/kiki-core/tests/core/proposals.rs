use kiki_core::{
    proposals::{
        Ledger, Outcome, Refusal, State, Submission,
        adoption::Mentions,
        prompt::{self, Brief},
        wording,
    },
    settings::Settings,
    stored,
};
use kiki_wit::tracker::{FiledIssue, Status};
use proptest::prelude::*;

const FIXTURE: &str = include_str!("../../../../tests/state/proposals.v1.json");

fn ledger() -> Ledger {
    stored::decode(FIXTURE).unwrap()
}

fn submission(title: &str, paths: &[&str]) -> Submission {
    let paths = paths.iter().map(|path| path.to_string()).collect();
    Submission { title: title.into(), rationale: "Because.".into(), paths }
}

fn issue(number: usize, title: &str, status: Status) -> FiledIssue {
    FiledIssue {
        id: format!("issue-{number}"),
        identifier: format!("KIK-{number}"),
        title: title.into(),
        description: String::new(),
        status,
        assignee: None,
        project: None,
        mark: None,
        created_at: 0,
    }
}

/// The mark of a submission whose paths all exist.
fn mark(submission: Submission, earlier: &[FiledIssue]) -> Result<String, Refusal> {
    let submission = submission.tidy()?;
    let real: Vec<_> = submission.paths.iter().map(|path| Some(format!("/w/{path}"))).collect();
    submission.accept("/w", &real, earlier).map(|accepted| accepted.mark)
}

/// Marks stay on issues for good, so a change would let every old proposal be repeated.
#[test]
fn a_mark_is_the_same_in_every_release() {
    // The published FNV-1a values of "foobar", "a" and "b".
    assert_eq!(
        mark(submission("Foo bar!", &["a", "./b"]), &[]).unwrap(),
        "bf9cf968:e40c292c,e70c2de5"
    );
}

#[test]
fn a_repeat_is_known_however_its_letters_are_written() {
    for (first, again) in
        [("Réparer l'index", "RE\u{301}PARER L’INDEX."), ("ログを整理する", "ﾛｸﾞを　整理する。")]
    {
        let mark_of_first = mark(submission(first, &["src/A.rs"]), &[]).ok();
        let earlier = [FiledIssue { mark: mark_of_first, ..issue(1, "", Status::Cancelled) }];
        let refusal = mark(submission(again, &["./src//a.rs/"]), &earlier).unwrap_err();
        assert!(refusal.to_string().contains("KIK-1, which was rejected"));
        assert!(mark(submission("別の提案", &["src/A.rs"]), &earlier).is_ok());
    }
}

#[test]
fn a_refusal_names_every_mistake_at_once() {
    let paths = ["C:\\repo\\a.rs", "a\\..\\..\\b", "a\0b", &"x".repeat(301), "fine..name"];
    let bad = Submission { rationale: "x".repeat(4001), ..submission(&"x".repeat(201), &paths) };
    let Err(Refusal::Mend(mends)) = bad.tidy() else { panic!("it was accepted") };
    assert_eq!(mends.len(), 6, "{mends:?}");
}

#[test]
fn prose_cites_its_paths_and_not_its_look_alikes() {
    let description = "Node.js and/or `db.query()` fail, e.g. in **src/db.rs:12**, [this](./lib/a.ts#L3) \
                       and `Makefile`. See https://example.com/a.html, `@scope/pkg`, `docs/old`, ../x.";
    let issue = FiledIssue { description: description.into(), ..issue(1, "T", Status::Backlog) };
    let mentions = Mentions::of(&issue);
    let exists = |path: &String| (path == "Makefile").then(String::new);
    let real: Vec<_> = mentions.possible.iter().map(exists).collect();
    let cited = mentions.into_submission(&issue, &real).paths;
    assert_eq!(cited, ["src/db.rs", "./lib/a.ts", "docs/old", "../x", "Makefile"]);
}

#[test]
fn a_long_history_keeps_the_prompt_within_its_limit_and_each_list_in_it() {
    let statuses = [Status::Todo, Status::Cancelled, Status::Done];
    let marked: Vec<_> =
        (0..3000).map(|n| issue(n, &"😀\"".repeat(100), statuses[n % 3])).collect();
    let brief = Brief { company: "c", project: "Shop", workspace: &"/deep".repeat(800), room: 2 };
    let prompt = prompt::write(&brief, &marked, &ledger());
    assert!(prompt.encode_utf16().count() <= prompt::LIMIT);
    for part in ["curl", "Open:\n- KIK-2997", "Rejected:\n- KIK-2998", "Finished:\n- KIK-2999"] {
        assert!(prompt.contains(part), "{part}");
    }
}

#[test]
fn eviction_keeps_every_pending_proposal_and_the_50_latest_settled() {
    let mut ledger = ledger();
    let pending = ledger.proposals[0].clone();
    ledger.proposals = vec![pending; 120];
    for (index, proposal) in ledger.proposals.iter_mut().enumerate().skip(60) {
        proposal.state = State::Settled { at: 200 - index as i64, outcome: Outcome::Deleted };
    }
    ledger.evict();
    let times: Vec<_> =
        ledger.proposals.iter().filter_map(|each| Some(each.settled()?.0)).collect();
    assert_eq!((ledger.proposals.len(), times), (110, (91..=140).rev().collect()));
}

proptest! {
    #[test]
    fn any_words_make_a_message_that_fits_with_no_markup_of_theirs(
        title in "[<>&!@語😀 ]{1,200}",
        rationale in "[<>&|a語\n]{1,4000}",
        paths in prop::collection::vec("[<>&`語/]{1,300}", 1..=20),
    ) {
        let mut proposal = ledger().proposals.remove(0);
        proposal.submission = Submission { title, rationale, paths };
        let message = wording::message(&proposal, &Settings::parse("{}").unwrap());
        prop_assert!(message.len() <= kiki_slack::text::MAX_BYTES);
        prop_assert!(!message.contains('<') && message.ends_with("Only approvers count."));
    }
}
