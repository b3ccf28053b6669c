//! Agents whose runs fail or spend while they are tied to no issue.

use kiki_wit::agents::{Agent, Availability, Spending};

use super::stall::{Evidence, Failing, Trouble};
use crate::{
    recovery::{
        company::{ById, Company, began_at, ended_at},
        records::IssueRecords,
    },
    time::{DAY, HOUR},
};

/// Kiki has no issue to probe such an agent with, so its failure lapses. A daily timer renews it.
const FAILURE_LAPSES: i64 = DAY + HOUR;

pub fn troubles_without_issue<'a>(
    company: &Company<'a>,
    records: &IssueRecords,
) -> Vec<Trouble<'a>> {
    let at_work = company.agents.iter().filter(|it| it.availability == Availability::Available);
    let spending: ById<_, _> = company.listing.spending.iter().map(|it| (&it.agent, it)).collect();
    at_work.filter_map(|it| trouble(company, records, it, spending.get(&it.id).copied())).collect()
}

fn trouble<'a>(
    company: &Company<'a>,
    records: &IssueRecords,
    agent: &'a Agent,
    spending: Option<&'a Spending>,
) -> Option<Trouble<'a>> {
    let runaway = || {
        let mut untied = agent.running.iter().filter(|run| run.issue.is_none());
        let run = untied.find(|run| company.is_runaway(run) && !company.is_hung(run))?;
        Some((Evidence::Runaway(run), began_at(run)))
    };
    let failing = || {
        let (id, failure) = records.failure_of(agent)?;
        let run = agent
            .latest_runs
            .first()
            .filter(|run| run.issue.is_none() && company.now - ended_at(run) < FAILURE_LAPSES)?;
        let failing = Failing {
            id: id.clone(),
            kinds: company.fault(run).meaning.kinds.clone(),
            run: Some(run),
            resets_at: company.reset_time(run),
            is_cured: false,
            restarts: 0,
        };
        Some((Evidence::Failing(failing), failure.since))
    };
    let spending = || {
        let spending = spending?;
        let spends = spending.tokens > 0 || spending.cost_cents > 0;
        (spends && spending.runs >= company.settings.loop_runs)
            .then_some((Evidence::Spending(spending), spending.first_at))
    };
    let (evidence, since) = runaway().or_else(failing).or_else(spending)?;
    Some(Trouble { agent, evidence, since })
}
