//! `cargo xtask test`: every check, the quick ones first.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::e2e::Sandbox;
use crate::process::{Run, cargo};
use crate::setup::node::Node;
use crate::{component, package, root};

const QUICK: &[Check] = &[Check::Format, Check::Tsc, Check::Clippy, Check::Rust];

#[derive(clap::Args)]
pub struct Options {
    /// The checks to run [default: all]
    checks: Vec<Check>,
    /// Run only format, tsc, clippy, and the Rust tests but for the explorer's.
    #[arg(long, conflicts_with = "checks")]
    quick: bool,
    /// Also run the Rust tests that read data from outside the checkout.
    #[arg(long)]
    include_ignored: bool,
    #[command(flatten)]
    sandbox: Sandbox,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Check {
    /// rustfmt and Prettier.
    Format,
    /// tsc, on the source but not the tests.
    Tsc,
    Eslint,
    /// With warnings denied, for this machine and for the component's target.
    Clippy,
    /// Unit tests and scenarios.
    Rust,
    /// The worker's tests that need no Paperclip.
    Worker,
    /// The tests against the real Paperclip.
    E2e,
}

/// Runs the checks to the end, so that one run shows all that is wrong.
pub fn run(options: &Options) -> Result<()> {
    let checks = match &options.checks[..] {
        [] if options.quick => QUICK,
        [] => Check::value_variants(),
        named => named,
    };
    if checks.len() > 1 && checks.contains(&Check::E2e) {
        options.sandbox.fetch_meanwhile()?;
    }
    let mut outcomes = Vec::new();
    for &check in checks {
        let name = format!("{check:?}").to_lowercase();
        eprintln!("\n== {name}");
        let started = Instant::now();
        let outcome = check.run(options).inspect_err(|error| eprintln!("error: {error:#}"));
        outcomes.push((name, outcome.is_ok(), started.elapsed().as_secs()));
    }
    println!();
    for (name, passed, seconds) in &outcomes {
        println!("{name:8}{:8}{seconds:4} s", if *passed { "ok" } else { "FAILED" });
    }
    let failed = outcomes.iter().filter(|(_, passed, _)| !passed).count();
    ensure!(failed == 0, "{failed} of {} checks failed", outcomes.len());
    Ok(())
}

impl Check {
    fn run(self, options: &Options) -> Result<()> {
        match self {
            Self::Format => {
                let rust = cargo().args(["fmt", "--all", "--check"]).run();
                let scripts = ["--check", "**/*.{js,ts,tsx}"];
                rust.and(Node::ensure()?.command("prettier").args(scripts).run())
            }
            Self::Tsc => with_wit_types()?.command("tsc").run(),
            Self::Eslint => with_wit_types()?.command("eslint").arg("--max-warnings=0").run(),
            Self::Clippy => {
                let denied = ["--locked", "--", "--deny", "warnings"];
                cargo().args(["clippy", "--workspace", "--all-targets"]).args(denied).run()?;
                component::cargo_for_wasm("clippy")?.args(["-p", "kiki-plugin"]).args(denied).run()
            }
            Self::Rust => cargo()
                .args(["test", "--workspace", "--locked", "--no-fail-fast", "--"])
                .args(options.include_ignored.then_some("--include-ignored"))
                .args(options.quick.then_some("--skip=explore::"))
                .envs(options.quick.then_some((component::DRAFT, "1")))
                .run(),
            Self::Worker => worker_tests(&Node::ensure()?),
            Self::E2e => options.sandbox.tests(&Node::ensure()?, &[])?.run(),
        }
    }
}

/// Node, once the worker's types have been generated from `wit/`.
fn with_wit_types() -> Result<Node> {
    let node = Node::ensure()?;
    let folder = root().join("paperclip/generated");
    package::remove_folder(&folder)?;
    node.command("jco")
        .args(["types", "wit", "--name=kiki", "--instantiation=sync", "--quiet", "--out-dir"])
        .arg(folder)
        .run()?;
    Ok(node)
}

fn worker_tests(node: &Node) -> Result<()> {
    let faulty = tempfile::tempdir()?;
    let wasm = component::build_package("faulty-component")?.wasm;
    package::transpile(node, &wasm, faulty.path())?;
    node.command("node")
        .args(["--test", "--test-reporter=spec", "--test-timeout=120000", "tests/worker/*.test.js"])
        .env("KIKI_FAULTY_COMPONENT", faulty.path())
        .run()
}
