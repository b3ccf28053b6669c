//! Commenting on an issue once, whatever fails in between.

use kiki_core::{errand::Remark, proposals::Ledger};
use kiki_wit::{context, tracker, types::HostError};

use crate::{Failure, store::Stored};

/// Only the store's failure is an error: the tracker's leaves the comment for the next job.
pub fn make(
    ledger: &mut Stored<Ledger>,
    remark: &dyn Fn(&mut Ledger) -> Option<&mut Remark>,
    issue: &str,
    body: &str,
) -> Result<(), Failure> {
    let before = remark(ledger).copied();
    let mut keep = |next| {
        remark(ledger).into_iter().for_each(|it| *it = next);
        ledger.save()
    };
    match before {
        None | Some(Remark::Made) => return Ok(()),
        Some(Remark::InDoubt(at)) => match tracker::read_history(issue) {
            Ok(history) if !Remark::shows_in(&history, at) => {}
            Ok(_) | Err(HostError::NotFound) => return keep(Remark::Made),
            Err(_) => return Ok(()),
        },
        Some(Remark::Owed) => {}
    }
    keep(Remark::InDoubt(context::now()))?;
    match tracker::comment(issue, body) {
        Ok(()) | Err(HostError::NotFound) => keep(Remark::Made),
        Err(HostError::OutcomeUnknown(_)) => Ok(()),
        Err(_) => keep(Remark::Owed),
    }
}
