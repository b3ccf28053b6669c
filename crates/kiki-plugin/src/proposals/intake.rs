//! How a proposal gets in: through the route, or as an issue that the PO agent created itself.

use kiki_core::proposals::{
    Accepted, Refusal, Submission,
    adoption::{self, Mentions},
};
use kiki_wit::{
    hooks::{Caller, Request},
    tracker::{self, FiledIssue, Origin, Patch},
    types::HostError,
};
use serde_json::json;

use super::{Desk, target::Target};
use crate::{
    Failure, Session,
    exchange::{Answer, body, reply},
    failure::Attempt,
};

/// Far more than an analysis has room for.
const MOST_CANDIDATES: usize = 20;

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
    desk.follow_issues()?;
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
    /// Every proposal ever filed. Reading them also settles filings that got no answer.
    pub(super) fn read_marked(&mut self) -> Result<Vec<FiledIssue>, Failure> {
        let marked = tracker::filed_issues(&Origin::Marked).could_not("list earlier proposals")?;
        self.ledger.finish_filings(&marked, self.session.now);
        Ok(marked)
    }

    /// Returns why each of the run's other unassigned backlog issues was left as it is.
    pub(super) fn adopt(&mut self, run: &str) -> Result<Vec<String>, Failure> {
        let origin = Origin::Run(run.to_owned());
        let mut created = tracker::filed_issues(&origin).could_not("list the PO agent's issues")?;
        created.retain(adoption::is_candidate);
        let mut left = Vec::new();
        for issue in created.into_iter().take(MOST_CANDIDATES) {
            let identifier = issue.identifier.clone();
            if let Err(refusal) = self.adopt_issue(issue)? {
                left.push(format!("{identifier}: {refusal}"));
            }
        }
        Ok(left)
    }

    fn adopt_issue(&mut self, issue: FiledIssue) -> Result<Result<(), Refusal>, Failure> {
        let (target, marked) = (self.target()?, self.read_marked()?);
        if issue.project.as_ref().is_some_and(|project| *project != target.project.id) {
            return Ok(Err(Refusal::Mend(vec!["It belongs to another project.".into()])));
        }
        let mentions = Mentions::of(&issue);
        let real = target.real_paths(&mentions.possible)?;
        let checked = match mentions.into_submission(&issue, &real).tidy() {
            Ok(submission) => self.check(submission, &target, &marked)?,
            Err(refusal) => Err(refusal),
        };
        let Ok(accepted) = checked else { return Ok(checked.map(drop)) };
        let (project, mark) = (Some(target.project.id), Some(accepted.mark.clone()));
        let patch = Patch { status: None, assignee: None, project, mark: mark.clone() };
        let write =
            || tracker::update(&issue.id, &patch).map(|_| FiledIssue { mark, ..issue.clone() });
        self.file(accepted, write)?.map(|_| Ok(()))
    }

    fn check(
        &mut self,
        submission: Submission,
        target: &Target,
        marked: &[FiledIssue],
    ) -> Result<Result<Accepted, Refusal>, Failure> {
        let real = target.real_paths(&submission.paths)?;
        Ok(submission.accept(&target.workspace, &real, marked).and_then(|accepted| {
            // An earlier try that left no issue must not keep its own retry out.
            self.ledger.drop_filing(&accepted.mark);
            match self.ledger.room(self.settings.max_open) {
                0 => Err(Refusal::Full(self.settings.max_open)),
                _ => Ok(accepted),
            }
        }))
    }

    /// The outer error is the store's, and means that nothing was filed.
    fn file(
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
