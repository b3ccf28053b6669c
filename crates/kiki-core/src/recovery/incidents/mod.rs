//! Stalls that reminders cannot cure, grouped by their root so that a person is told once, and the
//! remedies on offer for each.

mod group;
mod headline;
mod records;
mod remedies;
mod steps;

pub use group::{Incident, group, id_for_root};
pub use records::{Attention, Ending, IncidentRecord, IncidentRecords, Renewal};
pub use remedies::{Offer, offers};
pub use steps::{PageStep, Target};
