//! Puts everything that is due in a fair order, and gives each its time within the budget.

use std::{collections::BTreeMap, rc::Rc};

use kiki_wit::{agents::Agent, tracker::Issue, types::RunState};

use super::{
    automatic::{Cure, Rule, rule_for},
    budget::{Budget, Share},
    lead::Leads,
    next::{needs_warning, next_action},
    spares::Spares,
};
use crate::{
    recovery::{
        attempts::{Action, Allowance},
        company::{ById, Company, failed_run},
        diagnosis::{Evidence, Stall},
        fallback::Spare,
        fixes::{Due, Fixes},
        records::IssueRecords,
        remedies::Remedy,
    },
    time::{DAY, HOUR, Instant},
};

/// One action, and when it will be taken.
pub struct Turn<'a> {
    pub issue: &'a Issue,
    pub stall: Option<Rc<Stall<'a>>>,
    pub action: Action,
    /// The rule whose fix it begins.
    pub rule: Option<&'static Rule>,
    /// What that fix carries the issue on with.
    pub spare: Option<&'a Spare>,
    /// Those that it can choose from.
    untried: Vec<&'a Spare>,
    /// It puts on the brake.
    pub stops: bool,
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

    pub fn awaits_a_spare_for(&self, agent: &Agent) -> bool {
        self.falls_back() && self.stall.as_ref().is_some_and(|it| it.trouble.agent.id == agent.id)
    }

    fn falls_back(&self) -> bool {
        self.rule.is_some_and(|rule| rule.cure == Cure::Spares)
    }

    fn share(&self) -> Share {
        match self.lane {
            Lane::Asked if self.action.is_by_person() => Share::People,
            Lane::Asked | Lane::Fresh => Share::Own,
            Lane::Crowd | Lane::Old => Share::Backlog,
        }
    }
}

/// Every next action, in the order of their turns, which spend the budget.
pub fn schedule<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    fixes: &Fixes,
    stalls: &[Rc<Stall<'a>>],
    budget: &mut Budget,
    passed_over: &dyn Fn(&Issue) -> bool,
) -> Vec<Turn<'a>> {
    let mut room = company.fallbacks.room();
    let mut turns = wanted(company, records, fixes.due(company, records, &mut room), stalls);
    turns.retain(|turn| !passed_over(turn.issue));
    keep_one_probe_each(records, stalls, &mut turns);
    move_a_crowd_back(company, &mut turns);
    turns.sort_by_key(|turn| {
        let Turn { issue, stall, .. } = turn;
        // Kiki acts on no first guess, so an issue whose history is unread would waste its turn.
        let is_a_guess = stall.as_ref().is_some_and(|stall| !stall.examined);
        let waiting_since = stall.as_ref().map_or(company.now, |stall| stall.due_at);
        // A reminder should be the last thing that its agent reads.
        let last = turn.action != Action::Warn;
        (turn.lane, is_a_guess, issue.priority, waiting_since, issue.created_at, &issue.id, last)
    });

    let (mut leads, mut spares) = (Leads::new(company, records), Spares::new(company, room));
    for lane in turns.chunk_by_mut(|earlier, later| earlier.lane == later.lane) {
        for turn in lane.iter_mut().filter(|turn| turn.is_ready && turn.falls_back()) {
            turn.spare = turn.stall.as_ref().and_then(|stall| spares.take(stall, &turn.untried));
            turn.is_ready = turn.spare.is_some();
        }
        for turn in lane.iter_mut().filter(|turn| turn.is_ready) {
            let stall = turn.stall.as_ref().filter(|_| turn.action == Action::Escalate(None));
            let lead = stall.and_then(|stall| leads.for_stall(records, stall).ok());
            let needs = [Some(turn.action.allowance()), lead.map(|_| Allowance::Wakes)];
            let needs = needs.into_iter().flatten();
            for allowance in needs.clone() {
                turn.at = turn.at.max(budget.opens_at(allowance, turn.share()));
                turn.held_back |= budget.hour_opens_at(allowance, turn.share()) > company.now;
            }
            needs.for_each(|allowance| budget.spend(allowance, turn.share(), turn.at));
            if let Some(lead) = lead {
                leads.give(lead);
                turn.action = Action::Escalate(Some(lead.id.clone()));
            }
        }
        for turn in lane.iter_mut().filter(|turn| !turn.is_ready) {
            turn.at = turn.at.max(budget.hour_opens_at(turn.action.allowance(), turn.share()));
        }
    }
    turns
}

fn wanted<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    tasks: Vec<Due<'a>>,
    stalls: &[Rc<Stall<'a>>],
) -> Vec<Turn<'a>> {
    let stalls: ById<&str, &Rc<Stall>> = stalls.iter().map(|it| (&*it.issue.id, it)).collect();
    let turn = |issue: &'a Issue, action, due_at: Instant, lane| Turn {
        issue,
        stall: stalls.get(issue.id.as_str()).copied().cloned(),
        action,
        rule: None,
        spare: None,
        untried: Vec::new(),
        stops: false,
        due_at,
        at: due_at.max(company.now),
        is_ready: due_at <= company.now,
        held_back: false,
        lane,
    };
    let tasks = tasks.into_iter().map(|due| {
        let action = Action::Fix { wakes: due.wakes, by_person: due.by_person, setting: None };
        let lane = if due.goes_first { Lane::Asked } else { Lane::Crowd };
        Turn { stops: due.stops, ..turn(due.issue, action, company.now, lane) }
    });
    let mut turns: Vec<_> = tasks.collect();
    for issue in company.issues() {
        if company.is_being_fixed(&issue.id) {
            continue;
        }
        let shared = stalls.get(issue.id.as_str());
        let stall = shared.map(|stall| stall.as_ref());
        let age = |since: Instant| if company.now - since >= DAY { Lane::Old } else { Lane::Fresh };
        let lane = stall.map_or(Lane::Fresh, |stall| age(stall.trouble.since));
        let next = stall.and_then(|stall| next_action(company, records, stall));
        // An escalation may end the stage.
        let escalates = matches!(next, Some((Action::Escalate(_), at)) if at <= company.now);
        if !escalates && needs_warning(company, records, issue, stall) {
            turns.push(turn(issue, Action::Warn, company.now, lane));
        }
        turns.extend(match (shared.and_then(|stall| rule_for(company, records, stall)), next) {
            (Some((rule, at, untried)), _) => {
                let stops = rule.remedy() == Some(Remedy::Brake);
                let setting = Some(rule.setting.into());
                let action = Action::Fix { wakes: !stops, by_person: false, setting };
                // An agent's whole backlog may follow the issue that failed to a spare.
                let follows = rule.cure == Cure::Spares && failed_run(issue).is_none();
                let turn = turn(issue, action, at, if follows { Lane::Crowd } else { Lane::Asked });
                // A run that is under way may show that no fix is needed.
                let is_idle = issue.live_run.iter().all(|run| run.state == RunState::Scheduled);
                let is_ready = turn.is_ready && (stops || is_idle);
                Some(Turn { rule: Some(rule), untried, stops, is_ready, ..turn })
            }
            // One probe speaks for all the work that a failure holds up, however old.
            (_, Some((action @ Action::Probe(_), at))) => {
                Some(turn(issue, action, at, Lane::Fresh))
            }
            (_, Some((action, at))) => {
                let turn = turn(issue, action, at, lane);
                Some(Turn { is_ready: turn.is_ready && issue.live_run.is_none(), ..turn })
            }
            (None, None) => None,
        });
    }
    turns
}

/// A failure gets one probe, and none while a run of its work is live or scheduled. Its agents
/// take turns, so that one agent's own fault cannot keep it open.
fn keep_one_probe_each(records: &IssueRecords, stalls: &[Rc<Stall>], turns: &mut [Turn]) {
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
        let agent = |turn: &Turn| turn.stall.as_ref().map(|stall| stall.trouble.agent.id.clone());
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
        let is_first = turn.stall.as_ref().is_some_and(|stall| stall.reminders.is_none());
        let is_new = turn.action == Action::Remind && is_first && company.now - turn.due_at < HOUR;
        if !is_new && !matches!(turn.action, Action::Probe(_)) {
            turn.lane = Lane::Crowd;
        }
    }
}
