//! Stalls that reminders cannot cure, grouped by their root so that a person is told once.

mod group;
mod headline;
mod records;

pub use group::{Incident, REVIEWS, group, id_for_root};
pub use records::{
    Attention, Ending, IncidentRecord, IncidentRecords, Renewal, id_before_it_was_put_aside,
};
