mod generated;
mod proposals;
mod settings;
mod slack;
