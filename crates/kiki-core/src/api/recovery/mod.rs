//! The routes about stalls and incidents. Times are ISO 8601 in UTC.

mod mend;
mod overview;
mod stalls;

pub use mend::*;
pub use overview::*;
pub use stalls::*;
use ts_rs::{Config, ExportError, TS};

pub(super) fn export(config: &Config) -> Result<(), ExportError> {
    Summary::export_all(config)?;
    Page::<Stall>::export_all(config)?;
    History::export_all(config)?;
    Results::export_all(config)?;
    Preview::export_all(config)?;
    AboutIssue::export_all(config)?;
    Exempted::export_all(config)?;
    Woken::export_all(config)?;
    AboutIncident::export_all(config)?;
    Dismissed::export_all(config)?;
    MendRequest::export_all(config)?;
    PageReport::export_all(config)?;
    Mending::export_all(config)
}
