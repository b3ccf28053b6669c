//! Taking as proposals what the PO agent wrote in Paperclip itself.

use kiki_core::{
    errand::{ErrandIssue, NotAdopted},
    proposals::{
        Accepted, Mentions, Refusal,
        adoption::{self, Written},
    },
    text::one_line,
};
use kiki_wit::{
    proposing,
    tracker::{self, FiledIssue, Origin, Patch},
};

use super::{desk::Desk, target::Target};
use crate::{Failure, failure::CouldNot};

/// Far more than an analysis has room for.
const MOST_OFFERS: usize = 20;

type Adopted = Result<Result<(), Refusal>, Failure>;

impl Desk<'_> {
    /// Adopts the unassigned backlog issues of an invoked run, and returns those that it left.
    pub(super) fn adopt_from_run(&mut self, run: &str) -> Result<Vec<NotAdopted>, Failure> {
        let origin = Origin::Run(run.to_owned());
        let created = tracker::filed_issues(&origin).could_not("list the PO agent's issues")?;
        let mut left = Vec::new();
        for issue in created.iter().filter(|it| adoption::is_candidate(it)).take(MOST_OFFERS) {
            left.extend(self.adopt_issue(issue)?.err().map(|why| left_as_is(issue, why)));
        }
        Ok(left)
    }

    /// Adopts what is offered on the analysis issue, and returns what it left.
    pub(super) fn adopt_from_issue(
        &mut self,
        analysis: &ErrandIssue,
    ) -> Result<Vec<NotAdopted>, Failure> {
        let is_settled = |offer: &String| analysis.settled_offers.contains(offer);
        let room = MOST_OFFERS.saturating_sub(analysis.settled_offers.len());
        let mut subs = proposing::sub_issues(&analysis.id).could_not("list the sub-issues")?;
        subs.retain(|sub| sub.issue.mark.is_none() && !is_settled(&sub.issue.id));
        let mut left = Vec::new();
        for sub in subs.iter().take(room) {
            let adopted = match adoption::objection(sub, &analysis.to.agent) {
                Some(why) => Err(Refusal::Mend(vec![why.into()])),
                None => self.adopt_issue(&sub.issue)?,
            };
            left.extend(adopted.err().map(|why| left_as_is(&sub.issue, why)));
        }
        if !analysis.to.answers_in_comments {
            return Ok(left);
        }
        let comments = proposing::comments_by(&analysis.id, &analysis.to.agent);
        let comments = comments.could_not("read the PO agent's comments")?;
        let written = comments.iter().flat_map(adoption::written_in);
        for offer in written.filter(|it| !is_settled(&it.place)).take(room) {
            if let Err(why) = self.file_written(&offer)? {
                let line = format!("{:?}: {why}", one_line(&offer.title, 80));
                left.push(NotAdopted {
                    offer: offer.place,
                    issue: Some(analysis.id.clone()),
                    line,
                });
            }
        }
        Ok(left)
    }

    fn adopt_issue(&mut self, issue: &FiledIssue) -> Adopted {
        let target = self.target()?;
        if issue.project.as_ref().is_some_and(|project| *project != target.project.id) {
            return Ok(Err(Refusal::Mend(vec!["It belongs to another project.".into()])));
        }
        let accepted = match self.check_prose(&issue.title, &issue.description, &target)? {
            Ok(accepted) => accepted,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let (project, mark) = (Some(target.project.id), Some(accepted.mark.clone()));
        let patch = Patch { status: None, assignee: None, project, mark: mark.clone() };
        let write =
            || tracker::update(&issue.id, &patch).map(|_| FiledIssue { mark, ..issue.clone() });
        self.file(accepted, write)??;
        Ok(Ok(()))
    }

    fn file_written(&mut self, offer: &Written) -> Adopted {
        let target = self.target()?;
        let accepted = match self.check_prose(&offer.title, &offer.description, &target)? {
            Ok(accepted) => accepted,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let draft = accepted.draft(&target.project.id);
        self.file(accepted, || tracker::create(&draft))??;
        self.ledger.analysis.iter_mut().for_each(|analysis| analysis.take(&offer.place));
        Ok(Ok(()))
    }

    fn check_prose(
        &mut self,
        title: &str,
        description: &str,
        target: &Target,
    ) -> Result<Result<Accepted, Refusal>, Failure> {
        let marked = self.read_marked()?;
        let mentions = Mentions::of(description);
        let real = target.real_paths(&mentions.words)?;
        match mentions.into_submission(title, description, target.seen(real.as_deref())) {
            Ok(submission) => self.check(submission, target, &marked),
            Err(refusal) => Ok(Err(refusal)),
        }
    }
}

fn left_as_is(issue: &FiledIssue, why: Refusal) -> NotAdopted {
    let line = format!("{} {:?}: {why}", issue.identifier, one_line(&issue.title, 80));
    NotAdopted { offer: issue.id.clone(), issue: Some(issue.id.clone()), line }
}
