//! The settings page: its form, and the check of what has been typed into it.

mod draft;
mod form;

pub use draft::{Directory, check_draft};
pub use form::{form, schema};
