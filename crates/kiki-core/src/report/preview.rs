//! What `act` would do about today's stalls in the next hour.

use super::views::{issue_ref, shown_time, step};
use crate::{
    api::recovery::{Choice, PlannedStep, Preview},
    names::name,
    recovery::{
        Assessment, Company,
        attempts::Allowance,
        plan::{RULES, Turn},
    },
    time::{HOUR, iso},
};

const STEPS_NAMED: usize = 20;

pub fn preview(
    company: &Company,
    Assessment { stalls, incidents, turns, .. }: &Assessment,
) -> Preview {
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
    let choices = RULES.iter().map(|rule| {
        let fitting = stalls.iter().filter(|stall| (rule.fits)(company, stall));
        let issues = fitting.clone().take(3).map(|stall| issue_ref(stall.issue)).collect();
        Choice { setting: rule.setting, issue_count: fitting.count(), issues }
    });
    Preview {
        wakes: spending(Allowance::Wakes),
        warnings: spending(Allowance::Warnings),
        escalations: spending(Allowance::Escalations),
        incidents: incidents.len(),
        choices: choices.collect(),
        steps: steps.take(STEPS_NAMED).collect(),
    }
}
