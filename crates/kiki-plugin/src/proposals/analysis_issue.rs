//! The issue through which Kiki asks for proposals. Paperclip reruns a plugin's issue for as long as
//! it is open, so following and closing it needs no setting.

use kiki_core::{
    proposals::{Ledger, analysis::Phase},
    time::Instant,
};
use kiki_wit::{
    proposing,
    tracker::{self, Patch},
};

use crate::{Failure, failure::CouldNot, store::Stored};

/// Catches up with the latest analysis's issue, and closes every one that is not being answered.
pub fn follow(ledger: &mut Stored<Ledger>, now: Instant) -> Result<(), Failure> {
    let Some(analysis) = ledger.analysis.as_mut().filter(|it| it.uses_an_issue()) else {
        return Ok(());
    };
    let all = proposing::analysis_issues().could_not("list the analysis issues")?;
    analysis.find_issue(&all, now);
    if let (Phase::Asked, Some(own)) = (&analysis.phase, &analysis.issue) {
        let read = tracker::issues(std::slice::from_ref(&own.id), analysis.at);
        analysis.follow_issue(read.could_not("read the analysis issue")?.first(), now);
    }
    let closing = all.iter().filter_map(|issue| Some((issue, analysis.closing_status(issue)?)));
    let closing = Vec::from_iter(closing);
    ledger.save()?;
    for (issue, status) in closing {
        let patch = Patch { status: Some(status), assignee: None, project: None, mark: None };
        tracker::update(&issue.id, &patch).could_not("close the analysis issue")?;
    }
    Ok(())
}
