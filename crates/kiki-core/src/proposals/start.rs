//! From an approval to a run: `todo` does not mean started.
//!
//! | From | When | To |
//! |---|---|---|
//! | due | saved just before the wake | asked |
//! | asked | the host names a run | run |
//! | asked | the host could not be asked, and tries are left | due |
//! | asked | the host declines, or no run is seen after a lost answer | not started |
//! | due, asked | a run is seen on the issue | run |
//! | due | someone has changed the issue | not started |

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::{Issue, Party, Status},
};
use serde::{Deserialize, Serialize};

use crate::names;

const MOST_TRIES: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignee {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// With what is wrong with `proposals.assigneeAgentId`, if it is set.
    NeedsAssignee(Option<String>),
    /// Someone assigned it while it waited, and that stands.
    AlreadyAssigned,
    Due {
        agent: Assignee,
        tries: u32,
    },
    Asked {
        agent: Assignee,
        tries: u32,
    },
    Run {
        agent: Assignee,
        run: String,
    },
    NotStarted {
        agent: Assignee,
        why: String,
    },
}

impl Start {
    pub fn plan(typed: Option<&str>, agents: &[Agent], issue: &Issue) -> Self {
        let agent = typed.map(|typed| assignable(typed, agents)).transpose();
        match (agent, &issue.assignee) {
            (Ok(Some(agent)), holder) if holder.as_ref().is_none_or(|h| is_agent(h, &agent.id)) => {
                let agent = Assignee { id: agent.id.clone(), name: agent.name.clone() };
                Self::Due { agent, tries: 0 }
            }
            (_, Some(_)) => Self::AlreadyAssigned,
            (agent, None) => Self::NeedsAssignee(agent.err()),
        }
    }

    pub(super) fn assignee_to_set(&self) -> Option<String> {
        match self {
            Self::Due { agent, .. } => Some(agent.id.clone()),
            _ => None,
        }
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::Due { .. } | Self::Asked { .. })
    }

    /// Catches up after a hook that ended early. A wake that may have arrived is never repeated.
    pub fn follow(&mut self, issue: Option<&Issue>) {
        let (Self::Due { agent, .. } | Self::Asked { agent, .. }) = &*self else { return };
        let run = issue.and_then(|issue| issue.live_run.as_ref().or(issue.last_run.as_ref()));
        if let Some(run) = run.filter(|run| run.agent == agent.id) {
            *self = Self::Run { agent: agent.clone(), run: run.id.clone() };
        } else if matches!(self, Self::Asked { .. }) {
            self.give_up("the wake got no answer".into());
        } else {
            self.check(issue.map(|issue| (issue.status, &issue.assignee)));
        }
    }

    /// Gives up unless the issue is as the approval was to leave it.
    pub fn check(&mut self, issue: Option<(Status, &Option<Party>)>) {
        let Self::Due { agent, .. } = &*self else { return };
        if !matches!(issue, Some((Status::Todo, Some(holder))) if is_agent(holder, &agent.id)) {
            self.give_up("the issue was changed in Paperclip".into());
        }
    }

    /// Whether to wake. If so, save first.
    pub fn ask(&mut self) -> bool {
        let Self::Due { agent, tries } = self.clone() else { return false };
        *self = Self::Asked { agent, tries: tries + 1 };
        true
    }

    pub fn queued(&mut self, run: String) {
        if let Self::Asked { agent, .. } = self.clone() {
            *self = Self::Run { agent, run };
        }
    }

    /// The wake never reached the host.
    pub fn missed(&mut self, why: String) {
        match self.clone() {
            Self::Asked { agent, tries } if tries < MOST_TRIES => {
                *self = Self::Due { agent, tries }
            }
            _ => self.give_up(why),
        }
    }

    pub fn give_up(&mut self, why: String) {
        if let Self::Due { agent, .. } | Self::Asked { agent, .. } = self.clone() {
            *self = Self::NotStarted { agent, why };
        }
    }
}

/// Paperclip refuses to assign to these, which would hold up the approval itself.
pub fn assignable<'a>(typed: &str, agents: &'a [Agent]) -> Result<&'a Agent, String> {
    let agent = names::agent("proposals.assigneeAgentId", typed, agents)?;
    match agent.availability {
        Availability::Terminated | Availability::PendingApproval => {
            Err(format!("proposals.assigneeAgentId: {} cannot be given work.", agent.name))
        }
        _ => Ok(agent),
    }
}

fn is_agent(party: &Party, id: &str) -> bool {
    matches!(party, Party::Agent(agent) if agent == id)
}
