//! What `act` would do about today's stalls in the next hour.

use super::views::{issue_ref, shown_time, step};
use crate::{
    api::recovery::{PlannedStep, Preview},
    names::name,
    recovery::{Company, attempts::Allowance, plan::Turn},
    time::{HOUR, iso},
};

const STEPS_NAMED: usize = 20;

pub fn preview(company: &Company, turns: &[Turn], incidents: usize) -> Preview {
    let will_happen =
        |turn: &&Turn| turn.at - company.now < HOUR && (turn.is_ready || turn.due_at > company.now);
    let mut soon: Vec<_> = turns.iter().filter(will_happen).collect();
    soon.sort_by_key(|turn| turn.at);
    let spending = |allowance| {
        let turns = soon.iter().filter(|turn| turn.action.allowance() == allowance);
        turns.count().min(company.settings.wakes_per_hour as usize)
    };
    let steps = soon.iter().filter_map(|turn| {
        Some(PlannedStep {
            issue: issue_ref(turn.issue),
            agent_name: company.assignee(turn.issue).map(name).unwrap_or_default(),
            step: step(turn)?,
            at: iso(shown_time(company.now, turn)),
        })
    });
    Preview {
        wakes: spending(Allowance::Wakes),
        warnings: spending(Allowance::Warnings),
        escalations: spending(Allowance::Escalations),
        incidents,
        steps: steps.take(STEPS_NAMED).collect(),
    }
}
