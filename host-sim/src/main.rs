//! The `host-sim` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;
use host_sim::scenario::BadInput;

/// Runs Kiki's component against a simulated Paperclip and Slack.
///
/// Exit status: 0 fine, 1 a failed expectation, invariant or operation, 2 bad input or usage.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Replay scenarios (.toml) or recordings (.jsonl) and print their timelines
    Replay(commands::Replay),
    /// Run seeded random worlds with faults, and print a failure as a small scenario
    Explore(commands::Explore),
    /// Turn a live Paperclip's history into a recording, with no titles, text or names
    Record(commands::Record),
}

fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::Replay(replay) => replay.run(),
        Command::Explore(explore) => explore.run(),
        Command::Record(record) => record.run(),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
        }
    }
}
