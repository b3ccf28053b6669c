//! Runs scripts and tests that start a throwaway Paperclip with Kiki in it.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::package;
use crate::setup::node::Node;
use crate::setup::{chromium, paperclip};

#[derive(clap::Args)]
pub struct Sandbox {
    /// The version of Paperclip to run.
    #[arg(long, value_name = "VERSION", default_value = paperclip::TESTED_VERSION)]
    paperclip: String,
}

impl Sandbox {
    /// `node`, told where `paperclip/sandbox` finds Paperclip and a fresh package.
    pub fn node(&self, node: &Node) -> Result<Command> {
        let mut command = node.command("node");
        command.env("KIKI_PAPERCLIP", paperclip::ensure(node, &self.paperclip)?);
        command.env("KIKI_TARBALL", package::build(node)?.tarball);
        command.envs(chromium::find().map(|path| (chromium::SETTING, path)));
        Ok(command)
    }

    /// Installs Paperclip while other work goes on. Whoever needs it waits, or tries again.
    pub fn fetch_meanwhile(&self) -> Result<()> {
        let (node, version) = (Node::ensure()?, self.paperclip.clone());
        std::thread::spawn(move || paperclip::ensure(&node, &version));
        Ok(())
    }

    /// Keeps servers running for the tests to borrow. It needs no package: the tests bring theirs.
    pub fn pool(&self, node: &Node) -> Result<Command> {
        let mut command = node.command("node");
        command.env("KIKI_PAPERCLIP", paperclip::ensure(node, &self.paperclip)?);
        command.arg("tests/e2e/harness/keep.js");
        Ok(command)
    }

    /// The end-to-end tests: all of them, unless `args` for `node --test` name some files.
    pub fn tests(&self, node: &Node, args: &[OsString]) -> Result<Command> {
        let mut command = self.node(node)?;
        command.args(["--test", "--test-reporter=spec"]);
        command.arg(format!("--test-concurrency={}", files_at_once()?));
        command.args(["--test-timeout=900000", "--test-global-setup=tests/e2e/harness/global.js"]);
        command.args(args).env("KIKI_XTASK", std::env::current_exe()?);
        if !args.iter().any(|arg| arg.to_string_lossy().ends_with(".js")) {
            command.arg("tests/e2e/**/*.test.js").env(chromium::SETTING, chromium::ensure()?);
        }
        Ok(command)
    }
}

/// A file keeps about one processor busy, and its Paperclip takes about a gigabyte.
fn files_at_once() -> Result<usize> {
    Ok(std::thread::available_parallelism()?.get().min(4))
}
