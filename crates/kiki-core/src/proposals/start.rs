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
    proposing::FollowedIssue,
    tracker::{Party, Status},
};
use serde::{Deserialize, Serialize};

use crate::{api::proposals::Assignee, names, settings::about};

const MOST_TRIES: u32 = 3;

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
    /// `picked` is the approver's choice, which alone displaces an assignee. `typed` is the setting.
    pub fn plan(
        picked: Option<&str>,
        typed: Option<&str>,
        agents: &[Agent],
        issue: &FollowedIssue,
    ) -> Self {
        let agent = picked.or(typed).map(|typed| assignable(typed, agents)).transpose();
        let may_take = |agent: &Agent| {
            picked.is_some() || issue.assignee.as_ref().is_none_or(|it| is_agent(it, &agent.id))
        };
        match (agent, &issue.assignee) {
            (Ok(Some(agent)), _) if may_take(agent) => Self::Due { agent: agent.into(), tries: 0 },
            (_, Some(_)) => Self::AlreadyAssigned,
            (_, None) if picked.is_some() => {
                Self::NeedsAssignee(Some("The agent who was picked cannot be given work.".into()))
            }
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
    pub fn follow(&mut self, issue: Option<&FollowedIssue>) {
        let (Self::Due { agent, .. } | Self::Asked { agent, .. }) = &*self else { return };
        let run = issue.and_then(|issue| issue.latest_run.as_ref());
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
            Err(about("proposals.assigneeAgentId", format!("{} cannot be given work.", agent.name)))
        }
        _ => Ok(agent),
    }
}

/// Why a wake would start no run of the agent, as the end of a sentence that starts with its name.
pub fn why_idle(agent: &Agent) -> Option<&'static str> {
    Some(match agent.availability {
        Availability::Available if !agent.wakes_on_demand => "has wake on demand switched off",
        Availability::Available if agent.daily_cap_reached => "has used up today's runs",
        Availability::Available => return None,
        Availability::Paused => "is paused",
        Availability::Starting => "is not ready yet",
        Availability::OverBudget => "is over budget",
        Availability::PendingApproval => "waits for the board's approval",
        Availability::Terminated => "is terminated",
        Availability::Unknown => "has a status that Kiki does not know",
    })
}

impl From<&Agent> for Assignee {
    fn from(agent: &Agent) -> Self {
        Self { id: agent.id.clone(), name: agent.name.clone() }
    }
}

fn is_agent(party: &Party, id: &str) -> bool {
    matches!(party, Party::Agent(agent) if agent == id)
}
