//! All that Kiki makes of a company at one moment.

use std::rc::Rc;

use kiki_wit::{agents::Agent, tracker::Issue};

use super::{
    company::Company,
    diagnosis::{Stall, diagnose, troubles_without_issue},
    fixes::Fixes,
    incidents::{Incident, group},
    plan::{Budget, Retest, Turn, retests, schedule},
    records::IssueRecords,
    remedies::fall_back,
    wording::comments,
};
use crate::settings::Mode;

pub struct Assessment<'a> {
    pub stalls: Vec<Rc<Stall<'a>>>,
    /// Ranked.
    pub incidents: Vec<Incident<'a>>,
    /// In their order.
    pub turns: Vec<Turn<'a>>,
    pub retests: Vec<Retest<'a>>,
    /// As it is before any of the turns.
    pub budget: Budget,
}

impl<'a> Assessment<'a> {
    /// The records must have observed the company's issues, and the fixes must have been judged.
    /// `passed_over` issues get no turn.
    pub fn of(
        company: &'a Company<'a>,
        records: &IssueRecords,
        fixes: &Fixes,
        budget: Budget,
        passed_over: &dyn Fn(&Issue) -> bool,
    ) -> Self {
        let stalls = diagnose(company, records);
        let mut incidents = group(company, &stalls, troubles_without_issue(company, records));
        let mut left = budget.clone();
        let turns = schedule(company, records, fixes, &stalls, &mut left, passed_over);
        let retests = retests(company, records, &turns, left);
        if company.settings.mode == Mode::Act {
            let has_a_spare = |agent: &Agent| {
                company.fallbacks.of_agent(&agent.id).any(|it| it.stay.end.is_none())
                    || turns.iter().any(|turn| turn.awaits_a_spare_for(agent))
            };
            incidents.iter_mut().for_each(|incident| incident.leave_to_kiki_if(has_a_spare));
        }
        Self { stalls, incidents, turns, retests, budget }
    }

    /// Begins the fix that a setting asks for with this turn, if it does.
    pub fn begin_fix(
        &self,
        company: &'a Company<'a>,
        turn: &Turn<'a>,
        fixes: &mut Fixes,
    ) -> Option<()> {
        let (rule, stall) = (turn.rule?, turn.stall.as_ref()?);
        let mut incidents = self.incidents.iter();
        let whole = incidents.find(|it| it.own().any(|stall| stall.issue.id == turn.issue.id))?;
        let (incident, remedy) = (Incident::of_one(whole.id.clone(), stall), rule.remedy()?);
        let offer = match turn.spare {
            Some(spare) => fall_back::with(company, &incident, spare.clone()),
            None => remedy.offer(company, &incident)?,
        };
        let comment = comments::fix_by_setting(company, stall, &offer);
        fixes.begin_by_setting(company, &incident, (rule.setting, remedy, offer), comment);
        Some(())
    }

    pub fn incident(&self, id: &str) -> Option<&Incident<'a>> {
        self.incidents.iter().find(|incident| incident.id == id)
    }
}
