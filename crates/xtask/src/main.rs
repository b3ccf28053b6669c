//! `cargo xtask`: every command that works on the checkout.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use xtask::e2e::Sandbox;
use xtask::process::cargo;
use xtask::setup::node::Node;
use xtask::{checks, component, install, package};

/// Builds, tests and installs Kiki. Each command first sets up what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Shows Kiki at work in a throwaway Paperclip. Ctrl-C stops and removes it all.
    Demo {
        /// Exit when the story is over, with status 1 if it did not happen.
        #[arg(long)]
        once: bool,
        #[command(flatten)]
        sandbox: Sandbox,
    },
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
    /// Keeps the end-to-end tests' Paperclips running, so that each run need not start its own.
    Pool(Sandbox),
    /// Prints the measured figures beside their targets, and fails if one is missed.
    Bench(xtask::bench::Options),
    /// Builds the component and runs `host-sim ARGS…` on it.
    #[command(disable_help_flag = true)]
    Sim {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo { once, sandbox } => {
            let mut node = sandbox.node(&Node::ensure()?)?;
            hand_over(node.arg("paperclip/demo/main.ts").args(once.then_some("--once")))?;
        }
        Task::Build => println!("{}", component::build()?.display()),
        Task::Package => {
            let package = package::build(&Node::ensure()?)?;
            println!("{}\n{}", package.folder.display(), package.tarball.display());
        }
        Task::Install(options) => install::run(options)?,
        Task::Test(options) => checks::run(&options)?,
        Task::E2e { sandbox, args } => hand_over(&mut sandbox.tests(&Node::ensure()?, &args)?)?,
        Task::Pool(sandbox) => hand_over(&mut sandbox.pool(&Node::ensure()?)?)?,
        Task::Bench(options) => xtask::bench::run(&options)?,
        Task::Sim { args } => hand_over(&mut sim(args)?)?,
    }
    Ok(())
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

/// Becomes the program, so that its exit status is ours and our signals are its own.
fn hand_over(command: &mut Command) -> Result<()> {
    Err(command.exec()).with_context(|| format!("cannot run {}", command.get_program().display()))
}
