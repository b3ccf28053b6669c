mod failure;
mod generated;
mod guidance;
mod proposals;
mod recovery;
mod settings;
mod slack;
mod state;
