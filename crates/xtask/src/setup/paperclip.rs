//! The Paperclip that the tests and the demo run.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cache;
use super::node::Node;
use crate::process::Run;

pub const TESTED_VERSION: &str = "2026.916.1";

/// A folder whose `node_modules` holds this version of Paperclip.
pub fn ensure(node: &Node, version: &str) -> Result<PathBuf> {
    let is_exact =
        version.split('.').count() == 3 && version.chars().all(|c| c.is_ascii_digit() || c == '.');
    ensure!(is_exact, "`{version}` is not a Paperclip version such as {TESTED_VERSION}");
    let doing = format!("Installing Paperclip {version} (1.4 GB)");
    cache::ensure(&format!("paperclip-{version}"), &doing, |folder| {
        fs::create_dir(folder)?;
        fs::write(folder.join("package.json"), r#"{ "private": true }"#)?;
        node.command("npm")
            .current_dir(folder)
            .args(["install", "--no-audit", "--no-fund", "--loglevel=error"])
            .arg(format!("paperclipai@{version}"))
            .run_aside()
    })
}
