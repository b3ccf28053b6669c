//! Sending an agent on an errand, by invoking it or through an issue. Paperclip reruns a plugin's
//! issue for as long as it is open, so following and closing one needs no setting.

use kiki_core::{
    errand::{Errand, Phase, Purpose},
    time::Instant,
};
use kiki_wit::{
    agents,
    proposing::{self, AnalysisDraft},
    tracker::{self, Patch, Status},
    types::HostError,
};

use crate::{
    Failure,
    failure::{CouldNot, describe},
};

/// Saves the errand as it stands.
pub type Keep<'a> = &'a mut dyn FnMut(&Errand) -> Result<(), Failure>;

/// The outer error is the store's. The errand itself records the inner one.
pub fn invoke(
    (agent, prompt, reason): (&str, &str, &str),
    now: Instant,
    keep: Keep,
) -> Result<Result<String, HostError>, Failure> {
    let mut errand = Errand::begin(now, Phase::Unconfirmed);
    keep(&errand)?;
    let invoked = agents::invoke(agent, prompt, reason);
    errand.phase = match &invoked {
        Ok(run) => Phase::Running(run.clone()),
        Err(HostError::OutcomeUnknown(_)) => Phase::Unconfirmed,
        Err(error) => Phase::NotStarted(describe(error)),
    };
    keep(&errand).map(|()| invoked)
}

pub enum Asked {
    /// The run is none if Paperclip did not confirm the wake.
    Woken {
        issue: String,
        run: Option<String>,
    },
    NoIssue(HostError),
    /// The errand has failed, and its issue has to be closed.
    NotWoken(String),
}

/// A wake that goes astray is not repeated: Paperclip starts a `todo` issue that has never run.
pub fn ask_through_issue(
    mut errand: Errand,
    purpose: Purpose,
    draft: &AnalysisDraft,
    reason: &str,
    keep: Keep,
) -> Result<Asked, Failure> {
    let now = errand.at;
    keep(&errand)?;
    let created = proposing::create_analysis(draft);
    match &created {
        Ok(issue) => errand.find_issue(purpose, std::slice::from_ref(issue), now),
        Err(HostError::OutcomeUnknown(_)) => {}
        Err(error) => errand.phase = Phase::NotStarted(describe(error)),
    }
    keep(&errand)?;
    let issue = match created {
        Ok(issue) => issue.id,
        Err(error) => return Ok(Asked::NoIssue(error)),
    };
    let why = match tracker::wake(&issue, reason) {
        Ok(Some(run)) => return Ok(Asked::Woken { issue, run: Some(run) }),
        Ok(None) => "Paperclip declined the wake".into(),
        Err(error @ (HostError::Refused(_) | HostError::NotFound)) => describe(&error),
        Err(_) => return Ok(Asked::Woken { issue, run: None }),
    };
    errand.fail(&why, now);
    keep(&errand).map(|()| Asked::NotWoken(why))
}

/// Catches up with the errand's issue. Gives the issues of this purpose that are open and are not
/// being answered, to [`close`] once the errand is saved.
pub fn follow_issue(
    errand: &mut Errand,
    purpose: Purpose,
    now: Instant,
) -> Result<Vec<(String, Status)>, Failure> {
    let name = purpose.name();
    let all = proposing::analysis_issues(&format!("{name}:"));
    let all = all.could_not(&format!("list the {name} issues"))?;
    errand.find_issue(purpose, &all, now);
    if let (Phase::Asked, Some(own)) = (&errand.phase, &errand.issue) {
        let read = tracker::issues(std::slice::from_ref(&own.id), errand.at);
        errand.follow_issue(read.could_not(&format!("read the {name} issue"))?.first(), now);
    }
    Ok(all.iter().filter_map(|it| Some((it.id.clone(), errand.closing_status(it)?))).collect())
}

pub fn close(issues: &[(String, Status)], purpose: Purpose) -> Result<(), Failure> {
    for (issue, status) in issues {
        let patch = Patch { status: Some(*status), assignee: None, project: None, mark: None };
        tracker::update(issue, &patch).could_not(&format!("close the {} issue", purpose.name()))?;
    }
    Ok(())
}
