mod failure;
mod generated;
mod guidance;
mod proposals;
mod reaper;
mod settings;
mod slack;
mod state;
