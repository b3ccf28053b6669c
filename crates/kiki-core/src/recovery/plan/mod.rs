//! What is due next, and when the budget will let it happen. Nothing here knows any wording.

mod automatic;
mod budget;
mod lead;
mod next;
mod reading;
mod requests;
mod retest;
mod schedule;
mod spares;

pub use automatic::{RULES, Rule};
pub use budget::Budget;
pub use lead::{Leads, NoLead};
pub use next::{needs_warning, resets_to_todo};
pub use reading::to_read;
pub use requests::{Objection, has_changed, idle_brakes, is_winding_up, objection_to_wake};
pub use retest::{Retest, retests};
pub use schedule::{Turn, schedule};
