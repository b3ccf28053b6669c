//! A person's change is never undone.

use std::collections::{HashMap, HashSet};

use super::{Checker, Promised, first};
use crate::bindings::tracker::{Actor, Change, Party, Status};
use crate::journal::{Entry, Fact};
use crate::time::SECOND;

#[derive(Default)]
pub struct People {
    /// When a person last moved or assigned each issue.
    changed_at: HashMap<String, i64>,
    /// Proposals that Kiki has moved, and whether a person has moved them since.
    moved: HashMap<String, bool>,
    /// Proposals for which an approver has picked an assignee.
    picked: HashSet<String>,
}

impl Checker for People {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        if let Fact::Requested { by_board: true, body, .. } = &entry.fact
            && body["assigneeAgentId"].is_string()
        {
            self.picked.insert(body["issueId"].as_str()?.into());
        }
        let issue = entry.issue.as_ref().filter(|it| !it.is_brake && !it.is_analysis)?;
        let is_a_persons = matches!(issue.assignee, Some(Party::Person(_)));
        let complaint = match &entry.fact {
            Fact::Changed {
                by: Actor::Person(_),
                change: Change::Status(_) | Change::Assignee(_),
            } => {
                self.changed_at.insert(issue.id.clone(), entry.clock);
                self.moved.entry(issue.id.clone()).and_modify(|since| *since = true);
                None
            }
            Fact::Updated { .. } if promised.mandates.drive(entry) => None,
            Fact::Updated { .. } if entry.hook_name == "heartbeat" => {
                let since = self.changed_at.get(&issue.id).map(|at| entry.clock - at + SECOND);
                first([
                    (is_a_persons, "changed an issue that a person holds"),
                    (issue.assignee.is_none(), "changed an issue that nobody holds"),
                    (
                        since.is_some_and(|it| it < promised.stall_after),
                        "overrode a person's change",
                    ),
                ])
            }
            Fact::Updated { status: Some(_), assignee } => {
                let moved_back = self.moved.insert(issue.id.clone(), false) == Some(true);
                first([
                    (issue.status != Status::Backlog, "moved a proposal that had left the backlog"),
                    (moved_back, "moved a proposal again after a person moved it back"),
                    (
                        assignee.is_some()
                            && issue.assignee.is_some()
                            && !self.picked.contains(&issue.id),
                        "replaced a proposal's assignee",
                    ),
                ])
            }
            _ => None,
        };
        complaint.map(String::from)
    }
}
