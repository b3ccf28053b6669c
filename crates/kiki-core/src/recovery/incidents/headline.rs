//! An incident in a few words, and the mark of its situation.

use super::group::{Incident, root_in};
use crate::{
    failure::Kind,
    names::{self, name},
    recovery::{
        cause::Cause,
        company::Company,
        diagnosis::{Evidence, Hold, PARKED_ALIKE, Wait},
    },
    text::{count, fingerprint},
};

impl<'a> Incident<'a> {
    /// Plain text.
    pub fn headline(&self, company: &Company<'a>) -> String {
        let agent = name(self.trouble.agent);
        let trouble = match self.evidence() {
            _ if !self.is_left_to_kiki => return self.trouble_in_short(company),
            Evidence::Failing(it) if self.agents() == 1 && it.kinds == [Kind::Limit] => {
                format!("{agent} is at a limit")
            }
            Evidence::Failing(it) if self.agents() == 1 && it.kinds == [Kind::Login] => {
                format!("The login of {agent} fails")
            }
            _ => self.trouble_in_short(company),
        };
        format!("{trouble}, so Kiki uses a fallback")
    }

    fn trouble_in_short(&self, company: &Company<'a>) -> String {
        let agent = name(self.trouble.agent);
        let state = match &self.trouble.evidence {
            Evidence::BeingFixed(fix) => return fix.headline.clone(),
            Evidence::OnHold(Hold::Company) => return "The company is still paused".into(),
            Evidence::OnHold(Hold::Project(_)) => return "A project is still paused".into(),
            Evidence::OnHold(Hold::DailyCap) => return format!("{agent} is at its daily cap"),
            Evidence::Failing(_) if self.cause() == Cause::ProviderOutage => {
                return "The model provider is failing".into();
            }
            Evidence::Failing(_) if self.agents() > 1 => {
                return format!("The runs of {} fail alike", count(self.agents(), "agent"));
            }
            Evidence::Failing(_) => return format!("The runs of {agent} fail"),
            Evidence::AgentUnavailable => return format!("{agent} cannot run"),
            Evidence::HungRun(_) => return format!("A run of {agent} hangs"),
            Evidence::Runaway(_) => return format!("A run of {agent} does not end"),
            Evidence::Spending(_) => return format!("{agent} keeps spending with no issue"),
            Evidence::IdleTimer(_) => return format!("The timer of {agent} wakes it for nothing"),
            Evidence::NotAdmitted if self.id.starts_with("agent:") => {
                return format!("{agent} takes no wakes");
            }
            Evidence::Parked(_) if self.id.starts_with("agent:") => {
                return format!("{agent} can run, but its work is still parked");
            }
            Evidence::Parked(_) if self.id.starts_with(PARKED_ALIKE) => {
                return format!(
                    "The same reason has parked {}",
                    count(self.own().count(), "issue")
                );
            }
            Evidence::Unowned => {
                return format!("Nobody holds {}", count(self.held.len(), "open issue"));
            }
            Evidence::Waiting(Wait::UnaskedReview) => {
                return format!("Nobody is asked about {}", count(self.held.len(), "review"));
            }
            Evidence::Parked(_) if self.id.starts_with("parked:") => {
                return format!("Paperclip parked {} at once", count(self.held.len(), "issue"));
            }
            Evidence::OnHold(_) => "is still on hold",
            Evidence::Looping(_) => "is looping",
            Evidence::LoopStopped(_) | Evidence::RunawayStopped(_) => "is stopped by the brake",
            Evidence::LoopGoesOn(_) => "is braked, but its runs go on",
            Evidence::DeadBlockers(_) => "blocks other work and will not move",
            Evidence::Waiting(Wait::Answer(_)) => "waits for an answer",
            Evidence::Waiting(_) => "has waited too long",
            Evidence::Parked(_) => "is parked",
            Evidence::NotAdmitted => "cannot be woken",
            Evidence::NoProgress => "makes no progress",
            Evidence::NoReviewer => "has no reviewer",
            Evidence::NeverStarted => "never started",
            Evidence::Silent => "has gone silent",
        };
        let issue = self.root_issue(company).map_or("A hidden issue".into(), names::issue);
        format!("{issue} {state}")
    }

    /// A fix takes the brake off or puts it on anew, so "stopped" would not stay true.
    pub fn headline_during_a_fix(&self, company: &Company<'a>) -> String {
        match (self.evidence(), self.root_issue(company).map(names::issue)) {
            (Evidence::RunawayStopped(_), Some(issue)) => format!("A run of {issue} would not end"),
            (evidence, Some(issue)) if evidence.is_braked() => format!("{issue} was looping"),
            _ => self.trouble_in_short(company),
        }
    }

    fn agents(&self) -> usize {
        let agents = self.failing_agents().chain(self.falling_back.iter().copied());
        let agents = std::collections::BTreeSet::from_iter(agents.map(|agent| &agent.id));
        agents.len()
    }

    /// Changes when a remedy would no longer do what a person took it to do.
    pub fn situation(&self) -> String {
        let particulars = match &self.trouble.evidence {
            Evidence::HungRun(run) | Evidence::Runaway(run) => run.id.clone(),
            Evidence::AgentUnavailable => format!("{:?}", self.trouble.agent.availability),
            Evidence::DeadBlockers(dead) => format!("{:?}", dead.first().map(|it| it.root.end)),
            Evidence::LoopStopped(_) | Evidence::RunawayStopped(_) => "stopped".into(),
            Evidence::LoopGoesOn(_) => "braked".into(),
            Evidence::Failing(_) | Evidence::Looping(_) | Evidence::BeingFixed(_) => String::new(),
            _ if root_in(&self.id).is_some() => self.trouble.agent.id.clone(),
            _ => String::new(),
        };
        format!("{}-{:08x}", self.cause().name(), fingerprint(&particulars))
    }
}
