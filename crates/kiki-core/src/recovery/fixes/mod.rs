//! Each use of a remedy, whoever asked for it, from its start to the proof of its effect.
//!
//! | A fix that is  | When                                                  | Becomes        |
//! |----------------|-------------------------------------------------------|----------------|
//! | begun          | it has steps for the page                             | `AwaitingPage` |
//! | begun          | it has none                                           | `Working`      |
//! | `AwaitingPage` | the page reports its last step, or their effects show | `Working`      |
//! | `AwaitingPage` | Paperclip refuses a step, or the deadline passes      | `Ended`        |
//! | `Working`      | the brake is on                                       | `Holding`      |
//! | `Working`      | no task is waiting or started                         | `Ended`        |
//! | at work        | the clock is set back to before its last step         | `Ended`        |
//! | `Holding`      | the brake is off, or runs go on under it              | `Ended`        |
//!
//! | A task that is       | When                                              | Becomes    |
//! |----------------------|---------------------------------------------------|------------|
//! | `Waiting`            | its turn comes, or the page has started its run   | `Started`  |
//! | `Waiting`            | runs have failed again since the fix began        | `Withheld` |
//! | `Waiting`, `Started` | somebody else has stepped in                      | `Skipped`  |
//! | `Started`            | its effect shows                                  | `Ran`, `Changed` |
//! | `Started`            | nothing has come of it, and it has tries left     | `Waiting`  |
//! | `Waiting`, `Started` | it cannot succeed, or its deadline passes         | `Failed`   |

mod fix;
mod judge;
mod list;
mod migrate;
mod page;
mod press;
mod progress;
mod turns;

pub use fix::{Ending, Fix, FixState, Requester, RunOutcome};
pub use list::Fixes;
pub use page::{RestCall, RestResult};
pub use press::{Press, Rejection};
pub use turns::{Due, Order};
