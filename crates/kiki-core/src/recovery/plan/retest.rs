//! Probes of an agent whose issues are all on a spare or on their way there. The run is tied to no
//! issue, so it uses the agent's own model and takes no work back.

use kiki_wit::agents::Agent;

use super::{
    budget::{Budget, Share},
    next::probe_at,
    schedule::Turn,
};
use crate::recovery::{
    attempts::{Action, Allowance},
    company::{Company, may_work},
    records::IssueRecords,
};

pub struct Retest<'a> {
    pub agent: &'a Agent,
    pub failure: String,
}

/// Those that are due now, and that fit into what the turns leave of the budget.
pub fn retests<'a>(
    company: &Company<'a>,
    records: &IssueRecords,
    turns: &[Turn],
    mut budget: Budget,
) -> Vec<Retest<'a>> {
    let due = records.failures.iter().filter_map(|(id, failure)| {
        let is_asked = |agent: &&Agent| {
            let falls_back = company.fallbacks.has_fallen_back(&agent.id)
                || turns.iter().any(|turn| turn.awaits_a_spare_for(agent));
            let is_being_tried = agent.running.iter().any(|run| run.issue.is_none());
            falls_back && !is_being_tried && may_work(agent)
        };
        let agents = failure.agents.keys().filter_map(|id| company.agent(id)).filter(is_asked);
        let agents = Vec::from_iter(agents);
        let agent = agents[(failure.probes as usize).checked_rem(agents.len())?];
        let has_an_issue = turns
            .iter()
            .any(|turn| matches!(&turn.action, Action::Probe(it) if it == id) && turn.is_ready);
        let resets_at = failure.latest.get(&agent.id).and_then(|it| it.resets_at);
        let is_due = probe_at(company, failure, resets_at, 0) <= company.now;
        (is_due && !has_an_issue).then(|| Retest { agent, failure: id.clone() })
    });
    let is_affordable = |_: &Retest| {
        let opens_at = budget.opens_at(Allowance::Wakes, Share::Own);
        budget.spend(Allowance::Wakes, Share::Own, opens_at);
        opens_at <= company.now
    };
    due.filter(is_affordable).collect()
}
