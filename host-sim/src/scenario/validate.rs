//! What the types cannot check: ids, the stated limits, and fields that need one another.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::ids::Known;
use super::mistake::{Checked, require};
use super::{Call, Expect, How, Scenario, Step, unknown_setting};
use crate::time::Span;

const MOST_TICKS: i64 = 1_000_000;
pub(super) const MOST_STEPS: u64 = 1_000_000;
const MOST_ISSUES: usize = 50_000;
const MOST_AGENTS: usize = 5_000;

/// Each route's key, and whether its method is GET.
static ROUTES: LazyLock<BTreeMap<String, bool>> = LazyLock::new(|| {
    #[derive(serde::Deserialize)]
    struct Plugin {
        routes: Vec<Route>,
    }
    #[derive(serde::Deserialize)]
    struct Route {
        key: String,
        method: String,
    }
    let plugin: Plugin =
        toml::from_str(include_str!("../../../plugin.toml")).expect("plugin.toml lists routes");
    let routes = plugin.routes.into_iter().map(|route| (route.key, route.method == "GET"));
    routes.chain([("check-settings".into(), false)]).collect()
});

pub fn is_read_route(key: &str) -> bool {
    ROUTES.get(key) == Some(&true)
}

pub fn check(scenario: &Scenario) -> Checked {
    let known = Known::of(scenario);
    check_limits(scenario, &known)?;
    check_settings("config", &scenario.config)?;

    let mut seen = HashSet::new();
    for (index, agent) in scenario.agents.iter().enumerate() {
        let place = format!("agents.{index}");
        require(
            seen.insert(&agent.id),
            &place,
            "id",
            format_args!("`{}` is listed twice", agent.id),
        )?;
        known.check_agent(&place, agent)?;
    }
    seen.clear();
    for (index, issue) in scenario.issues.iter().enumerate() {
        let place = format!("issues.{index}");
        require(
            seen.insert(&issue.id),
            &place,
            "id",
            format_args!("`{}` is listed twice", issue.id),
        )?;
        known.check_issue(&place, issue)?;
    }
    for (index, step) in scenario.steps.iter().enumerate() {
        let place = format!("steps.{index}");
        check_shape(&place, step, scenario.until)?;
        known.check_step(&place, step)?;
    }
    Ok(())
}

fn check_settings(place: &str, config: &Map<String, Value>) -> Checked {
    let Some(key) = unknown_setting(config) else { return Ok(()) };
    require(false, place, &key, format_args!("unknown setting `{key}`"))
}

fn check_limits(scenario: &Scenario, known: &Known) -> Checked {
    let over = |what: &str, limit: &dyn std::fmt::Display| {
        format!("more than the limit of {limit} {what}")
    };
    for (key, interval) in
        [("heartbeat", scenario.heartbeat), ("jobInterval", scenario.job_interval)]
    {
        require(interval.0 > 0, "", key, format_args!("`{key}` must be above zero"))?;
        let cause = over(&format!("ticks: shorten `until` or lengthen `{key}`"), &MOST_TICKS);
        require(scenario.until.0 / interval.0 <= MOST_TICKS, "", "until", cause)?;
    }
    require(known.issues.len() <= MOST_ISSUES, "", "issues", over("issues", &MOST_ISSUES))?;
    require(known.agents.len() <= MOST_AGENTS, "", "agents", over("agents", &MOST_AGENTS))?;
    let cause = over("steps, repeats included", &MOST_STEPS);
    let mut total = 0;
    for (index, step) in scenario.steps.iter().enumerate() {
        require(
            step.every != Some(Span(0)),
            "steps",
            &index.to_string(),
            "`every` must be above zero",
        )?;
        total += step.occurrences(scenario.until);
        let fits = total <= MOST_STEPS && step.times.unwrap_or(1) <= MOST_STEPS;
        require(fits, "steps", &index.to_string(), &cause)?;
    }
    Ok(())
}

fn check_shape(place: &str, step: &Step, until: Span) -> Checked {
    require(step.does_something(), place, "at", "this step does nothing")?;
    require(step.times != Some(0), place, "times", "`times` is the total, so at least 1")?;
    let repeats = step.times.unwrap_or(1) > 1;
    require(!repeats || step.every.is_some(), place, "times", "`times` needs `every`")?;
    let checks = step.expect.is_some() || step.request.is_some() || step.press.is_some();
    let cause =
        format_args!("{} is after `until` ({until}), so it would never be checked", step.at);
    require(!checks || step.at <= until, place, "at", cause)?;
    require(!step.mid_hook || step.issue.is_some(), place, "midHook", "`midHook` needs `issue`")?;
    if let Some(config) = &step.config {
        check_settings(&format!("{place}.config"), config)?;
    }
    let unset = step.unset.iter().flatten().map(|key| (key.clone(), Value::Null));
    check_settings(&format!("{place}.unset"), &unset.collect())?;
    if let Some(run) = &step.run {
        let named = run.issue.is_some() || run.agent.is_some();
        require(named, place, "run", "a run needs an `issue` or an `agent`")?;
    }
    if let Some(message) = &step.message {
        let placed =
            message.channel.is_some() || message.issue.is_some() || message.reply_to.is_some();
        require(placed, place, "message", "a message needs a `channel`, an `issue` or `replyTo`")?;
    }
    if let Some(fail) = &step.fail {
        let fits = fail.how != Some(How::RateLimited)
            || fail.call.is_slack()
            || fail.call == Call::WebhookPost;
        require(
            fits,
            place,
            "fail.how",
            "only calls to Slack or the webhook can be `rate-limited`",
        )?;
    }
    if let Some(request) = &step.request {
        let keys = ROUTES.keys().cloned().collect::<Vec<_>>().join(", ");
        let cause = format_args!("unknown route `{}`, expected one of {keys}", request.route);
        require(ROUTES.contains_key(&request.route), place, "request.route", cause)?;
    }
    step.expect.as_ref().map_or(Ok(()), |expect| check_subject(place, expect))
}

fn check_subject(place: &str, expect: &Expect) -> Checked {
    for (key, given) in [
        ("exists", expect.exists.is_some()),
        ("status", expect.status.is_some()),
        ("assignee", expect.assignee.is_some()),
        ("overrides", !expect.overrides.is_empty()),
        ("liveRuns", expect.live_runs.is_some()),
        ("cause", expect.cause.is_some()),
        ("nonResponses", expect.non_responses.is_some()),
        ("proposal", expect.proposal.is_some()),
    ] {
        require(
            !given || expect.issue.is_some(),
            place,
            "expect",
            format_args!("`{key}` needs `issue`"),
        )?;
    }
    let has_agent = expect.instructions.is_none() || expect.agent.is_some();
    require(has_agent, place, "expect", "`instructions` needs `agent`")
}
