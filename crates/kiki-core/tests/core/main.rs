mod generated;
mod guidance;
mod proposals;
mod settings;
mod slack;
