//! The fallback where rustup cannot download: the standard library, built from conda-forge's copy
//! of its source and Debian's `wasi-libc`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::conda_install;
use crate::process::{Run, cargo, command};

pub fn build(target: &str, rust_version: &str, sysroot: &Path) -> Result<()> {
    let scratch = sysroot.join("scratch");
    let libraries = sysroot.join("lib/rustlib").join(target).join("lib");
    let self_contained = libraries.join("self-contained");
    fs::create_dir_all(&scratch)?;
    fs::create_dir_all(&self_contained)?;

    let libc = fetch_libc(&scratch)?;
    for file in ["libc.a", "crt1-command.o", "crt1-reactor.o"] {
        fs::copy(libc.join(file), self_contained.join(file))?;
    }
    for file in fs::read_dir(build_std(target, rust_version, &scratch)?)? {
        let file = file?;
        if file.path().extension().is_some_and(|kind| kind == "rlib" || kind == "rmeta") {
            fs::copy(file.path(), libraries.join(file.file_name()))?;
        }
    }
    Ok(fs::remove_dir_all(scratch)?)
}

fn fetch_libc(scratch: &Path) -> Result<PathBuf> {
    let download = || {
        let mut apt = command("apt-get");
        apt.args(["download", "wasi-libc"]).current_dir(scratch);
        apt
    };
    // A new machine has no package lists, or stale ones.
    if !download().succeeds() {
        command("apt-get").args(["update", "-qq"]).run_aside()?;
        download().run_aside()?;
    }
    let package = fs::read_dir(scratch)?.next().context("apt-get downloaded nothing")??.path();
    let unpacked = scratch.join("libc");
    command("dpkg-deb").arg("-x").arg(package).arg(&unpacked).run_aside()?;
    Ok(unpacked.join("usr/lib/wasm32-wasi"))
}

fn build_std(target: &str, rust_version: &str, scratch: &Path) -> Result<PathBuf> {
    let source = scratch.join("source");
    conda_install(&source, &format!("rust-src={rust_version}"))?;
    let built = scratch.join("target");
    cargo()
        .current_dir(source.join("lib/rustlib/src/rust/library"))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_DEFAULT_LIB_METADATA", "local")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Zforce-unstable-if-unmarked\x1f-Cembed-bitcode=yes")
        .args(["build", "--release", "--target", target, "--package", "sysroot"])
        .args(["--features", "compiler-builtins-mem", "--target-dir"])
        .arg(&built)
        .run_aside()?;
    Ok(built.join(target).join("release/deps"))
}
