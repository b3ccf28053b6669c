//! What routes take and give. The page's TypeScript types are generated from these.

pub mod checklist;
pub mod guidance;
pub mod proposals;
pub mod recovery;
pub mod settings;

use serde::Serialize;
use ts_rs::{Config, ExportError, TS};

/// The body of every 4xx and 5xx.
#[derive(Serialize, TS)]
pub struct Refusal {
    /// A sentence that says what to fix.
    pub error: String,
}

/// Writes a TypeScript file for each type named here, and for each type that those use.
pub fn export(config: &Config) -> Result<(), ExportError> {
    Refusal::export_all(config)?;
    crate::health::Check::export_all(config)?;

    recovery::export(config)?;

    // Settings and the checklist.
    checklist::Checklist::export_all(config)?;
    settings::FormSection::export_all(config)?;
    settings::DraftCheck::export_all(config)?;
    settings::SlackChoices::export_all(config)?;
    settings::TestMessage::export_all(config)?;
    settings::WebhookTest::export_all(config)?;

    proposals::export(config)?;

    guidance::export(config)?;

    Ok(())
}
