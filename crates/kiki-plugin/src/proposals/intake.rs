//! How a proposal is checked and filed, and the route that takes one.

use kiki_core::proposals::{Accepted, Refusal, Submission};
use kiki_wit::{
    hooks::{Caller, Request},
    tracker::{self, FiledIssue},
    types::HostError,
};
use serde_json::json;

use super::{
    desk::{self, Desk},
    target::Target,
};
use crate::{
    Failure, Session,
    exchange::{Answer, body, reply},
    failure::CouldNot,
};

/// `POST /proposals`
pub fn propose(session: &Session, request: &Request) -> Answer {
    let mut desk = Desk::open_for_route(session)?;
    let po = desk.po_agent()?;
    if !matches!(&request.caller, Caller::Agent(caller) if caller.id == po.id) {
        return Err(Failure::new(403, format!("Only the PO agent, {}, may propose.", po.name)));
    }
    let submission = body::<Submission>(request).map_err(|failure| {
        Failure::new(
            400,
            format!("{failure} Send title and rationale as text, and paths as a list."),
        )
    })?;
    let (submission, target) = (submission.tidy()?, desk.target()?);
    let marked = desk.read_marked()?;
    // A proposal that a person has just moved no longer takes up room.
    desk::follow(&mut desk.ledger, session.now, &|each| each.is_pending())?;
    let accepted = desk.check(submission, &target, &marked)??;
    let draft = accepted.draft(&target.project.id);
    let issue = desk.file(accepted, || tracker::create(&draft))?.map_err(|failure| {
        Failure::new(503, format!("{failure} Submit it again: Kiki never files it twice."))
    })?;
    let room = desk.ledger.room(desk.settings.max_open);
    // The issue exists, so the agent must hear so. The next job makes up for a failed save.
    let _ = desk.close();
    reply(201, &json!({ "issueId": issue.id, "identifier": issue.identifier, "room": room }))
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let status = if matches!(refusal, Refusal::Mend(_)) { 422 } else { 409 };
        Self::new(status, refusal.to_string())
    }
}

impl Desk<'_> {
    pub(super) fn check(
        &mut self,
        submission: Submission,
        target: &Target,
        marked: &[FiledIssue],
    ) -> Result<Result<Accepted, Refusal>, Failure> {
        let real = target.real_paths(&submission.paths)?;
        Ok(submission.accept(target.seen(real.as_deref()), marked).and_then(|accepted| {
            // An earlier try that left no issue must not keep its own retry out.
            self.ledger.drop_filing(&accepted.mark);
            match self.ledger.room(self.settings.max_open) {
                0 => Err(Refusal::Full(self.settings.max_open)),
                _ => Ok(accepted),
            }
        }))
    }

    /// The outer error is the store's, and means that nothing was filed.
    pub(super) fn file(
        &mut self,
        accepted: Accepted,
        write: impl FnOnce() -> Result<FiledIssue, HostError>,
    ) -> Result<Result<FiledIssue, Failure>, Failure> {
        let mark = accepted.mark.clone();
        self.ledger.begin_filing(accepted, self.session.now);
        self.ledger.save()?;
        let written = write();
        match &written {
            Ok(issue) => self.ledger.finish_filings(std::slice::from_ref(issue), self.session.now),
            Err(HostError::OutcomeUnknown(_)) => {}
            Err(_) => {
                self.ledger.drop_filing(&mark);
                self.ledger.save()?;
            }
        }
        Ok(written.could_not("file the proposal"))
    }
}
