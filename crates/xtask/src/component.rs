//! Building `kiki.wasm`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, cargo};
use crate::setup::wasm_target;

pub const PLUGIN: &str = "kiki-plugin";
/// With this variable set, the component is larger and is rebuilt several times faster.
pub const DRAFT: &str = "KIKI_DRAFT";

pub struct Built {
    pub wasm: PathBuf,
    /// The folders of other people's crates that are linked into it.
    pub libraries: Vec<PathBuf>,
}

/// Builds the component if it is out of date and returns its path. Processes may call this at the
/// same time: the cache and cargo both lock.
pub fn build() -> Result<PathBuf> {
    Ok(build_package(PLUGIN)?.wasm)
}

/// Like [`build`], for any component in the workspace.
pub fn build_package(package: &str) -> Result<Built> {
    let profile = if std::env::var_os(DRAFT).is_some() { "component-draft" } else { "component" };
    let messages = cargo_for_wasm("build")?
        .args(["--package", package, "--profile", profile])
        .args(["--quiet", "--message-format", "json-render-diagnostics"])
        .read()?;
    let artifacts: Vec<Value> =
        messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let wasm = artifacts
        .iter()
        .filter_map(|artifact| artifact["filenames"][0].as_str().map(PathBuf::from))
        .rfind(|file| file.extension().is_some_and(|extension| extension == "wasm"))
        .with_context(|| format!("building {package} gave no .wasm file"))?;
    Ok(Built { wasm, libraries: artifacts.iter().filter_map(linked_library).collect() })
}

fn linked_library(artifact: &Value) -> Option<PathBuf> {
    let linked = artifact["filenames"][0].as_str()?.contains(wasm_target::NAME);
    let published = artifact["package_id"].as_str()?.starts_with("registry+");
    let folder = Path::new(artifact["manifest_path"].as_str()?).parent()?;
    (linked && published).then(|| folder.to_owned())
}

/// `cargo SUBCOMMAND` for the component's target, which is set up first if need be.
pub fn cargo_for_wasm(subcommand: &str) -> Result<Command> {
    let mut cargo = cargo();
    cargo.args([subcommand, "--target", wasm_target::NAME]);
    if let Some(sysroot) = wasm_target::ensure()? {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", sysroot.display()));
    }
    Ok(cargo)
}
