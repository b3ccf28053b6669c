//! What `act` would do in the next hour. Sweeps are planned as ever, and their turns are only noted.
//! No agent answers, each failure lasts, and each fix works.

use std::collections::BTreeSet;

use kiki_wit::{
    agents::Agent,
    tracker::{Party, Status},
};

use super::views::{issue_ref, step};
use crate::{
    api::recovery::{Choice, IssueRef, PlannedStep, Preview, Step},
    names::name,
    recovery::{
        Assessment, Company, Listing,
        attempts::{Action, Allowance, Attempt, Attempts, Outcome},
        fixes::Fixes,
        plan::{RULES, Turn, resets_to_todo},
        results::Subject,
    },
    time::{HOUR, Instant, MINUTE, iso},
};

const STEPS_NAMED: usize = 200;
/// With nothing planned, a company is looked at again after a minute for each so many issues.
const ISSUES_FOR_A_MINUTE: usize = 200;

pub struct Rehearsal {
    start: Instant,
    preview: Preview,
    incidents: BTreeSet<String>,
    /// What the latest sweep would change in Paperclip.
    moves: Vec<Move>,
}

struct Move {
    issue: String,
    lead: Option<String>,
    resets: bool,
}

impl Rehearsal {
    pub fn new(start: Instant) -> Self {
        Self { start, preview: Preview::default(), incidents: BTreeSet::new(), moves: Vec::new() }
    }

    /// Notes one sweep's turns as taken. Returns the time of the next sweep, if it is in the hour.
    pub fn sweep<'a>(
        &mut self,
        company: &'a Company<'a>,
        assessment: &Assessment<'a>,
        attempts: &mut Attempts,
        fixes: &mut Fixes,
    ) -> Option<Instant> {
        let (now, before) = (company.now, attempts.last_number);
        if now == self.start {
            self.preview.choices = choices(company, assessment);
        }
        let reported = assessment.incidents.iter().filter(|it| !it.is_left_to_kiki);
        self.incidents.extend(reported.map(|it| it.id.clone()));
        for turn in assessment.turns.iter().filter(|turn| turn.is_now(now)) {
            if let Action::Fix { .. } = turn.action {
                assessment.begin_fix(company, turn, fixes);
                fixes.suppose_it_works(now, &turn.issue.id);
            }
            self.take(company, turn, attempts);
        }
        for retest in &assessment.retests {
            let probe = Action::Probe(retest.failure.clone());
            self.spend(attempts, now, Subject::default(), retest.agent, probe);
            self.list(now, IssueRef::default(), retest.agent, Step::Probe, probe_of(retest.agent));
        }

        let planned = assessment.turns.iter().map(|turn| turn.at).filter(|at| *at > now).min();
        let rest = (company.issues().len() / ISSUES_FOR_A_MINUTE).min(10) as i64 * MINUTE;
        let wait = match attempts.last_number == before {
            true => planned.map_or(rest, |at| rest.min(at - now)),
            false => 0,
        };
        let next = now + ((wait + MINUTE - 1) / MINUTE).max(1) * MINUTE;
        (next - self.start < HOUR).then_some(next)
    }

    fn take(&mut self, company: &Company, turn: &Turn, attempts: &mut Attempts) {
        let (now, issue) = (company.now, turn.issue);
        let at_fault = turn.stall.as_ref().map(|stall| stall.trouble.agent);
        let Some(agent) = at_fault.or(company.assignee(issue)) else { return };
        self.spend(attempts, now, issue.into(), agent, turn.action.clone());
        let mut lead = None;
        if let Action::Escalate(to) = &turn.action {
            lead = to.as_ref().and_then(|id| company.agent(id));
            let resets = resets_to_todo(company, issue);
            self.moves.push(Move { issue: issue.id.clone(), lead: to.clone(), resets });
        }
        if let Some(lead) = lead {
            self.spend(attempts, now, issue.into(), lead, Action::HandOver);
        }
        let warning = (turn.action == Action::Warn).then_some(Step::Warn);
        let Some(step) = step(turn).or(warning) else { return };
        let who = name(agent);
        let text = match step {
            Step::Remind => format!("Remind {who}"),
            Step::Escalate => match lead {
                Some(lead) => format!("Hand it from {who} to {}", name(lead)),
                None => format!("Ask a person, as {who} has not moved it"),
            },
            Step::Probe => probe_of(agent),
            Step::Restart => format!("Restart {who}"),
            Step::Brake => "Stop the loop".into(),
            Step::FreshSession => format!("Restart {who} in a fresh session"),
            Step::FallBack => {
                let spare = turn.spare.map(|spare| spare.name(company.agents));
                format!("Carry it on with {}", spare.unwrap_or_default())
            }
            Step::Warn => "Comment that its status has not changed for long".into(),
        };
        self.list(now, issue_ref(issue), agent, step, text);
    }

    fn spend(
        &mut self,
        attempts: &mut Attempts,
        now: Instant,
        subject: Subject,
        agent: &Agent,
        action: Action,
    ) {
        match action.allowance() {
            Allowance::Wakes => self.preview.wakes += 1,
            Allowance::Warnings => self.preview.warnings += 1,
            Allowance::Escalations => self.preview.escalations += 1,
            Allowance::Changes => self.preview.changes += 1,
        }
        attempts.begin(Attempt::new(now, subject, &agent.id, None, action, String::new()));
        attempts.finish(Outcome::Done(None));
    }

    fn list(&mut self, at: Instant, issue: IssueRef, agent: &Agent, step: Step, text: String) {
        self.preview.step_count += 1;
        if self.preview.steps.len() < STEPS_NAMED {
            let (agent_name, at) = (name(agent), iso(at));
            self.preview.steps.push(PlannedStep { issue, agent_name, step, text, at });
        }
    }

    /// Makes the listing what Paperclip would show after the sweep at this time.
    pub fn change(&mut self, now: Instant, listing: &mut Listing) {
        for Move { issue, lead, resets } in self.moves.drain(..) {
            let Some(issue) = listing.issues.iter_mut().find(|it| it.id == issue) else { continue };
            issue.assignee = lead.map(Party::Agent).or(issue.assignee.take());
            if resets {
                (issue.status, issue.updated_at) = (Status::Todo, now);
                issue.status_version += 1;
            }
        }
    }

    pub fn preview(self) -> Preview {
        Preview { now: iso(self.start), incidents: self.incidents.len(), ..self.preview }
    }
}

fn probe_of(agent: &Agent) -> String {
    format!("Wake {} to see if the failure is over", name(agent))
}

fn choices(company: &Company, assessment: &Assessment) -> Vec<Choice> {
    let choices = RULES.iter().map(|rule| {
        let fitting = assessment.stalls.iter().filter(|stall| (rule.fits)(company, stall));
        let issues = fitting.clone().take(3).map(|stall| issue_ref(stall.issue)).collect();
        Choice { setting: rule.setting, issue_count: fitting.count(), issues }
    });
    choices.collect()
}
