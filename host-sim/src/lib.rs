//! Runs Kiki's component under wasmtime, against a simulated Paperclip and Slack.
//!
//! This crate knows the component only through `wit/` and its routes. It shares no policy with
//! Kiki and never parses stored state, so its checkers cannot share a bug with what they judge.

mod bindings;
mod checkers;
pub mod component;
pub mod explore;
mod imports;
mod journal;
pub mod record;
pub mod replay;
pub mod report;
pub mod scenario;
pub mod time;
mod world;
