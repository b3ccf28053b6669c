//! All that Kiki makes of a company at one moment.

use std::rc::Rc;

use kiki_wit::tracker::Issue;

use super::{
    company::Company,
    diagnosis::{Stall, diagnose, troubles_without_issue},
    fixes::Fixes,
    incidents::{Incident, group},
    plan::{Budget, Turn, schedule},
    records::IssueRecords,
};

pub struct Assessment<'a> {
    pub stalls: Vec<Rc<Stall<'a>>>,
    /// Ranked.
    pub incidents: Vec<Incident<'a>>,
    /// In their order.
    pub turns: Vec<Turn<'a>>,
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
        let incidents = group(company, &stalls, troubles_without_issue(company, records));
        let turns = schedule(company, records, fixes, &stalls, budget.clone(), passed_over);
        Self { stalls, incidents, turns, budget }
    }

    pub fn incident(&self, id: &str) -> Option<&Incident<'a>> {
        self.incidents.iter().find(|incident| incident.id == id)
    }
}
