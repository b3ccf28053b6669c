//! Node, and the checkout's JavaScript tools.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{cache, conda_install};
use crate::process::{Run, command, is_root};
use crate::root;

/// What Paperclip needs.
const OLDEST: (u32, u32) = (24, 11);

/// A Node that is new enough, with the checkout's `node_modules` installed.
pub struct Node {
    search_path: OsString,
}

impl Node {
    pub fn ensure() -> Result<Self> {
        let bin = match on_path() {
            Some(bin) => bin,
            None => {
                cache::ensure("node-24", "Installing Node 24", |to| conda_install(to, "nodejs=24"))
                    .with_context(|| format!("install Node {}.{} or later", OLDEST.0, OLDEST.1))?
                    .join("bin")
            }
        };
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [bin, root().join("node_modules/.bin")];
        let search_path = env::join_paths(folders.into_iter().chain(env::split_paths(&inherited)))?;
        let node = Self { search_path };
        node.install_tools()?;
        Ok(node)
    }

    /// `program` with this Node and the checkout's tools first on its PATH.
    pub fn command(&self, program: &str) -> Command {
        let mut command = command(program);
        command.env("PATH", &self.search_path);
        command
    }

    fn install_tools(&self) -> Result<()> {
        let wanted = fs::read(root().join("package-lock.json"))?;
        let installed = root().join("node_modules/.installed-lock.json");
        if fs::read(&installed).ok().as_ref() != Some(&wanted) {
            eprintln!("Installing the JavaScript tools, into node_modules");
            self.command("npm").arg("ci").run_aside()?;
            fs::write(installed, wanted)?;
        }
        Ok(())
    }
}

/// The folder of the Node on PATH, if Paperclip can run on it.
fn on_path() -> Option<PathBuf> {
    let script = r"process.version + '\n' + process.execPath";
    let answer = command("node").args(["--print", script]).read().ok()?;
    let (version, program) = answer.split_once('\n')?;
    // As root, Paperclip runs as `nobody`, who cannot read root's home.
    let is_private =
        is_root() && env::home_dir().is_some_and(|home| Path::new(program).starts_with(home));
    let bin = Path::new(program).parent()?.to_owned();
    (major_and_minor(version)? >= OLDEST && !is_private).then_some(bin)
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.strip_prefix('v')?.split('.').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}
