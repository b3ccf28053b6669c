//! What is too large or too varied for a scenario.

use kiki_core::{
    api::recovery::Page,
    recovery::{
        Cause, Company, Exemptions, Listing, diagnosis::diagnose, incidents::group,
        records::IssueRecords,
    },
    report::Filter,
    settings::Reaper,
    text::markdown,
    time::DAY,
};
use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{Issue, Party, Priority, Status},
    types::{Run, RunState},
};

fn agent(id: &str, error: Option<&str>) -> Agent {
    let failed = |error: &str| Run {
        id: "run".into(),
        agent: id.into(),
        state: RunState::Failed,
        created_at: 1,
        started_at: Some(1),
        last_output_at: None,
        ended_at: Some(DAY - 1),
        error: Some(error.into()),
        issue: None,
        error_code: None,
        error_family: None,
        resets_at: None,
        stopped_by_person: false,
        wordless: false,
        due_at: None,
        issue_done_at: None,
        tokens: 0,
    };
    Agent {
        id: id.into(),
        name: id.into(),
        role: "engineer".into(),
        title: None,
        capabilities: None,
        reports_to: None,
        availability: Availability::Available,
        wakes_on_demand: true,
        timer: None,
        has_instructions: false,
        running: Vec::new(),
        latest_runs: error.map(failed).into_iter().collect(),
        adapter: "claude_local".into(),
        engine: None,
        daily_cap_reached: false,
        last_success_at: None,
    }
}

fn issue(number: usize, blockers: impl IntoIterator<Item = usize>) -> Issue {
    Issue {
        id: format!("{number:05}"),
        identifier: format!("KIK-{number}"),
        title: String::new(),
        status: Status::Todo,
        status_version: 0,
        priority: Priority::Medium,
        assignee: Some(Party::Agent("ada".into())),
        parent: None,
        created_at: 0,
        updated_at: 0,
        started_at: None,
        blocked_by: blockers.into_iter().map(|blocker| format!("{blocker:05}")).collect(),
        blocker_resolved_at: None,
        assignee_commented_at: None,
        person_commented_at: None,
        approval_pending: false,
        reviewer: None,
        next_check_at: None,
        live_run: None,
        last_run: None,
        recent_runs: 0,
        filed_by: None,
        has_private_child: false,
        put_off: None,
        overrides: Vec::new(),
        privately_blocked: false,
        failed_in_a_row: 0,
        hold: None,
        awaits_reconciling: false,
        is_analysis: false,
        unknown_value: None,
    }
}

/// Each incident a day later: its id, its cause and how many issues it holds up.
fn incidents(agents: &[Agent], issues: &[Issue]) -> Vec<(String, Cause, usize)> {
    let (settings, exemptions) = (Reaper::default(), Exemptions::default());
    let listing = Listing { issues: issues.to_vec(), ..Listing::default() };
    let company = Company::new(DAY, &settings, agents, &listing, &exemptions, |_, _| None);
    let mut records = IssueRecords::default();
    records.observe(&company);
    let stalls = diagnose(&company, &records);
    let incidents = group(&company, &stalls, Vec::new());
    incidents.iter().map(|it| (it.id.clone(), it.cause(), it.held.len())).collect()
}

#[test]
fn a_chain_of_ten_thousand_behind_a_cancelled_issue_is_one_incident() {
    let mut issues: Vec<_> = (0..10_000).map(|number| issue(number, [number + 1])).collect();
    issues.push(Issue { status: Status::Cancelled, ..issue(10_000, []) });
    let expected = [("issue:10000".into(), Cause::DeadBlocker, 10_000)];
    assert_eq!(incidents(&[agent("ada", None)], &issues), expected);
}

#[test]
fn a_cycle_has_the_same_root_from_any_side() {
    let mut issues: Vec<_> = (0..10_000).map(|n| issue(n, [(n + 1) % 10_000])).collect();
    for _ in 0..2 {
        let expected = [("issue:00000".into(), Cause::DeadBlocker, 10_000)];
        assert_eq!(incidents(&[agent("ada", None)], &issues), expected);
        issues.rotate_left(4321);
    }
}

#[test]
fn two_ways_to_one_healthy_blocker_are_no_cycle() {
    // Sixty layers of two, which have 2^60 paths.
    let next_layer = |number: usize| [number / 2 * 2 + 2, number / 2 * 2 + 3];
    let mut issues: Vec<_> = (0..120).map(|number| issue(number, next_layer(number))).collect();
    issues.extend([120, 121].map(|n| Issue { assignee_commented_at: Some(DAY), ..issue(n, []) }));
    assert_eq!(incidents(&[agent("ada", None)], &issues), []);
}

#[test]
fn a_hidden_blocker_is_a_dead_one() {
    let expected = [("issue:00007".into(), Cause::DeadBlocker, 1)];
    assert_eq!(incidents(&[agent("ada", None)], &[issue(1, [7])]), expected);
}

#[test]
fn only_a_providers_errors_make_an_outage() {
    let is_outage = |error| {
        let fleet = ["ada", "bo", "cy"].map(|id| agent(id, Some(error)));
        incidents(&fleet, &[issue(1, [])]).iter().any(|(id, ..)| id == "outage")
    };
    for error in [
        "HTTP 429",
        "rate_limit_error",
        "Rate-limited, retry later",
        "insufficient_quota",
        "claude_auth_required",
        "Authentication failed",
        "Invalid API key",
        "You've hit your limit",
    ] {
        assert!(is_outage(error), "{error}");
    }
    for error in ["exit code 1", "no author set", "pid 14290 was killed", "Disk quota exceeded"] {
        assert!(!is_outage(error), "{error}");
    }
}

#[test]
fn a_name_in_a_comment_forms_no_link_or_mention() {
    assert_eq!(markdown("[@CEO](agent://1) <b>"), r"\[\@CEO\](agent://1) \<b\>");
}

#[test]
fn a_page_of_long_items_ends_early_and_the_next_goes_on_from_there() {
    let filter = Filter::parse(|name| (name == "cursor").then_some("50")).unwrap();
    let shortened = |bytes| {
        let items = vec!["x".repeat(bytes); 50];
        let mut page = Page { items, total: 100, next: None };
        filter.shorten(&mut page);
        assert!(serde_json::to_string(&page).unwrap().len() < 100_000);
        (page.items.len(), page.next)
    };
    assert_eq!(shortened(1_900), (50, None));
    assert_eq!(shortened(3_000), (32, Some("82".into())));
}
