//! One issue's life. Paperclip gives its present and a log of changes, so the past is worked out
//! backwards. What the reaper did is left out: the replay does that again.

use anyhow::Result;
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::api::{Activity, Comment, Decision, Issue, Paperclip, Run, Time};
use super::changes::{Edit, hold_change, is_kikis, is_no_edit, is_work};
use super::{Reel, Steps, between};
use crate::scenario::{HOST, NOBODY, PERSON};

#[derive(Default)]
pub struct Past {
    /// Oldest first.
    log: Vec<Activity>,
    comments: Vec<Comment>,
    approvals: Vec<Decision>,
    questions: Vec<Decision>,
}

impl Past {
    /// None for an issue that was deleted a moment ago.
    pub fn read(paperclip: &Paperclip, id: &str) -> Result<Option<Self>> {
        let path = |part| format!("/issues/{id}/{part}");
        let (Some(mut log), Some(comments), Some(approvals), Some(questions)) = (
            paperclip.find::<Vec<Activity>>(&path("activity"))?,
            paperclip.find(&path("comments"))?,
            paperclip.find(&path("approvals"))?,
            paperclip.find(&path("interactions"))?,
        ) else {
            return Ok(None);
        };
        log.sort_by_key(|entry| entry.created_at);
        Ok(Some(Past { log, comments, approvals, questions }))
    }
}

impl Reel<'_> {
    /// The issue at the start, if it existed. All that came later goes to `steps`.
    pub(super) fn issue(
        &self,
        issue: &Issue,
        past: &Past,
        runs: &[&Run],
        steps: &mut Steps,
    ) -> Option<Value> {
        let id = self.aliases.issue(&issue.id)?;
        let edits: Vec<_> = past.log.iter().map(|entry| (entry, Edit::of(entry))).collect();
        let mut first = self.at_creation(id, issue, &edits);
        let mut life = self.edits(id, &first, issue, &edits, runs);
        life.extend(past.log.iter().filter_map(|entry| self.deed(id, entry)));
        life.extend(past.comments.iter().filter_map(|comment| self.comment(id, comment)));
        life.extend(waits(id, "approvalPending", &past.approvals));
        life.extend(waits(id, "questionPending", &past.questions));
        life.extend(self.present_waits(id, issue));
        life.iter_mut().for_each(|(at, _)| *at = issue.created_at.max(*at));
        life.sort_by_key(|(at, _)| *at);

        let during = life.split_off(life.partition_point(|(at, _)| *at < self.start));
        if issue.created_at >= self.start {
            steps.push((issue.created_at, json!({ "issue": first })));
            steps.extend(during);
            return None;
        }
        steps.extend(during);
        let ends = runs.iter().filter_map(|run| run.finished_at).filter(|at| *at < self.start);
        let mut alive_at = ends.fold(issue.created_at, Time::max);
        for (at, step) in life.iter().filter(|(_, step)| step["liveWake"].is_null()) {
            alive_at = alive_at.max(*at);
            let fields = step["issue"].as_object().into_iter().flatten();
            let lasting = |key: &str| key != "by" || !step["issue"]["status"].is_null();
            for (key, value) in fields.filter(|(key, value)| !value.is_null() && lasting(key)) {
                first[key] = value.clone();
            }
        }
        // Whoever last moved it stands in `by`, and would pass for its creator.
        if first["filedBy"].is_null()
            && first["by"].as_str().is_some_and(|by| ![HOST, PERSON].contains(&by))
        {
            first["filedBy"] = NOBODY.into();
        }
        first["idleFor"] = between(alive_at, self.start).to_string().into();
        Some(first)
    }

    fn at_creation(&self, id: &str, issue: &Issue, edits: &[(&Activity, Edit)]) -> Value {
        let changes = || edits.iter().map(|(_, edit)| edit);
        // Where the log does not say what an issue was moved from, the host was running it.
        let first_move = changes().find_map(|edit| edit.status.as_ref());
        let status = first_move.map(|change| change.from.clone().unwrap_or("in_progress".into()));
        let holder = changes().find_map(|edit| Some(edit.assignee.as_ref()?.from.clone()));
        let now =
            [&issue.assignee_agent_id, &issue.assignee_user_id].into_iter().find_map(Option::clone);
        let blockers = changes().find_map(|edit| Some(edit.blockers.as_ref()?.from.clone()));
        let blockers =
            blockers.unwrap_or(issue.blocked_by.iter().map(|it| it.id.clone()).collect());
        json!({
            "id": id,
            "status": status.unwrap_or(issue.status.to_string()),
            "assignee": self.holder(&holder.unwrap_or(now)),
            "priority": Some(&issue.priority).filter(|it| ["critical", "high", "low"].contains(&it.as_str())),
            "filedBy": issue.created_by_agent_id.as_ref().and_then(|id| self.aliases.agent(id)),
            "project": issue.project_id.as_ref().and_then(|id| self.aliases.project(id)),
            "parent": issue.parent_id.as_ref().and_then(|parent| self.aliases.issue(parent)),
            "blockedBy": Some(self.known_issues(&blockers)).filter(|ids| !ids.is_empty()),
        })
    }

    fn edits(
        &self,
        id: &str,
        first: &Value,
        issue: &Issue,
        edits: &[(&Activity, Edit)],
        runs: &[&Run],
    ) -> Steps {
        let mut steps = Steps::new();
        let (mut status, mut since) =
            (first["status"].as_str().unwrap_or_default().to_string(), issue.created_at);
        // The host's checkout is not logged. It shows as a status that no entry led to.
        let unlogged = |known: &str, since: Time, found: &str, by: Time| {
            let start =
                runs.iter().filter_map(|run| run.started_at).find(|at| (since..by).contains(at));
            let step = json!({ "issue": { "id": id, "status": found, "by": HOST } });
            (known != found).then_some((start.unwrap_or(by), step))
        };
        for (entry, edit) in edits.iter().filter(|(_, edit)| !edit.is_empty()) {
            let from = edit.status.as_ref().and_then(|change| change.from.as_deref());
            steps.extend(from.and_then(|from| unlogged(&status, since, from, entry.created_at)));
            let to = edit.status.as_ref().and_then(|change| change.to.clone());
            let decides_a_proposal = from == Some("backlog");
            if !is_kikis(entry) || decides_a_proposal {
                let step = json!({ "issue": {
                    "id": id,
                    "by": self.actor(entry),
                    "status": to,
                    "assignee": edit.assignee.as_ref().map(|change| self.holder(&change.to)),
                    "blockedBy": edit.blockers.as_ref().map(|change| self.known_issues(&change.to)),
                }});
                steps.push((entry.created_at, step));
            }
            if let Some(to) = to {
                (status, since) = (to, entry.created_at);
            }
        }
        steps.extend(unlogged(
            &status,
            since,
            &issue.status.to_string(),
            issue.updated_at.max(since),
        ));
        steps
    }

    /// Work, a wake of Kiki's, or anything else that a person did.
    fn deed(&self, id: &str, entry: &Activity) -> Option<(Time, Value)> {
        let by = self.actor(entry);
        if is_kikis(entry) && entry.action == "issue.assignment_wakeup_requested" {
            // The entry is written after the run, which would keep the replay from waking.
            let run = entry.details["runId"].as_str().and_then(|run| self.runs.get(run));
            let at =
                run.map_or(entry.created_at, |run| run.created_at - TimeDelta::milliseconds(20));
            return Some((at, json!({ "liveWake": { "issue": id } })));
        }
        let step = match by {
            _ if let Some(held) = hold_change(entry) => {
                json!({ "issue": { "id": id, "held": held } })
            }
            HOST => return None,
            _ if is_work(entry) => json!({ "work": { "issue": id, "by": by } }),
            PERSON if Edit::of(entry).is_empty() && !is_no_edit(entry) => {
                json!({ "issue": { "id": id } })
            }
            _ => return None,
        };
        Some((entry.created_at, step))
    }

    fn comment(&self, id: &str, comment: &Comment) -> Option<(Time, Value)> {
        let runner = comment.created_by_run_id.as_deref().and_then(|run| self.runs.get(run));
        // The replay adds the comment that a failed run leaves.
        if runner.is_some_and(|run| ["failed", "timed_out", "interrupted"].contains(&&*run.status))
        {
            return None;
        }
        if runner.is_some() && ["end_turn", "cancelled"].contains(&comment.body.trim()) {
            return None;
        }
        let runner = runner.filter(|_| comment.author_user_id.is_some()).map(|run| &run.agent_id);
        let by = match comment.author_agent_id.as_ref().or(runner) {
            Some(agent) => self.aliases.agent(agent)?,
            None => comment.author_user_id.as_ref().map(|_| PERSON)?,
        };
        Some((comment.created_at, json!({ "comment": { "issue": id, "by": by } })))
    }

    /// A reviewer and a monitor leave no history, so they date from the issue's last change.
    fn present_waits(&self, id: &str, issue: &Issue) -> Option<(Time, Value)> {
        let at = issue.updated_at.max(self.start);
        let asked = &issue.execution_state["currentParticipant"];
        let reviewer = asked["agentId"].as_str().or(asked["userId"].as_str()).map(String::from);
        let reviewer = reviewer.filter(|_| issue.execution_state["status"] == "pending");
        let monitor = issue.monitor_next_check_at.map(|due| between(at, due).to_string());
        let step = json!({ "issue": {
            "id": id,
            "by": HOST,
            "reviewer": reviewer.is_some().then(|| self.holder(&reviewer)),
            "monitorIn": monitor,
        }});
        (reviewer.is_some() || monitor.is_some()).then_some((at, step))
    }

    /// A write that names a run is its agent's, whatever user it claims.
    fn actor(&self, entry: &Activity) -> &str {
        let runner = entry.run_id.as_deref().and_then(|run| self.runs.get(run));
        match (entry.actor_type.as_str(), runner) {
            ("agent", _) => self.aliases.agent(&entry.actor_id).unwrap_or(HOST),
            ("user", Some(run)) => self.aliases.agent(&run.agent_id).unwrap_or(HOST),
            ("user", None) => PERSON,
            _ => HOST,
        }
    }

    fn holder(&self, id: &Option<String>) -> &str {
        id.as_ref().map_or(NOBODY, |id| self.aliases.agent(id).unwrap_or(PERSON))
    }

    fn known_issues(&self, ids: &[String]) -> Vec<&str> {
        ids.iter().filter_map(|id| self.aliases.issue(id)).collect()
    }
}

/// Sets `flag` while any of the decisions is open.
fn waits(id: &str, flag: &str, decisions: &[Decision]) -> Steps {
    let end = |it: &Decision| {
        (it.status != "pending").then(|| it.decided_at.or(it.resolved_at).unwrap_or(it.updated_at))
    };
    let is_open = |at: Time| {
        decisions.iter().any(|it| it.created_at <= at && end(it).is_none_or(|end| at < end))
    };
    let moments = decisions
        .iter()
        .flat_map(|it| [Some((it.created_at, HOST)), end(it).map(|at| (at, PERSON))]);
    let step = |(at, by)| (at, json!({ "issue": { "id": id, "by": by, flag: is_open(at) } }));
    moments.flatten().map(step).collect()
}
