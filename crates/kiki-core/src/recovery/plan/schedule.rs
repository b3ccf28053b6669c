//! Puts everything that is due in a fair order, and gives each its time within the budget.

use std::collections::BTreeMap;

use kiki_wit::tracker::Issue;

use super::{
    budget::Budget,
    lead::Leads,
    next::{needs_warning, next_action},
};
use crate::{
    recovery::{
        attempts::{Action, Allowance},
        company::{ById, Company},
        diagnosis::{Evidence, Stall},
        fix::FixPhase,
        records::IssueRecords,
    },
    time::{DAY, HOUR, Instant},
};

/// One action, and when it will be taken.
pub struct Turn<'a> {
    pub issue: &'a Issue,
    pub stall: Option<&'a Stall<'a>>,
    pub action: Action,
    /// The earliest time for it, were there no budget.
    pub due_at: Instant,
    pub at: Instant,
    /// It is due, and its issue has no live run.
    pub is_ready: bool,
    /// The hourly limit makes it wait.
    pub held_back: bool,
    lane: Lane,
}

/// Who goes first. The last two may not use the whole hourly budget.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    Asked,
    Fresh,
    /// One of more than the budget can serve in two hours, or the rest of a large remedy.
    Crowd,
    /// Stalled for over a day.
    Old,
}

impl Turn<'_> {
    pub fn is_now(&self, now: Instant) -> bool {
        self.is_ready && self.at <= now
    }

    fn is_backlog(&self) -> bool {
        self.lane >= Lane::Crowd
    }
}

/// Every next action, in the order of their turns. `passed_over` issues get none in this sweep.
pub fn schedule<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    stalls: &'a [Stall<'a>],
    mut budget: Budget,
    passed_over: impl Fn(&Issue) -> bool,
) -> Vec<Turn<'a>> {
    let mut turns = wanted(company, records, stalls);
    turns.retain(|turn| !passed_over(turn.issue));
    keep_one_probe_each(records, stalls, &mut turns);
    move_a_crowd_back(company, &mut turns);
    turns.sort_by_key(|turn| {
        let Turn { issue, stall, .. } = turn;
        let waiting_since = stall.map_or(company.now, |stall| stall.due_at);
        // A reminder should be the last thing that its agent reads.
        let last = turn.action != Action::Warn;
        (turn.lane, issue.priority, waiting_since, issue.created_at, &issue.id, last)
    });

    let mut leads = Leads::new(company, records);
    for lane in turns.chunk_by_mut(|earlier, later| earlier.lane == later.lane) {
        for turn in lane.iter_mut().filter(|turn| turn.is_ready) {
            let stall = turn.stall.filter(|_| turn.action == Action::Escalate(None));
            let lead = stall.and_then(|stall| leads.for_stall(records, stall).ok());
            let needs = [Some(turn.action.allowance()), lead.map(|_| Allowance::Wakes)];
            let needs = needs.into_iter().flatten();
            for allowance in needs.clone() {
                turn.at = turn.at.max(budget.opens_at(allowance, turn.is_backlog()));
                turn.held_back |= budget.hour_opens_at(allowance, turn.is_backlog()) > company.now;
            }
            needs.for_each(|allowance| budget.spend(allowance, turn.at));
            if let Some(lead) = lead {
                leads.give(lead);
                turn.action = Action::Escalate(Some(lead.id.clone()));
            }
        }
        for turn in lane.iter_mut().filter(|turn| !turn.is_ready) {
            turn.at = turn.at.max(budget.hour_opens_at(turn.action.allowance(), turn.is_backlog()));
        }
    }
    turns
}

fn wanted<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    stalls: &'a [Stall<'a>],
) -> Vec<Turn<'a>> {
    let stalls: ById<&str, &Stall> = stalls.iter().map(|it| (it.issue.id.as_str(), it)).collect();
    let mut turns = Vec::new();
    for issue in company.issues() {
        let stall = stalls.get(issue.id.as_str()).copied();
        let age = |since: Instant| if company.now - since >= DAY { Lane::Old } else { Lane::Fresh };
        let lane = stall.map_or(Lane::Fresh, |stall| age(stall.trouble.since));
        let mut want = |action, due_at: Instant, may_start: bool, lane| {
            let (at, is_ready) = (due_at.max(company.now), may_start && due_at <= company.now);
            turns.push(Turn { issue, stall, action, due_at, at, is_ready, held_back: false, lane });
        };
        let fix = company.fixes.get(&issue.id).filter(|fix| fix.is_at_work());
        if let Some(fix) = fix {
            if let FixPhase::Due { wakes, goes_first } = fix.phase {
                let action = Action::Remedy { remedy: fix.press.remedy, wakes };
                want(action, company.now, true, if goes_first { Lane::Asked } else { Lane::Crowd });
            }
            continue;
        }
        let next = stall.and_then(|stall| next_action(company, records, stall));
        // An escalation may end the stage.
        let escalates = matches!(next, Some((Action::Escalate(_), at)) if at <= company.now);
        if !escalates && needs_warning(company, records, issue, stall) {
            want(Action::Warn, company.now, true, lane);
        }
        match next {
            Some((Action::Brake, at)) => want(Action::Brake, at, true, Lane::Asked),
            // One probe speaks for all the work that a failure holds up, however old.
            Some((action @ Action::Probe(_), at)) => want(action, at, true, Lane::Fresh),
            Some((action, at)) => want(action, at, issue.live_run.is_none(), lane),
            None => {}
        }
    }
    turns
}

/// A failure gets one probe, and none while a run of its work is live or scheduled. Its agents
/// take turns, so that one agent's own fault cannot keep it open.
fn keep_one_probe_each(records: &IssueRecords, stalls: &[Stall], turns: &mut Vec<Turn>) {
    let mut probes = BTreeMap::<String, Vec<&mut Turn>>::new();
    for turn in turns.iter_mut() {
        if let Action::Probe(failure) = &turn.action {
            probes.entry(failure.clone()).or_default().push(turn);
        }
    }
    for (id, mut candidates) in probes {
        let is_being_tried = stalls.iter().any(|stall| {
            stall.issue.live_run.is_some()
                && matches!(stall.evidence(), Evidence::Failing(it) if it.id == id && !it.is_cured)
        });
        let agent = |turn: &Turn| turn.stall.map(|stall| stall.trouble.agent.id.clone());
        let mut agents: Vec<_> =
            candidates.iter().filter(|it| it.is_ready).map(|it| agent(it)).collect();
        agents.sort_unstable();
        agents.dedup();
        let sent = records.failures.get(&id).map_or(0, |failure| failure.probes as usize);
        let in_turn = sent.checked_rem(agents.len()).map(|at| &agents[at]);
        let woken_at = |turn: &Turn| records.history(&turn.issue.id).map_or(0, |it| it.woken_at);
        candidates.sort_by_cached_key(|turn| {
            (!turn.is_ready, Some(&agent(turn)) != in_turn, woken_at(turn), turn.issue.created_at)
        });
        for (place, turn) in candidates.into_iter().enumerate() {
            turn.is_ready &= place == 0 && !is_being_tried;
        }
    }
}

/// Of a crowd of young stalls, only those that have just fallen due for a first wake are fresh.
fn move_a_crowd_back(company: &Company, turns: &mut [Turn]) {
    let is_queued =
        |turn: &Turn| turn.lane == Lane::Fresh && turn.is_ready && turn.action != Action::Warn;
    if turns.iter().filter(|it| is_queued(it)).count()
        <= 2 * company.settings.wakes_per_hour as usize
    {
        return;
    }
    for turn in turns.iter_mut().filter(|turn| turn.lane == Lane::Fresh) {
        let is_first = turn.stall.is_some_and(|stall| stall.reminders.is_none());
        let is_new = turn.action == Action::Remind && is_first && company.now - turn.due_at < HOUR;
        if !is_new && !matches!(turn.action, Action::Probe(_)) {
            turn.lane = Lane::Crowd;
        }
    }
}
