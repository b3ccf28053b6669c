//! Who may take over an issue whose agent does not answer.

use std::collections::BTreeMap;

use kiki_wit::{agents::Agent, tracker::Status};

use crate::{
    names,
    recovery::{
        company::{Company, assigned_agent},
        diagnosis::Stall,
        records::IssueRecords,
    },
    settings::Mode,
};

const ISSUES_PER_LEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoLead {
    SwitchedOff,
    IsAReview,
    HandedOverBefore,
    Nobody,
    CannotRun,
    IsFull,
    HandOverFailed,
    HandOverUnconfirmed,
}

/// How many handed-over issues each lead holds.
pub struct Leads<'a> {
    company: &'a Company<'a>,
    holdings: BTreeMap<&'a str, usize>,
}

impl<'a> Leads<'a> {
    pub fn new(company: &'a Company<'a>, records: &IssueRecords) -> Self {
        let mut holdings = BTreeMap::new();
        for issue in company.issues() {
            let handed_to = records.history(&issue.id).and_then(|it| it.handed_to.as_deref());
            // An issue that was handed over only in observation is still listed with its old agent.
            let holds = |lead: &&Agent| {
                assigned_agent(issue) == Some(&lead.id) || company.settings.mode == Mode::Observe
            };
            if let Some(lead) = handed_to.and_then(|id| company.agent(id)).filter(holds) {
                *holdings.entry(lead.id.as_str()).or_default() += 1;
            }
        }
        Self { company, holdings }
    }

    pub fn for_stall(&self, records: &IssueRecords, stall: &Stall) -> Result<&'a Agent, NoLead> {
        let (company, issue, agent) = (self.company, stall.issue, stall.trouble.agent);
        let history = records.history(&issue.id);
        if !company.settings.reassign_to_lead {
            return Err(NoLead::SwitchedOff);
        }
        if issue.status == Status::InReview || stall.was_in_review {
            return Err(NoLead::IsAReview);
        }
        if history.is_some_and(|history| history.handed_to.is_some()) {
            return Err(NoLead::HandedOverBefore);
        }
        let lead = match &company.settings.lead_agent_id {
            Some(named) => names::agent("", named, company.agents).ok(),
            None => agent.reports_to.as_deref().and_then(|manager| company.agent(manager)),
        };
        let lead = lead.filter(|lead| lead.id != agent.id).ok_or(NoLead::Nobody)?;
        match self.holdings.get(&*lead.id) {
            _ if !records.can_take_work(company, lead) || records.failure_of(lead).is_some() => {
                Err(NoLead::CannotRun)
            }
            Some(held) if *held >= ISSUES_PER_LEAD => Err(NoLead::IsFull),
            _ => Ok(lead),
        }
    }

    pub fn give(&mut self, lead: &'a Agent) {
        *self.holdings.entry(&lead.id).or_default() += 1;
    }
}
