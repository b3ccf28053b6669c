//! Turns a live Paperclip's history into a recording. It only reads.

mod agents;
mod aliases;
mod api;
mod changes;
mod issue;
mod runs;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use chrono::TimeDelta;
use serde_json::{Value, json};

use self::aliases::Aliases;
pub use self::api::Paperclip;
use self::api::{Activity, Agent, Company, Issue, Run, Time};
use crate::bindings::tracker::Status;
use crate::scenario::BadInput;
use crate::time::Span;

/// The most rows that Paperclip gives at once.
const PAGE: usize = 1000;

pub struct Recording {
    pub json_lines: String,
    pub issues: usize,
    pub steps: usize,
    pub length: Span,
}

/// What every part of a recording is made with.
struct Reel<'a> {
    start: Time,
    end: Time,
    aliases: Aliases,
    runs: HashMap<&'a str, &'a Run>,
}

/// Steps without their `at`.
type Steps = Vec<(Time, Value)>;

/// `each_issue` hears how many issues there are, once for each that has been read.
pub fn record(
    paperclip: &Paperclip,
    company: &str,
    since: Span,
    each_issue: impl Fn(usize),
) -> Result<Recording> {
    if company.is_empty() || !company.chars().all(|it| it.is_ascii_alphanumeric() || it == '-') {
        return Err(BadInput(format!("`{company}` is not a company's id")).into());
    }
    let base = format!("/companies/{company}");
    let found: Company =
        paperclip.find(&base)?.with_context(|| format!("Paperclip has no company {company}"))?;
    let end = Time::from(std::time::SystemTime::now());
    let start = found.created_at.max(end - TimeDelta::milliseconds(since.0));

    let issues = issues_since(paperclip, &base, start)?;
    let agent_log: Vec<Activity> =
        paperclip.get(&format!("{base}/activity?entityType=agent&limit={PAGE}"))?;
    let agents = all_agents(paperclip, &base, &issues, &agent_log)?;
    let mut runs = Vec::new();
    for agent in &agents {
        runs.extend(runs_since(paperclip, &base, agent, start)?);
    }
    runs.sort_by_key(|run| run.created_at);
    let aliases = Aliases::new(&agents, &issues);
    let reel = Reel { start, end, aliases, runs: runs.iter().map(|run| (&*run.id, run)).collect() };

    let mut steps = Steps::new();
    let agent_rows: Vec<_> =
        agents.iter().map(|it| reel.agent(it, &agent_log, &mut steps)).collect();
    let mut runs_of: HashMap<_, Vec<_>> = HashMap::new();
    runs.iter().for_each(|run| runs_of.entry(run.issue()).or_default().push(run));
    let mut issue_rows = Vec::new();
    for issue in &issues {
        let past = issue::Past::read(paperclip, &issue.id)?;
        let runs = runs_of.get(&Some(issue.id.as_str())).map_or(&[][..], Vec::as_slice);
        issue_rows.extend(reel.issue(issue, &past, runs, &mut steps));
        each_issue(issues.len());
    }
    steps.extend(runs.iter().filter_map(|run| reel.run(run)));
    steps.retain(|(at, _)| *at <= end);
    steps.sort_by_key(|(at, _)| *at);

    let saved: Option<Value> =
        paperclip.find(&format!("/plugins/kiki/config?companyId={company}"))?;
    let header = json!({
        "about": format!("Recorded from {} to {}.", start.format("%F %R"), end.format("%F %R UTC")),
        "start": start,
        "until": between(start, end).to_string(),
        // What the host did is in the steps.
        "hostRecovery": false,
        // Only the reaper is configured, so the other jobs have nothing to do.
        "jobInterval": "1d",
        "agents": agent_rows,
        "issues": issue_rows,
        "config": { "reaper": reel.reaper_settings(&saved.unwrap_or_default(), &agents) },
    });
    let count = steps.len();
    let timed = steps.into_iter().map(|(at, mut step)| {
        step["at"] = between(start, at).to_string().into();
        step
    });
    let json_lines =
        [header].into_iter().chain(timed).map(|it| format!("{}\n", without_nulls(it))).collect();
    Ok(Recording { json_lines, issues: issues.len(), steps: count, length: between(start, end) })
}

/// Those that are open or were touched since then, and their blockers.
fn issues_since(paperclip: &Paperclip, base: &str, start: Time) -> Result<Vec<Issue>> {
    let mut all: Vec<Issue> = Vec::new();
    let query = format!("limit={PAGE}&includeBlockedBy=true&includeRoutineExecutions=true");
    loop {
        let page: Vec<Issue> =
            paperclip.get(&format!("{base}/issues?{query}&offset={}", all.len()))?;
        let is_last = page.len() < PAGE;
        all.extend(page);
        if is_last {
            break;
        }
    }
    let is_shelved =
        |it: &Issue| matches!(it.status, Status::Backlog | Status::Done | Status::Cancelled);
    let active = all.iter().filter(|it| {
        it.conversation_agent_id.is_none() && (!is_shelved(it) || it.updated_at >= start)
    });
    let wanted =
        active.flat_map(|it| it.blocked_by.iter().map(|blocker| &blocker.id).chain([&it.id]));
    let mut wanted: HashSet<String> = wanted.cloned().collect();
    // An issue that changes between two pages can be on both.
    all.retain(|issue| wanted.remove(&issue.id));
    all.sort_by_key(|issue| issue.created_at);
    Ok(all)
}

/// Paperclip's list leaves out terminated agents, which may still hold issues.
fn all_agents(
    paperclip: &Paperclip,
    base: &str,
    issues: &[Issue],
    log: &[Activity],
) -> Result<Vec<Agent>> {
    let mut agents: Vec<Agent> = paperclip.get(&format!("{base}/agents"))?;
    let mut known: HashSet<String> = agents.iter().map(|agent| agent.id.clone()).collect();
    let terminated =
        log.iter().filter(|it| it.action == "agent.terminated").map(|it| &it.entity_id);
    for id in issues.iter().flat_map(|issue| &issue.assignee_agent_id).chain(terminated) {
        if known.insert(id.clone()) {
            agents.extend(paperclip.find::<Agent>(&format!("/agents/{id}"))?);
        }
    }
    agents.sort_by_key(|agent| agent.created_at);
    Ok(agents)
}

/// Runs cannot be paged: it is the newest thousand, or all of them.
fn runs_since(paperclip: &Paperclip, base: &str, agent: &Agent, start: Time) -> Result<Vec<Run>> {
    let all = format!("{base}/heartbeat-runs?agentId={}", agent.id);
    let newest: Vec<Run> = paperclip.get(&format!("{all}&limit={PAGE}"))?;
    let is_enough = newest.len() < PAGE || newest.iter().any(|run| run.created_at < start);
    if is_enough { Ok(newest) } else { paperclip.get(&all) }
}

fn between(start: Time, end: Time) -> Span {
    Span((end - start).num_milliseconds().max(0))
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let given = fields.into_iter().filter(|(_, field)| !field.is_null());
            given.map(|(key, field)| (key, without_nulls(field))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        scalar => scalar,
    }
}
