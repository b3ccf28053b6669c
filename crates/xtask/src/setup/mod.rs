//! Fetches the tools that Kiki's build and tests need. Each step says what it does, on stderr, and
//! is skipped when its result is there.

mod cache;
pub mod chromium;
pub mod node;
pub mod paperclip;
mod wasm_sysroot;
pub mod wasm_target;

use std::path::Path;

use anyhow::Result;

use crate::process::{Run, command};

fn conda_install(prefix: &Path, package: &str) -> Result<()> {
    command("micromamba")
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .arg(package)
        .run_aside()
}
