//! What an entry of an issue's activity log says.

use serde_json::Value;

use super::api::{Activity, known_status};

pub struct FromTo<T> {
    pub from: T,
    pub to: T,
}

#[derive(Default)]
pub struct Edit {
    pub status: Option<FromTo<Option<String>>>,
    /// An agent's or a user's id.
    pub assignee: Option<FromTo<Option<String>>>,
    pub blockers: Option<FromTo<Vec<String>>>,
}

impl Edit {
    pub fn of(entry: &Activity) -> Self {
        let details = &entry.details;
        match entry.action.as_str() {
            "issue.execution_recovery_settled" if details["outcome"] == "blocked" => {
                let status = Some(FromTo { from: None, to: Some("blocked".into()) });
                Edit { status, ..Edit::default() }
            }
            "issue.updated"
            | "issue.successful_run_handoff_escalated"
            | "issue.disposition_repair_escalated" => {
                let [agent, user] =
                    ["assigneeAgentId", "assigneeUserId"].map(|it| change(details, it));
                let assignee = agent.into_iter().chain(user).reduce(|agent, user| FromTo {
                    from: agent.from.or(user.from),
                    to: agent.to.or(user.to),
                });
                Edit { status: change(details, "status"), assignee, blockers: None }
            }
            "issue.blockers_updated" => {
                let ids = |key| {
                    serde_json::from_value::<Vec<String>>(details[key].clone()).unwrap_or_default()
                };
                let (to, added) = (ids("blockedByIssueIds"), ids("addedBlockedByIssueIds"));
                let kept = to.iter().filter(|id| !added.contains(id)).cloned();
                let from = kept.chain(ids("removedBlockedByIssueIds")).collect();
                Edit { blockers: Some(FromTo { from, to }), ..Edit::default() }
            }
            _ => Edit::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.status.is_none() && self.assignee.is_none() && self.blockers.is_none()
    }
}

/// The REST API logs `changes`, a plugin's update a `patch`, and Paperclip itself the new values.
fn change(details: &Value, field: &str) -> Option<FromTo<Option<String>>> {
    let (from, to) = if let Some(changes) = details.get("changes") {
        (changes[field].get("from"), changes[field].get("to")?)
    } else {
        let hosts_own = details.get("previousStatus").filter(|_| field == "status");
        (
            details["_previous"].get(field).or(hosts_own),
            details.get("patch").unwrap_or(details).get(field)?,
        )
    };
    let (from, to) = (from.and_then(Value::as_str), to.as_str());
    let word = |it: &str| if field == "status" { known_status(it).to_string() } else { it.into() };
    (from != to).then(|| FromTo { from: from.map(word), to: to.map(word) })
}

pub fn is_kikis(entry: &Activity) -> bool {
    entry.actor_type == "plugin" && entry.details["sourcePluginKey"] == "kiki"
}

/// True if it put the tree on hold, false if it released it.
pub fn hold_change(entry: &Activity) -> Option<bool> {
    let verb = entry.action.strip_prefix("issue.tree_hold_")?;
    let is_pause = entry.details["mode"].as_str().is_none_or(|mode| mode == "pause");
    (is_pause && ["created", "released"].contains(&verb)).then_some(verb == "created")
}

pub fn is_work(entry: &Activity) -> bool {
    let subject = ["issue.document_", "issue.work_product_"]
        .iter()
        .find_map(|it| entry.action.strip_prefix(it));
    subject.is_some_and(|verb| ["created", "updated", "upserted", "restored"].contains(&verb))
}

/// Nothing changed, or a step of another kind covers it.
pub fn is_no_edit(entry: &Activity) -> bool {
    let starts = [
        "created",
        "comment",
        "read_",
        "inbox_",
        "file_resource_",
        "attachment.read",
        "tree_control_previewed",
    ];
    entry
        .action
        .strip_prefix("issue.")
        .is_none_or(|what| starts.iter().any(|it| what.starts_with(it)))
}
