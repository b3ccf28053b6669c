use kiki_core::{
    last_words::{self, Gist, gist, likeness},
    time::MINUTE,
};
use kiki_wit::tracker::AgentComment;

fn comment(by: &str, minute: i64, body: &str) -> AgentComment {
    let (issue, by, body) = ("KIK-1".into(), by.into(), body.into());
    AgentComment { issue, by, at: minute * MINUTE, body, run_failed: false }
}

fn last_of_ada(comments: &[AgentComment]) -> Option<&str> {
    last_words::of(comments, "ada").map(|it| it.body.as_str())
}

#[test]
fn only_what_the_agent_itself_meant_to_say_counts() {
    let comments = [
        comment("bob", 90, "Which branch?"),
        AgentComment { run_failed: true, ..comment("ada", 80, "Compacting failed: exhausted") },
        comment("ada", 70, "ACP agent reported a terminal limit failure."),
        comment("ada", 60, "I have started."),
    ];
    assert_eq!(last_of_ada(&comments), Some("I have started."));
    assert_eq!(last_of_ada(&comments[..3]), None);
}

#[test]
fn a_question_or_request_wins_for_fifteen_minutes() {
    let waiting = "I am still waiting for an answer.";
    for asked in ["Which branch?", "Please name the branch."] {
        let after = |minutes| [comment("ada", minutes, waiting), comment("ada", 0, asked)];
        assert_eq!(last_of_ada(&after(15)), Some(asked));
        assert_eq!(last_of_ada(&after(16)), Some(waiting));
    }
}

#[test]
fn questions_requests_and_reports_are_told_apart() {
    let cases = [
        (Gist::Asks, "The export is done. **Should it go to production?**"),
        (Gist::Asks, "Please add me to the staging project."),
        (Gist::Asks, "I need the name of the bucket to go on."),
        (Gist::Asks, "Waiting for your go-ahead."),
        (Gist::Asks, "どちらのブランチを使いますか？"),
        (Gist::Done, "Done. Let me know if you need anything else."),
        (Gist::Done, "Implemented and merged, see https://example.com/pulls?id=4"),
        (Gist::Done, "La migration est terminée."),
        (Gist::Other, "The parser is fixed, but the export isn't done."),
        (Gist::Other, "I'll report when it is finished."),
        (Gist::Done, "All done, and the tests pass. Nothing is left."),
        (Gist::Other, "Step 1 of 4 is done. Next I will write the migration."),
        (Gist::Other, "I finished the refactor, but 12 tests still fail."),
        (Gist::Other, "Fixed 3 of the warnings."),
        (Gist::Other, "The schema is merged. I have not started on the page."),
        (Gist::Other, "I need to read the logs first."),
    ];
    for (expected, text) in cases {
        assert_eq!(gist(text), expected, "{text}");
    }
}

#[test]
fn the_same_reason_about_two_issues_is_alike() {
    let first = likeness("KIK-7: the sandbox has no network, run 3f2a-bc91 gave up after 3 tries.");
    assert!(first.is_some());
    assert_eq!(
        first,
        likeness("OPS-12: The sandbox has no network, run 77ab gave up after 12 tries")
    );
    assert_ne!(first, likeness("KIK-7: the sandbox has no disk, run 3f2a gave up after 3 tries."));
    assert_eq!(likeness("Working on KIK-7 now."), None);
}
