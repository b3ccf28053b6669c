//! Which entry of `reaper.fallbacks` an issue gets next.

use crate::recovery::{
    company::{Company, began_at, failed_run, overridden},
    diagnosis::Stall,
    fallback::{End, Fallback, ISSUES_PER_STAND_IN, Spare},
    records::IssueRecords,
    remedies::fall_back,
};

/// The entries that may still carry the issue on, in their order. Each gets one try for an issue
/// and a failure, and one that has failed for all gets no more.
pub fn untried<'a>(company: &'a Company, records: &IssueRecords, stall: &Stall) -> Vec<&'a Spare> {
    let (issue, owner) = (stall.issue, &stall.trouble.agent.id);
    let tries = company.fallbacks_of(&issue.id).iter().filter(|it| !it.stay.is_past);
    let may_be_over = records.may_have_recovered(company, stall.trouble.agent);
    // A person may have chosen the issue's model as the cure, so it must fail on that first.
    let person_at = records.history(&issue.id).map_or(0, |history| history.person_at);
    let has_an_untried_model = overridden(issue, "model").is_some()
        && failed_run(issue).is_none_or(|run| began_at(run) < person_at);
    if may_be_over
        || has_an_untried_model
        || tries.clone().any(|it| it.stay.end == Some(End::Overruled))
    {
        return Vec::new();
    }
    let has_failed = |it: &Fallback| matches!(it.stay.end, Some(End::Failed { .. }));
    let fails_all = |it: &Fallback| matches!(it.stay.end, Some(End::Failed { for_all: true, .. }));
    let is_left = |spare: &&Spare| {
        let was_tried = |it: &Fallback| it.stay.since.is_some() || has_failed(it);
        let can_run = |id| company.agent(id).is_some_and(|it| records.can_take_work(company, it));
        // A setting has no page, so it cannot hurry a retry or reconcile a run.
        fall_back::target(company, stall, spare).is_some_and(|it| !it.needs_page())
            && spare.stand_in().is_none_or(can_run)
            && !tries.clone().any(|it| it.spare == **spare && was_tried(it))
            && !company.fallbacks_for(owner).any(|it| it.spare == **spare && fails_all(it))
    };
    company.spares_for(owner).filter(is_left).collect()
}

/// Shares the spares out within one sweep.
pub struct Spares<'a> {
    company: &'a Company<'a>,
    /// With the failing agent.
    given: Vec<(&'a str, &'a Spare)>,
}

impl<'a> Spares<'a> {
    pub fn new(company: &'a Company<'a>) -> Self {
        Self { company, given: Vec::new() }
    }

    /// None while the issue must wait: each stand-in is full, or another issue goes first to show
    /// that the spare works.
    pub fn take(&mut self, records: &IssueRecords, stall: &Stall<'a>) -> Option<&'a Spare> {
        let (company, owner) = (self.company, stall.trouble.agent.id.as_str());
        let has_room = |spare: &&Spare| {
            let given = self.given.iter().filter(|(_, it)| it == spare).count();
            spare.stand_in().is_none() || company.carried_by(spare) + given < ISSUES_PER_STAND_IN
        };
        let spare = untried(company, records, stall).into_iter().find(has_room)?;
        let mut on_it = company.fallbacks_for(owner).filter(|it| it.spare == *spare);
        // A retry would fail for sure, so trying the spare in its place costs no run.
        let is_on_trial = stall.issue.live_run.is_none()
            && !on_it.clone().any(|it| it.is_proven)
            && (on_it.any(|it| it.stay.end.is_none()) || self.given.contains(&(owner, spare)));
        self.given.extend((!is_on_trial).then_some((owner, spare)));
        (!is_on_trial).then_some(spare)
    }
}
