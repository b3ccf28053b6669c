use kiki_core::{
    proposals::{
        Accepted, Ledger, Mentions, Outcome, Refusal, State, Submission, Workspace, adoption,
        asking::Way,
        prompt::{self, Brief},
        wording,
    },
    settings::Settings,
    stored,
};
use kiki_wit::{
    proposing::{Comment, FollowedIssue},
    tracker::{FiledIssue, Status},
};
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
    submission
        .accept(Some(Workspace { root: "/w", real: &real }), earlier)
        .map(|accepted| accepted.mark)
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
fn prose_cites_the_paths_that_exist_whatever_else_looks_like_one() {
    let prose = "Node.js and/or `db.query()` fail, e.g. in **src/db.rs:12**, [this](./lib/a.ts#L3), \
        `app/(shop)/[id].tsx`, /work/shop/README.md and `Makefile`. `GET /api/orders`, GET /home/feed and \
        `/api/orders/:id` use `lodash/get` and `@scope/pkg` on `application/json`, as \
        https://example.com/a.html says. Add `src/orders/index.rs` and /work/shop/new.rs.";
    let expected = ["src/db.rs", "lib/a.ts", "app/(shop)/[id].tsx", "README.md", "Makefile"];
    assert_eq!(cited_in_shop(prose).unwrap(), expected);
}

#[test]
fn prose_is_refused_for_a_path_outside_the_workspace_or_for_none_inside() {
    for (prose, why) in [
        ("See `src/db.rs` and ../other/x.rs.", "outside"),
        ("See `src/db.rs` and `/etc/passwd`.", "outside"),
        ("See `src/db.rs` and `~/.ssh/config`.", "outside"),
        ("See `src/db.rs` and `docs/out`.", "leads out"),
        ("Add `src/new.rs` for `GET /api/orders`.", "\"src/new.rs\" does not exist"),
    ] {
        assert!(cited_in_shop(prose).unwrap_err().to_string().contains(why), "{prose}");
    }
}

fn cited_in_shop(prose: &str) -> Result<Vec<String>, Refusal> {
    let files = ["src/db.rs", "lib/a.ts", "app/(shop)/[id].tsx", "README.md", "Makefile"];
    let real = |word: &String| match word.trim_start_matches("./").trim_start_matches("/work/shop/")
    {
        "docs/out" | "/etc/passwd" => Some("/etc/passwd".into()),
        path => files.contains(&path).then(|| format!("/work/shop/{path}")),
    };
    let mentions = Mentions::of(prose);
    let real = &Vec::from_iter(mentions.words.iter().map(real));
    Ok(mentions.into_submission("T", prose, Some(Workspace { root: "/work/shop", real }))?.paths)
}

#[test]
fn a_long_history_keeps_the_prompt_within_its_limit_and_each_list_in_it() {
    let statuses = [Status::Todo, Status::Cancelled, Status::Done];
    let marked: Vec<_> =
        (0..3000).map(|n| issue(n, &"😀\"".repeat(100), statuses[n % 3])).collect();
    let way = &Way::Invoke { workspace: "/deep".repeat(800) };
    let brief = Brief { company: "c", project: "Shop", way, room: 2 };
    let prompt = prompt::write(&brief, &marked, &ledger());
    assert!(prompt.encode_utf16().count() <= kiki_core::invocation::PROMPT_LIMIT);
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

#[test]
fn with_no_workspace_a_look_alike_counts_only_where_nothing_else_is_cited() {
    let cited = |text| Mentions::of(text).into_submission("T", text, None).unwrap().paths;
    assert_eq!(
        cited("Node.js reads `src/db.rs`, `./Makefile` and `lodash/get` for `/api/orders`."),
        ["src/db.rs", "Makefile"]
    );
    assert_eq!(
        cited("README.md and/or `Makefile` are stale, e.g. here."),
        ["README.md", "Makefile"]
    );
}

#[test]
fn a_comment_holds_a_proposal_under_each_heading() {
    let body =
        "I found two.\n## Proposal: Index orders\nSee `a/b.rs`.\n\n**Proposal:** Drop it\nWhy.";
    let written = adoption::written_in(&Comment { id: "c".into(), body: body.into() });
    let read = written.iter().map(|it| [&*it.place, &*it.title, it.description.trim()]);
    assert_eq!(
        Vec::from_iter(read),
        [["c#0", "Index orders", "See `a/b.rs`."], ["c#1", "Drop it", "Why."]]
    );
}

fn in_backlog(title: &str, description: &str) -> FollowedIssue {
    FollowedIssue {
        id: "issue-2".into(),
        title: title.into(),
        description: description.into(),
        status: Status::Backlog,
        status_version: 0,
        assignee: None,
        latest_run: None,
        has_run: false,
        tokens: 0,
    }
}

#[test]
fn a_proposal_of_the_first_release_keeps_its_message_unless_its_text_was_changed() {
    let filed = "It scans.\n\nPaths that Kiki verified:\n\n- `src/db.rs`\n\nThis is a maintenance \
                 proposal. Work on it only once a person has moved it out of the backlog.";
    let keeps_message = |title: &str, description: &str| {
        let mut proposal = ledger().proposals.remove(1);
        proposal.follow(Some(&in_backlog(title, description)), 0);
        proposal.message.is("C0123456789", "1767225660.000101")
    };
    assert!(keeps_message("Index orders", filed));
    assert!(keeps_message(" Index  orders", "It scans.\n"), "adopted from the agent's own issue");
    assert!(!keeps_message("Drop orders", filed));
    assert!(!keeps_message("Index orders", &format!("{filed} Then drop them.")));
    assert!(!keeps_message("Index orders", &filed.replace("db.rs", "auth.rs")));
}

#[test]
fn a_change_past_the_part_that_is_shown_is_a_change() {
    let mut proposal = ledger().proposals.remove(1);
    let long = "a".repeat(5000);
    proposal.follow(Some(&in_backlog("T", &long)), 1);
    proposal.follow(Some(&in_backlog("T", &long)), 2);
    assert_eq!((proposal.seen.changed_at, proposal.seen.is_cut), (Some(1), true));
    proposal.follow(Some(&in_backlog("T", &format!("{long}b"))), 3);
    assert_eq!(proposal.seen.changed_at, Some(3));
}

#[test]
fn a_rejection_of_the_first_release_keeps_its_reason_and_decider() {
    let rejections =
        ledger().rejections().map(|it| [it.issue, it.decider_id, it.reason]).collect::<Vec<_>>();
    assert_eq!(rejections, [["issue-10", "user-1", "Not this year."]]);
}

proptest! {
    #[test]
    fn an_issue_as_kiki_filed_it_is_never_taken_for_a_changed_one(
        rationale in "a[\\\\`*_<&@. a\n\u{7}]{0,40}",
        paths_unchecked: bool,
    ) {
        let submission = Submission { rationale, ..submission("T", &["a`b"]) }.tidy().unwrap();
        let draft = Accepted { submission: submission.clone(), paths_unchecked, mark: "m".into() }.draft("p");
        let mut proposal = ledger().proposals.remove(1);
        (proposal.submission, proposal.paths_unchecked) = (submission, paths_unchecked);
        proposal.follow(Some(&in_backlog(&draft.title, &draft.description)), 0);
        prop_assert_eq!(proposal.seen.changed_at, None);
    }

    #[test]
    fn any_words_make_a_message_that_fits_with_no_markup_of_theirs(
        title in "[<>&!@語😀 ]{1,200}",
        rationale in "[<>&|a語\n]{1,4000}",
        paths in prop::collection::vec("[<>&`語/]{1,300}", 1..=20),
    ) {
        let mut proposal = ledger().proposals.remove(0);
        proposal.submission = Submission { title, rationale, paths };
        (proposal.paths_unchecked, proposal.seen.reposts) = (true, 1);
        let message = wording::message(&proposal, &Settings::parse("{}").unwrap(), kiki_core::quote::Readers::Colleagues);
        prop_assert!(message.len() <= kiki_slack::text::MAX_BYTES);
        prop_assert!(!message.contains('<') && message.ends_with("Only approvers count."));
    }
}
