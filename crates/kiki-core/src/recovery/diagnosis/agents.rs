//! Agents whose runs fail or spend while they are tied to no issue.

use kiki_wit::agents::{Agent, Availability, Spending};

use super::stall::{Evidence, Failing, Trouble};
use crate::{
    recovery::{
        company::{ById, Company, began_at, ended_at, is_a_script},
        cost::Cost,
        records::IssueRecords,
    },
    time::{DAY, HOUR},
};

const IDLE_RUNS: usize = 3;
/// Kiki has no issue to probe such an agent with, so its failure lapses. A daily timer renews it.
const FAILURE_LAPSES: i64 = DAY + HOUR;

pub fn troubles_without_issue<'a>(
    company: &Company<'a>,
    records: &IssueRecords,
) -> Vec<Trouble<'a>> {
    let at_work = company.agents.iter().filter(|it| {
        it.availability == Availability::Available
            || company.fallbacks.of_agent(&it.id).any(|it| it.stay.goes_on())
    });
    let spending: ById<_, _> = company.listing.spending.iter().map(|it| (&it.agent, it)).collect();
    at_work.filter_map(|it| trouble(company, records, it, spending.get(&it.id).copied())).collect()
}

fn trouble<'a>(
    company: &Company<'a>,
    records: &IssueRecords,
    agent: &'a Agent,
    spending: Option<&'a Spending>,
) -> Option<Trouble<'a>> {
    let falls_back = company.fallbacks.has_fallen_back(&agent.id);
    let runaway = || {
        let mut untied = agent.running.iter().filter(|run| run.issue.is_none());
        let run = untied.find(|run| company.is_runaway(run) && !company.is_hung(run))?;
        Some((Evidence::Runaway(run), began_at(run)))
    };
    let failing = || {
        let (id, failure) = records.failure_of(agent)?;
        let (run, latest) = (company.own_runs(agent).next(), failure.latest.get(&agent.id)?);
        let has_no_issue =
            run.is_some_and(|it| it.issue.is_none() && company.now - ended_at(it) < FAILURE_LAPSES);
        if !has_no_issue && !falls_back {
            return None;
        }
        let run = run.filter(|run| !company.is_good(run));
        let failing = Failing {
            id: id.clone(),
            kinds: run.map_or(vec![latest.kind], |run| company.fault(run).meaning.kinds.clone()),
            run,
            resets_at: latest.resets_at,
            is_cured: false,
            is_of_the_account: latest.is_of_the_account,
            is_alone: false,
            restarts: 0,
        };
        Some((Evidence::Failing(failing), failure.since))
    };
    let idle_timer = || {
        let timer = agent.timer.as_ref().filter(|it| !it.skips_idle_runs)?;
        let first = timer.idle_runs.last().filter(|_| timer.idle_runs.len() >= IDLE_RUNS)?;
        let cost: Cost = timer.idle_runs.iter().sum();
        let spends = cost.tokens > 0 || cost.cents > 0 || !is_a_script(agent);
        (spends && !company.has_work(agent))
            .then(|| (Evidence::IdleTimer(timer), began_at(&first.run)))
    };
    let spending = || {
        let spending = spending?;
        let have_stopped =
            agent.timer.as_ref().is_some_and(|it| it.skips_idle_runs) && !company.has_work(agent);
        let runs = spending.runs - if have_stopped { spending.timer_runs } else { 0 };
        let spends = spending.tokens > 0 || spending.cost_cents > 0;
        (spends && runs >= company.settings.loop_runs)
            .then_some((Evidence::Spending(spending), spending.first_at))
    };
    let (evidence, since) = runaway().or_else(failing).or_else(idle_timer).or_else(spending)?;
    Some(Trouble { agent, evidence, since })
}
