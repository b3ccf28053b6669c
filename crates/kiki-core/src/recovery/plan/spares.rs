//! Which entry of `reaper.fallbacks` an issue gets next.

use crate::recovery::{
    company::{Company, began_at, failed_run, overridden},
    diagnosis::Stall,
    fallback::{End, Fallback, Room, Spare},
    records::IssueRecords,
    remedies::fall_back,
};

/// The entries that may still carry the issue on, in their order. Each gets one try for an issue
/// and a failure, and one that has failed for all gets no more.
pub fn untried<'a>(company: &'a Company, records: &IssueRecords, stall: &Stall) -> Vec<&'a Spare> {
    let (issue, owner) = (stall.issue, &stall.trouble.agent.id);
    let tries = company.fallbacks.of_issue(&issue.id).filter(|it| !it.stay.is_past);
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
    let is_left = |spare: &&Spare| {
        let was_tried = |it: &Fallback| it.stay.since.is_some() || it.stay.has_failed();
        let can_run = |id| company.agent(id).is_some_and(|it| records.can_take_work(company, it));
        // A setting has no page, so it cannot hurry a retry or reconcile a run.
        fall_back::target(company, stall, spare).is_some_and(|it| !it.needs_page())
            && spare.stand_in().is_none_or(can_run)
            && !tries.clone().any(|it| it.spare == **spare && was_tried(it))
            && !company
                .fallbacks
                .of_agent(owner)
                .any(|it| it.spare == **spare && it.stay.has_failed_for_all())
    };
    company.fallbacks.spares_for(owner).filter(is_left).collect()
}

/// Shares the spares out within one sweep.
pub struct Spares<'a> {
    company: &'a Company<'a>,
    room: Room,
    /// With the failing agent.
    given: Vec<(&'a str, &'a Spare)>,
}

impl<'a> Spares<'a> {
    pub fn new(company: &'a Company<'a>, room: Room) -> Self {
        Self { company, room, given: Vec::new() }
    }

    /// None while the issue must wait: each stand-in is full, or another issue goes first to show
    /// that the spare works.
    pub fn take(&mut self, stall: &Stall<'a>, untried: &[&'a Spare]) -> Option<&'a Spare> {
        let (company, owner) = (self.company, stall.trouble.agent.id.as_str());
        let spare = untried.iter().copied().find(|spare| !self.room.is_full(spare))?;
        let mut on_it = company.fallbacks.of_agent(owner).filter(|it| it.spare == *spare);
        // A retry would fail for sure, so trying the spare in its place costs no run.
        let is_on_trial = stall.issue.live_run.is_none()
            && !on_it.clone().any(|it| it.is_proven)
            && (on_it.any(|it| it.stay.end.is_none()) || self.given.contains(&(owner, spare)));
        if is_on_trial {
            return None;
        }
        self.given.push((owner, spare));
        self.room.take(spare);
        Some(spare)
    }
}
