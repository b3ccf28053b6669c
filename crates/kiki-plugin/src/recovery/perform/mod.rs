//! The only writer to issues and agents. Every action is saved first, and then taken unless Kiki
//! only observes.

mod escalate;
mod fix;
mod performer;
mod put_back;

use kiki_core::recovery::{
    Assessment, Company,
    attempts::Action,
    plan::{Turn, has_changed, needs_warning},
    records::HistorySummary,
};
pub use performer::Performer;
pub use put_back::{tidy, withdraw_fallbacks};

use super::{inquiry::Inquiry, snapshot::Snapshot};
use crate::Failure;

/// Takes the turns whose time it is, and returns the issues that they touched.
pub fn take_turns<'a>(
    inquiry: &mut Inquiry,
    snapshot: &Snapshot,
    company: &'a Company<'a>,
    assessment: &Assessment<'a>,
) -> Result<Vec<String>, Failure> {
    let (mut touched, mut has_learned) = (Vec::new(), false);
    for turn in assessment.turns.iter().filter(|turn| turn.is_now(company.now)) {
        let is_checked = touched.last() == Some(&turn.issue.id);
        if is_checked || still_stands(inquiry, snapshot, company, turn) {
            let (issue, stall) = (turn.issue, turn.stall.as_deref());
            take_turn(Performer { inquiry, snapshot, company, issue, stall }, turn, assessment)?;
            touched.push(issue.id.clone());
        } else {
            has_learned = true;
        }
    }
    // The listing may not show what changed, so the next sweep would only plan the same turn.
    if has_learned {
        inquiry.setbacks.extend(inquiry.memory.save().err());
    }
    assessment.retests.iter().try_for_each(|it| performer::retest(inquiry, company, it))?;
    Ok(touched)
}

/// Reads the issue and its history as they are at this moment. What has changed waits for the
/// next assessment.
fn still_stands(
    inquiry: &mut Inquiry,
    snapshot: &Snapshot,
    company: &Company,
    turn: &Turn,
) -> bool {
    let grounds = |inquiry: &Inquiry| {
        inquiry.memory.records.history(&turn.issue.id).map(HistorySummary::grounds)
    };
    let (before, was_examined) =
        (grounds(inquiry), turn.stall.as_ref().is_some_and(|it| it.examined));
    let stands = inquiry.read_history(company, turn.issue)
        && match turn.action {
            Action::Warn => {
                let is_stalled = turn.stall.is_some();
                needs_warning(company, &inquiry.memory.records, turn.issue, turn.stall.as_deref())
                    && (!is_stalled || grounds(inquiry) == before)
            }
            // Its task is judged again as it starts.
            Action::Fix { .. } if turn.rule.is_none() => true,
            _ => was_examined && grounds(inquiry) == before,
        };
    stands && {
        let fresh =
            snapshot.issue(&turn.issue.id).map_err(|failure| inquiry.setbacks.push(failure));
        fresh.ok().flatten().is_some_and(|fresh| !has_changed(turn, &fresh))
    }
}

fn take_turn<'a>(
    mut performer: Performer<'a, '_>,
    turn: &Turn<'a>,
    assessment: &Assessment<'a>,
) -> Result<(), Failure> {
    match (&turn.action, performer.stall) {
        (Action::Warn, _) => performer.warn(),
        (Action::Fix { .. }, _) => {
            assessment.begin_fix(performer.company, turn, &mut performer.inquiry.memory.fixes);
            performer.fix(turn)
        }
        (Action::Remind, Some(stall)) => performer.remind(stall),
        (Action::Escalate(lead), Some(stall)) => performer.escalate(stall, lead.as_deref()),
        (Action::Probe(_), Some(stall)) => {
            performer.retry(stall, &turn.action, "probe", "a probe of the failure")
        }
        (Action::Restart, Some(stall)) => {
            performer.retry(stall, &turn.action, "restart", "a restart after the failure")
        }
        (Action::HandOver | Action::Wake, _) | (_, None) => Ok(()),
    }
}
