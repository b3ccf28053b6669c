//! `kiki-collector`: reads Slack, live or exported, into a patch for Kiki's company profile.
//! What a message means is `kiki-signals`' business; this crate is the I/O around it.

mod cli;
mod export;
mod failure;
mod http;
mod live;
mod mcp;
mod progress;
mod push;
mod reading;
mod report;
mod selection;
mod terminal;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use cli::{Command, Output};
use failure::{BAD_INPUT, FAILED, Failure};
use progress::Bar;
use reading::Reading;
use report::Report;
use terminal::printable;

fn main() -> ExitCode {
    ExitCode::from(run(Command::parse()).unwrap_or_else(|failure| complain(&failure)))
}

fn run(command: Command) -> Result<u8, Failure> {
    match command {
        Command::Export { path, channels, output } => {
            collect(&output, BAD_INPUT, |bar| export::read(&path, &channels.into(), bar))
        }
        Command::Slack { since, channels, output } => collect(&output, FAILED, |bar| {
            let api = live::Api::from_env()?;
            let slack = live::Slack::new(&api, live::LONG_WAIT, bar);
            let found = slack.channels(&channels.into())?;
            slack.collect(found, since)
        }),
        Command::Serve(options) => mcp::serve(options).map(|()| 0),
    }
}

/// Reads, pushes and prints. `incomplete` is the exit status if a part could not be read.
fn collect(
    output: &Output,
    incomplete: u8,
    read: impl FnOnce(&Bar) -> Result<Reading, Failure>,
) -> Result<u8, Failure> {
    let kiki = output.common.kiki()?;
    let reading = read(&Bar::new())?;
    let pushed = kiki.as_ref().map(|kiki| kiki.push(&reading.collection.patch));
    let report = Report::new(&reading, output.common.time_zone, pushed.as_ref());

    let mut stdout = std::io::BufWriter::new(std::io::stdout().lock());
    let printed = if output.json {
        terminal::write_json(&mut stdout, &report)
    } else {
        terminal::write_summary(&mut stdout, &report)
    };
    // A reader that has seen enough, such as `head`, is no failure.
    if let Err(error) = printed.and_then(|()| stdout.flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        return Err(Failure::Failed(format!("The result could not be written: {error}")));
    }

    for note in &reading.notes {
        eprintln!("note: {}", printable(note));
    }
    for problem in &reading.problems {
        eprintln!("error: {}: {}", printable(&problem.source), printable(&problem.reason));
    }
    Ok(match pushed {
        Some(Err(failure)) => complain(&failure),
        _ if reading.problems.is_empty() => 0,
        _ => incomplete,
    })
}

fn complain(failure: &Failure) -> u8 {
    eprintln!("error: {}", printable(&failure.to_string()));
    failure.exit_status()
}
