//! Version 1 worked out each step when its turn came, and its fresh session left an override behind.

use serde::Deserialize;
use serde_json::{Value, json};

use super::fix::{Ending, FixState, Situation, Task, TaskState};
use crate::{
    recovery::{
        requests::CARRY_ON,
        results::Subject,
        steps::{Effect, Override, Step, Undo},
    },
    references,
    time::Instant,
};

#[derive(Deserialize)]
struct OldTask {
    #[serde(flatten)]
    subject: Subject,
    assignee: Option<String>,
    wakes: bool,
    drops: Vec<String>,
    tries: u32,
    state: TaskState,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum OldStage {
    AwaitingPage(Instant),
    Working,
    Holding(Option<String>),
    Mended { at: Instant, detail: String },
    Failed { at: Instant, detail: String },
    Closed { at: Instant, detail: String },
}

pub fn from_version_1(mut data: Value) -> serde_json::Result<Value> {
    references::add_to_sentences(&mut data);
    let fixes = data.get_mut("list").and_then(Value::as_array_mut).into_iter().flatten();
    fixes.filter(|fix| fix.is_object()).try_for_each(migrate_fix)?;
    Ok(data)
}

fn migrate_fix(fix: &mut Value) -> serde_json::Result<()> {
    let left_an_override = fix["remedy"] == "fresh-session";
    let ended = |how, at, detail| FixState::Ended { how, at, detail };
    let state = match OldStage::deserialize(fix["stage"].take())? {
        OldStage::AwaitingPage(at) => ended(
            Ending::Failed,
            at,
            "Kiki was upgraded before the page finished. Press it again.".into(),
        ),
        OldStage::Working => FixState::Working,
        OldStage::Holding(hold) => FixState::Holding(hold),
        OldStage::Mended { at, detail } => ended(Ending::Mended, at, detail),
        OldStage::Failed { at, detail } => ended(Ending::Failed, at, detail),
        OldStage::Closed { at, detail } => ended(Ending::Closed, at, detail),
    };
    let old = Vec::<OldTask>::deserialize(fix["tasks"].take())?;
    let mut tasks: Vec<_> = old.into_iter().map(|task| migrate_task(fix, task)).collect();
    if left_an_override && tasks.is_empty() {
        // A day after its end, only the first issue was still on record.
        let subject = Subject::deserialize(&fix["subject"])?;
        let (wakes, drops, tries, state) = (false, Vec::new(), 0, TaskState::Skipped);
        tasks.push(migrate_task(
            fix,
            OldTask { subject, assignee: None, wakes, drops, tries, state },
        ));
    }
    for task in &mut tasks {
        if left_an_override || (task.is_open() && state != FixState::Working) {
            task.state = TaskState::Skipped;
        }
        if left_an_override {
            task.undo.push(Undo::Override(Override {
                key: "mode".into(),
                from: Some("oneshot".into()),
                to: None,
            }));
        }
    }
    let request = match fix["answer"].is_string() {
        true => "A person has answered you.".into(),
        false => format!("A person restarted it. {CARRY_ON}"),
    };
    fix["comment"] = json!(format!("Kiki, fix: a person pressed {}.", fix["label"]));
    (fix["state"], fix["tasks"], fix["page"]) = (json!(state), json!(tasks), json!([]));
    (fix["request"], fix["movedAt"]) = (json!(request), fix["at"].clone());
    Ok(())
}

fn migrate_task(fix: &Value, old: OldTask) -> Task {
    let (brakes, reopens) = (fix["remedy"] == "brake", fix["remedy"] == "reopen-blocker");
    let mut steps = Vec::from_iter(old.drops.into_iter().map(Step::DropBlocker));
    if fix["cause"] == "looping" {
        steps.push(if brakes { Step::Brake } else { Step::Release });
    }
    steps.push(if old.wakes || reopens { Step::PutToWork } else { Step::Assign });
    steps.push(Step::Comment);
    steps.extend(old.wakes.then_some(Step::Wake));
    Task {
        subject: old.subject,
        saw: Situation { assignee: old.assignee, run: None, closed_in: None },
        opening: Vec::new(),
        steps,
        undo: Vec::new(),
        expects: match old.wakes {
            true => Effect::Run,
            false if brakes => Effect::Stop,
            false => Effect::Change,
        },
        tries: old.tries,
        changed_at: fix["at"].as_i64().filter(|_| old.tries > 0),
        state: old.state,
        stay: Default::default(),
    }
}
