//! The browser that the page's tests drive.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::process::{Run, command, is_root};

/// The variable that names the browser, to us and then to the tests.
pub const SETTING: &str = "KIKI_CHROMIUM";

pub fn find() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os(SETTING) {
        return Some(chosen.into());
    }
    let names = ["chromium", "chromium-browser", "google-chrome"];
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|folder| names.map(|name| folder.join(name)))
        .find(|program| program.is_file())
}

pub fn ensure() -> Result<PathBuf> {
    if find().is_none() && is_root() && command("apt-get").arg("--version").succeeds() {
        eprintln!("Installing Debian's chromium");
        command("apt-get").args(["update", "-qq"]).run_aside()?;
        command("apt-get")
            .args(["install", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"])
            .env("DEBIAN_FRONTEND", "noninteractive")
            .read()?;
    }
    find().with_context(|| format!("install Chromium (`apt install chromium`), or set {SETTING}"))
}
