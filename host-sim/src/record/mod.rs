//! Turns a live Paperclip's history into a recording. It only reads.

mod agents;
mod aliases;
mod api;
mod changes;
mod errors;
mod issue;
mod listing;
mod pauses;
mod runs;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use chrono::TimeDelta;
use serde_json::{Value, json};

use self::aliases::Aliases;
use self::api::{Activity, Agent, Company, Issue, Run, Time};
use self::listing::Listing;
pub use self::{api::Paperclip, errors::blank_error};
use crate::report::counted;
use crate::scenario::BadInput;
use crate::time::Span;

/// The most rows that Paperclip gives at once.
const PAGE: usize = 1000;

pub struct Recording {
    pub json_lines: String,
    pub issues: usize,
    pub steps: usize,
    pub length: Span,
    /// What it lacks, in sentences. Its `about` has them too.
    pub gaps: Vec<String>,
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

    let mut listing = Listing { paperclip, base: base.clone(), start, gaps: Vec::new() };
    let projects = listing.projects()?;
    let issues = listing.issues(&projects)?;
    let agent_log = listing.log("agent", &["agent.paused", "agent.resumed", "agent.terminated"])?;
    let company_log =
        listing.log("company", &["company.updated", "company.archived", "company.reactivated"])?;
    let mut gaps = listing.gaps;
    let agents = all_agents(paperclip, &base, &issues, &agent_log)?;
    let mut runs = Vec::new();
    for agent in &agents {
        runs.extend(runs::runs_since(paperclip, &base, agent, start)?);
    }
    runs.sort_by_key(|run| run.created_at);
    let aliases = Aliases::new(&agents, &issues, &projects);
    let reel = Reel { start, end, aliases, runs: runs.iter().map(|run| (&*run.id, run)).collect() };

    let mut steps = reel.company_pauses(&found, &company_log);
    steps.extend(projects.values().filter_map(|project| reel.project_pause(project)));
    let agent_rows: Vec<_> =
        agents.iter().map(|it| reel.agent(it, &agent_log, &mut steps)).collect();
    let mut runs_of: HashMap<_, Vec<_>> = HashMap::new();
    runs.iter().for_each(|run| runs_of.entry(run.issue()).or_default().push(run));
    let (mut issue_rows, mut vanished) = (Vec::new(), 0);
    for issue in &issues {
        let past = issue::Past::read(paperclip, &issue.id)?;
        vanished += usize::from(past.is_none());
        let past = past.unwrap_or_default();
        let runs = runs_of.get(&Some(issue.id.as_str())).map_or(&[][..], Vec::as_slice);
        issue_rows.extend(reel.issue(issue, &past, runs, &mut steps));
        each_issue(issues.len());
    }
    if vanished > 0 {
        let issues = counted(vanished, "issue");
        gaps.push(format!("The history of {issues} is missing: Paperclip no longer has it."));
    }
    steps.extend(runs.iter().filter_map(|run| reel.run(run)));
    steps.retain(|(at, _)| *at <= end);
    steps.sort_by_key(|(at, _)| *at);

    let saved: Option<Value> =
        paperclip.find(&format!("/plugins/kiki/config?companyId={company}"))?;
    let period = format!("Recorded from {} to {}.", start.format("%F %R"), end.format("%F %R UTC"));
    let header = json!({
        "about": ([&[period], &gaps[..]].concat().join(" ")),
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
    Ok(Recording {
        json_lines,
        issues: issues.len(),
        steps: count,
        length: between(start, end),
        gaps,
    })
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
