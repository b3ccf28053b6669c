mod generated;
mod settings;
