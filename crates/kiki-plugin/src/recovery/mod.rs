//! The `heartbeat` job, and the routes about stalls and incidents.

mod inquiry;
mod memory;
mod perform;
mod press;
mod preview;
mod privacy;
mod reads;
mod report;
mod requests;
mod snapshot;
mod status;
mod sweep;

pub use memory::deliver;
pub use press::press;
pub use reads::{last_words, stall_of};
pub use report::{last_sweep, refresh};
pub use status::{report, report_results};
pub use sweep::{Swept, heartbeat};

use crate::exchange::Route;

pub const ROUTES: &[Route] = &[
    ("stalls", reads::stalls),
    ("incidents", reads::incidents),
    ("exemptions", reads::exemptions),
    ("issue-history", reads::history),
    ("results", reads::results),
    ("preview", preview::preview),
    ("exempt", requests::exempt),
    ("wake-now", requests::wake_now),
    ("acknowledge", requests::acknowledge),
    ("snooze", requests::snooze),
    ("reopen", requests::reopen),
    ("mend", press::mend),
    ("mend-page", press::page_report),
];
