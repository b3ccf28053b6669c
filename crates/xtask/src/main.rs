//! `cargo xtask`: every command that works on the checkout.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;
use xtask::e2e::Sandbox;
use xtask::process::cargo;
use xtask::setup::node::Node;
use xtask::{checks, component, install, package};

/// Builds, tests and installs Kiki. Each command first sets up what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Builds the component and prints its path.
    Build,
    /// Writes the self-contained plugin `dist/kiki/` and its npm tarball.
    Package,
    /// Packages Kiki and installs it into a running Paperclip, or upgrades it there.
    Install(install::Options),
    /// Runs every check and test, those against the real Paperclip included.
    Test(checks::Options),
    /// Runs the end-to-end tests, against a throwaway Paperclip.
    E2e {
        #[command(flatten)]
        sandbox: Sandbox,
        /// Options for `node --test`, then test files [default: all]
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Prints the measured figures.
    Bench,
    /// Builds the component and runs `host-sim ARGS…` on it.
    #[command(disable_help_flag = true)]
    Sim {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Build => println!("{}", component::build()?.display()),
        Task::Package => {
            let package = package::build(&Node::ensure()?)?;
            println!("{}\n{}", package.folder.display(), package.tarball.display());
        }
        Task::Install(options) => install::run(options)?,
        Task::Test(options) => checks::run(&options)?,
        Task::E2e { sandbox, args } => return hand_over(sandbox.tests(&Node::ensure()?, &args)?),
        Task::Bench => xtask::bench::run()?,
        Task::Sim { args } => return hand_over(sim(args)?),
    }
    Ok(ExitCode::SUCCESS)
}

fn sim(args: Vec<OsString>) -> Result<Command> {
    let component = component::build()?;
    let mut cargo = cargo();
    // Run from the top with no `--package`, so that wasmtime is shared with `cargo test`.
    cargo.current_dir(std::env::current_dir()?);
    cargo.args(["run", "--bin", "host-sim", "--manifest-path"]);
    cargo.arg(xtask::root().join("Cargo.toml")).arg("--").args(args);
    cargo.env("KIKI_COMPONENT", component);
    Ok(cargo)
}

/// Runs a program whose exit status is ours.
fn hand_over(mut command: Command) -> Result<ExitCode> {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
