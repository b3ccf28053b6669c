//! Kiki's decisions. Nothing here calls an import or reads a clock: `now` is an argument.

pub mod alerts;
pub mod api;
pub mod errand;
pub mod failure;
pub mod guidance;
pub mod health;
pub mod invocation;
pub mod last_words;
pub mod names;
pub mod proposals;
pub mod quote;
pub mod reach;
pub mod recovery;
pub mod references;
pub mod report;
pub mod settings;
pub mod settings_page;
pub mod slack;
pub mod stored;
pub mod text;
pub mod time;
