//! Kiki's decisions. Nothing here calls an import or reads a clock: `now` is an argument.

pub mod document;
pub mod guidance;
pub mod health;
pub mod incidents;
pub mod names;
pub mod order;
pub mod outcomes;
pub mod proposals;
pub mod reaper;
pub mod settings;
pub mod slack;
pub mod text;
pub mod time;
