//! Version 1 kept one outage, and the hour's actions beside the issues. Version 2 counted no runs'
//! time, and kept neither a question's words nor the gist of an agent's.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    recovery::{
        attempts::{Action, Attempt, Stage},
        results::{Outbox, Subject},
    },
    references,
    time::Instant,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version1 {
    issues: Map<String, Value>,
    wakes: Vec<Instant>,
    warnings: Vec<Instant>,
    escalations: Vec<Instant>,
    outage: Option<Value>,
    outage_ended_at: Instant,
    followed: Vec<FollowedWake>,
}

#[derive(Deserialize)]
struct FollowedWake {
    issue: String,
    run: Option<String>,
    at: Instant,
}

pub fn from_version_1(data: Value) -> serde_json::Result<Value> {
    let mut old: Version1 = serde_json::from_value(data)?;
    old.issues.values_mut().for_each(migrate_issue);
    let inherited = attempts(&old);
    Ok(json!({
        "issues": old.issues,
        "failures": Map::from_iter(old.outage.map(|outage| ("outage".into(), outage))),
        "curedAgents": {},
        "outageEndedAt": old.outage_ended_at,
        "lastAttempt": inherited.len(),
        "news": Outbox::default(),
        "inherited": inherited,
    }))
}

pub fn from_version_2(mut data: Value) -> Value {
    references::add_to_sentences(&mut data);
    let records = data.get_mut("issues").and_then(Value::as_object_mut).into_iter().flatten();
    let histories = records.filter_map(|(_, it)| it.get_mut("history")?.as_object_mut());
    for history in histories {
        // No issue matches this, so each history is read again.
        history
            .get_mut("readThrough")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|it| it.push(json!(-1)));
        if history.remove("questionPending") == Some(json!(true)) {
            history.insert("question".into(), json!(""));
        }
        history
            .get_mut("recentRuns")
            .and_then(Value::as_object_mut)
            .into_iter()
            .for_each(gather_cost);
        gather_cost(history);
    }
    data
}

fn gather_cost(fields: &mut Map<String, Value>) {
    let names = [("count", "runs"), ("costCents", "cents"), ("tokens", "tokens")];
    let cost = names.into_iter().filter_map(|(from, to)| Some((to.into(), fields.remove(from)?)));
    let cost = Value::Object(cost.collect());
    fields.insert("cost".into(), cost);
}

fn migrate_issue(record: &mut Value) {
    rename(record, "stall", "verdict");
    rename(record, "case", "history");
    if let Some(history) = record.get_mut("history") {
        rename(history, "tallies", "reminders");
        let counts = history.get_mut("reminders").and_then(Value::as_array_mut);
        counts.into_iter().flatten().for_each(|count| rename(count, "reminders", "sent"));
    }
    let since = record.pointer("/verdict/since").or(record.pointer("/episode/noticedAt")).cloned();
    if let (Some(Value::Object(episode)), Some(since)) = (record.get_mut("episode"), since) {
        episode.insert("since".into(), since);
    }
}

fn rename(object: &mut Value, from: &str, to: &str) {
    if let Value::Object(fields) = object
        && let Some(value) = fields.remove(from)
    {
        fields.insert(to.into(), value);
    }
}

/// A followed wake is also one of the hour's, and must count once.
fn attempts(old: &Version1) -> Vec<Attempt> {
    let mut wakes = old.wakes.clone();
    let mut all = Vec::new();
    for FollowedWake { issue, run, at } in &old.followed {
        if let Some(same) = wakes.iter().position(|spent| spent == at) {
            wakes.remove(same);
        }
        let stage = run.clone().map_or(Stage::Unconfirmed, |run| Stage::Done(Some(run)));
        all.push((*at, Action::Wake, issue.clone(), stage));
    }
    let spent = [
        (&wakes, Action::Wake),
        (&old.warnings, Action::Warn),
        (&old.escalations, Action::Escalate(None)),
    ];
    for (times, action) in spent {
        all.extend(times.iter().map(|at| (*at, action.clone(), String::new(), Stage::Closed)));
    }
    all.sort_by_key(|(at, ..)| *at);
    let attempt = |((at, action, issue_id, stage), number)| Attempt {
        number,
        subject: Subject { issue_id, identifier: String::new() },
        agent: String::new(),
        cause: None,
        action,
        what: String::new(),
        at,
        stage,
    };
    all.into_iter().zip(1..).map(attempt).collect()
}
