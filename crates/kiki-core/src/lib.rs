//! Kiki's decisions. Nothing here calls an import or reads a clock: `now` is an argument.

pub mod api;
pub mod failure;
pub mod guidance;
pub mod health;
pub mod incidents;
pub mod names;
pub mod order;
pub mod outcomes;
pub mod proposals;
pub mod reaper;
pub mod recovery;
pub mod settings;
pub mod slack;
pub mod stored;
pub mod text;
pub mod time;
