//! One time that Kiki asks an agent for something: the PO agent for proposals, or the editor for rules.
//!
//! | From | When | To |
//! |---|---|---|
//! | any that has ended | it is due, and saved just before an invoke | unconfirmed |
//! | unconfirmed | the host names a run | running |
//! | any that has ended | it is due, and saved just before its issue is made | creating |
//! | creating | the host shows the issue | asked |
//! | unconfirmed, creating | the host shows that nothing started | not started, which is retried sooner |
//! | running, asked | its run ends, vanishes, never starts or outlasts Kiki's patience | finished or failed |

mod remark;

use kiki_wit::{
    agents::Agent,
    proposing,
    tracker::{Issue, Status},
    types::{Run, RunState},
};
use serde::{Deserialize, Serialize};

use crate::{
    reach,
    time::{DAY, HOUR, Instant, MINUTE, Span},
};
pub use remark::Remark;

const RETRY_AFTER: i64 = 15 * MINUTE;
const PATIENCE: i64 = DAY;
/// How long a write that got no answer may still take effect.
const IN_TRANSIT: i64 = 2 * MINUTE;
/// Paperclip itself starts a `todo` issue within a minute, if it can.
const STARTS_WITHIN: i64 = 15 * MINUTE;
/// An agent behind a webhook works on after its run has ended.
pub const LATE_ANSWERS: i64 = HOUR;
/// Paperclip retries a failed run twice.
const MOST_FAILED_RUNS: u32 = 3;

#[derive(Clone, Copy)]
pub enum Purpose {
    Analysis,
    Editor,
}

impl Purpose {
    /// It starts the marks of its issues, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Analysis => "analysis",
            Self::Editor => "editor",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Errand {
    pub at: Instant,
    pub phase: Phase,
    pub not_adopted: Vec<NotAdopted>,
    /// Set once the issue through which Kiki asks exists.
    #[serde(default)]
    pub issue: Option<ErrandIssue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// A run may have been spent, so the agent is not asked again before its time.
    Unconfirmed,
    NotStarted(String),
    Running(String),
    Creating(Addressee),
    Asked,
    Finished,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Addressee {
    pub agent: String,
    /// It cannot create a backlog issue, so it was asked to propose in comments.
    pub answers_in_comments: bool,
}

impl Addressee {
    pub fn of(agent: &Agent) -> Self {
        Self { agent: agent.id.clone(), answers_in_comments: agent.adapter == reach::RUNNER }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrandIssue {
    pub id: String,
    pub identifier: String,
    pub to: Addressee,
    pub ended_at: Option<Instant>,
    /// The comment that says how it ended, and what was refused.
    pub report: Remark,
    /// The offers that were taken, or whose refusal is final. Neither is checked again.
    pub settled_offers: Vec<String>,
}

/// Something that the agent offered, and why it is no proposal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotAdopted {
    /// An issue's id, or a place in a comment. Empty if the line is about none in particular.
    pub offer: String,
    /// The issue that the line tells of.
    pub issue: Option<String>,
    pub line: String,
}

impl Errand {
    pub fn begin(at: Instant, phase: Phase) -> Self {
        Self { at, phase, not_adopted: Vec::new(), issue: None }
    }

    /// Tells this errand's issue from every other.
    pub fn mark(&self, purpose: Purpose) -> String {
        format!("{}:{}", purpose.name(), self.at)
    }

    pub fn next_at(&self, every: Span) -> Instant {
        match self.phase {
            Phase::NotStarted(_) => self.at + every.0.min(RETRY_AFTER),
            _ => self.at + every.0,
        }
    }

    pub fn is_overdue(&self, now: Instant) -> bool {
        now - self.at > PATIENCE
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.phase, Phase::Running(_) | Phase::Creating(_) | Phase::Asked)
    }

    pub fn uses_an_issue(&self) -> bool {
        self.issue.is_some() || matches!(self.phase, Phase::Creating(_))
    }

    /// Catches up with an invoked run; none if it no longer exists.
    pub fn follow_run(&mut self, run: Option<&Run>, now: Instant) {
        match run.map(ending) {
            None => self.fail("its run no longer exists", now),
            Some(Some(phase)) => self.end(phase, now),
            Some(None) if self.is_overdue(now) => self.fail(NEVER_ENDED, now),
            Some(None) => {}
        }
    }

    /// Takes the issue that was being made, if it is among these.
    pub fn find_issue(
        &mut self,
        purpose: Purpose,
        issues: &[proposing::AnalysisIssue],
        now: Instant,
    ) {
        let Phase::Creating(to) = self.phase.clone() else { return };
        if let Some(found) = issues.iter().find(|issue| issue.mark == self.mark(purpose)) {
            self.phase = Phase::Asked;
            self.issue = Some(ErrandIssue {
                id: found.id.clone(),
                identifier: found.identifier.clone(),
                to,
                ended_at: None,
                report: Remark::Owed,
                settled_offers: Vec::new(),
            });
        } else if (now - self.at).abs() >= IN_TRANSIT {
            self.phase = Phase::NotStarted("Paperclip did not create its issue".into());
        }
    }

    /// Catches up with the issue; none if it no longer exists. One run that succeeds is the whole
    /// answer: Paperclip would go on running an issue that its agent leaves in progress.
    pub fn follow_issue(&mut self, issue: Option<&Issue>, now: Instant) {
        let Some(issue) = issue else { return self.fail("its issue no longer exists", now) };
        let is_retried = issue.live_run.is_some() && issue.failed_in_a_row < MOST_FAILED_RUNS;
        match (issue.status, issue.last_run.as_ref().and_then(ending)) {
            (Status::Cancelled, _) => self.fail("its issue was cancelled", now),
            (_, Some(Phase::Finished)) => self.end(Phase::Finished, now),
            _ if self.is_overdue(now) => self.fail(NEVER_ENDED, now),
            _ if is_retried => {}
            (Status::Done, _) => self.end(Phase::Finished, now),
            (_, Some(failed)) => self.end(failed, now),
            (_, None) if now - self.at >= STARTS_WITHIN => self.fail("no run started", now),
            (_, None) => {}
        }
    }

    pub fn fail(&mut self, why: &str, now: Instant) {
        self.end(Phase::Failed(why.to_owned()), now);
    }

    fn end(&mut self, phase: Phase, now: Instant) {
        self.phase = phase;
        if let Some(issue) = &mut self.issue {
            issue.ended_at = Some(now);
        }
    }

    /// The status to give an errand's issue that is open and should not be.
    pub fn closing_status(&self, issue: &proposing::AnalysisIssue) -> Option<Status> {
        let is_this = self.issue.as_ref().is_some_and(|own| own.id == issue.id);
        match (issue.status, &self.phase) {
            (Status::Done | Status::Cancelled, _) => None,
            (_, Phase::Asked) if is_this => None,
            (_, Phase::Finished) if is_this => Some(Status::Done),
            _ => Some(Status::Cancelled),
        }
    }

    /// Whether what the agent offers on the issue is still read.
    pub fn takes_offers(&self, now: Instant) -> bool {
        self.issue.as_ref().is_some_and(|issue| {
            let window = if issue.report == Remark::Made { LATE_ANSWERS } else { PATIENCE };
            issue.ended_at.is_none_or(|at| now - at < window)
        })
    }

    /// Takes the refusals of one pass over the offers. While the agent is at work it may still fix
    /// one. Afterwards a refusal is final, and the issue is told.
    pub fn refuse(&mut self, refused: Vec<NotAdopted>) {
        let Some(issue) = &mut self.issue else { return self.not_adopted = refused };
        let settled = &issue.settled_offers;
        self.not_adopted.retain(|it| settled.contains(&it.offer));
        if issue.ended_at.is_some() && !refused.is_empty() {
            issue.settled_offers.extend(refused.iter().map(|it| it.offer.clone()));
            issue.report = Remark::Owed;
        }
        self.not_adopted.extend(refused);
    }

    /// No offer is refused for this: a later pass may read them.
    pub fn could_not_read_offers(&mut self, line: String) {
        self.not_adopted.retain(|it| !it.offer.is_empty());
        self.not_adopted.push(NotAdopted { offer: String::new(), issue: None, line });
    }

    /// Notes an offer that became a proposal.
    pub fn take(&mut self, offer: &str) {
        self.not_adopted.retain(|it| it.offer != offer);
        if let Some(issue) = &mut self.issue {
            issue.settled_offers.push(offer.to_owned());
        }
    }
}

const NEVER_ENDED: &str = "its run did not end within a day";

fn ending(run: &Run) -> Option<Phase> {
    let why = match run.state {
        RunState::Succeeded => return Some(Phase::Finished),
        RunState::Failed => run.error.as_deref().unwrap_or("its run failed"),
        RunState::Cancelled => "its run was cancelled",
        RunState::Scheduled | RunState::Queued | RunState::Running | RunState::Unknown => {
            return None;
        }
    };
    Some(Phase::Failed(kiki_signals::without_secrets(why)))
}
