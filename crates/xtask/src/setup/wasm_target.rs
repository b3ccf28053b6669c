//! The standard library for the component's target.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{cache, wasm_sysroot};
use crate::process::{Run, command};

pub const NAME: &str = "wasm32-wasip2";

/// The sysroot to build with, or none if the toolchain has the target itself.
pub fn ensure() -> Result<Option<PathBuf>> {
    let libraries = command("rustc").args(["--print", "target-libdir", "--target", NAME]).read()?;
    if Path::new(&libraries).exists() {
        return Ok(None);
    }
    let rustc = command("rustc").arg("--version").read()?;
    let version = rustc.split(' ').nth(1).context("rustc gave no version")?;
    let entry = format!("{NAME}-{version}");
    if let Some(sysroot) = cache::find(&entry)? {
        return Ok(Some(sysroot));
    }
    eprintln!("Adding the {NAME} target with rustup");
    if command("rustup").args(["target", "add", NAME]).succeeds() {
        return Ok(None);
    }
    let doing = "rustup could not, so building that target's standard library";
    cache::ensure(&entry, doing, |sysroot| wasm_sysroot::build(NAME, version, sysroot))
        .map(Some)
        .with_context(|| format!("run `rustup target add {NAME}`, or install micromamba on Debian"))
}
