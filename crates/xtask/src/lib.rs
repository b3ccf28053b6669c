//! Builds, packages and tests Kiki on a machine that has nothing but Rust. Tests use this library
//! to build the component on demand, so it must stay free of wasmtime and of Kiki's own crates.

pub mod bench;
pub mod checks;
pub mod component;
pub mod e2e;
pub mod install;
mod manifest;
mod notices;
pub mod package;
pub mod process;
pub mod setup;

use std::path::Path;

/// The top of the checkout.
pub fn root() -> &'static Path {
    let manifest_dir = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest_dir.ancestors().nth(2).expect("xtask lives in crates/xtask")
}
